import jStat from "jstat";

export function logChoose(n: number, k: number): number {
  return jStat.gammaln(n + 1) - jStat.gammaln(k + 1) - jStat.gammaln(n - k + 1);
}

/** The one-sided Clopper-Pearson upper bound on a share seen `k` times in `n`. Neither need be whole. */
export function upperBound(k: number, n: number, confidence = 0.95): number {
  return k >= n ? 1 : jStat.beta.inv(confidence, k + 1, n - k);
}
