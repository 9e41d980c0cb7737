import { logChoose, normalBelow, zAbove } from "./distributions.js";
import { shareLowerBound } from "./interval.js";

/** The size of a comparison, and how noisy its agent is. */
export interface Design {
  cases: number;
  /** Trials of each case in the baseline, and in a run. */
  pinned: number;
  trials: number;
  /** The variance of one trial, averaged over cases: 0 for a steady agent, 0.25 for a coin. */
  noise: number;
}

/** The chance with which a planned size is meant to succeed. */
export const POWER = 0.8;

function varianceOf({ cases, pinned, trials, noise }: Design): number {
  return (noise * (1 / pinned + 1 / trials)) / cases;
}

/** The chance that the lower bound comes within `room` of the true change. */
export function chanceWithin(design: Design, room: number, level: number): number {
  const variance = varianceOf(design);
  const trials = design.cases * Math.min(design.pinned, design.trials);
  const slack = room + shareLowerBound({ delta: 0, variance, trials }, level);
  if (variance === 0) return slack > 0 ? 1 : 0;
  return normalBelow(slack / Math.sqrt(variance));
}

/** About the least drop that the exact test finds with chance `POWER`. */
export function detectableDrop(design: Design, level: number): number {
  const { cases, pinned, trials } = design;
  const brokenCases = Math.ceil(-Math.log(level) / logChoose(pinned + trials, trials));
  const overNoise = (zAbove(level) + zAbove(1 - POWER)) * Math.sqrt(varianceOf(design));
  return Math.hypot(brokenCases / cases, overNoise);
}

/** The least whole number in the range that is `enough`, given that all above it are too. */
export function leastEnough(from: number, to: number, enough: (n: number) => boolean): number | undefined {
  if (from > to || !enough(to)) return undefined;
  let [low, high] = [from, to];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (enough(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
