// Anthropic's Messages, also as Bedrock, Vertex and Azure serve them.

import { asFields, asText, type Fields, unpacked } from "../../../text/json.js";
import { groupBy } from "../../../text/keys.js";
import { asAmount, total } from "../../../traces/usage.js";
import { type Api, addDelta, objects, tokensFrom } from "./api.js";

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
  tokens(response) {
    const usage = asFields(response.usage);
    // The top-level counts leave out what a compaction or an advisor used.
    const beside = objects(usage.iterations).filter(({ type }) => /compaction|advisor/.test(asText(type)));
    const sum = (count: (each: Fields) => unknown): number | undefined =>
      total([usage, ...beside].map((each) => asAmount(count(each))));
    const cachedInput = sum((each) => each.cache_read_input_tokens);
    const cacheWrite = sum((each) => each.cache_creation_input_tokens);
    return tokensFrom({
      input: total([sum((each) => each.input_tokens), cachedInput, cacheWrite]),
      output: sum((each) => each.output_tokens),
      cachedInput,
      cacheWrite,
      longCacheWrite: sum((each) => asFields(each.cache_creation).ephemeral_1h_input_tokens),
    });
  },
};
