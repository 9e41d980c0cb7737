// Gemini's Interactions. They work as OpenAI's Responses do, so their steps are read as that API's items.

import { asFields, asText, type Fields } from "../../../text/json.js";
import { groupBy } from "../../../text/keys.js";
import { type Api, addDelta, objects } from "./api.js";

export const INTERACTIONS: Api = {
  owns: ({ object, event_type, status, steps, outputs }) =>
    object === "interaction" || Boolean(event_type ?? (status && (steps ?? outputs))),
  join(events) {
    // The API's first version has `outputs` for `steps`, and `content.*` for the events `step.*`.
    const of = (type: RegExp): Fields[] => events.filter(({ event_type }) => type.test(asText(event_type)));
    if (of(/^interaction\.completed?$/).length === 0) return undefined;
    const whole: Fields = Object.assign({}, ...events.map(({ interaction }) => interaction));
    const streamed = [...groupBy(of(/\.(start|delta)$/), ({ index }) => index).values()].flatMap(joinedStep);
    return streamed.length > 0 ? { ...whole, steps: streamed } : whole;
  },
  choices(response) {
    const steps = objects(response.steps ?? response.outputs);
    // One that is fetched later starts with what the model was asked.
    const start = steps.findLastIndex(({ type }) => type === "user_input" || type === "function_result") + 1;
    return [{ object: "response", output: asItems(steps.slice(start), "assistant") }];
  },
};

function joinedStep(events: Fields[]): Fields[] {
  const start = events.map(({ step, content }) => asFields(step ?? content)).find(({ type }) => type);
  if (!start) return [];
  const deltas = objects(events.map(({ delta }) => delta));
  if (start.type === "model_output") {
    const content = [...objects(start.content), ...deltas].filter(
      ({ type }) => !/annotation/.test(asText(type)),
    );
    return [addDelta({ type: start.type }, { content })];
  }
  if (!/_(call|result)$/.test(asText(start.type))) return [deltas.reduce(addDelta, { ...start })];
  const json = deltas.map((delta) => (typeof delta.arguments === "string" ? delta.arguments : "")).join("");
  return [{ ...Object.assign({}, start, ...deltas), type: start.type, ...(json && { arguments: json }) }];
}

/** A request as the Responses API would have it. */
export function asResponsesRequest(request: Fields): Fields {
  const { input = [], previous_interaction_id } = request;
  const items = typeof input === "string" ? input : asItems(objects([input].flat()), "user");
  return { ...request, input: items, previous_response_id: previous_interaction_id };
}

/** The list may hold steps, whole turns, or bare parts, which are then said by `role`. */
function asItems(steps: Fields[], role: string): Fields[] {
  return steps.flatMap((step) =>
    step.role
      ? asItems(partsIn(step.content), step.role === "user" ? "user" : "assistant")
      : [asItem(step, role)],
  );
}

function asItem(step: Fields, role: string): Fields {
  const { id = "", call_id = "", name, content, result, is_error } = step;
  const type = asText(step.type);
  if (type === "user_input") return { role: "user", content: partsIn(content) };
  if (type === "model_output") return { role: "assistant", content: partsIn(content) };
  // The reader of traces skips reasoning. It is kept so that a secret in it is still found.
  if (/^(thought|processing_)/.test(type)) return { type: "reasoning", id, summary: step };
  if (type.endsWith("_result"))
    return { type: "function_call_output", call_id, name, output: result, is_error };
  if (!type.endsWith("_call")) return { role, content: [step] };
  return {
    type: "function_call",
    call_id: id,
    name: name ?? type.replace(/_call$/, ""),
    arguments: step.arguments,
  };
}

function partsIn(content: unknown): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : objects(content);
}
