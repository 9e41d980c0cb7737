// OpenAI's chat and Responses APIs, which Azure and most gateways and local servers speak too.

import { asFields, asList, asText, type Fields } from "../../../text/json.js";
import { groupBy } from "../../../text/keys.js";
import { type Api, addDelta, objects } from "./api.js";

export const CHAT: Api = {
  owns: ({ choices }) => Array.isArray(choices),
  join(chunks, isDone) {
    const deltas = chunks.flatMap(({ choices }) => objects(choices));
    if (!isDone && !deltas.some(({ finish_reason, stop_reason }) => finish_reason ?? stop_reason))
      return undefined;
    // The older completions have only `text`, and Mistral on Bedrock streams `message`.
    const added = ({ delta, message, text }: Fields): Fields =>
      asFields(delta ?? message ?? { content: text ?? null });
    const choices = [...groupBy(deltas, ({ index }) => index ?? 0).values()].map((own) => ({
      message: own.map(added).reduce(addDelta, { role: "assistant" }),
    }));
    const model = chunks.find((chunk) => chunk.model)?.model;
    // Groq and Moonshot put a stream's counts in places of their own.
    const holders = [...objects(chunks.map(({ x_groq }) => x_groq)), ...deltas, ...chunks];
    return { model, choices, usage: holders.findLast(({ usage }) => usage)?.usage };
  },
  choices: ({ choices }) => asList(choices).map((choice) => ({ choices: [choice] })),
};

export const RESPONSES: Api = {
  owns: ({ object, type, output }) =>
    object === "response" || asText(type).startsWith("response.") || Array.isArray(output),
  join(events) {
    const last = events.findLast(({ type }) => /^response\.(completed|incomplete|done)$/.test(asText(type)));
    // A response in the background goes on when its stream breaks off, and the agent can fetch it.
    if (!last) return events.map(({ response }) => asFields(response)).find(({ background }) => background);
    const response = asFields(last.response);
    const items = events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => item);
    return asList(response.output).length > 0 ? response : { ...response, output: items };
  },
  choices: (response) => [{ ...response, object: "response", output: asList(response.output) }],
};
