import type { GatePolicy } from "../config/gate.js";
import type { Outlook } from "../domain/pin.js";
import { meanOf, variance } from "../stats/paired.js";
import { chanceWithin, type Design, detectableDrop, POWER } from "../stats/power.js";
import { percent, points } from "../text/numbers.js";
import { count, named } from "../text/phrases.js";
import { levelsOf } from "./alpha.js";
import type { GateCase, Looks } from "./input.js";
import { describeSizes, sizesFor } from "./sizing.js";
import { isError, isKept, isRejected, shareOf } from "./trials.js";

/** An unchanged agent that is inconclusive more often than this earns a warning. */
const TOLERABLE = 0.1;
const ONE_LOOK: Looks = { confirming: false, further: false, early_stop: false };

export interface OutlookOptions {
  trials: number;
  /** Whether an inconclusive run gets a further batch. */
  further?: boolean;
}

export function outlook(cases: GateCase[], policy: GatePolicy, options: OutlookOptions): Outlook {
  const { trials } = options;
  const pinned = cases.filter(({ quarantine, baseline }) => !quarantine && !baseline.every(isError));
  const flaky = pinned.filter(({ baseline }) => baseline.some(isRejected) && baseline.some(isKept));
  const known = { cases: pinned.length, trials, flaky: flaky.map(({ id }) => id) };
  const rate = meanOf(pinned, ({ baseline }) => shareOf(baseline, isKept));
  if (!(rate > 0)) {
    const warnings = ["No pinned case passes, so no drop could show and every run will be an error."];
    return { ...known, detectable_drop: null, inconclusive_rate: 1, notes: [], warnings };
  }
  const design = designOf(pinned, trials, rate);
  const looks = { ...ONE_LOOK, further: options.further ?? false };
  const drop = detectableDrop(design, levelsOf(policy.alpha, looks).block / 2);
  const last = { ...design, trials: looks.further ? 2 * trials : trials };
  const level = levelsOf(policy.alpha, looks, true).pass;
  const result = {
    ...known,
    detectable_drop: drop <= rate ? drop : null,
    inconclusive_rate: 1 - chanceWithin(last, policy.margin, level),
  };
  const sizes = describeSizes(sizesFor(design, policy.margin, level, 1 - TOLERABLE), design, true);
  return {
    ...result,
    notes: notesOn(result, design),
    warnings: [...tooSmall(result.inconclusive_rate, design, policy, sizes), ...shakyMustPass(pinned)],
  };
}

/** One trial of each case cannot show the noise, so the most that the pass rate allows is assumed. */
function designOf(pinned: GateCase[], trials: number, rate: number): Design {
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

function notesOn(result: Omit<Outlook, "notes" | "warnings">, { cases, pinned, trials }: Design): string[] {
  const { detectable_drop: drop, flaky } = result;
  const power =
    drop === null
      ? "no drop is sure to be blocked by the test"
      : `a drop of about ${points(drop)} is blocked ${percent(POWER)} of the time`;
  const often = percent(Math.round(result.inconclusive_rate * 100) / 100);
  const notes = [
    `With ${count(trials, "trial")} of ${count(cases, "case")}, ${power}, and an unchanged agent is inconclusive about ${often} of the time.`,
  ];
  if (pinned === 1) {
    notes.push(
      "One pinned trial cannot show how noisy the agent is, so these figures assume the worst. Pin four.",
    );
  }
  if (flaky.length > 0) notes.push(`${count(flaky.length, "case is", "cases are")} flaky: ${named(flaky)}.`);
  return notes;
}

function tooSmall(rate: number, { cases, trials }: Design, { margin }: GatePolicy, sizes: string): string[] {
  if (rate <= TOLERABLE) return [];
  const size = `${count(trials, "trial")} of ${count(cases, "case")}`;
  return [
    `${size} will ${rate > 0.95 ? "not" : "often not"} rule out a drop of ${points(margin)}, so a stage that fails on inconclusive, ` +
      `as release does, would fail an unchanged agent. ${sizes ? `Use ${sizes}; or widen` : "Widen"} gate.margin.`,
  ];
}

function shakyMustPass(pinned: GateCase[]): string[] {
  const shaky = pinned.filter(({ must_pass, baseline }) => must_pass && baseline.some(isRejected));
  const flaky = shaky.filter(({ baseline }) => baseline.some(isKept)).map(({ id }) => id);
  const failing = shaky.filter(({ baseline }) => !baseline.some(isKept)).map(({ id }) => id);
  const mend = "Mend the agent or the case, or quarantine it.";
  return [
    ...(flaky.length > 0
      ? [`Flaky must_pass cases will block an unchanged agent at times: ${named(flaky)}. ${mend}`]
      : []),
    ...(failing.length > 0
      ? [`must_pass cases that fail every pinned trial will block every run: ${named(failing)}. ${mend}`]
      : []),
  ];
}
