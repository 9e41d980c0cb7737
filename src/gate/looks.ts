// Each look at the results is a chance to be wrong, so the looks and tests that a run may take share alpha between them.

import type { CaseResults, Looks } from "../domain/decision.js";
import type { Family } from "../domain/metric.js";
import { levelAtEachLook } from "../stats/sequential.js";
import type { GateInput } from "./input.js";
import { isCompared, isReplayed, wasRun } from "./trials.js";

/** A fixed set of trials. */
export const ONE_LOOK: Looks = { confirming: false, early_stop: false };

/**
 * How the tests that can block share alpha. They add up to 1, so that no way in which they depend on each other can
 * pass it. `cases` is the test of each case by itself. A metric names its family in domain/metric.ts.
 */
export const SHARES: Record<Family | "cases", number> = {
  primary: 0.6,
  others: 0.2,
  behaviour: 0.1,
  cases: 0.1,
};

/** A release is also tested against earlier pins. That takes this share first, and the others divide the rest. */
export const SLOW_FALL_SHARE = 0.1;

/** The looks before the last divide this much of a family's share. A large drop needs little of it. */
const BEFORE_THE_LAST_LOOK = 0.15;

/** A p-value under this keeps a run from passing while it may still take another round. */
export const LOOKS_WORSE = 0.01;

const FIRST_LOOK = 24;
const BATCH = 8;
const MOST_BATCHES_IN_A_ROUND = 7;

/** The p-values that count at one look: for each family of tests that can block, and for ruling out a drop of `margin`. */
export type Levels = Record<keyof typeof SHARES | "pass", number>;

/** How far a run has come. */
export interface Reached {
  /** All the cases, and whether some of them have not run yet. */
  cases: number;
  isPartial: boolean;
  /** The trials that every compared case has. */
  round: number;
  /** The most pinned trials that a case has. */
  pinned: number;
  /** A replayed pair has none of the pinned trials' luck in it. */
  hasPairs?: boolean;
}

export function reachedBy(cases: readonly CaseResults[]): Reached {
  const reached = { cases: cases.length, isPartial: false, round: Infinity, pinned: 1, hasPairs: false };
  for (const each of cases) {
    if (each.quarantine) continue;
    reached.isPartial ||= !wasRun(each);
    if (!isCompared(each)) continue;
    reached.round = Math.min(reached.round, each.trials.length);
    reached.pinned = Math.max(reached.pinned, each.baseline.length);
    reached.hasPairs ||= isReplayed(each);
  }
  return reached;
}

/** After how many cases a run looks for a drop, before all of them have run. */
export function earlyLooks(cases: number): number[] {
  const looks: number[] = [];
  for (let seen = FIRST_LOOK; seen <= (cases * 2) / 3; seen = Math.ceil(seen * 1.5)) looks.push(seen);
  return looks;
}

/** The runs between two looks, once every case has run. */
export function batchSize(cases: number): number {
  return BATCH * Math.max(1, Math.ceil(cases / (BATCH * MOST_BATCHES_IN_A_ROUND)));
}

/** The whole rounds that a run has room for after this one. */
export function roundsLeft(
  { rounds, max_extra_runs = Infinity }: Looks,
  cases: number,
  round: number,
): number {
  if (!rounds) return 0;
  return Math.max(0, Math.min(rounds.last, rounds.first + Math.floor(max_extra_runs / cases)) - round);
}

export function levelsAt(
  { policy, looks, testsSlowFall }: Pick<GateInput, "policy" | "looks" | "testsSlowFall">,
  reached: Reached,
): Levels {
  const alpha = policy.alpha * (testsSlowFall ? 1 - SLOW_FALL_SHARE : 1);
  const now = alpha * shareOfLook(looks, reached);
  return {
    primary: now * SHARES.primary,
    others: now * SHARES.others,
    behaviour: now * SHARES.behaviour,
    // The test of each case may be read any number of times.
    cases: alpha * SHARES.cases,
    pass: passLevel(policy.alpha, looks, reached),
  };
}

function shareOfLook(looks: Looks, { cases, isPartial, round }: Reached): number {
  const early = looks.early_stop ? earlyLooks(cases).length : 0;
  const earlier = early + roundsLeft(looks, cases, looks.rounds?.first ?? 0);
  if (earlier === 0) return 1;
  const isLast = !(isPartial && early > 0) && roundsLeft(looks, cases, round) === 0;
  return isLast ? 1 - BEFORE_THE_LAST_LOOK : BEFORE_THE_LAST_LOOK / earlier;
}

/** Every look shares the baseline's luck, so against a shallow baseline the looks are much alike, and cost little. */
function passLevel(alpha: number, { rounds, max_extra_runs = Infinity }: Looks, reached: Reached): number {
  const { cases, pinned, round, hasPairs } = reached;
  const runs = rounds ? Math.min(max_extra_runs, (rounds.last - rounds.first) * cases) : 0;
  if (!rounds || runs === 0) return alpha;
  const batches = Math.ceil(runs / batchSize(cases));
  const information = Array.from({ length: batches + 1 }, (_, batch) => {
    const trials = rounds.first + (runs / cases) * (batch / batches);
    return hasPairs ? trials : 1 / (1 / pinned + 1 / trials);
  });
  // The shallower the baseline, the more runs are still open at the end, so the last look gets more of alpha.
  const forLast = alpha * (rounds.last / (rounds.last + pinned)) ** 2;
  return levelAtEachLook(alpha - forLast, information) + (round >= rounds.last ? forLast : 0);
}

/**
 * The cases with only the trials of whole rounds. Which cases get a further trial first depends on their pinned
 * results, so only in whole rounds could a case's pinned and new trials have changed places.
 */
export function inWholeRounds(run: CaseResults[], { rounds }: Looks, { round }: Reached): CaseResults[] {
  if (!rounds || run.every(({ trials }) => trials.length <= round)) return run;
  return run.map((each) => ({ ...each, trials: each.trials.slice(0, round) }));
}

/** The tests that Holm's method rejects. The chance of any false one among them is at most `alpha`. */
export function holm<T extends { p: number }>(tests: readonly T[], alpha: number): T[] {
  const ranked = tests.toSorted((a, b) => a.p - b.p);
  const firstNotRejected = ranked.findIndex(({ p }, rank) => p > alpha / (ranked.length - rank));
  return firstNotRejected === -1 ? ranked : ranked.slice(0, firstNotRejected);
}
