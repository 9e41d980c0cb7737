// What a set of cases can detect, and what it would take to detect more.

import type { CaseResults, Looks } from "../domain/decision.js";
import type { GatePolicy, Power, Sizes } from "../domain/gate.js";
import { mean, meanOf, variance } from "../stats/paired.js";
import {
  chanceOfBlock,
  chanceWithin,
  type Design,
  leastEnough,
  POWER,
  type RateGroup,
} from "../stats/power.js";
import { groupBy } from "../text/keys.js";
import { type Levels, LOOKS_WORSE, levelsAt } from "./looks.js";
import { CONFIRMING_TRIALS, ids, isKept, isRejected, shareWhere } from "./trials.js";

/** An unchanged agent that is inconclusive more often than this earns a warning. */
const TOLERABLE = 0.1;
const MOST_TRIALS = 100;
/** Past this, pinning more trials too is the cheaper way. */
const MOST_TRIALS_ALONE = 10;
const MOST_CASES = 1_000_000;
/** The least drop that is blocked is found to one part in this. */
const LOSS_STEPS = 10_000;

/** What it takes, beyond `design`, to bring the lower bound within `room` of the true change. */
export function sizesFor(design: Design, room: number, level: number, chance = POWER): Sizes {
  const enough = (change: Partial<Design>): boolean =>
    chanceWithin({ ...design, ...change }, room, level) >= chance;
  const both = (n: number): { trials: number; pinned: number } => ({
    trials: Math.max(n, design.trials),
    pinned: Math.max(n, design.pinned),
  });
  const alone = leastEnough(design.trials + 1, MOST_TRIALS_ALONE, (trials) => enough({ trials }));
  const together = leastEnough(Math.min(design.trials, design.pinned) + 1, MOST_TRIALS, (n) =>
    enough(both(n)),
  );
  const more = alone ? { trials: alone, pinned: design.pinned } : together ? both(together) : undefined;
  return {
    now: design,
    more,
    cases: leastEnough(design.cases + 1, MOST_CASES, (cases) => enough({ cases })),
  };
}

/** How a stage runs the agent: `trials` of each case at first, and then the further looks. */
export interface RunShape {
  trials: number;
  looks: Looks;
}

/** What a pinned set can detect in such runs. `depth` stands in for the baseline's trials, to see what more would buy. */
export function power(
  cases: CaseResults[],
  policy: GatePolicy,
  { trials, looks }: RunShape,
  depth?: number,
): Power {
  const pinned = cases.filter(({ quarantine, baseline }) => !quarantine && baseline.length > 0);
  const flaky = pinned.filter(({ baseline }) => baseline.some(isRejected) && baseline.some(isKept));
  const failing = pinned.filter(({ baseline }) => baseline.every(isRejected));
  const mustPass = (some: CaseResults[]): string[] => ids(some.filter(({ must_pass }) => must_pass));
  const must_pass = { flaky: mustPass(flaky), failing: mustPass(failing) };
  const known = { cases: pinned.length, trials: looks.rounds?.last ?? trials, flaky: ids(flaky), must_pass };
  const rates = pinned.map(({ baseline }) => shareWhere(baseline, isKept));
  const rate = mean(rates);
  if (!(rate > 0)) return { ...known, pinned: 0, detectable_drop: null, inconclusive_rate: 1 };

  // One trial of each case cannot show the noise, so the most that the pass rate allows is assumed.
  const repeated = pinned.filter(({ baseline }) => baseline.length > 1);
  const noise =
    repeated.length > 0
      ? meanOf(repeated, ({ baseline }) => variance(baseline.map((trace) => +isKept(trace))))
      : rate * (1 - rate);
  const design = {
    cases: pinned.length,
    pinned: depth ?? Math.round(meanOf(pinned, ({ baseline }) => baseline.length)),
    trials: known.trials,
    noise,
  };
  const levels = (further: boolean): Levels => levelsAt(policy.alpha, looks, { ...design, further });
  const extra = looks.confirming && !looks.rounds && design.pinned > 1 ? CONFIRMING_TRIALS : 0;
  const groups = trueRates(rates, noise);
  // A drop under the margin may pass in an early round, before those that would have proved it.
  const { first = trials, last = trials } = looks.rounds ?? {};
  const goesOn = (loss: number, round: number): boolean => {
    const [sofar, drop] = [{ ...design, trials: round, extra }, rate * loss];
    const noisier = { ...sofar, noise: noise + drop * (1 - drop) };
    return (
      1 - chanceWithin(noisier, policy.margin - drop, levels(false).pass) >= POWER ||
      chanceOfBlock(groups, sofar, loss, LOOKS_WORSE) >= POWER
    );
  };
  const earlyRounds = Array.from({ length: last - first }, (_, at) => first + at);
  const blocks = (step: number): boolean =>
    chanceOfBlock(groups, { ...design, extra }, step / LOSS_STEPS, levels(false).primary) >= POWER &&
    earlyRounds.every((round) => goesOn(step / LOSS_STEPS, round));
  const loss = leastEnough(1, LOSS_STEPS, blocks);
  const level = levels(true).pass;
  const inconclusive_rate =
    1 - chanceWithin({ ...design, trials: design.trials * (looks.further ? 2 : 1) }, policy.margin, level);
  const needs =
    inconclusive_rate > TOLERABLE ? sizesFor(design, policy.margin, level, 1 - TOLERABLE) : undefined;
  return {
    ...known,
    pinned: design.pinned,
    detectable_drop: loss === undefined ? null : (rate * loss) / LOSS_STEPS,
    inconclusive_rate,
    needs,
  };
}

/** Rates from a few trials lie further apart than the true ones. They are drawn in until they fit the noise that was seen. */
function trueRates(seen: number[], noise: number): RateGroup[] {
  const centre = mean(seen);
  const apart = meanOf(seen, (rate) => (rate - centre) ** 2);
  const pull = apart > 0 ? Math.min(1, Math.sqrt(Math.max(0, centre * (1 - centre) - noise) / apart)) : 0;
  return [...groupBy(seen, (rate) => rate)].map(([rate, { length }]) => ({
    rate: centre + pull * (rate - centre),
    cases: length,
  }));
}
