import type { Signal } from "../domain/signal.js";

const PASSED_PART = 0.6;
const EARLIER_FAILURE_WEIGHT = 0.1;

/** Six decimals, so that a sum which should land on a threshold does not miss it by a rounding error. */
export function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}

/**
 * How good a trace looks, from 0 to 1, by the deepest tier's signals and the failures before it. Earlier passes
 * are left out: a row of trivial ones would drown a poor score from the judge.
 */
export function confidenceOf(deepest: readonly Signal[], earlierFailures: readonly Signal[] = []): number {
  const weightOf = (signal: Signal): number => signal.weight ?? 1 / deepest.length;
  const worth = ({ passed, score }: Signal): number => (passed ? PASSED_PART : 0) + (1 - PASSED_PART) * score;
  const weights = deepest.reduce((sum, signal) => sum + weightOf(signal), 0);
  if (weights === 0) return 0;
  const own = deepest.reduce((sum, signal) => sum + weightOf(signal) * worth(signal), 0) / weights;
  const earlier = earlierFailures.reduce((sum, signal) => sum + EARLIER_FAILURE_WEIGHT * worth(signal), 0);
  return rounded((own + earlier) / (1 + EARLIER_FAILURE_WEIGHT * earlierFailures.length));
}
