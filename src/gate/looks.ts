// Each look at the results is a chance to be wrong, so the looks that a run may take share alpha between them.

import type { CaseResults, Looks } from "../domain/decision.js";

export const ONE_LOOK: Looks = { confirming: false, further: false, early_stop: false };

/** The chances of error that each look may take. Those of one kind add up to `alpha`. */
export interface Levels {
  /** Of a false block by the tests at the end of a batch: half for the primary metric, half for the rest. */
  block: number;
  /** Of ruling out a drop of `margin` that is there, at the end of a batch. */
  pass: number;
  earlyBlock: number;
  earlyPass: number;
}

const EARLY_SHARE = 0.2;
/** With both extra looks, the primary test keeps 0.015 of 0.05: over 1/70, one broken case at four trials. */
const FURTHER_BLOCK_SHARE = 0.2;
/** The further batch is the last chance to pass, so it has the larger part. */
const FURTHER_PASS_SHARE = 0.75;

export function levelsOf(alpha: number, looks: Looks, afterFurther = false): Levels {
  const earlyBlock = looks.early_stop ? EARLY_SHARE * alpha : 0;
  const earlyPass = looks.early_stop === "block_and_pass" ? EARLY_SHARE * alpha : 0;
  const block = looks.further ? FURTHER_BLOCK_SHARE * alpha : 0;
  const pass = looks.further ? FURTHER_PASS_SHARE * (alpha - earlyPass) : 0;
  if (looks.further && afterFurther) return { block, pass, earlyBlock, earlyPass };
  return { block: alpha - earlyBlock - block, pass: alpha - earlyPass - pass, earlyBlock, earlyPass };
}

export function hadFurtherBatch(cases: readonly CaseResults[]): boolean {
  return cases.some(({ trials }) => trials.some(({ round }) => round === "further"));
}

/** The tests that Holm's method rejects. The chance of any false one among them is at most `alpha`. */
export function holm<T extends { p: number }>(tests: readonly T[], alpha: number): T[] {
  const ranked = tests.toSorted((a, b) => a.p - b.p);
  const firstKept = ranked.findIndex(({ p }, rank) => p > alpha / (ranked.length - rank));
  return firstKept === -1 ? ranked : ranked.slice(0, firstKept);
}
