// How a new baseline compares with the one that it replaces, and what it remembers of the earlier ones.

import { isDeepStrictEqual } from "node:util";
import type { Fall } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { Notice } from "../../domain/notice.js";
import { applying, warning } from "../../domain/notice.js";
import type { Tier } from "../../domain/signal.js";
import type { CaseTrials, EarlierResult, Trial, TrialSet } from "../../domain/trial.js";
import { depthOf } from "../../domain/trial.js";
import {
  earlierPins,
  type KeptTrials,
  significantFall,
  slowDecay,
  withEarlierResult,
} from "../../gate/decay.js";
import { ids } from "../../gate/trials.js";
import { checksIn, differences, keptTrials } from "../../run/pinned.js";
import { wasEdited } from "../../run/results.js";
import { mean } from "../../stats/paired.js";
import { InputError } from "../../text/errors.js";
import { percent } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import type { Pinning } from "./scope.js";
import { addsToOld } from "./scope.js";

/**
 * Refuses a worse baseline, and has a fit one remember the old. It gives the ways in which the new one is weaker.
 * `areSaved`: the next pin can reuse this one's trials.
 */
export function succeed(old: TrialSet, baseline: TrialSet, pinning: Pinning, areSaved: boolean): Notice[] {
  const { setup, request, does, cases, due } = pinning;
  const { gate } = setup.project.config;
  const common = commonGround(old, baseline, cases, setup.rules.correctedSince(old.header.rules));
  const replacesTrials = !request.add && does !== "rescore";
  const drop = replacesTrials ? dropIn(ids(due), common, gate.alpha) : undefined;
  if (drop && !request.acceptDrop) {
    const flags = areSaved ? "--accept-drop --resume, which runs no trial again" : "--accept-drop";
    throw new InputError(
      `This baseline would be worse than the one it replaces: the share of trials that pass fell from ${percent(drop.before)} to ${percent(drop.now)} on ${count(drop.cases, "case")}. It was not written.`,
      `Fix the agent. If the drop is intended, or comes from stricter checks, run the same command with ${flags}.`,
    );
  }
  rememberEarlier(
    old,
    baseline,
    common,
    replacesTrials,
    addsToOld(pinning) ? ids(due) : [...baseline.cases.keys()],
  );
  if (request.acceptDrop) forgetEarlier(old, baseline, ids(due));
  const now = keptTrials(baseline);
  const decay = slowDecay(baseline, now, now, gate.alpha);
  const depths = { before: depthOf(old), now: depthOf(baseline) };
  return applying(
    drop && warning("worse_baseline", drop),
    does !== "rescore" && depths.now < depths.before && warning("shallower_baseline", depths),
    decay && warning("slow_fall", decay),
  );
}

/** Two baselines' results, by what both of them measured in the same way. */
export interface CommonGround {
  before: KeptTrials;
  now: KeptTrials;
}

/** One more check or another judge would look like a worse agent, so their findings are left out on both sides. */
export function commonGround(
  old: TrialSet,
  baseline: TrialSet,
  cases: Case[],
  corrected: string[],
): CommonGround {
  const isAlike = (tier: Tier): boolean =>
    differences({ ...old.header, checks: baseline.header.checks }, baseline.header, [tier]).length === 0;
  const tiers = baseline.header.tiers.filter(isAlike);
  const [oldChecks, newChecks] = [checksIn(old), checksIn(baseline)];
  const hasSameChecks = old.header.checks === baseline.header.checks;
  const isCommon = (name: string): boolean =>
    !corrected.includes(name) && (hasSameChecks || (oldChecks.has(name) && newChecks.has(name)));
  const common = (trial: Trial): Trial => {
    const findings = tiers.flatMap((tier) => {
      const found = trial.findings[tier];
      const signals = found?.signals?.filter(({ name, judgement }) => judgement || isCommon(name));
      return found ? [[tier, { ...found, signals }]] : [];
    });
    const outcome = [old, baseline].every((side) => hasOutcomes(side, trial.case_id))
      ? trial.outcome
      : undefined;
    return { ...trial, outcome, findings: Object.fromEntries(findings) };
  };
  const edited = new Set(cases.filter((each) => wasEdited(each, old)).map(({ id }) => id));
  const resultsOf = (side: TrialSet): KeptTrials => {
    const compared = [...side.cases]
      .filter(([id]) => !edited.has(id))
      .map(([id, pinned]): [string, CaseTrials] => [id, { ...pinned, trials: pinned.trials.map(common) }]);
    return keptTrials({ header: { ...baseline.header, tiers }, cases: new Map(compared) });
  };
  return { before: resultsOf(old), now: resultsOf(baseline) };
}

function hasOutcomes({ cases }: TrialSet, id: string): boolean {
  return cases.get(id)?.trials.some(({ outcome }) => outcome !== undefined) ?? false;
}

/** The drop in the cases that were pinned anew, if it is more than noise. */
function dropIn(ids: string[], { before, now }: CommonGround, alpha: number): Fall | undefined {
  return significantFall(new Map(ids.map((id) => [id, before.get(id) ?? []])), now, alpha);
}

/**
 * Notes on each trial what it was in the old baseline. A case forgets only where an edit made it do worse, or where a
 * change of the checks changed one of its results. `isNewPin` is false where the old trials are still there.
 */
function rememberEarlier(
  old: TrialSet,
  baseline: TrialSet,
  common: CommonGround,
  isNewPin: boolean,
  pinnedAnew: string[],
): void {
  const [before, now] = [keptTrials(old), keptTrials(baseline)];
  const pin = earlierPins(old) + Number(isNewPin);
  const remembers = (id: string): boolean => {
    const [then, results] = [before.get(id) ?? [], now.get(id) ?? []];
    if (!isNewPin && then.some((result, at) => result !== results[at])) return false;
    const isEdited = !common.before.has(id);
    if (isEdited) return then.length > 0 && mean(results) >= mean(then);
    return isDeepStrictEqual(common.before.get(id), then) && isDeepStrictEqual(common.now.get(id), results);
  };
  for (const id of pinnedAnew) {
    const pinned = baseline.cases.get(id);
    if (!pinned) continue;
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
function forgetEarlier(old: TrialSet, baseline: TrialSet, ids: string[]): void {
  const pin = earlierPins(old) + 1;
  for (const id of ids) {
    const pinned = baseline.cases.get(id);
    const unknown: EarlierResult[] = [[pin, null]];
    const earlier = Object.fromEntries(pinned?.trials.map(({ trial }) => [trial, unknown]) ?? []);
    if (pinned) baseline.cases.set(id, { ...pinned, earlier });
  }
}
