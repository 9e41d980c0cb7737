// What differs between the model APIs: how a stream adds up to a response, and where a response has its tokens.

import type { ModelReply } from "../../domain/recording.js";
import type { Tokens } from "../../llm/outcome.js";
import { asFields, asList, asName, asText, type Fields, isFields, unpacked } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { asAmount, total } from "../../traces/usage.js";
import { type Outage, outageInReply } from "../outage.js";
import { plain } from "./wire.js";

/** A model's reply, whether it was streamed or not. */
export interface ModelAnswer {
  /** A response for each choice, as its API gives one without streaming. */
  choices: Fields[];
  id?: string;
  model?: string;
  tokens?: Tokens;
}

interface Api {
  path: RegExp;
  /** The response that a stream's events add up to. A stream that broke off gives none. */
  join: (events: Fields[], isDone: boolean) => Fields | undefined;
  /** The field that lists a response's choices, where it can have several. */
  choices?: string;
  tokens: (response: Fields) => Tokens | undefined;
}

const objects = (value: unknown): Fields[] => asList(value).filter(isFields);

/** Some servers count reasoning only in the total. */
function tokensFrom(input: unknown, output: unknown, all: unknown, cached: unknown): Tokens | undefined {
  const [read, wrote, total] = [input, output, all].map(asAmount);
  if (read === undefined && total === undefined) return undefined;
  const rest = (total ?? 0) - (read ?? 0);
  return { input: read ?? 0, output: Math.max(wrote ?? 0, rest), cachedInput: asAmount(cached) };
}

/** Adds a piece of a chat message to what came before it. Texts are joined, and calls go by their index. */
function addDelta(sofar: Fields, delta: Fields): Fields {
  for (const [key, value] of Object.entries(delta)) {
    if (value === null || key === "__proto__") continue;
    if (key === "tool_calls") sofar[key] = addCalls(objects(sofar[key]), objects(value));
    else if (isFields(value)) sofar[key] = addDelta({ ...asFields(sofar[key]) }, value);
    else if (typeof value !== "string") sofar[key] = value;
    else if (/^(role|id|type|name)$/.test(key)) sofar[key] ||= value;
    else sofar[key] = asText(sofar[key]) + value;
  }
  return sofar;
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

const CHAT: Api = {
  path: /\/chat\/completions$/,
  choices: "choices",
  join(chunks, isDone) {
    const deltas = chunks.flatMap(({ choices }) => objects(choices));
    if (!isDone && !deltas.some(({ finish_reason }) => finish_reason)) return undefined;
    const choices = [...groupBy(deltas, ({ index }) => index ?? 0).values()].map((own) => ({
      message: own.reduce((sofar, { delta }) => addDelta(sofar, asFields(delta)), { role: "assistant" }),
    }));
    const model = chunks.find((chunk) => chunk.model)?.model;
    return { model, choices, usage: chunks.findLast(({ usage }) => usage)?.usage };
  },
  tokens({ usage }) {
    const { prompt_tokens, completion_tokens, total_tokens, prompt_tokens_details } = asFields(usage);
    const cached = asFields(prompt_tokens_details).cached_tokens;
    return tokensFrom(prompt_tokens, completion_tokens, total_tokens, cached);
  },
};

const RESPONSES: Api = {
  path: /\/responses$/,
  join(events) {
    const last = events.findLast(
      ({ type }) => type === "response.completed" || type === "response.incomplete",
    );
    if (!last) return undefined;
    const response = asFields(last.response);
    const items = events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => item);
    return asList(response.output).length > 0 ? response : { ...response, output: items };
  },
  tokens({ usage }) {
    const { input_tokens, output_tokens, total_tokens, input_tokens_details } = asFields(usage);
    return tokensFrom(
      input_tokens,
      output_tokens,
      total_tokens,
      asFields(input_tokens_details).cached_tokens,
    );
  },
};

const ANTHROPIC: Api = {
  path: /\/v1\/messages$/,
  join(events) {
    const of = (wanted: string): Fields[] => events.filter(({ type }) => type === wanted);
    if (of("message_stop").length === 0) return undefined;
    const deltas = groupBy(of("content_block_delta"), ({ index }) => index);
    const content = of("content_block_start").map(({ index, content_block }) => {
      const joined = (key: string): string =>
        (deltas.get(index) ?? []).map(({ delta }) => asText(asFields(delta)[key])).join("");
      const block = asFields(content_block);
      if (block.type === "text") return { ...block, text: asText(block.text) + joined("text") };
      return joined("partial_json") ? { ...block, input: unpacked(joined("partial_json")) } : block;
    });
    const message = asFields(of("message_start")[0]?.message);
    const usage = [message, ...of("message_delta")].reduce(
      (all, each) => addDelta(all, asFields(each.usage)),
      {},
    );
    return { role: "assistant", ...message, content, usage };
  },
  tokens({ usage }) {
    const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } =
      asFields(usage);
    const input = total([input_tokens, cache_read_input_tokens, cache_creation_input_tokens].map(asAmount));
    return tokensFrom(input, output_tokens, undefined, cache_read_input_tokens);
  },
};

const GEMINI: Api = {
  path: /:(?:streamG|g)enerateContent$/,
  choices: "candidates",
  join(chunks) {
    const pieces = chunks.flatMap(({ candidates }) => objects(candidates));
    const isBlocked = chunks.some(({ promptFeedback }) => asFields(promptFeedback).blockReason);
    if (!isBlocked && !pieces.some(({ finishReason }) => finishReason)) return undefined;
    const candidates = [...groupBy(pieces, ({ index }) => index ?? 0).values()].map((own) => {
      const parts = own.flatMap(({ content }) => objects(asFields(content).parts));
      const isSaid = ({ text, thought }: Fields): boolean => typeof text === "string" && !thought;
      const text = parts.filter(isSaid).reduce((all, part) => all + part.text, "");
      return { content: { role: "model", parts: [{ text }, ...parts.filter((part) => !isSaid(part))] } };
    });
    return { ...Object.assign({}, ...chunks), candidates };
  },
  tokens({ usageMetadata }) {
    const { promptTokenCount, candidatesTokenCount, totalTokenCount, cachedContentTokenCount } =
      asFields(usageMetadata);
    return tokensFrom(promptTokenCount, candidatesTokenCount, totalTokenCount, cachedContentTokenCount);
  },
};

const APIS = [CHAT, RESPONSES, ANTHROPIC, GEMINI];

/**
 * Reads a reply with status 200. It gives the outage where the reply holds an error or broke off, and nothing for a
 * call that is no conversation, such as one for embeddings.
 */
export function readAnswer(
  path: string,
  reply: ModelReply,
): ModelAnswer | { failed: Outage | undefined } | undefined {
  const values =
    "events" in reply ? reply.events.map(({ data }) => data) : "json" in reply ? [reply.json].flat() : [];
  const parts = objects(plain(values));
  const failure = parts.find(
    ({ error, type, response }) => error || type === "error" || asFields(response).error,
  );
  if (failure) return { failed: outageIn(failure) };
  const api = path.startsWith("/") && APIS.find((each) => each.path.test(path.replace(/\/?(\?.*)?$/, "")));
  if (!api) return undefined;
  const isWhole = "json" in reply && !Array.isArray(reply.json);
  const response = isWhole ? parts[0] : api.join(parts, values.includes("[DONE]"));
  if (!response) return { failed: { mayPass: true, said: "Its reply broke off, or is not a model's." } };
  const { choices: key } = api;
  return {
    choices: key ? asList(response[key]).map((choice) => ({ [key]: [choice] })) : [response],
    id: asName(response.id),
    model: asName(response.model ?? response.modelVersion) ?? /\/models\/([^/:]+):/.exec(path)?.[1],
    tokens: api.tokens(response),
  };
}

function outageIn(failure: Fields): Outage | undefined {
  const code = Number(asFields(failure.error).code);
  return outageInReply(code >= 400 && code < 600 ? code : 502, JSON.stringify(failure.response ?? failure));
}
