import type { Notice } from "../domain/notice.js";
import { note } from "../domain/notice.js";
import type { Tokens } from "./outcome.js";
import type { EndpointSettings } from "./settings.js";

export interface ChatRequest {
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  /** The JSON Schema that the reply should fit. A server may ignore it, so the caller must check the reply. */
  format?: { name: string; schema: Record<string, unknown> };
  /** About how many tokens the reply will have, for caps and estimates. */
  replyTokens: number;
}

const BYTES_PER_TOKEN = 4;

/** A rough count for caps and estimates. It leaves out a model's hidden reasoning. */
export function expectedTokens({ messages, replyTokens }: ChatRequest): Tokens {
  const bytes = messages.reduce((sum, { content }) => sum + Buffer.byteLength(content), 0);
  return { input: Math.ceil(bytes / BYTES_PER_TOKEN), output: replyTokens };
}

/** A tokenizer spends about a token, or more, on each of these: a word or a part of one, a number, some marks. */
const PIECE =
  /\p{sc=Han}{1,2}|[^\r\n\p{L}\p{N}]?[^\P{L}\p{sc=Han}][\p{L}\p{M}]{0,7}|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;

/** A count under this share of the least that a prompt can have is of a prompt that was cut. */
const SHARE_READ = 0.8;

/** Half of Ollama's smallest context, as it counts it. Any other count under 2,000 may be a gateway's placeholder. */
const HALF_OF_2048 = 1026;

/**
 * Whether the server's own count shows that it read only a part of the prompt. Ollama cuts without a word, to one
 * full context or to half of one.
 */
export function wasCutByServer(request: ChatRequest, tokensRead: number): boolean {
  if (tokensRead <= 2000 && tokensRead !== HALF_OF_2048) return false;
  const prompt = request.messages.map(({ content }) => content).join("\n");
  const isFull = Math.abs(tokensRead - 2 ** Math.round(Math.log2(tokensRead))) <= 4;
  if (isFull && prompt.length > 5 * tokensRead) return true;
  const least = tokensRead / SHARE_READ;
  return expectedTokens(request).input > least && (prompt.match(PIECE)?.length ?? 0) > least;
}

/** The features that servers differ on: how a refusal names each, and its forms from best to plainest. */
const FEATURES = {
  temperature: { named: /temperature/i, forms: ["temperature 0", "the server's own temperature"] },
  format: {
    named: /response.?(format|schema|mime)|json.?(schema|object|mode)|structured.?output|grammar/i,
    forms: ["response_format json_schema", "response_format json_object", "no response_format"],
  },
  limit: { named: /max_(completion_)?tokens/i, forms: ["max_tokens", "max_completion_tokens"] },
} as const;

type Feature = keyof typeof FEATURES;
const FEATURE_NAMES = Object.keys(FEATURES) as Feature[];

/** The form of each feature that a server accepts. It is learned from refusals, because lists of models go stale. */
export type Dialect = Record<Feature, number>;

export const STRICTEST: Dialect = { temperature: 0, format: 0, limit: 0 };

export function requestBody(
  { messages, format }: ChatRequest,
  settings: EndpointSettings,
  dialect: Dialect,
): Record<string, unknown> {
  const formats = format && [
    { type: "json_schema", json_schema: { name: format.name, strict: true, schema: format.schema } },
    { type: "json_object" },
  ];
  const body = {
    model: settings.model,
    messages,
    temperature: dialect.temperature === 0 ? 0 : undefined,
    response_format: formats?.[dialect.format],
    [FEATURES.limit.forms[dialect.limit] as string]: settings.max_output_tokens,
    ...settings.body,
  };
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
}

/**
 * The dialect to use after a request in the dialect `sent` was refused, or undefined if the refusal names nothing
 * that has a plainer form. It steps from `sent`, so that several refusals of one form do not skip the next.
 */
export function plainerDialect(current: Dialect, sent: Dialect, refusal: string): Dialect | undefined {
  const feature = FEATURE_NAMES.find(
    (each) => FEATURES[each].named.test(refusal) && sent[each] + 1 < FEATURES[each].forms.length,
  );
  return feature && { ...current, [feature]: Math.max(current[feature], sent[feature] + 1) };
}

/** What the server refused, and what the run went on with. */
export function dialectNotices(who: string, dialect: Dialect): Notice[] {
  return FEATURE_NAMES.filter((feature) => dialect[feature] > 0).map((feature) => {
    const { forms } = FEATURES[feature];
    return note("parameter_refused", {
      who,
      parameter: String(forms[0]),
      instead: String(forms[dialect[feature]]),
    });
  });
}
