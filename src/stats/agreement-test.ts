// Whether new trials agree with the pinned ones less than those agree with each other. Trials fall into groups, and two
// agree if they are in the same one. If nothing changed, any of a case's trials could have been the new ones.

import { type Chances, inProportion, Sum } from "./convolution.js";
import { logChoose } from "./distributions.js";
import { sum } from "./paired.js";

/** The trials of one case that did the same. `weight` is what agreeing with one of them is worth, from 0 to 1. */
export interface AlikeTrials {
  pinned: number;
  now: number;
  weight: number;
}

/** Agreement is counted in whole steps. The rounding is blind to the side, so the test stays exact. */
const STEPS = 24;

/** A group's part in the change of agreement, where `now` of its trials are new. */
function part(
  { pinned: inGroup, now: observed, weight }: AlikeTrials,
  now: number,
  all: [number, number],
): number {
  const [pinned, trials] = all;
  const before = inGroup + observed - now;
  const change = (before / pinned) * (now / trials - (before - 1) / (pinned - 1));
  return Math.round(STEPS * weight * change);
}

/** The change of agreement over all the ways to choose which trials are new. */
function overAllDeals(groups: AlikeTrials[], all: [number, number]): Chances {
  const [, trials] = all;
  // By the number of new trials so far: the ways to reach each total.
  let ways = [new Map([[0, 1]])];
  for (const group of groups) {
    const size = group.pinned + group.now;
    const next = Array.from({ length: trials + 1 }, () => new Map<number, number>());
    for (let now = 0; now <= Math.min(size, trials); now++) {
      const [step, choices] = [part(group, now, all), Math.exp(logChoose(size, now))];
      for (const [taken, totals] of ways.entries()) {
        const into = next[taken + now];
        for (const [total, count] of totals)
          into?.set(total + step, (into.get(total + step) ?? 0) + count * choices);
      }
    }
    ways = next;
  }
  const totals = ways[trials] as Map<number, number>;
  const [least, most] = [Math.min(...totals.keys()), Math.max(...totals.keys())];
  return inProportion(
    least,
    Array.from({ length: most - least + 1 }, (_, at) => totals.get(least + at) ?? 0),
  );
}

/**
 * The exact one-sided p-value. Each of `cases` has two pinned trials or more. Each of `pairs` is the agreement of a
 * replayed trial less that of its recording, which could as well have had the other sign.
 */
export function agreementDropP(cases: AlikeTrials[][], pairs: number[] = []): number {
  const total = new Sum();
  let observed = 0;
  for (const groups of cases) {
    if (groups.length < 2) continue;
    const all: [number, number] = [
      sum(groups.map(({ pinned }) => pinned)),
      sum(groups.map(({ now }) => now)),
    ];
    observed += sum(groups.map((group) => part(group, group.now, all)));
    const shape = groups.map(({ pinned, now, weight }) => `${pinned + now}:${weight}`).sort();
    total.add(`${all} ${shape}`, () => overAllDeals(groups, all));
  }
  for (const change of pairs) {
    const steps = Math.round(STEPS * Math.abs(change));
    if (steps === 0) continue;
    observed += Math.sign(change) * steps;
    const chances = (): number[] => new Array<number>(2 * steps + 1).fill(0).with(0, 0.5).with(-1, 0.5);
    total.add(`pair ${steps}`, () => ({ from: -steps, chances: chances() }));
  }
  return total.atMost(observed);
}
