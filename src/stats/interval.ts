import jStat from "jstat";
import { zAbove } from "./distributions.js";
import { differenceOf, extentOf, mean, meanOf, type Paired, strata, sum, variance } from "./paired.js";

/** A change in a mean over fixed cases. */
export interface MeanChange {
  delta: number;
  variance: number;
  /** Trials on the side that has fewer, over all cases: one changed trial moves `delta` by one part in this. */
  trials: number;
  freedom: number;
}

/**
 * A case with repeated trials on both sides gives its own variance. Any other gives its distance from the
 * mean change, which also holds the real differences between cases, and so errs on the wide side.
 */
export function estimate(pairs: readonly Paired[]): MeanChange {
  const cases = pairs.length;
  const differences = pairs.map(differenceOf);
  const delta = mean(differences);
  let [spread, parts, freedom] = [0, 0, 0];
  for (const [at, pair] of pairs.entries()) {
    const { baseline, candidate } = pair;
    const fewer = Math.min(baseline.length, candidate.length);
    if (fewer > 1 && pair.replayed) spread += variance(strata([pair]).map(differenceOf)) / fewer;
    else if (fewer > 1)
      spread += variance(baseline) / baseline.length + variance(candidate) / candidate.length;
    else if (cases > 1) spread += (((differences[at] as number) - delta) ** 2 * cases) / (cases - 1);
    parts += 1 / fewer;
    freedom += fewer > 1 ? fewer - 1 : (cases - 1) / cases;
  }
  return { delta, variance: spread / cases ** 2, trials: cases ** 2 / parts, freedom };
}

/**
 * `trials`, for a share whose cases have different numbers of them. Only a case that had some `value` can lose it, so
 * each counts by how often it had: few trials of a case that never passed hide no drop.
 */
export function trialsAtStake(pairs: readonly Paired[], value: 0 | 1): number {
  let [stakes, parts] = [0, 0];
  for (const { baseline, candidate } of pairs) {
    const rate = (sum(baseline) + 0.5) / (baseline.length + 1);
    const stake = value === 1 ? rate : 1 - rate;
    stakes += stake;
    parts += stake / Math.min(baseline.length, candidate.length);
  }
  return (pairs.length * stakes) / parts;
}

/**
 * A one-sided lower bound on a change in a share, wrong with chance `level`. The variance is read as counts of
 * lost and won trials. Each count gets its score limit, and the two are combined in quadrature. A plain
 * multiple of the standard error would rule out a drop of 10 points after 15 clean trials, where 29 are needed.
 */
export function shareLowerBound(change: Omit<MeanChange, "freedom">, level: number): number {
  const { delta, trials } = change;
  const z = zAbove(level);
  const changed = change.variance * trials ** 2;
  const lost = (changed + Math.max(-changed, Math.min(changed, -delta * trials))) / 2;
  const reach = (count: number): number => z * Math.sqrt(count + (z * z) / 4);
  const ofCounts = Math.hypot(reach(lost) + (z * z) / 2, reach(changed - lost) - (z * z) / 2);
  // A trial can be lost only once, which counts do not know. This is the term by which Wilson's limit allows for that.
  const [scale, shift] = [1 + (z * z) / trials, z * z * delta];
  const width = Math.min(ofCounts, (shift + Math.sqrt(shift ** 2 + scale * ofCounts ** 2)) / scale) / trials;
  const unseen = 1 - level ** (1 / trials);
  return Math.max(-1, delta - Math.max(width, unseen));
}

export function shareUpperBound(change: Omit<MeanChange, "freedom">, level: number): number {
  return -shareLowerBound({ ...change, delta: -change.delta }, level);
}

/**
 * Half the width of a t interval for a score of any scale, with half a loss and half a win added, each the
 * largest that a change may be: a fall that is rare enough to be missed can still be from the top to the bottom.
 * Undefined where the values give no scale, or there is only one pair.
 */
export function scoreHalfWidth(
  pairs: readonly Paired[],
  change: MeanChange,
  level: number,
): number | undefined {
  const largest = pairs.reduce((size, pair) => Math.max(size, Math.abs(differenceOf(pair))), 0);
  const step = stepOf(pairs, largest);
  if (step === 0 || change.freedom < 0.5) return undefined;
  const t = change.freedom > 1000 ? zAbove(level) : -jStat.studentt.inv(level, change.freedom);
  return t * Math.sqrt(change.variance + (step / change.trials) ** 2);
}

/** Ratings from 1 to 5 can move by 4, and counts by at least 1. Other scores that did not move take a quarter of their range. */
function stepOf(pairs: readonly Paired[], largest: number): number {
  const { least, most, whole } = extentOf(pairs);
  if (!whole) return largest || (most - least) / 4;
  return least >= 1 && most <= 5 ? 4 : Math.max(1, largest);
}

/** The mean over cases of each side's mean. */
export function levelOf(pairs: readonly Paired[], side: "baseline" | "candidate"): number {
  return meanOf(pairs, (pair) => mean(pair[side]));
}
