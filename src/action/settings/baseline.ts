import { decide } from "../../cascade/cascade.js";
import type { Baseline } from "../../domain/baseline.js";
import { CHANGED, NOTICED, type Rejections } from "../../report/wording/settings.js";
import { baselineTraces, pinPolicy } from "../../run/pinned.js";
import { fingerprint } from "../../text/fingerprint.js";
import { groupBy } from "../../text/keys.js";
import type { GateSettings, SettingsChange } from "./read.js";

/** What a pull request did to the cases that were already pinned. Pinning new cases needs no approval. */
export function baselineChanges(before: Baseline, after: Baseline): SettingsChange[] {
  const ids = [...before.cases.keys()].sort();
  const dropped = ids.filter((id) => !after.cases.has(id));
  const repinned = ids.filter(
    (id) => after.cases.has(id) && fingerprint(before.cases.get(id)) !== fingerprint(after.cases.get(id)),
  );
  const changes: SettingsChange[] = [];
  if (fingerprint(evaluators(before)) !== fingerprint(evaluators(after))) {
    changes.push({ sentence: CHANGED.evaluators, now: evaluators(after) });
  }
  if (repinned.length > 0) {
    const now = repinned.map((id) => [id, fingerprint(after.cases.get(id))]);
    changes.push({ sentence: describeRepin(repinned, before, after), now });
  }
  if (dropped.length > 0) changes.push({ sentence: CHANGED.unpinned(dropped), now: dropped });
  return changes;
}

function evaluators({ header: { tiers, checks, judge, verify } }: Baseline): unknown {
  return { tiers, checks, judge, verify };
}

function describeRepin(ids: string[], before: Baseline, after: Baseline): string {
  const [old, now] = [rejectionCounter(before), rejectionCounter(after)];
  const share = ({ rejected, trials }: Rejections): number => rejected / (trials || 1);
  const rise = (id: string): number => share(now([id])) - share(old([id]));
  const worstFirst = ids.toSorted((a, b) => rise(b) - rise(a));
  return CHANGED.repinned(worstFirst, old(ids), now(ids));
}

/** Counts the pinned trials of some cases, and those of them that were rejected. */
function rejectionCounter(baseline: Baseline): (ids: string[]) => Rejections {
  const byCase = groupBy(baselineTraces(baseline), ({ case_id }) => case_id);
  return (ids) => {
    const trials = ids.flatMap((id) => byCase.get(id) ?? []);
    return { rejected: trials.filter(({ decision }) => decision === "reject").length, trials: trials.length };
  };
}

export function baselineNotices(before: GateSettings["baseline"], after: GateSettings["baseline"]): string[] {
  if (typeof after === "string" || before === "unreadable") return [];
  if (before === "missing") return [NOTICED.firstBaseline];
  const added = new Map([...after.cases].filter(([id]) => !before.cases.has(id)));
  const count = rejectionCounter({ header: after.header, cases: added });
  const failing = [...added.keys()].filter((id) => {
    const { rejected, trials } = count([id]);
    return trials > 0 && rejected === trials;
  });
  return failing.length > 0 ? [NOTICED.failingPins(failing)] : [];
}

/**
 * A run decides the pinned traces again under its own thresholds, and one that then fails can no longer show a drop.
 * So higher thresholds need approval if they change any pinned decision.
 */
export function thresholdChanges(
  { baseline, config: before }: GateSettings,
  { config: after }: GateSettings,
): SettingsChange[] {
  const accept = Math.max(after.thresholds.accept, before.thresholds.accept);
  const reject = Math.max(after.thresholds.reject, before.thresholds.reject);
  const same = accept === before.thresholds.accept && reject === before.thresholds.reject;
  if (same || typeof baseline === "string") return [];
  const { max_tier: maxTier, mode } = after.stages.pr;
  const old = { ...pinPolicy(baseline.header), maxTier, mode, thresholds: before.thresholds };
  const raised = { ...old, thresholds: { ...before.thresholds, accept, reject } };
  const moved = [...baseline.cases.values()]
    .flatMap(({ trials }) => trials)
    .filter((evidence) => decide(evidence, old).decision !== decide(evidence, raised).decision);
  return moved.length > 0 ? [{ sentence: CHANGED.thresholds(moved.length), now: after.thresholds }] : [];
}
