import { z } from "zod";
import type { Cause } from "../failure.js";

/** An HTTP response, or why none came. */
export type Exchange = { status: number; headers: Headers; body: string } | { lost: string };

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

export interface Fault {
  /** `passing` may go away, `request` is about this request alone, and `lasting` would meet every request. */
  kind: "passing" | "request" | "lasting";
  cause: Cause;
  /** In the server's words, so neither masked nor bounded. */
  said: string;
  waitMs?: number;
}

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
const FILTERED = /content.?(filter|policy|management)|moderation|flagged/i;
const TOO_LONG =
  /context.?(length|size|window)|(prompt|input) is too long|too many tokens|request too large/i;
const BAD_KEY = /api.?key (is )?(not valid|invalid)|(invalid|incorrect).api.?key/i;

export function outcomeOf(exchange: Exchange): Completion | Fault {
  if ("lost" in exchange) return { kind: "passing", cause: "judge_unreachable", said: exchange.lost };
  const json = parsed(exchange.body);
  // Gemini wraps its error in an array, and OpenRouter may send one with status 200.
  const top = Array.isArray(json) ? json[0] : json;
  const error = field(top, "error") ?? field(field(field(top, "choices"), "0"), "error");
  if (exchange.status < 300 && !error) return completionOf(json);
  const code = Number(field(error, "code"));
  const status = exchange.status >= 300 ? exchange.status : code >= 400 && code < 600 ? code : 502;
  const message = field(error ?? top, "message") ?? error ?? exchange.body;
  const labels = ["type", "code", "param"].flatMap((key) => field(error ?? top, key) ?? []).join(", ");
  const words = typeof message === "string" ? message : JSON.stringify(message);
  const said = `HTTP ${exchange.status}${labels && ` (${labels})`}${words && `: ${words}`}`;
  return { ...classify(status, labels, said), said, waitMs: waitOf(exchange.headers) };
}

function classify(status: number, labels: string, said: string): Pick<Fault, "kind" | "cause"> {
  if (status === 402 || (status < 500 && (QUOTA.test(labels) || QUOTA_IN_WORDS.test(said)))) {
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

function completionOf(json: unknown): Completion | Fault {
  const { data } = completionSchema.safeParse(json);
  if (!data) return { kind: "passing", cause: "judge_unreachable", said: "its reply is no chat completion" };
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

/** `Retry-After` is a number of seconds or a date, which is read against the server's own clock. */
function waitOf(headers: Headers): number | undefined {
  const after = headers.get("retry-after") ?? "";
  const readings = [
    Number(headers.get("retry-after-ms") || Number.NaN),
    Number(after || Number.NaN) * 1000,
    Date.parse(after) - Date.parse(headers.get("date") ?? ""),
  ];
  return readings.find((ms) => ms >= 0);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}
