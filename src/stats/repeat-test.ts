import { memoize } from "../text/keys.js";
import { type Chances, Sum } from "./convolution.js";
import { sum } from "./paired.js";

/** The most failures in a row that count. */
export const LONGEST_STREAK = 10;
const RATES_TRIED = 400;

/** A case whose pinned and regular trials are not all alike. */
export interface MixedCase {
  pinned: number;
  trials: number;
  /** If the baseline never failed: how many of this run's trials failed in a row, from the first on through the confirming ones. */
  streak: number;
}

/**
 * The one-sided p-value for new failures that keep recurring. If nothing changed, a mixed case is one that is simply
 * flaky, and seldom hides that in every pinned trial only to fail again and again. Each case is given the pass rate
 * that makes this likeliest, so the test holds for any rates. A streak that was cut short can only raise the p-value,
 * which is why confirming trials may be run for new failures alone, and stopped at any time.
 */
export function repeatP(mixed: readonly MixedCase[]): number {
  const observed = sum(mixed.map(({ streak }) => Math.max(0, Math.min(streak, LONGEST_STREAK) - 1)));
  if (observed === 0) return 1;
  const total = new Sum();
  for (const { pinned, trials } of mixed)
    total.add(`${pinned} ${trials}`, () => streakChances(`${pinned} ${trials}`));
  return total.atMost(-observed);
}

/** Of minus the number of times that a failure recurs, since a Sum gives the lower tail. */
const streakChances = memoize((shape): Chances => {
  const [pinned, trials] = shape.split(" ").map(Number) as [number, number];
  const atLeast = (repeats: number): number => {
    if (repeats === 0 || repeats === LONGEST_STREAK) return repeats === 0 ? 1 : 0;
    let most = 0;
    for (let at = 0.5; at < RATES_TRIED; at++) {
      const [pass, fail] = [at / RATES_TRIED, 1 - at / RATES_TRIED];
      const isMixed = 1 - pass ** (pinned + trials) - fail ** (pinned + trials);
      most = Math.max(most, (pass ** pinned * fail ** (repeats + 1)) / isMixed);
    }
    return most;
  };
  const chances = Array.from(
    { length: LONGEST_STREAK },
    (_, repeats) => atLeast(repeats) - atLeast(repeats + 1),
  );
  return { from: 1 - LONGEST_STREAK, chances: chances.reverse() };
});
