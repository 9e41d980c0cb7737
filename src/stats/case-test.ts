// Whether a case fails far more often than it did when it was pinned.

import type { Failures } from "../domain/gate.js";
import { memoize } from "../text/keys.js";
import { logChoose } from "./distributions.js";

const RATES_TRIED = 400;

/** The chance of these trials if the case broke: it fails every time or, less likely, three times in four. */
function chanceIfBroken({ failed, trials }: Failures): number {
  return (failed === trials ? 0.75 : 0) + 0.25 * 0.75 ** failed * 0.25 ** (trials - failed);
}

/** A case is tested only if it passed a pinned trial, and failed one or its first new one. */
export function isTested(pinned: Failures, failedFirst: boolean): boolean {
  return pinned.failed < pinned.trials && (pinned.failed > 0 || failedFirst);
}

/**
 * How many times likelier both sides' trials are if the case broke than at the one rate that fits them best. For an
 * unchanged case that `isTested`, its mean is at most 1, whatever the rate and however the trials were chosen or stopped.
 * So it ever reaches 1 / level with a chance of at most `level` (Ville's inequality).
 */
export function evidenceOfBreak(pinned: Failures, now: Failures): number {
  if (now.failed / now.trials <= pinned.failed / pinned.trials) return 0;
  // Over all the ways in which the pinned trials could have gone, these chances add up to less than 1.
  const pinnedChance =
    Math.exp(-logChoose(pinned.trials, pinned.failed)) / ((pinned.failed + 1) * (pinned.failed + 2));
  const unchanged = bestFit(`${pinned.trials} ${pinned.failed + now.failed} ${pinned.trials + now.trials}`);
  return Math.exp(Math.log(pinnedChance * chanceIfBroken(now)) - unchanged);
}

/** The logarithm of the most that one rate can make of these trials, given that the case is tested. */
const bestFit = memoize((counts): number => {
  const [pinned, failed, trials] = counts.split(" ").map(Number) as [number, number, number];
  let best = -Infinity;
  for (let at = 0.5; at < RATES_TRIED; at++) {
    const [fails, passes] = [at / RATES_TRIED, 1 - at / RATES_TRIED];
    const tested = 1 - fails ** pinned - passes ** (pinned + 1);
    best = Math.max(best, failed * Math.log(fails) + (trials - failed) * Math.log(passes) - Math.log(tested));
  }
  return best;
});

/**
 * Which of `tested` cases broke, and the p-value. The evidence of independent cases multiplies. It is divided by the
 * number of groups of that size, and each size k has 1 / (k (k + 1)) of the level, which adds up to less than all of it.
 */
export function surestGroup<T extends { evidence: number }>(
  some: T[],
  tested: number,
): { group: T[]; p: number } {
  const ranked = some.toSorted((a, b) => b.evidence - a.evidence);
  let [product, best, size] = [0, 0, 0];
  for (const [at, { evidence }] of ranked.entries()) {
    const k = at + 1;
    product += Math.log(evidence);
    const allowed = product - logChoose(tested, k) - Math.log(k * (k + 1));
    if (allowed > best) [best, size] = [allowed, k];
  }
  return { group: ranked.slice(0, size), p: Math.exp(-best) };
}

/** How many times likelier this run's trials are if the case broke than its pinned trials predict. It proves nothing. */
export function oddsOfBreak(pinned: Failures, now: Failures): number {
  let predicted = 1;
  for (let at = 0; at < now.trials; at++) {
    const alike = at < now.failed ? pinned.failed + at : pinned.trials - pinned.failed + at - now.failed;
    predicted *= (alike + 0.5) / (pinned.trials + at + 1);
  }
  return chanceIfBroken(now) / predicted;
}
