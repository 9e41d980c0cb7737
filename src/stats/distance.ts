/** A distribution over cases: its values with their shares, which sum to 1. */
export interface Distribution {
  cases: number;
  shares: [value: number, share: number][];
}

export interface Distance {
  /** Kolmogorov and Smirnov's: the widest gap between the two cumulative shares. */
  gap: number;
  /** Wasserstein's: how far the values must move, on average, to turn one into the other. */
  shift: number;
  /** The large-sample chance of such a gap between two samples of one distribution. Ties only raise it. */
  p: number;
}

export function distance(a: Distribution, b: Distribution): Distance {
  const steps = new Map<number, number>();
  for (const [value, share] of a.shares) steps.set(value, (steps.get(value) ?? 0) + share);
  for (const [value, share] of b.shares) steps.set(value, (steps.get(value) ?? 0) - share);
  let [lead, gap, shift, last] = [0, 0, 0, 0];
  for (const [value, step] of [...steps].sort(([x], [y]) => x - y)) {
    shift += Math.abs(lead) * (value - last);
    lead += step;
    gap = Math.max(gap, Math.abs(lead));
    last = value;
  }
  const size = (a.cases * b.cases) / (a.cases + b.cases);
  return { gap, shift, p: Math.min(1, 2 * Math.exp(-2 * size * gap ** 2)) };
}

export function distributionMean({ shares }: Distribution): number {
  return shares.reduce((sum, [value, share]) => sum + value * share, 0);
}
