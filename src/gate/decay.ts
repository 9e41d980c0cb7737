// A drop that is too small to block, and is then pinned, becomes the new normal. Only earlier pins show such drops adding up.

import type { Decay, Fall } from "../domain/baseline.js";
import type { EarlierResult, TrialSet } from "../domain/trial.js";
import { levelOf } from "../stats/interval.js";
import { shareDropP } from "../stats/share-test.js";
import { SLOW_FALL_SHARE } from "./looks.js";

/** How many earlier pins a baseline remembers. */
export const PINS_KEPT = 30;

/** By case, a 1 for each trial that was not rejected, and a 0 for each that was. */
export type KeptTrials = ReadonlyMap<string, (0 | 1)[]>;

/** How many pins came before this baseline. One that changed no trial is not counted. */
export function earlierPins({ cases }: TrialSet): number {
  let pins = 0;
  for (const { earlier = {} } of cases.values())
    for (const results of Object.values(earlier)) pins = Math.max(pins, results.at(-1)?.[0] ?? 0);
  return pins;
}

/** A trial's earlier results, once it is pinned again as `now`. It was `before` in pin number `pin`. */
export function withEarlierResult(
  results: EarlierResult[] = [],
  pin: number,
  before: EarlierResult[1],
  now: 0 | 1,
): EarlierResult[] {
  return before === now ? results : [...results.filter(([each]) => each > pin - PINS_KEPT), [pin, before]];
}

/** The fall from one set of trials to another, if its p-value is at most `level`. */
export function significantFall(
  before: KeptTrials,
  now: KeptTrials,
  level: number,
): (Fall & { p: number }) | undefined {
  const pairs = [...before]
    .map(([id, baseline]) => ({ baseline, candidate: now.get(id) ?? [] }))
    .filter(({ baseline, candidate }) => baseline.length * candidate.length > 0);
  const p = shareDropP(pairs);
  return p > level
    ? undefined
    : { p, cases: pairs.length, before: levelOf(pairs, "baseline"), now: levelOf(pairs, "candidate") };
}

/** The results of each earlier pin, by its number, newest first. `pinned` is the baseline's own trials. */
export function rememberedPins(baseline: TrialSet, pinned: KeptTrials): Map<number, KeptTrials> {
  const last = earlierPins(baseline);
  const asOf = (pin: number): KeptTrials =>
    new Map(
      [...baseline.cases].map(([id, { trials, earlier }]) => [
        id,
        trials.flatMap(
          ({ trial }, at) =>
            (earlier?.[trial]?.find(([upTo]) => upTo >= pin) ?? [pin, pinned.get(id)?.[at]])[1] ?? [],
        ),
      ]),
    );
  return new Map(Array.from({ length: Math.min(last, PINS_KEPT) }, (_, at) => [last - at, asOf(last - at)]));
}

/** The surest fall from an earlier pin to `now`, each pin having its share of `alpha`. */
export function slowDecay(
  baseline: TrialSet,
  pinned: KeptTrials,
  now: KeptTrials,
  alpha: number,
): Decay | undefined {
  const pins = [...rememberedPins(baseline, pinned).values()];
  const falls = pins.flatMap((then, at) => {
    const fall = significantFall(then, now, (SLOW_FALL_SHARE * alpha) / pins.length);
    return fall ? [{ ...fall, pinsAgo: at + 1 }] : [];
  });
  return falls.sort((a, b) => a.p - b.p || b.before - a.before)[0];
}
