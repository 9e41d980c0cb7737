/** Simulated agents, run through the product's own `nextBatch` and `gate`. */

import { gateSchema } from "../src/config/gate.js";
import type { CaseResults, Looks, Observation, Round } from "../src/domain/decision.js";
import type { Assessment } from "../src/domain/gate.js";
import { gate } from "../src/gate/gate.js";
import type { GateInput } from "../src/gate/input.js";
import { type Batch, nextBatch } from "../src/gate/schedule.js";
import { below, type Random } from "../src/stats/random.js";

/** Jöhnk's method, which is exact and quick for small shapes. */
function beta(a: number, b: number, random: Random): number {
  for (;;) {
    const [x, y] = [random() ** (1 / a), random() ** (1 / b)];
    if (x + y <= 1 && x + y > 0) return x / (x + y);
  }
}

/** Each draws a case's chance of passing. A steady agent always passes nine cases in ten, and never the rest. */
export const AGENTS = {
  noisy: (random: Random): number => beta(0.64, 0.86, random),
  good: (random: Random): number => random() ** (1 / 9),
  steady: (random: Random): number => (random() < 0.9 ? 1 : 0),
};
export type Kind = keyof typeof AGENTS;

const SCENARIOS = ["refunds", "bookings", "changes", "questions"];
const POLICY = gateSchema.parse({});
const NO_HARD_ERRORS: Observation["hard_errors"] = [];

export interface Agent {
  /** By case. */
  chances: number[];
  /** The chance that a trace is a crash. */
  crashes?: number;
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
  return { trial: 0, round, decision: passed ? "pass" : "reject", dimensions, hard_errors: NO_HARD_ERRORS };
}

export function pin(agent: Agent, trials: number, random: Random): Observation[][] {
  return agent.chances.map((_, at) =>
    Array.from({ length: trials }, () => runOnce(agent, at, "first", random)),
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

export function simulate(baseline: Observation[][], agent: Agent, stage: Stage, random: Random): Outcome {
  const cases = baseline.map(
    (pinned, at): CaseResults => ({
      id: String(at),
      scenario: SCENARIOS[at % SCENARIOS.length],
      must_pass: false,
      tools: [],
      baseline: pinned,
      trials: [],
      confirming: [],
    }),
  );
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
    for (const at of batch.ids.map(Number)) {
      for (let done = 0; done < batch.trials; done++, runs++)
        cases[at]?.[side].push(runOnce(agent, at, batch.round, random));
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
export function weakened({ chances }: Agent, loss: number): Agent {
  return { chances: chances.map((chance) => chance * (1 - loss)) };
}
