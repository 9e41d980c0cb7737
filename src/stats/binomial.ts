import jStat from "jstat";

export function logChoose(n: number, k: number): number {
  return jStat.gammaln(n + 1) - jStat.gammaln(k + 1) - jStat.gammaln(n - k + 1);
}

/** The chance of at most `k` successes in `n` tries. It sums the terms, so a tiny tail does not become 0. */
export function binomialAtMost(k: number, n: number, p: number): number {
  if (k < 0) return 0;
  if (k >= n || p <= 0) return 1;
  if (p >= 1) return 0;
  return k < n * p ? tailBelow(k, n, p) : 1 - tailBelow(n - k - 1, n, 1 - p);
}

/** `k` is under the mean, so the terms only shrink on the way down to 0. */
function tailBelow(k: number, n: number, p: number): number {
  let term = Math.exp(logChoose(n, k) + k * Math.log(p) + (n - k) * Math.log1p(-p));
  let sum = 0;
  for (let at = k; at >= 0 && term > sum * Number.EPSILON; at--) {
    sum += term;
    term *= (at * (1 - p)) / ((n - at + 1) * p);
  }
  return sum;
}

/** The one-sided Clopper-Pearson upper bound on a share seen `k` times in `n`. Neither need be whole. */
export function upperBound(k: number, n: number, confidence = 0.95): number {
  return k >= n ? 1 : jStat.beta.inv(confidence, k + 1, n - k);
}
