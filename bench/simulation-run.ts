/** One simulated run, through the product's own plan and gate, with the default settings. */

import { gateSchema } from "../src/config/gate.js";
import { stagesSchema } from "../src/config/stages.js";
import type { CaseResults, Observation } from "../src/domain/decision.js";
import type { Assessment } from "../src/domain/gate.js";
import { gate } from "../src/gate/gate.js";
import type { GateInput } from "../src/gate/input.js";
import { ONE_LOOK } from "../src/gate/looks.js";
import { Planner, type PlanOptions } from "../src/gate/plan.js";
import { type RunShape, trialsForFirmVerdict } from "../src/gate/power.js";
import { runShape } from "../src/run/policy.js";
import { below, type Random } from "../src/stats/random.js";
import { type Agent, type Drawn, runOnce, SCENARIOS } from "./simulation-agents.js";
import { comparedWithPinned } from "./simulation-habits.js";

export const POLICY = gateSchema.parse({});
const STAGES = stagesSchema.parse({});
const [SHARDS, CONCURRENCY] = [4, 4];

/**
 * How the trials are come by. All but `release` are at `pr`. With `replay`, a third of the cases repeat their recordings,
 * a third depart from them after the first steps, and a third run live. With `departing`, every case departs.
 */
export type Way = "pr" | "release" | "recorded" | "shards" | "replay" | "departing";

const FOLLOWS: Partial<Record<Way, ("repeats" | "departs" | "live")[]>> = {
  replay: ["repeats", "departs", "live"],
  departing: ["departs", "departs", "departs"],
};

export function shapeOf(way: Way): RunShape {
  if (way === "recorded") return { trials: 1, looks: ONE_LOOK };
  const shard = way === "shards" ? { index: 1, count: SHARDS } : undefined;
  return runShape(way === "release" ? STAGES.release : STAGES.pr, { shard });
}

export function pinnedCases(baseline: Observation[][]): CaseResults[] {
  return baseline.map((pinned, at) => ({
    id: String(at),
    scenario: SCENARIOS[at % SCENARIOS.length],
    must_pass: false,
    tools: [],
    baseline: pinned,
    trials: [],
    confirming: [],
  }));
}

export interface Outcome extends Assessment {
  /** Of the agent, the confirming ones too. */
  runs: number;
  /** Spent in the plan. */
  milliseconds: number;
}

/** `before` is the pinned agent. A replayed trial keeps its recording's luck, and loses the same share as its case. */
export function simulate(
  baseline: Drawn[][],
  agent: Agent,
  way: Way,
  random: Random,
  { before = agent, policy = POLICY } = {},
): Outcome {
  const cases = pinnedCases(baseline);
  const { trials, looks } = shapeOf(way);
  const input: GateInput = {
    cases,
    baseline: "compared",
    removed: [],
    policy,
    onInconclusive: STAGES[way === "release" ? "release" : "pr"].on_inconclusive,
    testsSlowFall: way === "release",
    canPass: true,
    looks,
    seed: below(2 ** 31, random),
    riskEvidence: [],
    verifiedPins: baseline.map((pinned) => ({
      bad: pinned.filter(({ isGood }) => isGood === false),
      others: pinned.filter(({ isGood }) => isGood),
    })),
    reasons: [],
  };
  const runFrom = (at: number, from = -1): Drawn => {
    const twin = baseline[at]?.[from];
    const follows = FOLLOWS[way]?.[at % 3] ?? "live";
    if (!twin || follows === "live") return runOnce(agent, at, random);
    const left = (agent.chances[at] as number) / (before.chances[at] || 1);
    if (follows === "departs")
      return { ...runOnce(agent, at, random, twin.luck * left), paired_with: twin.trial };
    const repeats = twin.decision === "reject" || random() < left;
    return { ...(repeats ? twin : runOnce(agent, at, random, 0)), paired_with: twin.trial };
  };
  const draw = (at: number, from?: number): Drawn => {
    const { baseline: pinned, trials: ran, confirming } = cases[at] as CaseResults;
    return comparedWithPinned(runFrom(at, from), ran.length + confirming.length, pinned);
  };
  const spent = { runs: 0, milliseconds: 0 };
  const follow = (own: CaseResults[], shard?: PlanOptions["shard"]): void => {
    const planner = new Planner({ trials, shard, concurrency: CONCURRENCY });
    for (;;) {
      const start = performance.now();
      const batch = planner.next({ ...input, cases: own });
      spent.milliseconds += performance.now() - start;
      if (!batch) return;
      const { round, ids, reruns = [] } = batch;
      for (const { id, from } of reruns)
        cases[Number(id)]?.confirming.push(
          Object.assign(draw(Number(id), from), { round: "confirming" as const }),
        );
      for (const id of ids.flatMap((each) => Array<string>(batch.trials).fill(each))) {
        const each = cases[Number(id)] as CaseResults;
        each.trials.push(Object.assign(draw(Number(id), each.trials.length), { round }));
      }
      spent.runs += reruns.length + ids.length * batch.trials;
    }
  };
  if (way !== "shards") follow(cases);
  else {
    const firm = trialsForFirmVerdict(cases, policy, { first: trials, last: STAGES.pr.max_trials });
    for (let shard = 0; shard < SHARDS; shard++) {
      const own = cases.filter((_, at) => Math.floor((at * SHARDS) / cases.length) === shard);
      follow(own, { trials: firm, elsewhere: cases.length - own.length });
    }
  }
  return { ...gate(input), ...spent };
}
