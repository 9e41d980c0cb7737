// What a new baseline keeps of the one that it replaces, and how it compares with the earlier ones.

import { isDeepStrictEqual } from "node:util";
import { type Baseline, pinnedTrials } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import { earlierPins, significantFall, slowDecay, withEarlierResult } from "../../gate/decay.js";
import { ids } from "../../gate/trials.js";
import { decayed, replacedByShallower, replacedByWorse } from "../../report/wording/warnings.js";
import { keptTrials } from "../../run/pinned.js";
import { wasEdited } from "../../run/results.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { KeepingRequest } from "./keeper.js";

/** Stricter checks or another judge would look like a worse agent, so the pins before such a change are forgotten. */
function isMeasuredAlike(old: Baseline, baseline: Baseline): boolean {
  const yardstick = ({ header: { tiers, checks, judge, verify, thresholds } }: Baseline): string =>
    fingerprint([tiers, checks, judge, verify, thresholds]);
  return yardstick(old) === yardstick(baseline);
}

/** Notes on each of the new baseline's trials what it was in the old one. Adding to it, or new checks that change no result, make no new pin. */
export function rememberEarlier(
  old: Baseline,
  baseline: Baseline,
  cases: Case[],
  { add, rescore }: KeepingRequest,
): void {
  const [before, now] = [keptTrials(old), keptTrials(baseline)];
  const isAdded = add !== undefined || (rescore === true && isDeepStrictEqual(before, now));
  const pin = earlierPins(old) + Number(!isAdded);
  if (pin === 0 || !(isAdded || isMeasuredAlike(old, baseline))) return;
  const edited = new Set(isAdded ? [] : ids(cases.filter((each) => wasEdited(each, old))));
  for (const [id, pinned] of baseline.cases) {
    const was = edited.has(id) ? undefined : old.cases.get(id);
    const earlier = pinned.trials.flatMap(({ trial }, at) => {
      const kept = was && before.get(id)?.[was.trials.findIndex((each) => each.trial === trial)];
      const results = withEarlierResult(was?.earlier?.[trial], pin, kept ?? null, now.get(id)?.[at] as 0 | 1);
      return results.length > 0 ? [[trial, results] as const] : [];
    });
    pinned.earlier = Object.fromEntries(earlier);
  }
}

/** The ways in which a baseline is weaker than those before it. */
export function weakerThan(old: Baseline, baseline: Baseline, cases: Case[], alpha: number): string[] {
  const [before, now] = [keptTrials(old), keptTrials(baseline)];
  for (const each of cases) if (wasEdited(each, old)) before.delete(each.id);
  const drop = significantFall(before, now, alpha);
  const decay = slowDecay(baseline, now, now, alpha);
  return [
    ...replacedByWorse(drop),
    ...replacedByShallower(pinnedTrials(old), pinnedTrials(baseline)),
    ...decayed(drop && decay?.pinsAgo === 1 ? undefined : decay),
  ];
}
