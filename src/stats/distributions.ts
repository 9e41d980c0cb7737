import jStat from "jstat";

export function normalBelow(z: number): number {
  return jStat.erfc(-z / Math.SQRT2) / 2;
}

/** The z that a standard normal exceeds with the given chance. */
export function zAbove(chance: number): number {
  return -jStat.normal.inv(chance, 0, 1);
}

/** The chance of at most `z` for a standardised sum with the given skewness: Edgeworth's first two terms. */
export function skewedBelow(z: number, skewness: number): number {
  const density = Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI);
  const normal = normalBelow(z);
  // Far out in a short tail the series goes below zero.
  return Math.min(1, Math.max(normal / 4, normal - (density * skewness * (z * z - 1)) / 6));
}

export function logChoose(n: number, k: number): number {
  return jStat.gammaln(n + 1) - jStat.gammaln(k + 1) - jStat.gammaln(n - k + 1);
}

/** The one-sided Clopper-Pearson upper bound on a share seen `k` times in `n`. Neither need be whole. */
export function upperBound(k: number, n: number, confidence = 0.95): number {
  return k >= n ? 1 : jStat.beta.inv(confidence, k + 1, n - k);
}
