/** The tests that Holm's method rejects. The chance of any false one among them is at most `alpha`. */
export function holm<T extends { p: number }>(tests: readonly T[], alpha: number): T[] {
  const ranked = tests.toSorted((a, b) => a.p - b.p);
  const firstKept = ranked.findIndex(({ p }, rank) => p > alpha / (ranked.length - rank));
  return firstKept === -1 ? ranked : ranked.slice(0, firstKept);
}
