/** Prints a measured figure beside its target. A miss makes the process exit 1. */

export const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

export function holds(what: string, met: boolean): void {
  console.log(`${met ? "ok    " : "MISSED"} ${what}`);
  if (!met) process.exitCode = 1;
}

export function atMost(what: string, share: number, target: number): void {
  holds(`${what}: ${percent(share)} (at most ${percent(target)})`, share <= target);
}

export function atLeast(what: string, share: number, target: number): void {
  holds(`${what}: ${percent(share)} (at least ${percent(target)})`, share >= target);
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[
    Math.min(values.length - 1, Math.floor(values.length * share))
  ] as number;
}

export const median = (values: number[]): number => quantile(values, 0.5);

/** The share of `runs` in which each named thing happened, or the mean of each named number. */
export function means<Name extends string>(
  runs: number,
  once: () => Record<Name, boolean | number>,
): Record<Name, number> {
  const totals = {} as Record<Name, number>;
  for (let run = 0; run < runs; run++) {
    for (const [name, value] of Object.entries(once()) as [Name, boolean | number][]) {
      totals[name] = (totals[name] ?? 0) + Number(value);
    }
  }
  for (const name of Object.keys(totals) as Name[]) totals[name] /= runs;
  return totals;
}
