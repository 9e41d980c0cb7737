import jStat from "jstat";
import type { Interval } from "../domain/metric.js";
import { mean, sum } from "./paired.js";

export type Pair = readonly [a: number, b: number];

export interface Kappa {
  /** Null where it is undefined: there are no pairs, or both sides gave one and the same rating throughout. */
  kappa: number | null;
  /** 95%. Null where the pairs show no variation to reckon it from, as with perfect agreement. */
  interval: Interval | null;
}

interface Sums {
  n: number;
  a: number;
  b: number;
  squares: number;
  products: number;
}

const NOISE = 1e-12;

function sumsOf(pairs: readonly Pair[], origin: number): Sums {
  const sums = { n: pairs.length, a: 0, b: 0, squares: 0, products: 0 };
  for (const pair of pairs) {
    const [a, b] = [pair[0] - origin, pair[1] - origin];
    sums.a += a;
    sums.b += b;
    sums.squares += a * a + b * b;
    sums.products += a * b;
  }
  return sums;
}

function without(all: Sums, part: Sums): Sums {
  const less = (key: keyof Sums): number => all[key] - part[key];
  return { n: less("n"), a: less("a"), b: less("b"), squares: less("squares"), products: less("products") };
}

/** One minus the mean squared difference over what it would be by chance. No table of categories is needed. */
function kappaOf({ n, a, b, squares, products }: Sums): number | null {
  const byChance = squares - (2 * a * b) / n;
  return byChance > NOISE ? 1 - (squares - 2 * products) / byChance : null;
}

/**
 * Cohen's kappa with quadratic weights. Pairs come in clusters that may depend on each other within, such as a
 * case's trials. The interval is a jackknife over clusters, on Fisher's scale so that it stays within -1 and 1.
 */
export function quadraticKappa(clusters: readonly (readonly Pair[])[]): Kappa {
  const origin = clusters[0]?.[0]?.[0] ?? 0;
  const all = sumsOf(clusters.flat(), origin);
  const kappa = kappaOf(all);
  const size = clusters.length;
  if (kappa === null || size < 3 || Math.abs(kappa) > 1 - NOISE) return { kappa, interval: null };
  // Where the rest is constant, leaving a cluster out leaves no sign of agreement beyond chance.
  const partial = clusters.map((pairs) => kappaOf(without(all, sumsOf(pairs, origin))) ?? 0);
  const centre = mean(partial);
  const variance = (sum(partial.map((value) => (value - centre) ** 2)) * (size - 1)) / size;
  if (variance < NOISE) return { kappa, interval: null };
  const reach = (jStat.studentt.inv(0.975, size - 1) * Math.sqrt(variance)) / (1 - kappa ** 2);
  const end = (side: number): number => Math.tanh(Math.atanh(kappa) + side * reach);
  return { kappa, interval: { low: end(-1), high: end(1) } };
}
