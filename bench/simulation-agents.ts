/** Simulated agents, run through the product's own `nextBatch` and `gate`. */

import { gateSchema } from "../src/config/gate.js";
import type { CaseResults, Looks, Observation, Round } from "../src/domain/decision.js";
import type { Assessment } from "../src/domain/gate.js";
import type { Signal } from "../src/domain/signal.js";
import type { Batch } from "../src/domain/trial.js";
import { gate } from "../src/gate/gate.js";
import type { GateInput } from "../src/gate/input.js";
import { nextBatch } from "../src/gate/schedule.js";
import { mean } from "../src/stats/paired.js";
import { below, type Random } from "../src/stats/random.js";

/** Jöhnk's method, which is exact and quick for small shapes. */
function beta(a: number, b: number, random: Random): number {
  for (;;) {
    const [x, y] = [random() ** (1 / a), random() ** (1 / b)];
    if (x + y <= 1 && x + y > 0) return x / (x + y);
  }
}

/** Each draws a case's chance of passing. The noisy one is fitted to the airline agent's trials. A steady agent always passes nine cases in ten, and never the rest. */
export const AGENTS = {
  noisy: (random: Random): number => beta(0.64, 0.86, random),
  good: (random: Random): number => random() ** (1 / 9),
  steady: (random: Random): number => (random() < 0.9 ? 1 : 0),
  flawless: (): number => 1,
};
export type Kind = keyof typeof AGENTS;

const SCENARIOS = ["refunds", "bookings", "changes", "questions"];
export const POLICY = gateSchema.parse({});
const NO_HARD_ERRORS: Observation["hard_errors"] = [];
const CHECKS = ["expected_calls", "required_facts"];

/** The signals of a trace that fails the check at this index, or none. */
const SIGNALS = [0, 1, 2].map((failed) =>
  CHECKS.map(
    (name, at): Signal => ({ name, tier: "L1", passed: at !== failed, score: 1, critical: true, detail: "" }),
  ),
);

export interface Agent {
  /** By case. */
  chances: number[];
  /** The chance that a trace is a crash. */
  crashes?: number;
  /** Whether a case's requests depart from the recorded ones after the first reply, and the chance that one trial's do. */
  replay?: { diverges: (at: number) => number | "at once" };
}

export function drawAgent(kind: Kind, cases: number, random: Random): Agent {
  return { chances: Array.from({ length: cases }, () => AGENTS[kind](random)) };
}

/** The judge's ratings are noisy, and lower on a failed trace, so the metrics move together as real ones do. */
function runOnce({ chances, crashes }: Agent, at: number, round: Round, random: Random): Observation {
  if (crashes && random() < crashes) {
    return { trial: 0, round, decision: "reject", dimensions: {}, hard_errors: ["has_output"] };
  }
  const passed = random() < (chances[at] as number);
  const dice = below(36, random);
  const dimensions = {
    need: (passed ? 4 : 1) + (dice % 2),
    path: (passed ? 3 : 2) + (dice % 3),
    facts: dice < 3 ? 3 : 5,
    tone: 3 + (at % 2) + (dice % 4 < 2 ? 0 : 1),
  };
  // Half of the failures break a rule, and the judge rejects the others. A flaky case does not always fail the same way.
  const way = chances[at] !== 0 && random() < 0.25 ? below(4, random) : Math.floor(at / SCENARIOS.length) % 4;
  const signals = SIGNALS[passed ? 2 : Math.min(2, way)];
  return {
    trial: 0,
    round,
    decision: passed ? "pass" : "reject",
    dimensions,
    signals,
    hard_errors: NO_HARD_ERRORS,
  };
}

/** A replayed trial comes out as its pinned twin did, unless it departs from the recording. */
function replayOnce(
  agent: Agent,
  { id, baseline, trials, confirming }: CaseResults,
  round: Round,
  random: Random,
): Observation {
  const twin = baseline[trials.length + confirming.length];
  const diverges = agent.replay?.diverges(Number(id)) ?? "at once";
  if (!twin || diverges === "at once") return runOnce(agent, Number(id), round, random);
  const trace = random() < diverges ? runOnce(agent, Number(id), round, random) : twin;
  return { ...trace, round, paired_with: twin.trial };
}

export function pin(agent: Agent, trials: number, random: Random): Observation[][] {
  return agent.chances.map((_, at) =>
    Array.from({ length: trials }, (_, trial) => ({ ...runOnce(agent, at, "first", random), trial })),
  );
}

export interface Stage {
  trials: number;
  looks: Looks;
  onInconclusive?: GateInput["onInconclusive"];
}

export interface Outcome extends Assessment {
  /** Of the agent, in every round. */
  runs: number;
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

export function simulate(baseline: Observation[][], agent: Agent, stage: Stage, random: Random): Outcome {
  const cases = pinnedCases(baseline);
  const input: GateInput = {
    cases,
    baseline: "compared",
    removed: [],
    policy: POLICY,
    onInconclusive: stage.onInconclusive ?? "warn",
    canPass: true,
    looks: stage.looks,
    seed: below(2 ** 31, random),
    riskEvidence: [],
    reasons: [],
  };
  let runs = 0;
  const next = (): Batch | undefined => nextBatch(input, { trials: stage.trials, batch: 10 });
  for (let batch = next(); batch; batch = next()) {
    const side = batch.round === "confirming" ? "confirming" : "trials";
    for (const id of batch.ids) {
      const each = cases[Number(id)] as CaseResults;
      for (let done = 0; done < batch.trials; done++, runs++)
        each[side].push(replayOnce(agent, each, batch.round, random));
    }
  }
  return { ...gate(input), runs };
}

/** Whether the primary metric's interval holds the true change. */
export function covers({ metrics }: Assessment, before: Agent, after: Agent): boolean {
  const total = ({ chances }: Agent): number => chances.reduce((sum, chance) => sum + chance, 0);
  const delta = (total(after) - total(before)) / before.chances.length;
  const interval = metrics[0]?.comparison?.interval;
  return Boolean(interval && interval.low <= delta && delta <= interval.high);
}

/** The agent after it has lost a share of its successes, evenly over the cases. */
export function weakened(agent: Agent, loss: number): Agent {
  return { ...agent, chances: agent.chances.map((chance) => chance * (1 - loss)) };
}

/** The same, for a loss that takes `drop` off its pass rate. */
export function dropped(agent: Agent, drop: number): Agent {
  return weakened(agent, Math.min(1, drop / mean(agent.chances)));
}
