import type { Observation } from "../domain/decision.js";
import type { CaseChange, Tally } from "../domain/result.js";
import { count } from "../text/phrases.js";
import type { GateInput } from "./input.js";
import { type CaseTrials, countOf, isKept, isRejected } from "./trials.js";

const KINDS: CaseChange["kind"][] = [
  "broken",
  "flaky",
  "failing",
  "fixed",
  "new",
  "changed",
  "removed",
  "quarantined",
];

function tally(traces: Observation[]): Tally {
  return { kept: traces.length - countOf(traces, isRejected), trials: traces.length };
}

/** By kind, and within a kind in the order of the set. */
export function changesOf(cases: CaseTrials[], { removed }: GateInput): CaseChange[] {
  const changes: CaseChange[] = [];
  for (const each of cases) {
    const kind = kindOf(each);
    if (!kind) continue;
    const { id, scenario } = each.of;
    changes.push({
      id,
      scenario,
      kind,
      baseline: tally(each.baseline),
      candidate: tally(each.trials),
      note: noteOn(each),
    });
  }
  for (const { id, scenario, baseline } of removed) {
    changes.push({ id, scenario, kind: "removed", baseline: tally(baseline), candidate: tally([]) });
  }
  return KINDS.flatMap((kind) => changes.filter((change) => change.kind === kind));
}

function kindOf({ of, baseline, trials }: CaseTrials): CaseChange["kind"] | undefined {
  if (of.quarantine) return "quarantined";
  if (of.changed) return "changed";
  if (trials.length === 0) return undefined;
  if (baseline.length === 0) return "new";
  if (!trials.some(isRejected))
    return baseline.every(isRejected) && trials.some(isKept) ? "fixed" : undefined;
  if (baseline.every(isKept)) return "broken";
  return baseline.some(isKept) ? "flaky" : "failing";
}

function noteOn({ of: { quarantine }, confirming }: CaseTrials): string | undefined {
  if (quarantine) return `until ${quarantine.until}: ${quarantine.reason}`;
  if (confirming.length === 0) return undefined;
  return `failed ${countOf(confirming, isRejected)} of ${count(confirming.length, "confirming trial")}`;
}
