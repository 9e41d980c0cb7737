/** From 1. Equal values share the mean of their ranks. */
function ranks(values: readonly number[]): number[] {
  const spans = new Map<number, { first: number; last: number }>();
  for (const [at, value] of values.toSorted((a, b) => a - b).entries()) {
    spans.set(value, { first: spans.get(value)?.first ?? at, last: at });
  }
  return values.map((value) => {
    const { first, last } = spans.get(value) as { first: number; last: number };
    return (first + last) / 2 + 1;
  });
}

/** Spearman's rank correlation. Null where either side never varies. */
export function rankCorrelation(a: readonly number[], b: readonly number[]): number | null {
  const centred = (values: readonly number[]): number[] =>
    ranks(values).map((rank) => rank - (a.length + 1) / 2);
  const [x, y] = [centred(a), centred(b)];
  const spread = Math.sqrt(dot(x, x) * dot(y, y));
  return spread === 0 ? null : dot(x, y) / spread;
}

/** The chance that a positive outscores a negative, a tie counting half. Both must occur. */
export function areaUnderCurve(scores: readonly number[], positive: readonly boolean[]): number {
  const positives = ranks(scores).filter((_, at) => positive[at]);
  const n = positives.length;
  return (positives.reduce((sum, rank) => sum + rank, 0) - (n * (n + 1)) / 2) / (n * (scores.length - n));
}

export function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] as number), 0);
}
