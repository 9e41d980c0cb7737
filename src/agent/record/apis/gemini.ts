// Gemini's `generateContent`, at Google's own address and on Vertex.

import { asFields, asList, asText, type Fields, isFields } from "../../../text/json.js";
import { groupBy } from "../../../text/keys.js";
import { type Api, objects } from "./api.js";

export const GEMINI: Api = {
  owns: ({ candidates, promptFeedback }) => Boolean(candidates ?? promptFeedback),
  join(chunks) {
    const pieces = chunks.flatMap(({ candidates }) => objects(candidates));
    const isBlocked = chunks.some(({ promptFeedback }) => asFields(promptFeedback).blockReason);
    if (!isBlocked && !pieces.some(({ finishReason }) => finishReason)) return undefined;
    const candidates = [...groupBy(pieces, ({ index }) => index ?? 0).values()].map((own) => {
      const parts = own.flatMap(({ content }) => objects(asFields(content).parts));
      return { content: { role: "model", parts: joinedParts(parts) } };
    });
    return { ...Object.assign({}, ...chunks), candidates };
  },
  choices: ({ candidates }) => asList(candidates).map((candidate) => ({ candidates: [candidate] })),
};

/** A request's `contents`. The SDKs' chats send a streamed reply back as it came, with a message for each piece. */
export function joinedContents(contents: Fields[]): Fields[] {
  const runs: Fields[][] = [];
  for (const content of contents) {
    const run = runs.at(-1);
    if (run?.[0]?.role === "model" && content.role === "model") run.push(content);
    else runs.push([content]);
  }
  return runs.flatMap((run) =>
    run[0]?.role === "model"
      ? [{ role: "model", parts: joinedParts(run.flatMap(({ parts }) => objects([parts].flat()))) }]
      : run,
  );
}

function joinedParts(parts: Fields[]): Fields[] {
  const texts = parts.filter(({ text }) => typeof text === "string");
  const joined = (own: Fields[]): string => own.map(({ text }) => text).join("");
  return [
    { text: joined(texts.filter(({ thought }) => thought)), thought: true },
    { text: joined(texts.filter(({ thought }) => !thought)) },
    ...joinedCalls(parts.filter(({ text }) => typeof text !== "string")),
  ];
}

/** A streamed call starts with its name. Its arguments follow in parts without one, a value or a piece at a time. */
function joinedCalls(parts: Fields[]): Fields[] {
  let open: Fields | undefined;
  return parts.flatMap((part) => {
    if (!isFields(part.functionCall)) return [part];
    const { id, name, args, partialArgs } = part.functionCall;
    const goesOn = name ? undefined : open;
    open = goesOn ?? { id, name, args };
    for (const piece of objects(partialArgs))
      open.args = withValue(open.args, keysIn(asText(piece.jsonPath)), piece);
    return goesOn ? [] : [{ functionCall: open }];
  });
}

/** The keys of a path such as `$.stops[0]['first name']`. */
function keysIn(path: string): (string | number)[] {
  const keys = path.matchAll(/\.([^.[]+)|\[(\d+)\]|\[(['"])(.*?)\3\]/g);
  return [...keys].map(([, name, index, , quoted]) => name ?? quoted ?? Number(index));
}

function withValue(sofar: unknown, [key, ...rest]: (string | number)[], piece: Fields): unknown {
  if (typeof key === "number")
    return asList(sofar).toSpliced(key, 1, withValue(asList(sofar)[key], rest, piece));
  const fields = asFields(sofar);
  if (key !== undefined) return { ...fields, [key]: withValue(fields[key], rest, piece) };
  if (typeof piece.stringValue === "string")
    return (typeof sofar === "string" ? sofar : "") + piece.stringValue;
  return piece.numberValue ?? piece.boolValue ?? ("nullValue" in piece ? null : sofar);
}
