import { upperBound } from "./distributions.js";

const CONFIDENCE = 0.95;

export interface Weighted {
  value: number;
  /** How much of one independent observation it is worth, up to 1. */
  weight: number;
  /** It may not belong to the population. It then counts only where it raises the bound. */
  doubtful?: boolean;
}

/** The share of a population at or over a cutoff, with its one-sided 95% Clopper-Pearson bound. */
export function shareFrom(sample: readonly Weighted[], cutoff: number): { share: number; upper: number } {
  const over = totalOf(sample.filter(({ value }) => value >= cutoff));
  const all = over + totalOf(sample.filter(({ value, doubtful }) => value < cutoff && !doubtful));
  return { share: all === 0 ? 0 : over / all, upper: upperBound(over, all, CONFIDENCE) };
}

/**
 * A one-sided tolerance limit: with 95% confidence, at most `target` of the population lies over the value
 * returned. With weights of 1 it is an order statistic, and exact for any distribution, ties included. The bound
 * only grows as the cutoff falls, so trying every cutoff costs no confidence. Undefined if the sample is too small.
 */
export function toleranceLimit(sample: readonly Weighted[], target: number): number | undefined {
  let all = sizeOf(sample);
  if (all < sizeNeeded(target)) return undefined;
  let over = 0;
  return sample
    .toSorted((a, b) => b.value - a.value)
    .find(({ weight, doubtful }) => {
      over += weight;
      if (doubtful) all += weight;
      return upperBound(over, all, CONFIDENCE) > target;
    })?.value;
}

/** How many independent observations a sample is worth. */
export function sizeOf(sample: readonly Weighted[]): number {
  return totalOf(sample.filter(({ doubtful }) => !doubtful));
}

/** The size at which a sample that shows `share` would bound it by `target`. Infinite if no practical one would. */
export function sizeNeeded(target: number, share = 0): number {
  let size = Math.log(1 - CONFIDENCE) / Math.log1p(-target);
  while (share > 0 && upperBound(share * size, size, CONFIDENCE) > target) {
    if (size > 100_000) return Number.POSITIVE_INFINITY;
    size *= 1.02;
  }
  return size;
}

function totalOf(sample: readonly Weighted[]): number {
  return sample.reduce((sum, { weight }) => sum + weight, 0);
}
