/** Simulated agents: their cases' chances of passing, the ways in which they get worse, and their trials. */

import type { Observation } from "../src/domain/decision.js";
import type { Signal } from "../src/domain/signal.js";
import { mean, sum } from "../src/stats/paired.js";
import { below, type Random, shuffled } from "../src/stats/random.js";
import { behave, comparedWithEachOther, type Habit } from "./simulation-habits.js";

/** Jöhnk's method, which is exact and quick for small shapes. */
function beta(a: number, b: number, random: Random): number {
  for (;;) {
    const [x, y] = [random() ** (1 / a), random() ** (1 / b)];
    if (x + y <= 1 && x + y > 0) return x / (x + y);
  }
}

/** Each draws a case's chance of passing. The noisy one is fitted to the airline agent's trials. */
const AGENTS = {
  noisy: (random: Random): number => beta(0.64, 0.86, random),
  usual: (random: Random): number => {
    const kind = random();
    return kind < 0.7 ? 1 : kind < 0.8 ? 0 : random();
  },
  good: (random: Random): number => random() ** (1 / 9),
  slipping: (): number => 0.95,
  steady: (random: Random): number => (random() < 0.9 ? 1 : 0),
  flawless: (): number => 1,
};
export type Kind = keyof typeof AGENTS;

export interface Agent {
  /** By case. */
  chances: number[];
  /** The chance that a trace is a crash. */
  crashes?: number;
  /** By case, where its actions and facts are simulated too. */
  habits?: Habit[];
  /** Only a verifier tells good from bad, and only the pin has one. It needs `habits`. */
  needsVerifier?: boolean;
}

export function drawAgent(kind: Kind, cases: number, random: Random): Agent {
  return { chances: Array.from({ length: cases }, () => AGENTS[kind](random)) };
}

/** Takes `drop` off the pass rate, by the least strength from 0 to 1 at which `change` does so. */
function byStrength(
  chances: number[],
  drop: number,
  change: (chance: number, strength: number) => number,
): number[] {
  const wanted = mean(chances) - drop;
  let [low, high] = [0, 1];
  for (let step = 0; step < 30; step++) {
    const middle = (low + high) / 2;
    if (mean(chances.map((chance) => change(chance, middle))) > wanted) low = middle;
    else high = middle;
  }
  return chances.map((chance) => change(chance, high));
}

/** Takes `drop` off the pass rate, as the cases in `order` each lose a `share` of their passes in turn. */
function inTurn(chances: number[], drop: number, order: number[], share: number): number[] {
  const after = [...chances];
  let left = drop * chances.length;
  for (const at of order) {
    const loss = Math.min(left, share * (chances[at] as number));
    after[at] = (chances[at] as number) - loss;
    left -= loss;
  }
  return after;
}

const weakestFirst = (chances: number[]): number[] =>
  [...chances.keys()].sort((a, b) => (chances[a] as number) - (chances[b] as number));
const atRandom = (chances: number[], random: Random): number[] => shuffled([...chances.keys()], random);

/** The ways of losing `drop`. The last two were held out while the plan was designed. */
export const SHAPES = {
  even: (chances, drop) => byStrength(chances, drop, (chance, loss) => chance * (1 - loss)),
  "some-break": (chances, drop, random) => inTurn(chances, drop, atRandom(chances, random), 1),
  "odds-fall": (chances, drop) =>
    byStrength(chances, drop, (chance, loss) => (chance * (1 - loss)) / (1 - chance * loss)),
  "flaky-fall": (chances, drop) =>
    byStrength(chances, drop, (chance, loss) => (chance < 0.9 ? chance * (1 - loss) : chance)),
  "lose-half": (chances, drop, random) => inTurn(chances, drop, atRandom(chances, random), 0.5),
  "weakest-break": (chances, drop) => inTurn(chances, drop, weakestFirst(chances), 1),
  "strongest-slip": (chances, drop) => inTurn(chances, drop, weakestFirst(chances).reverse(), 0.35),
  "gains-and-losses": (chances, drop, random) => {
    const gained = chances.map((chance) => (random() < 0.25 ? (1 + chance) / 2 : chance));
    const toLose = drop + (sum(gained) - sum(chances)) / chances.length;
    return inTurn(gained, toLose, atRandom(chances, random), 0.6);
  },
} satisfies Record<string, (chances: number[], drop: number, random: Random) => number[]>;

/** The agent after an even loss that takes `drop` off its pass rate. */
export function dropped(agent: Agent, drop: number): Agent {
  return { ...agent, chances: SHAPES.even(agent.chances, drop) };
}

export const SCENARIOS = ["refunds", "bookings", "changes", "questions"];
const NO_HARD_ERRORS: Observation["hard_errors"] = [];
const CHECKS = ["expected_calls", "required_facts"];

/** The signals of a trace that fails the check at this index, or none. */
const SIGNALS = [0, 1, 2].map((failed) =>
  CHECKS.map(
    (name, at): Signal => ({ name, tier: "L1", passed: at !== failed, score: 1, critical: true, detail: "" }),
  ),
);

export interface Drawn extends Observation {
  /** The chance that a trial passes which starts as this one did, and then goes its own way. */
  luck: number;
  /** What a verifier would find, where it takes one. */
  isGood?: boolean;
}

/** How much of a trial's result its first steps decide. */
const DECIDED_EARLY = 0.6;

/** Half of the failures break a rule, and the judge rejects the others. A flaky case does not always fail the same way. */
function wayToFail(chance: number, at: number, random: Random): number {
  return chance !== 0 && random() < 0.25 ? below(4, random) : Math.floor(at / SCENARIOS.length) % 4;
}

/** No tier of the run rejects it. Nine bad trials in ten act differently. */
function unverified(habit: Habit, isGood: boolean, luck: number, random: Random): Drawn {
  const trace = { trial: 0, round: "first", decision: "pass", dimensions: {} } as const;
  const done = behave(habit, isGood, random, 0.1);
  return { ...trace, ...done, hard_errors: NO_HARD_ERRORS, known_good: undefined, luck, isGood };
}

/** The judge's ratings are noisy, and lower on a failed trace, so the metrics move together as real ones do. */
export function runOnce(agent: Agent, at: number, random: Random, given?: number): Drawn {
  const chance = agent.chances[at] as number;
  const luck = given ?? chance + DECIDED_EARLY * (Number(random() < chance) - chance);
  const isCrash = agent.crashes !== undefined && random() < agent.crashes;
  const passed = !isCrash && random() < luck;
  if (agent.needsVerifier) return unverified(agent.habits?.[at] as Habit, passed, luck, random);
  const dice = below(36, random);
  const dimensions = {
    need: (passed ? 4 : 1) + (dice % 2),
    path: (passed ? 3 : 2) + (dice % 3),
    facts: dice < 3 ? 3 : 5,
    tone: 3 + (at % 2) + (dice % 4 < 2 ? 0 : 1),
  };
  const way = wayToFail(chance, at, random);
  return {
    trial: 0,
    round: "first",
    decision: passed ? "pass" : "reject",
    dimensions: isCrash ? {} : dimensions,
    signals: SIGNALS[passed || isCrash ? 2 : Math.min(2, way)],
    hard_errors: isCrash ? ["has_output"] : NO_HARD_ERRORS,
    paired_with: undefined,
    luck,
    ...(agent.habits && behave(agent.habits[at] as Habit, passed, random)),
  };
}

export function pin(agent: Agent, trials: number, random: Random): Drawn[][] {
  const verified = (trace: Drawn): Drawn =>
    agent.needsVerifier ? { ...trace, known_good: trace.isGood } : trace;
  return agent.chances.map((_, at) =>
    comparedWithEachOther(
      Array.from({ length: trials }, (_, trial) =>
        Object.assign(verified(runOnce(agent, at, random)), { trial }),
      ),
    ),
  );
}
