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
import { LOOKS_WORSE, levelsAt } from "./looks.js";
import { ids, isKept, isRejected, shareWhere } from "./trials.js";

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

  const design = { ...designOf(pinned, known.trials), ...(depth && { pinned: depth }) };
  const { noise } = design;
  const levels = levelsAt({ policy, looks }, { ...design, isPartial: false, round: design.trials });
  const groups = trueRates(rates, noise);
  // A drop under the margin may pass in an early round, before those that would have proved it.
  const { first = trials, last = trials } = looks.rounds ?? {};
  const goesOn = (loss: number, round: number): boolean => {
    const [sofar, drop] = [{ ...design, trials: round }, rate * loss];
    const noisier = { ...sofar, noise: noise + drop * (1 - drop) };
    return (
      1 - chanceWithin(noisier, policy.margin - drop, levels.pass) >= POWER ||
      chanceOfBlock(groups, sofar, loss, LOOKS_WORSE) >= POWER
    );
  };
  const earlyRounds = Array.from({ length: last - first }, (_, at) => first + at);
  const blocks = (step: number): boolean =>
    chanceOfBlock(groups, design, step / LOSS_STEPS, levels.primary) >= POWER &&
    earlyRounds.every((round) => goesOn(step / LOSS_STEPS, round));
  const loss = leastEnough(1, LOSS_STEPS, blocks);
  const inconclusive_rate = 1 - chanceWithin(design, policy.margin, levels.pass);
  const needs =
    inconclusive_rate > TOLERABLE ? sizesFor(design, policy.margin, levels.pass, 1 - TOLERABLE) : undefined;
  return {
    ...known,
    pinned: design.pinned,
    detectable_drop: loss === undefined ? null : (rate * loss) / LOSS_STEPS,
    inconclusive_rate,
    needs,
  };
}

function designOf(pinned: CaseResults[], trials: number): Design {
  const rate = meanOf(pinned, ({ baseline }) => shareWhere(baseline, isKept));
  const repeated = pinned.filter(({ baseline }) => baseline.length > 1);
  // One trial of each case cannot show the noise, so the most that the pass rate allows is assumed.
  const noise =
    repeated.length > 0
      ? meanOf(repeated, ({ baseline }) => variance(baseline.map((trace) => +isKept(trace))))
      : rate * (1 - rate);
  const depth = Math.round(meanOf(pinned, ({ baseline }) => baseline.length));
  return { cases: pinned.length, pinned: depth, trials, noise };
}

/** The trials of each case, from `first` to `last` in quarters, with which one look is firm for an unchanged agent. */
export function trialsForFirmVerdict(
  cases: CaseResults[],
  { alpha, margin }: GatePolicy,
  { first, last }: NonNullable<Looks["rounds"]>,
): number {
  const pinned = cases.filter(({ quarantine, baseline }) => !quarantine && baseline.length > 0);
  if (pinned.length === 0) return first;
  const design = designOf(pinned, first);
  const isFirm = (quarters: number): boolean => {
    const [whole, part] = [Math.floor(quarters / 4), (quarters % 4) / 4];
    const trials = 1 / ((1 - part) / whole + part / (whole + 1));
    return chanceWithin({ ...design, trials }, margin, alpha) >= 1 - TOLERABLE;
  };
  return (leastEnough(4 * first, 4 * last, isFirm) ?? 4 * last) / 4;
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
