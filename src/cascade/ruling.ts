import type { CascadePolicy, Decision, Thresholds } from "../domain/decision.js";
import type { Finding, Findings, Signal, Signals, Tier } from "../domain/signal.js";

const PASSED_PART = 0.6;
const EARLIER_FAILURE_WEIGHT = 0.1;

/** Six decimals, so that a sum which should land on a threshold does not miss it by a rounding error. */
export function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}

/**
 * How good a trace looks, from 0 to 1, by the deepest tier's signals and the failures before it. Earlier passes
 * are left out: a row of trivial ones would drown a poor score from the judge.
 */
export function confidenceOf(deepest: readonly Signal[], earlierFailures: readonly Signal[] = []): number {
  const worth = ({ passed, score }: Signal): number => (passed ? PASSED_PART : 0) + (1 - PASSED_PART) * score;
  let [weights, own, earlier] = [0, 0, 0];
  for (const signal of deepest) {
    const weight = signal.weight ?? 1 / deepest.length;
    weights += weight;
    own += weight * worth(signal);
  }
  if (weights === 0) return 0;
  for (const signal of earlierFailures) earlier += EARLIER_FAILURE_WEIGHT * worth(signal);
  return rounded((own / weights + earlier) / (1 + EARLIER_FAILURE_WEIGHT * earlierFailures.length));
}

/** What the decision table says once some tiers have run. */
export interface Ruling {
  decision: Decision;
  reason: string;
  confidence: number | null;
  coverage: number;
  /** The tiers that it rests on. */
  tiers: Tier[];
}

type Row = [decision: Decision, reason: string];

export const CRITICAL_FAILURE = "critical_signal_failed";
export const EXHAUSTED = "all_tiers_exhausted";

export function signalsOf(findings: Findings, tiers: readonly Tier[]): Signal[] {
  const own = (tier: Tier): Signal[] => findings[tier]?.signals ?? [];
  // A run keeps every decision's signals, so those of one tier are not copied.
  return tiers.length === 1 ? own(tiers[0] as Tier) : ([] as Signal[]).concat(...tiers.map(own));
}

/** The finding of the first of these tiers that could not check the trace. */
export function failureIn(
  findings: Findings,
  tiers: readonly Tier[],
): Extract<Finding, { status: "failed" }> | undefined {
  for (const tier of tiers) {
    const finding = findings[tier];
    if (finding?.status === "failed") return finding;
  }
  return undefined;
}

/** Applies the decision table to the findings of `tiers`, which are in order and have all run. */
export function rule(findings: Findings, tiers: Tier[], policy: CascadePolicy): Ruling {
  let [deepest, checked, expected, isLast] = ["L1" as Tier, 0, 0, true];
  for (const tier of policy.configured) {
    const ran = tiers.includes(tier);
    if (ran) checked += checkedShare(findings[tier]);
    if (ran && !expectsSignals(findings[tier])) continue;
    expected++;
    if (ran && findings[tier]?.signals?.length) deepest = tier;
    isLast = tier === deepest;
  }
  const coverage = rounded(checked / Math.max(1, expected));
  const confidence = confidenceAt(deepest, signalsOf(findings, tiers), isLast);
  const [decision, reason] =
    byFindings(findings, tiers, policy) ??
    byDoubt(findings, deepest, coverage, policy) ??
    byConfidence(confidence, policy.thresholds, isLast ? 0 : policy.thresholds.band);
  const ruling = { decision, reason, confidence: decision === "error" ? null : confidence, coverage, tiers };
  return decision === "defer" && isExhausted(tiers, policy)
    ? { ...ruling, decision: "reject", reason: EXHAUSTED }
    : ruling;
}

/** A tier whose checks do not apply to a trace counts as not configured for it. */
function expectsSignals(finding: Finding | undefined): boolean {
  return finding?.status !== "checked" || finding.signals.length + (finding.unchecked ?? 0) > 0;
}

function checkedShare(finding: Finding | undefined): number {
  if (finding?.status !== "checked" || finding.signals.length === 0) return 0;
  return finding.signals.length / (finding.signals.length + (finding.unchecked ?? 0));
}

/** With no later tier to clear it, a failed L1 signal that is not critical would reject a trace by itself. */
function confidenceAt(deepest: Tier, signals: Signal[], isLast: boolean): number {
  const own: Signal[] = [];
  const earlierFailures: Signal[] = [];
  for (const signal of signals) {
    const { tier, passed, critical } = signal;
    if (signal.not_pinned || (isLast && tier === "L1" && !passed && !critical)) continue;
    if (tier === deepest) own.push(signal);
    else if (!passed) earlierFailures.push(signal);
  }
  return confidenceOf(own, earlierFailures);
}

function byFindings(findings: Findings, tiers: Tier[], policy: CascadePolicy): Row | undefined {
  const l3 = tiers.includes("L3") ? findings.L3 : undefined;
  const l3Outranks = l3 !== undefined && (l3.status === "failed" || l3.verified !== undefined);
  const vetoes = (signal: Signal): boolean =>
    signal.critical &&
    !signal.passed &&
    !(signal.tier === "L2" && ((policy.advisory && signal.judgement) || (l3Outranks && signal.yields_to_l3)));
  if (tiers.some((tier) => findings[tier]?.signals?.some(vetoes))) return ["reject", CRITICAL_FAILURE];
  const failure = failureIn(findings, tiers);
  if (failure) return ["error", failure.cause];
  if (l3?.status !== "checked" || l3.verified === undefined) return undefined;
  if (!l3.verified) return ["reject", "verification_failed"];
  const isOpen = tiers.includes("L2") && !policy.advisory && leavesCriteriaOpen(findings.L2, l3);
  return isOpen ? ["reject", EXHAUSTED] : ["pass", "verified"];
}

/** An outcome or a verifier never reads the criteria, so it cannot vouch for one that the judge gave no evidence on. */
function leavesCriteriaOpen(judged: Finding | undefined, { signals }: Signals): boolean {
  if (signals.some(({ name, judgement }) => name === "label" || judgement)) return false;
  // A dimension of the same name has a weight.
  const isUnproven = ({ name, weight, judgement }: Signal): boolean =>
    name === "criteria" && weight === 0 && judgement?.quote_found === false;
  return judged?.signals?.some(isUnproven) ?? false;
}

function byDoubt(
  findings: Findings,
  deepest: Tier,
  coverage: number,
  policy: CascadePolicy,
): Row | undefined {
  if (coverage < policy.thresholds.coverage) return ["defer", "coverage_too_low"];
  if (deepest === "L2" && policy.advisory) return ["defer", "judge_advisory"];
  const finding = findings[deepest];
  return finding?.status === "checked" && finding.doubt ? ["defer", finding.doubt] : undefined;
}

export function byConfidence(confidence: number, { accept, reject }: Thresholds, band: number): Row {
  const isNear = (threshold: number | null): boolean =>
    threshold !== null && band > 0 && rounded(Math.abs(confidence - threshold)) <= band;
  if (isNear(accept) || isNear(reject)) return ["defer", "near_threshold"];
  if (accept !== null && confidence >= accept) return ["pass", "confidence_high"];
  if (reject !== null && confidence <= reject) return ["reject", "confidence_low"];
  return ["defer", "need_deeper_check"];
}

/** Where the last tier is a judge that may pass nothing, rejecting what it leaves would reject every trace. */
function isExhausted(tiers: Tier[], { configured, advisory, thresholds }: CascadePolicy): boolean {
  const last = configured.at(-1);
  return tiers.at(-1) === last && !(last === "L2" && (advisory || thresholds.accept === null));
}

const CLOSE = 0.1;

/** Whether a second opinion on a judge's signals could well change the decision. */
export function isClose(signals: Signal[], { accept, reject, band }: Thresholds): boolean {
  const confidence = confidenceOf(signals);
  const isNear = (threshold: number | null): boolean =>
    threshold !== null && rounded(Math.abs(confidence - threshold)) <= Math.max(band, CLOSE);
  return isNear(accept) || isNear(reject) || signals.some(({ critical, passed }) => critical && !passed);
}
