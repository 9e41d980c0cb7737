// Each look at the results is a chance to be wrong, so the looks and tests that a run may take share alpha between them.

import type { CaseResults, Looks } from "../domain/decision.js";
import { levelAtEachLook } from "../stats/sequential.js";
import { isReplayed } from "./trials.js";

export const ONE_LOOK: Looks = { confirming: false, further: false, early_stop: false };

/** The p-values that count at one look. Over all looks, those for a block add up to `alpha`, and so do those for a pass. */
export interface Levels {
  /** Of a block, by the family of the test: the primary metric, the other metrics, and new failures that recur. */
  primary: number;
  others: number;
  /** Only a run in rounds sets these apart. Otherwise they are among the `others`. */
  repeats?: number;
  /** Of ruling out a drop of `margin`. */
  pass: number;
  earlyBlock: number;
  earlyPass: number;
}

/** How far a run has come. */
export interface Reached {
  further: boolean;
  /** The most trials that a case has, in the run and in the baseline. */
  trials: number;
  pinned: number;
}

/** A p-value under this keeps a run in rounds from passing while it may still take another round. */
export const LOOKS_WORSE = 0.02;

const EARLY_SHARE = 0.2;
/** With both extra looks, the primary test keeps 0.015 of 0.05: over 1/70, one broken case at four trials. */
const FURTHER_BLOCK_SHARE = 0.2;
/** The further batch is the last chance to pass, so it has the larger part. */
const FURTHER_PASS_SHARE = 0.75;
const ROUND_SHARES = { primary: 0.5, others: 0.35, repeats: 0.15 };

export function levelsAt(alpha: number, looks: Looks, reached: Reached): Levels {
  if (looks.rounds) return roundLevels(alpha, looks.rounds, reached);
  const earlyBlock = looks.early_stop ? EARLY_SHARE * alpha : 0;
  const earlyPass = looks.early_stop === "block_and_pass" ? EARLY_SHARE * alpha : 0;
  const lateBlock = looks.further ? FURTHER_BLOCK_SHARE * alpha : 0;
  const latePass = looks.further ? FURTHER_PASS_SHARE * (alpha - earlyPass) : 0;
  const [block, pass] =
    looks.further && reached.further
      ? [lateBlock, latePass]
      : [alpha - earlyBlock - lateBlock, alpha - earlyPass - latePass];
  return { primary: block / 2, others: block / 2, pass, earlyBlock, earlyPass };
}

function roundLevels(
  alpha: number,
  { first, last }: NonNullable<Looks["rounds"]>,
  { trials, pinned }: Reached,
): Levels {
  // Every look shares the baseline's luck, so against a shallow baseline the looks are much alike, and cost little.
  const information = Array.from(
    { length: last - first + 1 },
    (_, at) => 1 / (1 / pinned + 1 / (first + at)),
  );
  const each = (share: number): number => levelAtEachLook(share * alpha, information);
  // Confirming trials settle most broken cases at the first look, which therefore has half of their share.
  const repeatShare = first === last ? 1 : trials <= first ? 0.5 : 0.5 / (last - first);
  return {
    primary: each(ROUND_SHARES.primary),
    others: each(ROUND_SHARES.others),
    repeats: ROUND_SHARES.repeats * alpha * repeatShare,
    pass: each(1),
    earlyBlock: 0,
    earlyPass: 0,
  };
}

/** A replayed pair has no luck of the baseline's in it, as if the baseline were endless. */
export function reachedBy(cases: readonly CaseResults[]): Reached {
  const reached = { further: false, trials: 0, pinned: 1 };
  for (const each of cases) {
    reached.further ||= each.trials.some(({ round }) => round === "further");
    reached.trials = Math.max(reached.trials, each.trials.length);
    reached.pinned = Math.max(reached.pinned, isReplayed(each) ? Infinity : each.baseline.length);
  }
  return reached;
}

/** The tests that Holm's method rejects. The chance of any false one among them is at most `alpha`. */
export function holm<T extends { p: number }>(tests: readonly T[], alpha: number): T[] {
  const ranked = tests.toSorted((a, b) => a.p - b.p);
  const firstKept = ranked.findIndex(({ p }, rank) => p > alpha / (ranked.length - rank));
  return firstKept === -1 ? ranked : ranked.slice(0, firstKept);
}
