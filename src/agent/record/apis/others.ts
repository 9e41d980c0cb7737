// Vercel's gateway, Ollama's own API, and the models on Bedrock that only complete a text.

import { asFields, asText, type Fields, isFields } from "../../../text/json.js";
import { type Api, addDelta, objects } from "./api.js";

/** The AI SDK's own form, which it sends where a model is given only by name. */
export const AI_SDK: Api = {
  owns: ({ type, finishReason, content }) =>
    /^(stream-start|finish)$/.test(asText(type)) || Boolean(finishReason && Array.isArray(content)),
  join(events) {
    const last = events.findLast(({ type }) => type === "finish");
    // A call comes once more, whole, after the pieces of its input.
    const parts = events.flatMap((event): Fields[] => {
      const [, type] = /^(text|reasoning)-delta$/.exec(asText(event.type)) ?? [];
      if (type) return [{ type, text: event.delta }];
      return /^(tool-call|tool-result|file)$/.test(asText(event.type)) ? [event] : [];
    });
    const model = events.find(({ modelId }) => modelId)?.modelId;
    return last && addDelta({ model, usage: last.usage }, { content: parts });
  },
  choices: ({ content }) => [{ role: "assistant", content }],
};

export const OLLAMA: Api = {
  owns: ({ done }) => typeof done === "boolean",
  join(chunks) {
    const last = chunks.find(({ done }) => done);
    const messages = chunks.map(ollamaMessage);
    const joined = (key: string): string => messages.map((message) => asText(message[key])).join("");
    // Each call comes whole, with no index to tell it from the next.
    const tool_calls = messages.flatMap((message) => objects(message.tool_calls));
    return (
      last && { ...last, message: { content: joined("content"), thinking: joined("thinking"), tool_calls } }
    );
  },
  choices: (response) => [{ ...ollamaMessage(response), role: "assistant" }],
  usage: ({ prompt_eval_count, eval_count }) => ({
    input_tokens: prompt_eval_count,
    output_tokens: eval_count,
  }),
};

function ollamaMessage({ message, response, thinking }: Fields): Fields {
  return isFields(message) ? message : { content: asText(response), thinking };
}

/** As Llama, Titan and Mistral give it. */
function completion({ generation, outputText, results, outputs }: Fields): unknown {
  return generation ?? outputText ?? objects(results)[0]?.outputText ?? objects(outputs)[0]?.text;
}

export const COMPLETION: Api = {
  owns: (part) => typeof completion(part) === "string",
  join(chunks) {
    const counts = chunks.at(-1)?.["amazon-bedrock-invocationMetrics"];
    return isFields(counts) ? { generation: chunks.map(completion).join(""), counts } : undefined;
  },
  choices: (response) => [{ role: "assistant", content: completion(response) }],
  usage(response) {
    const { inputTokenCount, outputTokenCount } = asFields(response.counts);
    return {
      input_tokens: inputTokenCount ?? response.prompt_token_count ?? response.inputTextTokenCount,
      output_tokens:
        outputTokenCount ?? response.generation_token_count ?? objects(response.results)[0]?.tokenCount,
    };
  },
};
