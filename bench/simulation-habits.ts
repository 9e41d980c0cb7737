/** What simulated agents do and state, for `usual_actions` and `unsourced_facts`. No case has `expect.calls`. */

import type { Observation } from "../src/domain/decision.js";
import type { Signal } from "../src/domain/signal.js";
import { newFailures, pinnedFailures } from "../src/gate/usual.js";
import { below, type Random } from "../src/stats/random.js";

/** Of one case. */
export interface Habit {
  /** The chance of each way to do the task. */
  ways: number[];
  /** Whether each call has an id of its own. */
  hasRequestId: boolean;
  /** The chance of an unsourced fact that is the same each time, and of one that is new. */
  sameFact: number;
  newFact: number;
}

const evenly = (ways: number): number[] => new Array<number>(ways).fill(1 / ways);

/** `scattered` is the hardest for the tests: any way that looks usual in the baseline does so by luck. */
export const HABITS = {
  mixed: (random: Random): Habit => {
    const [kind, first, facts] = [random(), random(), random()];
    const steady = kind < 0.3 ? [1] : [0.95, 0.05];
    const varied = kind < 0.85 ? [first, 1 - first] : evenly(3 + below(4, random));
    return {
      ways: kind < 0.6 ? steady : varied,
      hasRequestId: random() < 0.3,
      sameFact: facts < 0.2 ? random() : Number(facts < 0.3),
      newFact: 0.02,
    };
  },
  scattered: (random: Random): Habit => ({
    ways: evenly(2 + below(4, random)),
    hasRequestId: false,
    sameFact: 0.5,
    newFact: 0.02,
  }),
  steady: (): Habit => ({ ways: [1], hasRequestId: true, sameFact: 0, newFact: 0 }),
};

/** The habit of a case that now always does what it never did. */
export const changed = (habit: Habit): Habit => ({ ...habit, ways: [...habit.ways.map(() => 0), 1] });

/** Of the bad trials, the share `asUsual` did what a good one does, and the others something of their own. */
export function behave(habit: Habit, passed: boolean, random: Random, asUsual = 0.5): Partial<Observation> {
  let left = random();
  const way = habit.ways.findIndex((chance) => {
    left -= chance;
    return left < 0;
  });
  const anyHash = (): string => below(4096, random).toString(16);
  const args = {
    order: passed || random() < asUsual ? `way ${way}` : anyHash(),
    ...(habit.hasRequestId && { request: anyHash() }),
  };
  const hashes = [
    ...(random() < habit.sameFact ? ["same"] : []),
    ...(random() < habit.newFact ? [anyHash()] : []),
  ];
  return {
    actions: [{ tool: "refund", args }],
    unsourced: hashes.map((hash) => ({ kind: "amount", hash })),
    known_good: passed ? undefined : false,
  };
}

/** A trial that repeats its recording comes with the recording's failures, which are worked out anew. */
function setFailures(trace: Observation, failures: Signal[]): void {
  trace.signals = [...(trace.signals ?? []).filter(({ critical }) => critical), ...failures];
}

export function comparedWithEachOther<T extends Observation>(pinned: T[]): T[] {
  if (pinned[0]?.actions)
    for (const [at, failures] of pinnedFailures(pinned).entries()) setFailures(pinned[at] as T, failures);
  return pinned;
}

export function comparedWithPinned<T extends Observation>(trace: T, trial: number, pinned: Observation[]): T {
  if (trace.actions) setFailures(trace, newFailures(Object.assign(trace, { trial }), pinned));
  return trace;
}
