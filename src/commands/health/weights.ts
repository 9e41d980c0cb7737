export interface Weight {
  name: string;
  /** The rubric's. Null where the ratings came from a table. */
  current: number | null;
  suggested: number;
}

/** Shares in hundredths that sum to 1, as a rubric needs them: the largest remainders are rounded up. */
export function asShares(values: readonly number[]): number[] {
  const total = values.reduce((sum, value) => sum + value, 0);
  const exact = values.map((value) => (100 * value) / total);
  const missing = 100 - exact.reduce((sum, value) => sum + Math.floor(value), 0);
  const byRemainder = [...exact.entries()].sort(([, a], [, b]) => (b % 1) - (a % 1));
  const raised = new Set(byRemainder.slice(0, missing).map(([at]) => at));
  return exact.map((value, at) => (Math.floor(value) + Number(raised.has(at))) / 100);
}

export function weightRows(
  names: readonly string[],
  values: readonly number[],
  current: ReadonlyMap<string, number>,
): Weight[] {
  const shares = asShares(values);
  return names.map((name, at) => ({
    name,
    current: current.get(name) ?? null,
    suggested: shares[at] as number,
  }));
}
