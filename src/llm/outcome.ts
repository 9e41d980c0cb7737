import * as z from "zod";
import { type HttpReply, retryAfterMs } from "../io/http.js";
import { asText, unpacked } from "../text/json.js";
import type { FaultCause } from "./fault.js";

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
  cause: FaultCause;
  /** In the server's words, so neither masked nor bounded. */
  said: string;
  waitMs?: number;
  /** The server's words show a limit that ends with the minute. */
  byMinute?: boolean;
}

/** What came of one request. */
export type ChatOutcome = Completion | EndpointFault;

const tokenCount = z.number().min(0);
const parts = z.array(z.object({ type: z.string(), text: z.string().optional() }));

const choiceSchema = z.object({
  message: z
    .object({ content: z.union([z.string(), parts]).nullish(), refusal: z.string().nullish() })
    .nullish(),
  finish_reason: z.string().nullish(),
});

const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z
    .object({
      prompt_tokens: tokenCount,
      completion_tokens: tokenCount.nullish(),
      total_tokens: tokenCount.nullish().catch(undefined),
      completion_tokens_details: z
        .object({ reasoning_tokens: tokenCount.nullish() })
        .nullish()
        .catch(undefined),
      prompt_tokens_details: z.object({ cached_tokens: tokenCount.nullish() }).nullish(),
    })
    .refine((usage) => (usage.completion_tokens ?? usage.total_tokens) != null)
    .optional()
    .catch(undefined),
});

/** Reasons to finish, in OpenAI's words and in those that other servers pass on from their own API. */
export const CUT_OFF = /^(length|max_tokens|model_length)\b/i;
export const BLOCKED = /content_filter|safety|recitation|prohibited|blocklist|spii|guardrail|sensitive/i;

/** Bedrock says "Too many tokens". DashScope has OpenAI's code for a spent quota, and these words or its own link. */
const BY_MINUTE =
  /per.?min|\b[RT]PM\b|too.many.tokens|(?<!free )allocated quota|#token-limit|Throttling\.(Rate|Allocation)Quota/i;
const BY_DAY = /per.?(day|month)|daily|monthly|\b[RT]PD\b|free (allocated quota|tier of)/i;

/** No wait helps a request that is larger than a whole minute's limit. */
const TOO_LONG_FOR_LIMIT = /request too large|context.?(length|size|window)/i;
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
  // A gateway's own message is general, and the provider's cause is beneath it.
  const beneath =
    field(field(holder, "metadata"), "raw") ?? field(holder, "innererror") ?? field(holder, "details");
  const words = [message, beneath].map(asText).filter(Boolean).join(": ");
  const said = `HTTP ${response.status}${labels && ` (${labels})`}${words && `: ${words}`}`;
  const namedWait = status === 429 ? WAIT_IN_WORDS.exec(response.body)?.[1] : undefined;
  const waitMs = retryAfterMs(response.headers) ?? (namedWait ? Number(namedWait) * 1000 : undefined);
  const namesQuota = QUOTA.test(labels) || QUOTA_IN_WORDS.test(said);
  return {
    ...(status === 429 ? classifyLimit(said, namesQuota, waitMs) : classify(status, namesQuota, said)),
    said,
    waitMs,
  };
}

type Kind = Pick<EndpointFault, "kind" | "cause" | "byMinute">;

/** Many servers word a limit by the minute as a spent quota. The period or the wait that they name tells them apart. */
function classifyLimit(said: string, namesQuota: boolean, waitMs: number | undefined): Kind {
  if (TOO_LONG_FOR_LIMIT.test(said)) return { kind: "request", cause: "judge_trace_too_long" };
  const byDay = BY_DAY.test(said);
  const byMinute = !byDay && BY_MINUTE.test(said);
  const isSpent = waitMs === undefined && !byMinute && (namesQuota || byDay);
  return isSpent
    ? { kind: "lasting", cause: "judge_quota_spent" }
    : { kind: "passing", cause: "judge_rate_limited", byMinute };
}

function classify(status: number, namesQuota: boolean, said: string): Kind {
  if (status === 402 || (status < 500 && namesQuota)) return { kind: "lasting", cause: "judge_quota_spent" };
  if (status === 413 || TOO_LONG.test(said)) return { kind: "request", cause: "judge_trace_too_long" };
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
  const wasStopped = [CUT_OFF, BLOCKED].some((reason) => reason.test(finish ?? ""));
  if (!message && !wasStopped) return unreachable("its reply is no chat completion");
  const { content, refusal } = message ?? {};
  const text = Array.isArray(content)
    ? content.map((part) => (part.type === "text" ? part.text : "")).join("")
    : (content ?? "");
  const { usage } = data;
  const tokens = usage && {
    input: usage.prompt_tokens,
    cachedInput: usage.prompt_tokens_details?.cached_tokens ?? 0,
    output: outputTokens(usage),
  };
  return { kind: "completion", text, finish: finish ?? undefined, refusal: refusal ?? undefined, tokens };
}

/** Reasoning is billed as output, and some servers leave it out of `completion_tokens`. */
function outputTokens(usage: NonNullable<z.output<typeof completionSchema>["usage"]>): number {
  const [shown, reasoning] = [
    usage.completion_tokens ?? 0,
    usage.completion_tokens_details?.reasoning_tokens ?? 0,
  ];
  return Math.max(
    reasoning > shown ? shown + reasoning : shown,
    (usage.total_tokens ?? 0) - usage.prompt_tokens,
  );
}

function label(value: unknown, key: string): string | number | undefined {
  const found = field(value, key);
  return typeof found === "string" || typeof found === "number" ? found : undefined;
}

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}
