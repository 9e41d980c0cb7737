import { type Chances, inProportion, SMALLEST_P, Sum } from "./convolution.js";
import { skewedBelow } from "./distributions.js";
import { extentOf, type Paired, sum } from "./paired.js";

/** From this many terms of equal weight, the sum is close enough to normal: see docs/methods.md. */
const MANY_TERMS = 100;
/** Counting the deals of a case takes time with the cube of its trials. */
const MOST_TRIALS_COUNTED = 100;
const STEPS_PER_DEVIATION = 64;

/** Of the candidate's sum, less its mean, when each case's trials are dealt at random. */
interface Moments {
  observed: number;
  variance: number;
  third: number;
  /** Small beside the squared variance only where no few values outweigh the rest. */
  fourth: number;
  /** The least gap between a case's first value and another of its values: the lattice, if there is one. */
  gap: number;
  mostTrials: number;
}

/** The one-sided p-value for a drop in a score of any scale, by permuting the trials within each case. */
export function scoreDropP(pairs: readonly Paired[]): number {
  const moments: Moments = { observed: 0, variance: 0, third: 0, fourth: 0, gap: Infinity, mostTrials: 0 };
  for (const pair of pairs) addMoments(moments, pair);
  const { observed, variance, third, fourth, gap, mostTrials } = moments;
  if (variance === 0) return 1;
  const deviation = Math.sqrt(variance);
  if (variance ** 2 >= MANY_TERMS * fourth || mostTrials > MOST_TRIALS_COUNTED) {
    return Math.max(SMALLEST_P, skewedBelow((observed + gap / 2) / deviation, third / deviation ** 3));
  }
  const step = deviation / STEPS_PER_DEVIATION;
  return countedDropP(pairs, extentOf(pairs).whole ? Math.max(1, step) : step);
}

function addMoments(moments: Moments, { baseline, candidate }: Paired): void {
  const origin = baseline[0] as number;
  const trials = baseline.length + candidate.length;
  const centre = (sum(baseline) + sum(candidate)) / trials;
  let [squares, cubes, fourths, gap] = [0, 0, 0, Infinity];
  for (let at = 0; at < trials; at++) {
    const value = (at < baseline.length ? baseline[at] : candidate[at - baseline.length]) as number;
    const off = value - centre;
    squares += off * off;
    cubes += off * off * off;
    fourths += off * off * off * off;
    if (value !== origin) gap = Math.min(gap, Math.abs(value - origin));
  }
  if (gap === Infinity) return;
  const factor = (baseline.length * candidate.length) / (trials * (trials - 1));
  moments.observed += sum(candidate) - centre * candidate.length;
  moments.variance += factor * squares;
  if (trials > 2) moments.third += (factor * cubes * (baseline.length - candidate.length)) / (trials - 2);
  moments.fourth += factor * fourths;
  moments.gap = Math.min(moments.gap, gap);
  moments.mostTrials = Math.max(moments.mostTrials, trials);
}

/** Counts every deal of the values, rounded to `step`. The rounding is blind to the side, so it stays exact. */
export function countedDropP(pairs: readonly Paired[], step: number): number {
  const total = new Sum();
  let observed = 0;
  for (const { baseline, candidate } of pairs) {
    const least = Math.min(...baseline, ...candidate);
    const steps: number[] = [];
    for (const value of baseline) insert(steps, Math.round((value - least) / step));
    for (const value of candidate) observed += insert(steps, Math.round((value - least) / step));
    if (steps.at(-1) === 0) continue;
    total.add(String.fromCharCode(candidate.length, ...steps), () => subsetSums(steps, candidate.length));
  }
  return total.atMost(observed);
}

/** Keeps `sorted` ascending, and returns the value. For a few values this is far quicker than `sort`. */
function insert(sorted: number[], value: number): number {
  let at = sorted.length;
  for (; at > 0 && (sorted[at - 1] as number) > value; at--) sorted[at] = sorted[at - 1] as number;
  sorted[at] = value;
  return value;
}

/** The sum of `size` of the ascending `values`, drawn without replacement. */
function subsetSums(values: number[], size: number): Chances {
  const width = sum(values.slice(-size)) + 1;
  const ways = Array.from({ length: size + 1 }, () => new Array<number>(width).fill(0));
  (ways[0] as number[])[0] = 1;
  for (const [seen, value] of values.entries()) {
    for (let taken = Math.min(size, seen + 1); taken > 0; taken--) {
      const [before, after] = [ways[taken - 1], ways[taken]] as [number[], number[]];
      const reach = Math.min(width - 1, value * taken);
      for (let at = value; at <= reach; at++)
        after[at] = (after[at] as number) + (before[at - value] as number);
    }
  }
  return inProportion(0, ways[size] as number[]);
}
