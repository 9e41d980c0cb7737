import type { z } from "zod";
import type { AgentConfig } from "../../config/agent.js";
import type { agentPrices } from "../../config/fields.js";
import type { Spend } from "../../domain/cost.js";
import type { Usage } from "../../domain/trace.js";
import { costInDollars } from "../../llm/meter.js";
import { sum } from "../../stats/paired.js";
import { type CallTokens, usageFrom } from "../../traces/usage.js";
import { estimatedTokens, type ModelAnswer } from "./apis.js";
import { Background } from "./state.js";

type AgentPrices = z.infer<typeof agentPrices>;

/** What Anthropic charges to write to its prompt cache, against the price of input: for minutes, and for an hour. */
const CACHE_WRITE = { short: 1.25, long: 2 };

function dollarsFor(tokens: CallTokens, prices: AgentPrices): number {
  const { cacheWrite = 0, longCacheWrite = 0, embedded = 0 } = tokens;
  const short = prices.cache_write ?? prices.input * CACHE_WRITE.short;
  const long = prices.cache_write ?? prices.input * CACHE_WRITE.long;
  const writing = (cacheWrite - longCacheWrite) * short + longCacheWrite * long;
  const embedding = embedded * (prices.embedding ?? prices.input);
  const input = Math.max(0, tokens.input - cacheWrite - embedded);
  return costInDollars({ ...tokens, input }, prices) + (writing + embedding) / 1e6;
}

/** What a trial's calls took, those that were thrown away included. One with no counts leaves the sum unknown. */
export function usageOf(calls: { answer?: ModelAnswer }[], prices: AgentPrices | undefined): Usage {
  const background = new Background();
  const counts = calls.flatMap((call) => background.finished(call) ?? []).map(({ answer }) => answer?.tokens);
  if (counts.length === 0 || !counts.every((each) => each !== undefined)) return {};
  const cost = prices && Number(sum(counts.map((each) => dollarsFor(each, prices))).toFixed(9));
  return usageFrom(sum(counts.map(({ input, output }) => input + output)), cost);
}

/** Counts what the agent's live model calls use, and holds them to `agent.limits`. */
export class AgentMeter {
  /** `traces` are the agent's runs, and `cached` are the calls that were replayed. */
  readonly spend: Spend;
  /** Replies that gave no token counts. */
  unreported = 0;
  private readonly background = new Background<{ answer: ModelAnswer; sentBytes: number }>();

  constructor(private readonly agent: AgentConfig) {
    const usd = agent.prices ? 0 : null;
    this.spend = { traces: 0, requests: 0, retries: 0, cached: 0, input_tokens: 0, output_tokens: 0, usd };
  }

  /** A reply with no counts is charged an estimate, or it would never reach a cap. */
  bill(answer: ModelAnswer, sentBytes: number): void {
    const call = this.background.finished({ answer, sentBytes });
    if (!call) return;
    const { tokens: counted, choices } = answer;
    const tokens = counted ?? {
      input: estimatedTokens(call.sentBytes),
      output: estimatedTokens(JSON.stringify(choices).length),
    };
    this.unreported += Number(!counted);
    this.spend.input_tokens += tokens.input;
    this.spend.output_tokens += tokens.output;
    if (this.agent.prices) this.spend.usd = (this.spend.usd ?? 0) + dollarsFor(tokens, this.agent.prices);
  }

  /** Says which cap leaves no room for another call, if one does. */
  capReached(user?: Spend): string | undefined {
    const both = (key: keyof Spend): number => (this.spend[key] ?? 0) + (user?.[key] ?? 0);
    const spent = {
      requests: both("requests"),
      tokens: both("input_tokens") + both("output_tokens"),
      usd: both("usd"),
    };
    const { limits = {} } = this.agent;
    const cap = (["requests", "tokens", "usd"] as const).find(
      (each) => spent[each] >= (limits[each] ?? Infinity),
    );
    return (
      cap &&
      `The agent reached its cap, agent.limits.${cap}: ${limits[cap]}. Raise it, and go on with --resume.`
    );
  }
}
