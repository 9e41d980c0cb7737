/** One case's values of one metric, a value a trial. */
export interface Paired {
  baseline: number[];
  candidate: number[];
  /** Each of the candidate's trials was replayed from the pinned trial at the same index, and shares its luck. */
  replayed?: boolean;
}

/** The groups within which trials could have changed places: a whole case or, after a replay, each pair of trials. */
export function strata(cases: readonly Paired[]): readonly Paired[] {
  if (!cases.some(({ replayed }) => replayed)) return cases;
  return cases.flatMap((each) =>
    each.replayed
      ? each.candidate.map((value, at) => ({ baseline: each.baseline.slice(at, at + 1), candidate: [value] }))
      : [each],
  );
}

export function sum(values: readonly number[]): number {
  let total = 0;
  // Lists of whole numbers and of fractions both come here, and `for of` is several times slower on such a mix.
  for (let at = 0; at < values.length; at++) total += values[at] as number;
  return total;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function meanOf<T>(items: readonly T[], value: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += value(item);
  return total / items.length;
}

/** The unbiased variance of two or more values. */
export function variance(values: readonly number[]): number {
  const centre = mean(values);
  let squares = 0;
  for (let at = 0; at < values.length; at++) squares += ((values[at] as number) - centre) ** 2;
  return squares / (values.length - 1);
}

export function differenceOf({ baseline, candidate }: Paired): number {
  return mean(candidate) - mean(baseline);
}

/** The least and the greatest value on either side, and whether all are whole numbers. */
export function extentOf(pairs: readonly Paired[]): { least: number; most: number; whole: boolean } {
  const extent = { least: Infinity, most: -Infinity, whole: true };
  const take = (value: number): void => {
    extent.least = Math.min(extent.least, value);
    extent.most = Math.max(extent.most, value);
    extent.whole &&= Number.isInteger(value);
  };
  for (const { baseline, candidate } of pairs) {
    baseline.forEach(take);
    candidate.forEach(take);
  }
  return extent;
}
