import type { DecidedTrace } from "../domain/decision.js";
import type { Cost, FunnelRow, Spend } from "../domain/run.js";
import type { Tier } from "../domain/signal.js";

/** A trace counts as deferred at each tier that it went on from. */
export function funnelOf(decisions: DecidedTrace[], used: Tier[]): FunnelRow[] {
  return used.map((tier) => {
    const row = { tier, entered: 0, pass: 0, reject: 0, defer: 0, error: 0 };
    for (const { tiers, decision } of decisions) {
      if (!tiers.includes(tier)) continue;
      row.entered++;
      row[tiers.at(-1) === tier ? decision : "defer"]++;
    }
    return row;
  });
}

function total(amounts: (number | null | undefined)[]): number | null {
  const known = amounts.filter((amount) => typeof amount === "number");
  return known.length === 0 ? null : known.reduce((sum, amount) => sum + amount, 0);
}

export function costOf(
  { agent_runs, spend }: { agent_runs: number; spend: { L2?: Spend; L3?: Spend } },
  decisions: DecidedTrace[],
  configured: readonly Tier[],
): Cost {
  const spared = (tier: Tier): number =>
    configured.includes(tier)
      ? decisions.filter(({ tiers, decision }) => !tiers.includes(tier) && decision !== "error").length
      : 0;
  // A spared trace is priced at this run's mean, so a tier that was not used adds nothing to the figure.
  const worth = (tier: "L2" | "L3"): number | null => {
    const used = spend[tier];
    return used?.usd == null || used.traces === 0 ? null : (used.usd / used.traces) * spared(tier);
  };
  return {
    agent_runs,
    ...spend,
    usd: total([spend.L2?.usd, spend.L3?.usd]),
    saving: { judgements: spared("L2"), verifications: spared("L3"), usd: total([worth("L2"), worth("L3")]) },
  };
}

export function addSpend(spends: (Spend | undefined)[]): Spend | undefined {
  const all = spends.filter((spend) => spend !== undefined);
  if (all.length === 0) return undefined;
  const sum = (key: keyof Spend): number => total(all.map((spend) => spend[key])) ?? 0;
  return {
    traces: sum("traces"),
    requests: sum("requests"),
    retries: sum("retries"),
    cached: sum("cached"),
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
    usd: total(all.map(({ usd }) => usd)),
  };
}
