import * as z from "zod";
import { type HttpReply, retryAfterMs } from "../io/http.js";
import { unpacked } from "../text/json.js";
import type { Cause } from "./fault.js";

export interface Tokens {
  input: number;
  /** The part of `input` that came from the provider's prompt cache. */
  cachedInput?: number;
  output: number;
}

export interface Completion {
  kind: "completion";
  text: string;
  finish?: string;
  refusal?: string;
  tokens?: Tokens;
}

export interface EndpointFault {
  /** `passing` may go away, `request` is about this request alone, and `lasting` would meet every request. */
  kind: "passing" | "request" | "lasting";
  cause: Cause;
  /** In the server's words, so neither masked nor bounded. */
  said: string;
  waitMs?: number;
}

/** What came of one request. */
export type ChatOutcome = Completion | EndpointFault;

const tokenCount = z.number().min(0);
const parts = z.array(z.object({ type: z.string(), text: z.string().optional() }));

const choiceSchema = z.object({
  message: z.object({ content: z.union([z.string(), parts]).nullish(), refusal: z.string().nullish() }),
  finish_reason: z.string().nullish(),
});

const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z
    .object({
      prompt_tokens: tokenCount,
      completion_tokens: tokenCount,
      prompt_tokens_details: z.object({ cached_tokens: tokenCount.nullish() }).nullish(),
    })
    .optional()
    .catch(undefined),
});

const QUOTA = /quota|credit|billing|usage.?limit|spend.?limit/i;
const QUOTA_IN_WORDS = /exceeded your current quota|credit balance|insufficient.(quota|credit|balance)/i;
const WAIT_IN_WORDS = /(?:retry in |try again in |retryDelay\W{1,8})(\d{1,9}(?:\.\d+)?) ?s/i;
const FILTERED = /content.?(filter|policy|management)|moderation|flagged/i;
const TOO_LONG =
  /context.?(length|size|window)|(prompt|input) is too long|too many tokens|request too large/i;
const BAD_KEY = /api.?key (is )?(not valid|invalid)|(invalid|incorrect).api.?key/i;

export function unreachable(said: string): EndpointFault {
  return { kind: "passing", cause: "judge_unreachable", said };
}

export function readCompletion(reply: HttpReply): ChatOutcome {
  const json = unpacked(reply.body);
  // Gemini wraps its error in an array, and OpenRouter may send one with status 200.
  const top = Array.isArray(json) ? json[0] : json;
  const error = field(top, "error") ?? field(field(field(top, "choices"), "0"), "error");
  if (reply.status < 300 && !error) return parseCompletion(json);
  const code = Number(label(error, "code"));
  const status = reply.status >= 300 ? reply.status : code >= 400 && code < 600 ? code : 502;
  return readFault(reply, status, error, error ?? top);
}

function readFault(response: HttpReply, status: number, error: unknown, holder: unknown): EndpointFault {
  const message = field(holder, "message") ?? error ?? response.body;
  const labels = ["type", "code", "param"].flatMap((key) => label(holder, key) ?? []).join(", ");
  const words = typeof message === "string" ? message : JSON.stringify(message);
  const said = `HTTP ${response.status}${labels && ` (${labels})`}${words && `: ${words}`}`;
  const namedWait = status === 429 ? WAIT_IN_WORDS.exec(response.body)?.[1] : undefined;
  const waitMs = retryAfterMs(response.headers) ?? (namedWait ? Number(namedWait) * 1000 : undefined);
  // Gemini words a limit by the minute as a spent quota. Only the wait that it names tells them apart.
  const spent = QUOTA.test(labels) || (QUOTA_IN_WORDS.test(said) && !namedWait);
  return { ...classify(status, spent, said), said, waitMs };
}

function classify(status: number, spent: boolean, said: string): Pick<EndpointFault, "kind" | "cause"> {
  if (status === 402 || (status < 500 && spent)) {
    return { kind: "lasting", cause: "judge_quota_spent" };
  }
  if (status === 413 || TOO_LONG.test(said)) return { kind: "request", cause: "judge_trace_too_long" };
  if (status === 429) return { kind: "passing", cause: "judge_rate_limited" };
  if (status >= 500 || status === 408 || status === 409)
    return { kind: "passing", cause: "judge_unreachable" };
  if (status !== 401 && FILTERED.test(said)) return { kind: "request", cause: "judge_refused" };
  if ([401, 403].includes(status) || BAD_KEY.test(said))
    return { kind: "lasting", cause: "judge_unauthorized" };
  if (status < 400 || [404, 405].includes(status)) return { kind: "lasting", cause: "judge_not_found" };
  return { kind: "request", cause: "judge_bad_request" };
}

function parseCompletion(json: unknown): ChatOutcome {
  const { data } = completionSchema.safeParse(json);
  if (!data) return unreachable("its reply is no chat completion");
  const [{ message, finish_reason: finish }] = data.choices;
  const { content, refusal } = message;
  const text = Array.isArray(content)
    ? content.map((part) => (part.type === "text" ? part.text : "")).join("")
    : (content ?? "");
  const { usage } = data;
  const tokens = usage && {
    input: usage.prompt_tokens,
    cachedInput: usage.prompt_tokens_details?.cached_tokens ?? 0,
    output: usage.completion_tokens,
  };
  return { kind: "completion", text, finish: finish ?? undefined, refusal: refusal ?? undefined, tokens };
}

function label(value: unknown, key: string): string | number | undefined {
  const found = field(value, key);
  return typeof found === "string" || typeof found === "number" ? found : undefined;
}

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}
