// What a set of cases can detect, and what it would take to detect more.

import type { CaseResults } from "../domain/decision.js";
import type { GatePolicy, Power, Sizes } from "../domain/gate.js";
import { meanOf, variance } from "../stats/paired.js";
import { chanceWithin, type Design, detectableDrop, leastEnough, POWER } from "../stats/power.js";
import { levelsOf, ONE_LOOK } from "./looks.js";
import { ids, isKept, isRejected, shareWhere } from "./trials.js";

/** An unchanged agent that is inconclusive more often than this earns a warning. */
const TOLERABLE = 0.1;
const MOST_TRIALS = 100;
/** Past this, pinning more trials too is the cheaper way. */
const MOST_TRIALS_ALONE = 10;
const MOST_CASES = 1_000_000;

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

/** What a pinned set can detect with `trials` of each case in a run, and as many again if there is a `further` batch. */
export function power(cases: CaseResults[], policy: GatePolicy, trials: number, further: boolean): Power {
  const pinned = cases.filter(({ quarantine, baseline }) => !quarantine && baseline.length > 0);
  const flaky = pinned.filter(({ baseline }) => baseline.some(isRejected) && baseline.some(isKept));
  const failing = pinned.filter(({ baseline }) => baseline.every(isRejected));
  const mustPass = (some: CaseResults[]): string[] => ids(some.filter(({ must_pass }) => must_pass));
  const known = {
    cases: pinned.length,
    trials,
    flaky: ids(flaky),
    must_pass: { flaky: mustPass(flaky), failing: mustPass(failing) },
  };
  const rate = meanOf(pinned, ({ baseline }) => shareWhere(baseline, isKept));
  if (!(rate > 0)) return { ...known, pinned: 0, detectable_drop: null, inconclusive_rate: 1 };

  const design = designFor(pinned, trials, rate);
  const looks = { ...ONE_LOOK, further };
  const drop = detectableDrop(design, levelsOf(policy.alpha, looks).block / 2);
  const level = levelsOf(policy.alpha, looks, true).pass;
  const inconclusive_rate =
    1 - chanceWithin({ ...design, trials: further ? 2 * trials : trials }, policy.margin, level);
  const needs =
    inconclusive_rate > TOLERABLE ? sizesFor(design, policy.margin, level, 1 - TOLERABLE) : undefined;
  return {
    ...known,
    pinned: design.pinned,
    detectable_drop: drop <= rate ? drop : null,
    inconclusive_rate,
    needs,
  };
}

/** One trial of each case cannot show the noise, so the most that the pass rate allows is assumed. */
function designFor(pinned: CaseResults[], trials: number, rate: number): Design {
  const repeated = pinned.filter(({ baseline }) => baseline.length > 1);
  const noise =
    repeated.length > 0
      ? meanOf(repeated, ({ baseline }) => variance(baseline.map((trace) => +isKept(trace))))
      : rate * (1 - rate);
  return {
    cases: pinned.length,
    pinned: Math.round(meanOf(pinned, ({ baseline }) => baseline.length)),
    trials,
    noise,
  };
}
