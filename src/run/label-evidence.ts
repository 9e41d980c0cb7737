// People's labels as a measure of false passes. A label records what its run found, so it speaks for later runs that
// grade in the same way, whether or not its conversation comes up again.

import { allowedTiers } from "../cascade/policy.js";
import type { CascadePolicy } from "../domain/decision.js";
import { type Notice, note } from "../domain/notice.js";
import type { FalsePass } from "../domain/result.js";
import type { NotInRisk } from "../domain/review.js";
import type { Stage } from "../domain/run.js";
import type { SetHeader } from "../domain/trial.js";
import type { RiskEvidence } from "../gate/input.js";
import { JUDGE_STANDING } from "../gate/risk.js";
import type { Grading, Label } from "../store/labels.js";
import { fingerprint } from "../text/fingerprint.js";
import { groupBy } from "../text/keys.js";
import { byTime, type Labels } from "./labels.js";
import { originOf, staleSince } from "./pinned.js";
import type { Setup } from "./setup.js";

interface GradedRun {
  setup: Setup;
  request: { stage: Stage };
  results: { policy: CascadePolicy };
  header: SetHeader;
}

export function gradingOf({ setup, request, results: { policy }, header }: GradedRun): Grading {
  const tiers = allowedTiers(policy).filter((tier) => tier !== "L3");
  const { judge, checks } = setup.instruments;
  // The band is left out: drift only widens it, and then fewer traces pass.
  const { accept, reject, coverage } = policy.thresholds;
  return {
    origin: originOf({ judge: tiers.includes("L2") ? judge : null, checks }, header.agent_models),
    tiers,
    thresholds: fingerprint([accept, reject, coverage, policy.configured]),
    advisory: policy.advisory,
    production: request.stage === "patrol",
  };
}

interface Unfit {
  why: NotInRisk;
  changes: string[];
}

/** Undefined for a label that counts. */
function whyUnfit({ found, picked }: Label, now: Grading): Unfit | undefined {
  const unfit = (why: NotInRisk, changes: string[] = []): Unfit => ({ why, changes });
  if (!found) return unfit("no_run");
  const then = found.grading;
  if (then.production !== now.production) return unfit(then.production ? "production" : "not_production");
  if (then.tiers.join() !== now.tiers.join()) return unfit("other_tiers");
  const changes = [
    ...staleSince(then.origin, now.origin),
    ...(then.thresholds === now.thresholds ? [] : ["the thresholds"]),
    ...(then.advisory === now.advisory ? [] : [JUDGE_STANDING]),
  ];
  if (changes.length > 0) return unfit("changed", changes);
  return picked && found.worth > 0 ? undefined : unfit("not_random");
}

/** Each labelled trace counts once: with people's finding as it stands now, and the first draw that picked it. */
export function sortLabels(labels: Labels, now: Grading): { evidence: RiskEvidence; unfit: Unfit[] } {
  const linesOf = groupBy(labels.lines.toSorted(byTime), ({ trace_hash }) => trace_hash);
  const evidence: RiskEvidence = { source: "labels", stale: [], traces: [] };
  const unfit: Unfit[] = [];
  for (const { case_id, trace_hash, pass } of labels.all()) {
    const lines = linesOf.get(trace_hash) ?? [];
    const { found, picked } = lines.find((line) => !whyUnfit(line, now)) ?? {};
    if (!found || !picked) {
      unfit.push(whyUnfit(lines.at(-1) as Label, now) as Unfit);
      continue;
    }
    evidence.traces.push({
      case_id,
      early: { decision: found.decision, tier: found.tier, confidence: null },
      truth: { good: pass, probability: picked.probability },
      worth: found.worth,
    });
  }
  return { evidence, unfit };
}

export function labelEvidence(run: GradedRun): RiskEvidence {
  return sortLabels(run.setup.labels, gradingOf(run)).evidence;
}

/** Says why any label has no part in the run's false-pass risk. */
export function labelsLeftOutOfRisk(run: GradedRun, risk: FalsePass): Notice[] {
  const isNothingAtRisk = risk.state === "verified" || (risk.state === "unknown" && risk.let_through === 0);
  if (isNothingAtRisk) return [];
  const { evidence, unfit } = sortLabels(run.setup.labels, gradingOf(run));
  const notices = [...groupBy(unfit, fingerprint).values()].map((alike) =>
    note("labels_not_in_risk", { ...(alike[0] as Unfit), labels: alike.length }),
  );
  const labels = evidence.traces.length;
  if (labels === 0 || (risk.state !== "unknown" && risk.source === "labels")) return notices;
  return [
    ...notices,
    note("labels_not_used", { labels, source: risk.state === "measured" ? risk.source : undefined }),
  ];
}
