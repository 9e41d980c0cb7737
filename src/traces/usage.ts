import type { Usage } from "../domain/trace.js";
import type { Tokens } from "../llm/outcome.js";
import { asFields, asList, asName, asText, type Fields, isFields } from "../text/json.js";

export function asAmount(value: unknown): number | undefined {
  const amount = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof amount === "number" && Number.isFinite(amount) && amount >= 0 ? amount : undefined;
}

/** The sum of the amounts that are known, or undefined if none is: unknown is not zero. */
export function total(amounts: (number | undefined)[]): number | undefined {
  const known = amounts.filter((amount) => amount !== undefined);
  return known.length === 0 ? undefined : known.reduce((sum, amount) => sum + amount);
}

export function usageFrom(tokens?: number, cost?: number, seconds?: number): Usage {
  const usage: Usage = {};
  if (tokens !== undefined) usage.tokens = tokens;
  if (cost !== undefined) usage.cost = cost;
  if (seconds !== undefined) usage.seconds = seconds;
  return usage;
}

function usageIn(holder: Fields): unknown {
  return holder.totalUsage ?? holder.usage ?? holder.usage_metadata ?? holder.usageMetadata;
}

/** A call's tokens, with the parts of `input` that have a price of their own. */
export interface CallTokens extends Tokens {
  /** Written to the provider's prompt cache. */
  cacheWrite?: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  longCacheWrite?: number;
  embedded?: number;
}

/** What each provider and framework calls a count. The first name that has a number is used. */
const NAMES = {
  all: ["tokens", "total_tokens", "totalTokens", "total_token_count", "totalTokenCount"],
  input: [
    "prompt_tokens",
    "input_tokens",
    "promptTokens",
    "inputTokens",
    "inputTokens.total",
    "promptTokenCount",
    "total_input_tokens",
  ],
  output: [
    "completion_tokens",
    "output_tokens",
    "completionTokens",
    "outputTokens",
    "outputTokens.total",
    "candidatesTokenCount",
    "total_output_tokens",
  ],
  // Gemini leaves these two out of its input and its output.
  toolInput: ["toolUsePromptTokenCount", "total_tool_use_tokens"],
  thoughts: ["thoughtsTokenCount", "total_thought_tokens"],
  // These are parts of the input.
  read: [
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "prompt_cache_hit_tokens",
    "cachedContentTokenCount",
    "total_cached_tokens",
    "inputTokens.cacheRead",
  ],
  written: [
    "prompt_tokens_details.cache_write_tokens",
    "input_tokens_details.cache_write_tokens",
    "inputTokens.cacheWrite",
  ],
  // Anthropic and Bedrock leave these two out of their input.
  readBeside: ["cache_read_input_tokens", "cacheReadInputTokens", "cacheReadInputTokenCount"],
  writtenBeside: ["cache_creation_input_tokens", "cacheWriteInputTokens", "cacheWriteInputTokenCount"],
  writtenForAnHour: ["cache_creation.ephemeral_1h_input_tokens"],
};

function countIn(usage: Fields, kind: keyof typeof NAMES): number | undefined {
  for (const name of NAMES[kind]) {
    const [outer = "", inner] = name.split(".");
    const count = asAmount(inner ? asFields(usage[outer])[inner] : usage[outer]);
    if (count !== undefined) return count;
  }
  return undefined;
}

/** The tokens in a model's response, or in a framework's record of one. */
export function callTokens(holder: Fields): CallTokens | undefined {
  const usage = asFields(usageIn(holder));
  // Anthropic's counts leave out what a compaction or an advisor used.
  const others = asList(usage.iterations)
    .map(asFields)
    .filter(({ type }) => /compaction|advisor/.test(asText(type)));
  const sum = (...kinds: (keyof typeof NAMES)[]): number | undefined =>
    total([usage, ...others].flatMap((each) => kinds.map((kind) => countIn(each, kind))));
  // A gateway that answers in OpenAI's form has added Anthropic's cache to the input already.
  const isOpenAi = usage.prompt_tokens ?? usage.input_tokens_details;
  const input = isOpenAi ? sum("input") : sum("input", "toolInput", "readBeside", "writtenBeside");
  const all = sum("all");
  if (input === undefined && all === undefined) return undefined;
  const bedrockHour = asList(usage.cacheDetails)
    .map(asFields)
    .find(({ ttl }) => ttl === "1h");
  return {
    input: input ?? 0,
    // Some servers count reasoning only in the total.
    output: Math.max(sum("output", "thoughts") ?? 0, (all ?? 0) - (input ?? 0)),
    cachedInput: sum("read") ?? sum("readBeside"),
    cacheWrite: sum("written") ?? sum("writtenBeside"),
    longCacheWrite: sum("writtenForAnHour") ?? asAmount(bedrockHour?.inputTokens),
  };
}

function tokensIn(holder: Fields): number | undefined {
  const usage = usageIn(holder);
  if (usage === undefined) return undefined;
  const stated = countIn(asFields(usage), "all");
  if (stated !== undefined) return stated;
  const tokens = callTokens(holder);
  return tokens && tokens.input + tokens.output;
}

/** The record, and the response and request inside it, which is where providers put usage, model and tools. */
export function holdersIn(record: Fields): Fields[] {
  const { response, output, request, input } = record;
  return [record, response, asFields(output).response, output, request, input].filter(isFields);
}

/** The messages or steps that state their own usage or model, as LangChain's and Vercel's do. */
function turnsIn(holders: Fields[]): Fields[] {
  // Beside steps, the AI SDK's `response.messages` repeats them without their usage.
  const steps = holders.find((holder) => holder.response && holder.steps)?.steps;
  const lists = steps ? [asList(steps)] : holders.map((holder) => asList(holder.steps ?? holder.messages));
  const turns: Fields[] = [];
  for (const item of lists.find((list) => list.length > 0) ?? []) {
    const outer = asFields(item);
    const turn = asFields(outer.kwargs ?? outer.data ?? outer);
    if (usageIn(turn) !== undefined || modelIn(turn) !== undefined) turns.push(turn);
  }
  return turns;
}

export function usageAndModel(
  record: Fields,
  holders: Fields[],
): { usage: Usage; model: string | undefined } {
  const turns = turnsIn(holders);
  const usage = asFields(holders.find((holder) => holder.usage)?.usage);
  const ofTurns = total(turns.map(tokensIn));
  // Beside `steps`, Vercel's `usage` is that of the last step alone.
  const isLastStep = holders.some((holder) => holder.steps && holder.finishReason && !holder.totalUsage);
  const stated = asAmount(record.tokens) ?? holders.map(tokensIn).find((tokens) => tokens !== undefined);
  const milliseconds = asAmount(record.duration_ms ?? record.latency_ms);
  return {
    usage: usageFrom(
      isLastStep ? (ofTurns ?? stated) : (stated ?? ofTurns),
      asAmount(usage.cost ?? usage.total_cost ?? record.cost),
      asAmount(usage.seconds ?? record.seconds) ?? (milliseconds && milliseconds / 1000),
    ),
    model: [...holders, ...turns].map(modelIn).find(Boolean),
  };
}

function modelIn(holder: Fields): string | undefined {
  const { model_name, model, modelId } = asFields(holder.response_metadata ?? holder.model);
  return (
    asName(holder.model) ?? asName(holder.model_name ?? holder.modelId ?? model_name ?? model ?? modelId)
  );
}
