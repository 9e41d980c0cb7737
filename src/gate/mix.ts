import { sum } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import { percent } from "../text/numbers.js";
import { count } from "../text/phrases.js";
import type { GateInput } from "./input.js";
import { type CaseTrials, isCompared, isKept, isPassed, rateOf } from "./trials.js";

/** A smaller shift than this in every scenario's share cannot move a rate by much. */
const LEAST_SHIFT = 0.005;

/** Says so where the two sides have different mixes of scenarios, with this run's rate at the baseline's. */
export function mixNotes(run: CaseTrials[], input: GateInput): string[] {
  const compared = run.filter(isCompared);
  if (compared.length === 0 || (compared.length === run.length && input.removed.length === 0)) return [];
  const pinnedCases = run.filter(({ of, baseline }) => baseline.length > 0 || of.changed).map(({ of }) => of);
  const pinned = [...pinnedCases, ...input.removed];
  const before = groupBy(pinned, ({ scenario }) => scenario ?? "");
  const now = groupBy(run, ({ of }) => of.scenario ?? "");
  const shift = (name: string): number =>
    Math.abs((now.get(name)?.length ?? 0) / run.length - (before.get(name)?.length ?? 0) / pinned.length);
  if (![...before.keys(), ...now.keys()].some((name) => shift(name) >= LEAST_SHIFT)) return [];
  const good = input.canPass ? isPassed : isKept;
  const shared = [...before].flatMap(([name, { length }]) => {
    const cases = now.get(name);
    return cases ? [{ weight: length, rate: rateOf(cases, good) }] : [];
  });
  const reweighted =
    sum(shared.map(({ weight, rate }) => weight * rate)) / sum(shared.map(({ weight }) => weight));
  return [
    `The mix of scenarios differs from the baseline's. Reweighted to the baseline's mix, this run's rate of ${percent(rateOf(run, good))} is ${percent(reweighted)}. ` +
      `Deltas use only the ${count(compared.length, "case")} on both sides, so the mix does not move them.`,
  ];
}
