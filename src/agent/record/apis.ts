// Reads a model's reply, in whichever API's form it came: what the model said, and the tokens that it took.

import type { ModelReply } from "../../domain/recording.js";
import { asFields, asName, asText, describeShape, type Fields, isFields } from "../../text/json.js";
import { textsIn } from "../../text/mask.js";
import { asAmount, type CallTokens, callTokens, total } from "../../traces/usage.js";
import { type Outage, outageInReply } from "../outage.js";
import { ANTHROPIC } from "./apis/anthropic.js";
import { type Api, objects } from "./apis/api.js";
import { CONVERSE } from "./apis/bedrock.js";
import { GEMINI } from "./apis/gemini.js";
import { INTERACTIONS } from "./apis/interactions.js";
import { CHAT, RESPONSES } from "./apis/openai.js";
import { AI_SDK, COMPLETION, OLLAMA } from "./apis/others.js";
import { barePath, kindOf, type Sent } from "./apis/routes.js";
import { valuesIn } from "./wire.js";

export { isModelCall } from "./apis/routes.js";

/** A model's reply, whether it was streamed or not. */
export interface ModelAnswer {
  /** A response for each choice. A call that is no turn of a conversation, such as one for embeddings, has none. */
  choices: Fields[];
  id?: string;
  model?: string;
  tokens?: CallTokens;
  /** The model was stopped at its limit of tokens. */
  isCutOff?: boolean;
  /** The model goes on in the background. */
  isPending?: boolean;
  /** It is a later look at the reply with this id. */
  isFetched?: boolean;
  /** Why the calls that the model made are not known. */
  unread?: string;
}

type Failed = { failed: Outage | undefined };

const APIS = [CHAT, RESPONSES, INTERACTIONS, AI_SDK, ANTHROPIC, GEMINI, CONVERSE, OLLAMA, COMPLETION];
const BROKE_OFF: Failed = { failed: { mayPass: true, said: "Its reply broke off, or is not a model's." } };

export const estimatedTokens = (characters: number): number => Math.ceil(characters / 4);

/**
 * Reads a reply with status 200. It gives the outage where the reply holds an error or broke off, and nothing for a
 * call that neither says nor costs anything, such as one for a list of models.
 */
export function readAnswer(
  path: string,
  reply: ModelReply,
  request?: unknown,
): ModelAnswer | Failed | undefined {
  const values = valuesIn(reply);
  const parts = objects(values);
  const failure = parts.map(failureIn).find(Boolean);
  if (failure) return failure;
  const kind = kindOf({ path, request });
  const [first = {}] = parts;
  if (kind === "other") return path.startsWith("/") ? countsOnly(callTokens(parts.at(-1) ?? {})) : undefined;
  if (kind === "hosted") return { choices: [], unread: "The provider runs that agent itself." };
  if (kind === "embedding" || holdsEmbeddings(first)) return countsOnly(embeddingTokens(first, request));

  const api = APIS.find(({ owns }) => parts.some(owns));
  const isWhole = "json" in reply && !Array.isArray(reply.json);
  const response = isWhole ? first : api?.join(parts, values.includes("[DONE]"));
  const answer = response && answerIn(response, api, path);
  if (answer) return { ...answer, isFetched: kind === "fetch", isCutOff: parts.some(saysCutOff) };
  return kind === "any" && !api ? unknownForm(request, values[0]) : BROKE_OFF;
}

function answerIn(response: Fields, api: Api | undefined, path: string): ModelAnswer | undefined {
  const { status, model, modelVersion } = response;
  const id = asName(response.id);
  if (status === "queued" || status === "in_progress") return { choices: [], id, isPending: true };
  if (!api) return undefined;
  const name = asName(model ?? modelVersion ?? asFields(response.response).modelId) ?? modelIn(path);
  const tokens = callTokens(api.usage ? { usage: api.usage(response) } : response);
  return { choices: api.choices(response), id, model: name, tokens };
}

/** Each API has its own place and word for why the model stopped, in a whole reply and in a stream's event. */
function saysCutOff(part: Fields): boolean {
  const { choices, candidates, delta, messageStop, response = part } = part;
  const reasons = objects([part, delta, messageStop, ...objects(choices), ...objects(candidates)]).map(
    (each) =>
      each.finish_reason ?? each.finishReason ?? each.stop_reason ?? each.stopReason ?? each.done_reason,
  );
  reasons.push(asFields(asFields(response).incomplete_details).reason);
  return reasons.some((reason) => /^(length|max_(output_)?tokens)$/i.test(asText(reason)));
}

/** The name that a request gives its model. The reply may give a fuller one. */
export function askedModel({ path, request }: Sent): string | undefined {
  return asName(asFields(request).model) ?? modelIn(path);
}

/** Bedrock's paths write the colon in a model's name as `%3A`. */
function modelIn(path: string): string | undefined {
  const [, name, bedrock] =
    /\/(?:models|deployments)\/([^/:]+)[:/]|\/model\/(.+)\/[\w-]+$/.exec(barePath(path)) ?? [];
  return name ?? bedrock?.replace(/%3A/gi, ":").replace(/%2F/gi, "/");
}

function countsOnly(tokens: CallTokens | undefined): ModelAnswer | undefined {
  return tokens && { choices: [], tokens };
}

/** A model that is given no messages and no tools, such as one that draws, makes no calls. */
function unknownForm(request: unknown, value: unknown): ModelAnswer | undefined {
  const { messages, message, tools } = asFields(request);
  if (isFields(request) && !(messages ?? message ?? tools)) return undefined;
  return { choices: [], unread: `Its reply has a form that is not known: found ${describeShape(value)}.` };
}

function holdsEmbeddings(response: Fields): boolean {
  return [response, ...objects(response.predictions)].some((each) => each.embedding ?? each.embeddings);
}

/** Several providers give no count for embeddings. The estimate is the same for the same request. */
function embeddingTokens(response: Fields, request: unknown): CallTokens {
  const { meta, predictions, inputTextTokenCount, prompt_eval_count } = response;
  const stated = callTokens(response);
  const counts = [
    stated && stated.input + stated.output,
    asFields(asFields(meta).billed_units).input_tokens,
    total(
      objects(predictions).map((each) =>
        asAmount(asFields(asFields(each.embeddings).statistics).token_count),
      ),
    ),
    inputTextTokenCount ?? prompt_eval_count,
  ];
  const input =
    counts.map(asAmount).find((count) => count !== undefined) ??
    estimatedTokens(textsIn(request).join("").length);
  return { input, output: 0, embedded: input };
}

/** An error inside a reply. Bedrock streams one as an event that is named for it, and OpenRouter puts one in a choice. */
function failureIn(part: Fields): Failed | undefined {
  const choice = objects(part.choices).find(({ error, finish_reason }) => error || finish_reason === "error");
  const inner = choice ?? asFields(part.response ?? part.interaction ?? part);
  const exception = Object.keys(part).find((key) => key.endsWith("Exception"));
  const hasFailed = part.error || part.type === "error" || inner.error || inner.status === "failed";
  if (!(hasFailed || choice || exception)) return undefined;
  const code = exception === "validationException" ? 400 : Number(asFields((choice ?? part).error).code);
  return { failed: outageInReply(code >= 400 && code < 600 ? code : 502, asText(inner)) };
}
