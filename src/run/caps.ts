// A round that would pass a spending cap is not started, in a run or in a pin.

import type { JudgeConfig } from "../config/judge.js";
import type { Config } from "../config/schema.js";
import type { Spend } from "../domain/cost.js";
import { SLACK } from "../gate/floors.js";
import { sum } from "../stats/paired.js";
import type { Gathered } from "../store/shard.js";
import { addSpend } from "./record.js";
import type { RunResults } from "./results.js";

const COST_MARGIN = 1.1;

/** How many more runs of the agent the caps leave room for, at the cost so far. */
export function affordableRuns(
  { agent, user, judge, verify }: Config,
  { cases }: RunResults,
  spend: Gathered["spend"],
): number {
  // The calls that were replayed so far will be live once the pinned trials are used up.
  const hasPinnedLeft = cases.some(({ pinned, ran }) => ran.length < pinned.length);
  const runs = sum(cases.map(({ ran }) => ran.length));
  const live = (used?: Spend): Spend | undefined => (used && hasPinnedLeft ? { ...used, cached: 0 } : used);
  return Math.min(
    runsWithin(agent.limits, live(addSpend([spend.agent, spend.user])), runs),
    runsWithin(user.limits, live(spend.user), runs),
    runsWithin(judge?.limits, spend.L2, runs),
    runsWithin(verify?.judge?.limits, spend.L3, runs),
  );
}

/** The next round may not find its replies in the cache, and may cost a little more than the last. */
function runsWithin(caps: JudgeConfig["limits"] = {}, spend: Spend | undefined, runs: number): number {
  if (!spend) return Infinity;
  const { requests, cached, input_tokens, output_tokens, usd } = spend;
  const spent = { requests, tokens: input_tokens + output_tokens, usd: usd ?? 0 };
  const rooms = (["requests", "tokens", "usd"] as const).map((cap) => {
    const ofRequest = cap === "requests" ? 1 : (COST_MARGIN * spent[cap]) / Math.max(1, requests);
    return (
      ((caps[cap] ?? Infinity) - spent[cap]) / ((ofRequest * (requests + cached)) / runs || Number.MIN_VALUE)
    );
  });
  return Math.max(0, Math.floor(Math.min(...rooms) + SLACK));
}
