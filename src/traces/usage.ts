import type { Usage } from "../domain/trace.js";
import { asFields, asList, asName, type Fields, isFields } from "../text/json.js";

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

function tokensIn(holder: Fields): number | undefined {
  const found = usageIn(holder);
  if (found === undefined) return undefined;
  const usage = asFields(found);
  return (
    asAmount(usage.tokens ?? usage.total_tokens ?? usage.totalTokens) ??
    asAmount(usage.total_token_count ?? usage.totalTokenCount) ??
    total([
      asAmount(usage.prompt_tokens ?? usage.input_tokens ?? usage.promptTokens ?? usage.inputTokens),
      asAmount(
        usage.completion_tokens ?? usage.output_tokens ?? usage.completionTokens ?? usage.outputTokens,
      ),
      asAmount(usage.cache_read_input_tokens),
      asAmount(usage.cache_creation_input_tokens),
    ])
  );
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
