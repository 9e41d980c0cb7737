// Anthropic's Messages, also as Bedrock, Vertex and Azure serve them.

import { asFields, type Fields, unpacked } from "../../../text/json.js";
import { groupBy } from "../../../text/keys.js";
import { type Api, addDelta, objects } from "./api.js";

export const ANTHROPIC: Api = {
  owns: ({ type, content }) => type === "message_start" || Array.isArray(content),
  join(events) {
    const of = (wanted: string): Fields[] => events.filter(({ type }) => type === wanted);
    if (of("message_stop").length === 0) return undefined;
    const deltas = groupBy(of("content_block_delta"), ({ index }) => index);
    const blocks = of("content_block_start").map(({ index, content_block }) => {
      const pieces = (deltas.get(index) ?? []).map(({ delta }) => asFields(delta));
      const { partial_json, ...block } = pieces.reduce(addDelta, { ...asFields(content_block) });
      return partial_json ? { ...block, input: unpacked(partial_json) } : block;
    });
    const message = asFields(of("message_start")[0]?.message);
    // Each count is the total so far, or null where it has not changed.
    const counts = [message, ...of("message_delta")].flatMap(({ usage }) => Object.entries(asFields(usage)));
    const usage = Object.fromEntries(counts.filter(([, count]) => count !== null));
    return { ...message, content: [...objects(message.content), ...blocks], usage };
  },
  choices: (response) => [{ ...response, role: "assistant" }],
};
