// Tells a model call from a tool's own traffic, on any host. A tool's back end may well have `/messages` or
// `/responses` too, so a path counts by itself only where nothing but a model has it.

import type { Exchange } from "../../../domain/recording.js";
import { asFields, type Fields } from "../../../text/json.js";
import { isStillPacked } from "../wire.js";
import { objects } from "./api.js";

export type Sent = Pick<Exchange, "path" | "request">;

/**
 * - `chat`: a turn of a conversation, in a form that is read.
 * - `fetch`: a later look at the reply to one.
 * - `hosted`: a run of an agent that the provider keeps, whose calls are not read.
 * - `any`: only the reply shows what the model does.
 * - `other`: no part of a conversation.
 */
export type CallKind = "chat" | "fetch" | "hosted" | "any" | "embedding" | "other";

const hasModel = ({ model }: Fields): boolean => typeof model === "string";
const hasMessages = ({ messages }: Fields): boolean => objects(messages).some(({ role }) => role);
const hasInput = (body: Fields): boolean => "input" in body || "previous_interaction_id" in body;
const hasPurpose = ({ $multipart }: Fields): boolean => "purpose" in asFields($multipart);

/** The first route that fits decides. Any method but POST stands before a path. */
const ROUTES: [CallKind, path: RegExp, fits?: (body: Fields) => boolean][] = [
  ["chat", /^\/(.*\/)?chat\/completions$/],
  ["chat", /^\/.*:(streamG|g)enerateContent$/],
  ["chat", /^\/(.*\/)?model\/.+\/converse(-stream)?$/],
  ["chat", /^\/(.*\/)?messages$/, hasMessages],
  [
    "chat",
    /^\/(.*\/)?responses$/,
    (body) => hasModel(body) || hasInput(body) || "id" in asFields(body.prompt),
  ],
  ["chat", /^\/(.*\/)?interactions$/, (body) => Boolean(body.model ?? body.agent) && hasInput(body)],
  ["chat", /^\/(.*\/)?completions$/, (body) => "prompt" in body],
  [
    "chat",
    /^\/(.*\/)?api\/(chat|generate)$/,
    (body) => hasModel(body) && (hasMessages(body) || "prompt" in body),
  ],
  ["chat", /^\/(.*\/)?language-model$/, ({ prompt }) => hasMessages({ messages: prompt })],
  ["fetch", /^GET .*\/responses\/resp[^/]+$|^\/(.*\/)?responses\/resp[^/]+\/cancel$/],
  ["fetch", /^GET .*(\/v1(beta|alpha)\d?\/(.*\/)?interactions\/|\/interactions\/v1_)[^/]+$/],
  ["fetch", /^\/(.*\/)?(v1(beta|alpha)\d?\/(.*\/)?interactions\/|interactions\/v1_)[^/]+\/cancel$/],
  ["hosted", /^\/(.*\/)?threads\/([^/]+\/)?runs$/, (body) => "assistant_id" in body],
  ["hosted", /\/agentAliases\/[^/]+\/sessions\/[^/]+\/text$/],
  ["any", /^\/(.*\/)?model\/.+\/invoke(-with-response-stream)?$/],
  ["any", /\/invocations(-response-stream)?$|\/ai\/run\/|\/agents\/completions$/, hasMessages],
  ["other", /[/:](count[-_]?tokens(:rawPredict)?|computeTokens)$|\/responses\/(input_tokens|compact)$/i],
  ["any", /^\/.*\/(models|endpoints)\/[^/]+:(streamR|r)awPredict$|\/publishers\/.+:predict$/],
  ["embedding", /:(batchEmbedContents|embedContent)$|\/deployments\/[^/]+\/embeddings$/],
  ["embedding", /^\/(.*\/)?(embeddings|embed|rerank)$/, hasModel],
  ["embedding", /^\/(.*\/)?embedding-model$/, ({ values }) => Array.isArray(values)],
  [
    "other",
    /^\/(.*\/)?(audio\/(speech|transcriptions|translations)|images\/(generations|edits|variations))$/,
  ],
  ["other", /^\/(.*\/)?(tokenize|token_counter|cachedContents)$/, hasModel],
  ["other", /^\/(.*\/)?files$/, hasPurpose],
  ["other", /^\/(.*\/)?moderations$/, hasInput],
  [
    "other",
    /\/v1\/conversations$/,
    (body) => Object.keys(body).every((key) => /^(items|metadata)$/.test(key)),
  ],
  ["other", /\/(conversations\/conv|responses\/resp|vector_stores\/vs|threads\/thread)_/],
  ["other", /^GET .*\/v1(beta)?\/models(\/[^/]+)?$/],
];

/** A path without its query. */
export const barePath = (path: string): string => path.replace(/\/?(\?.*)?$/s, "");

/** A logger sends a model's name and messages too, along with what the model replied. */
function looksLikeChat({ path, request }: Sent): boolean {
  const body = asFields(request);
  const isLog = ["response", "output", "choices", "usage"].some((key) => key in body);
  const asksModel = hasModel(body) || Array.isArray(body.tools);
  return path.startsWith("/") && asksModel && hasMessages(body) && !isLog;
}

function routesTo(path: string): typeof ROUTES {
  const bare = barePath(path);
  return ROUTES.filter(([, pattern]) => pattern.test(bare));
}

function knownKind(sent: Sent): CallKind | undefined {
  const body = asFields(sent.request);
  const route = routesTo(sent.path).find(([, , fits]) => !fits || fits(body) || isStillPacked(sent.request));
  return route?.[0] ?? (looksLikeChat(sent) ? "any" : undefined);
}

export function isModelCall(sent: Sent): boolean {
  return knownKind(sent) !== undefined;
}

/** For a request that is known to go to a model, so its path is enough. */
export function kindOf(sent: Sent): CallKind {
  return knownKind(sent) ?? routesTo(sent.path)[0]?.[0] ?? "other";
}
