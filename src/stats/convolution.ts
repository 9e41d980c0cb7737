/** A distribution on whole numbers: `chances[i]` is the chance of `from + i`. */
export interface Chances {
  from: number;
  chances: number[];
}

/** Tails under this are dropped, which keeps a sum of n terms about 20 √n wide in place of n. */
const NEGLIGIBLE = 1e-22;

/** The least p-value that is reported. All that is ever dropped adds up to less. */
export const SMALLEST_P = 1e-12;

/** A sum of independent terms. Those of one shape are added by doubling, so many cases cost little. */
export class Sum {
  private readonly shapes = new Map<string, { term: Chances; count: number }>();

  /** `build` is called once for each shape. */
  add(shape: string, build: () => Chances): void {
    const known = this.shapes.get(shape);
    if (known) known.count++;
    else this.shapes.set(shape, { term: build(), count: 1 });
  }

  atMost(value: number): number {
    let total: Chances = { from: 0, chances: [1] };
    for (const { term, count } of this.shapes.values()) total = convolve(total, repeated(term, count));
    const reached = total.chances.slice(0, Math.max(0, value - total.from + 1));
    if (reached.length === total.chances.length) return 1;
    const chance = reached.reduce((sum, each) => sum + each, 0);
    return Math.min(1, Math.max(SMALLEST_P, chance));
  }
}

/** The distribution whose chances are in proportion to `weights`. */
export function inProportion(from: number, weights: number[]): Chances {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return { from, chances: weights.map((weight) => weight / total) };
}

function repeated(term: Chances, count: number): Chances {
  if (count === 1) return term;
  const half = repeated(term, count >> 1);
  const even = convolve(half, half);
  return count % 2 === 0 ? even : convolve(even, term);
}

function convolve(long: Chances, short: Chances): Chances {
  const [a, b] = [long.chances, short.chances];
  const chances = new Array<number>(a.length + b.length - 1).fill(0);
  for (let j = 0; j < b.length; j++) {
    const weight = b[j] as number;
    if (weight === 0) continue;
    for (let i = 0; i < a.length; i++)
      chances[i + j] = (chances[i + j] as number) + (a[i] as number) * weight;
  }
  const first = chances.findIndex((chance) => chance > NEGLIGIBLE);
  const last = chances.findLastIndex((chance) => chance > NEGLIGIBLE);
  return { from: long.from + short.from + first, chances: chances.slice(first, last + 1) };
}
