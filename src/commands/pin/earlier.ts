// How a new baseline compares with the one that it replaces, and what it remembers of the earlier ones.

import { isDeepStrictEqual } from "node:util";
import {
  type Baseline,
  correctedSince,
  type EarlierResult,
  type Fall,
  type PinnedCase,
} from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { Evidence } from "../../domain/decision.js";
import { TIERS, type Tier } from "../../domain/signal.js";
import { earlierPins, type KeptTrials, significantFall, withEarlierResult } from "../../gate/decay.js";
import { differences, keptTrials } from "../../run/pinned.js";
import { wasEdited } from "../../run/results.js";

/** Two baselines' results, by what both of them measured in the same way. */
export interface CommonGround {
  before: KeptTrials;
  now: KeptTrials;
}

/** One more check or another judge would look like a worse agent, so their findings are left out on both sides. */
export function commonGround(old: Baseline, baseline: Baseline, cases: Case[]): CommonGround {
  const isAlike = (tier: Tier): boolean =>
    differences({ ...old.header, checks: baseline.header.checks }, baseline.header, [tier]).length === 0;
  const tiers = baseline.header.tiers.filter(isAlike);
  const [oldChecks, newChecks] = [checksIn(old), checksIn(baseline)];
  const corrected = correctedSince(old.header.rules ?? 1);
  const hasSameChecks = old.header.checks === baseline.header.checks;
  const isCommon = (name: string): boolean =>
    !corrected.includes(name) && (hasSameChecks || (oldChecks.has(name) && newChecks.has(name)));
  const common = (trial: Evidence): Evidence => {
    const findings = tiers.flatMap((tier) => {
      const found = trial.findings[tier];
      const signals = found?.signals?.filter(({ name, judgement }) => judgement || isCommon(name));
      return found ? [[tier, { ...found, signals }]] : [];
    });
    return { ...trial, findings: Object.fromEntries(findings) };
  };
  const edited = new Set(cases.filter((each) => wasEdited(each, old)).map(({ id }) => id));
  const resultsOf = (side: Baseline): KeptTrials => {
    const compared = [...side.cases]
      .filter(([id]) => !edited.has(id))
      .map(([id, pinned]): [string, PinnedCase] => [id, { ...pinned, trials: pinned.trials.map(common) }]);
    return keptTrials({ header: { ...baseline.header, tiers }, cases: new Map(compared) });
  };
  return { before: resultsOf(old), now: resultsOf(baseline) };
}

function checksIn({ cases }: Baseline): Set<string> {
  const names = new Set<string>();
  for (const { findings } of [...cases.values()].flatMap(({ trials }) => trials))
    for (const tier of TIERS) for (const { name } of findings[tier]?.signals ?? []) names.add(name);
  return names;
}

/** The drop in the cases that were pinned anew, if it is more than noise. */
export function dropIn(ids: string[], { before, now }: CommonGround, alpha: number): Fall | undefined {
  return significantFall(new Map(ids.map((id) => [id, before.get(id) ?? []])), now, alpha);
}

/**
 * Notes on each trial what it was in the old baseline. A case forgets only where it was edited, or where a change of
 * the checks changed one of its results. `isNewPin` is false where the old trials are still there.
 */
export function rememberEarlier(
  old: Baseline,
  baseline: Baseline,
  common: CommonGround,
  isNewPin: boolean,
): void {
  const [before, now] = [keptTrials(old), keptTrials(baseline)];
  const pin = earlierPins(old) + Number(isNewPin);
  const remembers = (id: string): boolean =>
    isDeepStrictEqual(common.before.get(id), before.get(id)) &&
    isDeepStrictEqual(common.now.get(id), now.get(id)) &&
    (isNewPin || (before.get(id) ?? []).every((result, at) => result === now.get(id)?.[at]));
  for (const [id, pinned] of baseline.cases) {
    const was = remembers(id) ? old.cases.get(id) : undefined;
    const earlier = pinned.trials.flatMap(({ trial }, at) => {
      const then = was && before.get(id)?.[was.trials.findIndex((each) => each.trial === trial)];
      const results = withEarlierResult(was?.earlier?.[trial], pin, then ?? null, now.get(id)?.[at] as 0 | 1);
      return pin > 0 && results.length > 0 ? [[trial, results] as const] : [];
    });
    baseline.cases.set(id, { ...pinned, earlier: Object.fromEntries(earlier) });
  }
}

/** A drop that was accepted is the new level, so these cases are not held to their earlier pins any more. */
export function forgetEarlier(old: Baseline, baseline: Baseline, ids: string[]): void {
  const pin = earlierPins(old) + 1;
  for (const id of ids) {
    const pinned = baseline.cases.get(id);
    const unknown: EarlierResult[] = [[pin, null]];
    const earlier = Object.fromEntries(pinned?.trials.map(({ trial }) => [trial, unknown]) ?? []);
    if (pinned) baseline.cases.set(id, { ...pinned, earlier });
  }
}
