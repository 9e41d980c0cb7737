// What the readers of all model APIs have in common.

import { asFields, asList, asText, type Fields, isFields } from "../../../text/json.js";

/** One form of reply. Gateways and clouds serve many under one path, so each is known by its own fields. */
export interface Api {
  /** Whether a whole response, or an event of a stream, has this form. */
  owns: (part: Fields) => boolean;
  /** The response that a stream's events add up to. A stream that broke off gives none. */
  join: (events: Fields[], isDone: boolean) => Fields | undefined;
  /** A response for each choice, in a form that the readers of traces know. */
  choices: (response: Fields) => Fields[];
  /** The counts of a form that has no field for them. */
  usage?: (response: Fields) => Fields;
}

export const objects = (value: unknown): Fields[] => asList(value).filter(isFields);

/** Adds a piece of a message to what came before it. Texts and lists are joined, and calls go by their index. */
export function addDelta(sofar: Fields, delta: Fields): Fields {
  for (const [key, value] of Object.entries(delta)) {
    if (value !== null && key !== "__proto__") sofar[key] = added(sofar[key], value, key);
  }
  return sofar;
}

function added(sofar: unknown, more: unknown, key: string): unknown {
  if (key === "tool_calls") return addCalls(objects(sofar), objects(more));
  if (Array.isArray(more) || Array.isArray(sofar)) return addParts(sofar, more);
  if (isFields(more)) return addDelta({ ...asFields(sofar) }, more);
  if (typeof more !== "string") return more;
  return /^(role|id|type|name)$/.test(key) ? sofar || more : asText(sofar) + more;
}

/** Some servers give every call the same index, or none, and only its id shows a new one. */
function addCalls(calls: Fields[], deltas: Fields[]): Fields[] {
  for (const delta of deltas) {
    const known = calls.findLast(({ index, id }) => index === delta.index && (!delta.id || delta.id === id));
    if (known) addDelta(known, delta);
    else calls.push(addDelta({}, delta));
  }
  return calls;
}

/** Mistral and Databricks stream reasoning as a list of parts, and then the answer as plain text, in one field. */
function addParts(sofar: unknown, more: unknown): Fields[] {
  const partsOf = (value: unknown): Fields[] =>
    typeof value === "string" && value !== "" ? [{ type: "text", text: value }] : objects(value);
  const parts = partsOf(sofar);
  for (const part of partsOf(more)) {
    const last = parts.at(-1);
    const goesOn = last?.type === part.type && /text|thinking|reasoning/.test(asText(part.type));
    if (last && goesOn) addDelta(last, part);
    else parts.push(structuredClone(part));
  }
  return parts;
}
