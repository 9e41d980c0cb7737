import type { CascadePolicy, DecidedTrace, Truth } from "../domain/decision.js";
import {
  type Doubt,
  type Finding,
  type Findings,
  HARD_ERRORS,
  type HardError,
  type Signal,
  type Signals,
  type Tier,
} from "../domain/signal.js";
import type { Trial } from "../domain/trial.js";
import { draw } from "../text/fingerprint.js";
import { withKnownTruth } from "./known.js";
import { allowedTiers, audits } from "./policy.js";
import { CRITICAL_FAILURE, EXHAUSTED, failureIn, type Ruling, rule, signalsOf } from "./ruling.js";

interface Route {
  final: Ruling;
  /** The ruling that settled the trace before L3, or else the last one before it. */
  early: Ruling;
  audited: boolean;
  /** The tier that the trace is due at and has no finding of. `final` is then what stands without it. */
  due?: Tier;
}

function goesOn({ decision, reason, tiers }: Ruling, { mode }: CascadePolicy): boolean {
  if (mode === "cascade" || decision === "error") return decision === "defer";
  return tiers.length > 1 || reason !== CRITICAL_FAILURE;
}

/**
 * The draw depends on the trace alone. A decision therefore does too, and an unchanged agent's trials stay
 * exchangeable with the baseline's, on which the audit is replayed.
 */
function isAudited({ decision, tiers }: Ruling, evidence: Trial, policy: CascadePolicy): boolean {
  if (!audits(policy) || tiers.includes("L3") || decision === "reject" || decision === "error") return false;
  return draw(policy.seed, "audit", evidence.trace_hash ?? evidence.case_id) < policy.audit;
}

function route(evidence: Trial, policy: CascadePolicy): Route {
  const { findings } = evidence;
  let final = rule(findings, ["L1"], policy);
  let early = final;
  for (const tier of allowedTiers(policy).slice(1)) {
    if (!goesOn(final, policy)) break;
    if (!findings[tier]) return { final, early, audited: false, due: tier };
    final = rule(findings, [...final.tiers, tier], policy);
    if (tier === "L2" && early.decision === "defer") early = final;
  }
  if (!isAudited(final, evidence, policy)) return { final, early, audited: false };
  if (!findings.L3) return { final, early, audited: false, due: "L3" };
  return { final: rule(findings, [...final.tiers, "L3"], policy), early, audited: true };
}

/** The next tier that a trace must go through, or undefined once the policy needs no more. */
export function dueTier(evidence: Trial, policy: CascadePolicy): Tier | undefined {
  if (!evidence.findings.L1) return "L1";
  return policy.maxTier === "L1" && !audits(policy) ? undefined : route(evidence, policy).due;
}

/** The full record of a trace's decision. */
export function decide(evidence: Trial, policy: CascadePolicy): DecidedTrace {
  return withKnownTruth(decideByTiers(evidence, policy), evidence, policy);
}

/** Leaves out the trace's label and outcome, and the findings of tiers that the policy does not reach. */
export function decideByTiers(evidence: Trial, policy: CascadePolicy): DecidedTrace {
  const { case_id, trial, round, scenario, findings, facts, trace_hash } = evidence;
  const { final, early, audited } = route(evidence, policy);
  const signals = signalsOf(findings, final.tiers);
  const reached = (tier: Tier): Finding | undefined =>
    final.tiers.includes(tier) ? findings[tier] : undefined;
  const judged = reached("L2");
  return {
    case_id,
    trial,
    scenario,
    round,
    decision: final.decision,
    reason: final.reason,
    error: final.decision === "error" ? failureIn(findings, final.tiers)?.detail : undefined,
    tiers: final.tiers,
    confidence: final.confidence,
    coverage: final.coverage,
    signals,
    judge: judged?.status === "checked" ? judged.judge : undefined,
    dimensions: judged?.signals ? ratingsOf(judged.signals) : {},
    unproven: judged && unprovenIn(judged),
    doubt: doubtAbout(final, findings),
    hard_errors: signals.filter(isHardError).map(({ name }) => name as HardError),
    measures: facts.measures,
    tools: facts.tools,
    handed_over: facts.handed_over,
    silent: facts.silent,
    early: {
      decision: early.decision,
      reason: early.reason,
      confidence: early.confidence,
      tier: early.tiers.at(-1) as Tier,
    },
    truth: truthOf({ L1: findings.L1, L3: reached("L3") }, audited ? policy.audit : 1),
    trace_hash,
    paired_with: evidence.paired_with,
  };
}

function ratingsOf(signals: Signal[]): Record<string, number> {
  return Object.fromEntries(
    signals.flatMap(({ name, judgement }) => (judgement ? [[name, judgement.rating]] : [])),
  );
}

function unprovenIn({ signals = [] }: Finding): string[] | undefined {
  const names = signals.filter(({ judgement }) => judgement?.quote_found === false).map(({ name }) => name);
  return names.length > 0 ? names : undefined;
}

function doubtAbout({ decision, reason, tiers }: Ruling, findings: Findings): Doubt | undefined {
  if (decision !== "defer" && reason !== EXHAUSTED) return undefined;
  const deepest = tiers
    .map((tier) => findings[tier])
    .findLast((finding) => finding?.status === "checked" && finding.signals.length > 0 && !finding.verified);
  return deepest?.status === "checked" ? deepest.doubt : undefined;
}

/** A check that the user made not critical is no hard error either. */
function isHardError({ name, passed, critical, judgement }: Signal): boolean {
  return !passed && critical && !judgement && HARD_ERRORS.includes(name as HardError);
}

function failsCritically(finding: Finding | undefined): boolean {
  return finding?.signals?.some(({ critical, passed }) => critical && !passed) ?? false;
}

/** What is known to be true of a trace from these findings, whatever the judge made of it. */
export function truthOf({ L1, L3 }: Findings, probability = 1): Truth | undefined {
  if (failsCritically(L1)) return { good: false, probability: 1 };
  if (failsCritically(L3)) return { good: false, probability };
  return L3?.status === "checked" && L3.verified !== undefined
    ? { good: L3.verified, probability }
    : undefined;
}

/** One tier's finding, from those of its evaluators. If one of them failed, the tier did. */
export function combine(parts: readonly Finding[]): Finding {
  if (parts.length === 1) return parts[0] as Finding;
  const signals = parts.flatMap((part) => part.signals ?? []);
  const failure = parts.find((part) => part.status === "failed");
  if (failure) return { ...failure, signals };
  const checked = parts as Signals[];
  const first = <K extends keyof Signals>(key: K): Signals[K] | undefined =>
    checked.find((part) => part[key] !== undefined)?.[key];
  return {
    status: "checked",
    signals,
    unchecked: checked.reduce((sum, part) => sum + (part.unchecked ?? 0), 0),
    doubt: first("doubt"),
    judge: first("judge"),
    verified: first("verified"),
  };
}
