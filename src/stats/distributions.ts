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

const SMALL_FACTORIALS = Array.from({ length: 256 }, (_, n) => jStat.gammaln(n + 1));
const logFactorial = (n: number): number => SMALL_FACTORIALS[n] ?? jStat.gammaln(n + 1);

export function logChoose(n: number, k: number): number {
  return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/** The one-sided Clopper-Pearson upper bound on a share seen `k` times in `n`. Neither need be whole. */
export function upperBound(k: number, n: number, confidence = 0.95): number {
  return k >= n ? 1 : jStat.beta.inv(confidence, k + 1, n - k);
}

/**
 * A one-sided prediction bound: the share of `future` new observations that will be exceeded with a chance of at most
 * `level`, given `k` in `n` so far. It is the bound of Fisher's exact test. None of the three need be whole.
 */
export function predictedShare(k: number, n: number, future: number, level: number): number {
  const size = Math.max(1, Math.floor(future + 1e-9));
  if (k >= n - 1e-9) return 1;
  const [a, b] = [k + 1, n - k];
  let logChance =
    jStat.gammaln(b + size) + jStat.gammaln(a + b) - jStat.gammaln(a + b + size) - jStat.gammaln(b);
  let below = 0;
  for (let seen = 0; seen < size; seen++) {
    below += Math.exp(logChance);
    if (below >= 1 - level) return seen / size;
    logChance += Math.log(((size - seen) * (a + seen)) / ((seen + 1) * (b + size - seen - 1)));
  }
  return 1;
}
