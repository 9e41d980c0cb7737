import { CRITICAL_FAILURE } from "../../cascade/ruling.js";
import type { DecidedAs, UnusableRun } from "../../domain/calibrate.js";
import type { CaseConfidence, DecidedTrace } from "../../domain/decision.js";
import { warning } from "../../domain/notice.js";
import type { Doubt } from "../../domain/signal.js";
import { sum } from "../../stats/paired.js";
import { groupBy } from "../../text/keys.js";
import type { KnownTruth } from "../ratings/ratings.js";
import type { CalibrationSample, VerifiedTrace } from "./fit.js";

const DOUBTS: readonly string[] = ["judges_disagree", "quote_not_found", "judge_unsure"] satisfies Doubt[];
/** A sample is used only if, going by its traces' probabilities, it represents at least this share of its group. */
const LEAST_REPRESENTED = 0.5;

interface TraceAndTruth {
  trace: DecidedTrace;
  truth?: KnownTruth;
}

/** The traces that L2 decided in one way. Each group is weighted apart, because each is verified at its own rate. */
interface DecisionGroup {
  decision: DecidedAs;
  verified: VerifiedTrace[];
  unknown: CaseConfidence[];
  /** How many traces have a known truth, and could not be given a weight. */
  unweighted: number;
}

export function sampleFromRun(
  name: string,
  traces: readonly DecidedTrace[],
  findTruth: (trace: DecidedTrace) => KnownTruth | undefined,
): CalibrationSample {
  const all = traces.map((trace) => ({ trace, truth: findTruth(trace) }));
  const scored = all.filter(({ trace }) => thresholdsApply(trace));
  const byDecision = groupBy(scored, ({ trace }) => trace.early?.decision);
  const groups = (["pass", "defer", "reject"] as const).map((decision) =>
    weighGroup(decision, byDecision.get(decision) ?? []),
  );
  const why = whyUnusable(scored, groups);
  const empty = { name, scored: [], verified: [], unknown: [] };
  if (why) return { ...empty, notices: [warning("run_left_out", { input: name, why })] };

  const vetoed = all.flatMap(({ trace, truth }) =>
    isVetoed(trace) && truth?.probability ? [toVerified(trace, truth, truth.probability)] : [],
  );
  return {
    name,
    scored: scored.map(({ trace }) => toScored(trace)),
    verified: [...groups.flatMap(({ verified }) => verified), ...vetoed],
    unknown: groups.flatMap(({ unknown }) => unknown),
    notices: groups.flatMap(({ decision, unknown, unweighted }) => {
      if (unknown.length > 0) return warning("no_sample", { input: name, traces: unknown.length, decision });
      return unweighted > 0 ? warning("not_drawn", { input: name, traces: unweighted, decision }) : [];
    }),
  };
}

function isVetoed({ early }: DecidedTrace): boolean {
  return early?.reason === CRITICAL_FAILURE;
}

/** They apply if L2 scored the trace, and no critical signal rejected it. */
function thresholdsApply(trace: DecidedTrace): boolean {
  return trace.early?.tier === "L2" && trace.early.confidence !== null && !isVetoed(trace);
}

/**
 * A group whose traces were all verified needs no weights. Otherwise each sampled trace represents 1 / its
 * probability. The weights are then scaled to add up to the group's size, which allows for a half-reviewed queue.
 */
function weighGroup(decision: DecisionGroup["decision"], traces: TraceAndTruth[]): DecisionGroup {
  const known = traces.filter(({ truth }) => truth).length;
  const sampled = traces.flatMap(({ trace, truth }) => {
    const probability = known === traces.length ? 1 : truth?.probability;
    return truth && probability ? [toVerified(trace, truth, probability)] : [];
  });
  const represented = sum(sampled.map(({ probability }) => 1 / probability));
  if (represented < LEAST_REPRESENTED * traces.length) {
    return { decision, verified: [], unknown: traces.map(({ trace }) => toScored(trace)), unweighted: known };
  }
  const scaled = (probability: number): number =>
    Math.min(1, Number(((probability * represented) / traces.length).toPrecision(4)));
  const verified = sampled.map((trace) => ({ ...trace, probability: scaled(trace.probability) }));
  return { decision, verified, unknown: [], unweighted: known - sampled.length };
}

function whyUnusable(scored: TraceAndTruth[], groups: DecisionGroup[]): UnusableRun | undefined {
  if (scored.length === 0) return "not_scored";
  if (!scored.some(({ truth }) => truth)) return "not_verified";
  const passesUnchecked = groups.some(({ decision, unknown }) => decision === "pass" && unknown.length > 0);
  const noneVerified = groups.every(({ verified }) => verified.length === 0);
  return passesUnchecked || noneVerified ? "not_random" : undefined;
}

function toScored({ case_id, early }: DecidedTrace): CaseConfidence {
  return { case_id, confidence: early?.confidence ?? 0 };
}

function toVerified(trace: DecidedTrace, { good, detail }: KnownTruth, probability: number): VerifiedTrace {
  const doubted = DOUBTS.includes(trace.early?.reason ?? "");
  return {
    ...toScored(trace),
    good,
    probability,
    held: isVetoed(trace) ? "reject" : doubted ? "defer" : undefined,
    trial: trace.trial,
    unflagged: trace.signals.every(({ tier, passed }) => passed || tier === "L3"),
    detail,
  };
}
