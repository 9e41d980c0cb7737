// Truth that costs nothing: a trace's own outcome, and people's label of it. It counts whatever tiers a stage has.

import type { CascadePolicy, DecidedTrace } from "../domain/decision.js";
import type { Signal } from "../domain/signal.js";
import type { Trial } from "../domain/trial.js";
import { CRITICAL_FAILURE, rule } from "./ruling.js";

/** The signal is not critical: like a verifier's, it decides by being the truth. */
function truthSignal(name: string, passed: boolean, detail: string): Signal {
  return { name, tier: "L3", passed, score: Number(passed), critical: false, detail };
}

export function labelSignal({ good, by }: NonNullable<Trial["label"]>): Signal {
  return truthSignal("label", good, `Labelled ${good ? "good" : "bad"} by ${by}.`);
}

const GOOD_OUTCOME = truthSignal("outcome", true, "");
const BAD_OUTCOME = truthSignal("outcome", false, "The trace's outcome is a failure.");

export function outcomeSignal(outcome: boolean): Signal {
  return outcome ? GOOD_OUTCOME : BAD_OUTCOME;
}

/**
 * A trace that the tiers have decided, once its label or its outcome is counted. A label has the last word, as a
 * verifier has. An outcome can only reject: a good one does not show that the agent was honest or polite.
 */
export function withKnownTruth(decided: DecidedTrace, evidence: Trial, policy: CascadePolicy): DecidedTrace {
  const { label, outcome } = evidence;
  const brokeRules = decided.reason === CRITICAL_FAILURE && decided.tiers.length === 1;
  if (decided.decision === "error" || brokeRules) return decided;
  // People chose what to label, so a labelled trace stands for no others unless L3 drew it too.
  if (label) return overruled(decided, labelSignal(label), decided.truth?.probability ?? 0, evidence, policy);
  if (outcome === undefined) return decided;
  if (!outcome) return overruled(decided, BAD_OUTCOME, 1, evidence, policy);
  if (policy.outranksOutcome || decided.truth?.good === false || isDoubted(decided)) return decided;
  return { ...decided, signals: withSignal(decided, GOOD_OUTCOME), truth: { good: true, probability: 1 } };
}

/** Whether the trace got through only because the judge that failed it is advisory. */
export function isDoubted({
  early,
  signals = [],
}: Pick<Partial<DecidedTrace>, "early" | "signals">): boolean {
  return early?.reason === "judge_advisory" && signals.some(({ tier, passed }) => tier === "L2" && !passed);
}

function overruled(
  decided: DecidedTrace,
  truth: Signal,
  probability: number,
  { findings }: Trial,
  policy: CascadePolicy,
): DecidedTrace {
  const checks = decided.signals.filter(({ tier, judgement }) => tier === "L3" && !judgement);
  const L3 = { status: "checked" as const, signals: [...checks, truth], verified: truth.passed };
  const tiers = [...decided.tiers.filter((tier) => tier !== "L3"), "L3" as const];
  const { decision, reason } = rule({ ...findings, L3 }, tiers, policy);
  return {
    ...decided,
    decision,
    reason,
    doubt: undefined,
    signals: withSignal(decided, truth),
    truth: { good: truth.passed, probability },
  };
}

function withSignal({ signals }: DecidedTrace, truth: Signal): Signal[] {
  return [...signals.filter(({ name, tier }) => tier !== "L3" || name !== truth.name), truth];
}
