import type { DecidedTrace } from "../../domain/decision.js";
import type { Cause, GateResult } from "../../domain/result.js";
import type { Signal } from "../../domain/signal.js";
import { dimensionRating } from "../../gate/findings.js";
import { amount, fixed } from "../../text/numbers.js";
import { type Line, verbatim } from "../outline.js";
import { spaced } from "./figures.js";

const REASONS = new Map([
  ["critical_signal_failed", "a critical check failed"],
  ["verified", "verification found it good"],
  ["verification_failed", "verification found it bad"],
  ["coverage_too_low", "too few checks applied to pass it"],
  ["near_threshold", "its score is near a threshold"],
  ["confidence_high", "its score is high"],
  ["confidence_low", "its score is low"],
  ["need_deeper_check", "its score is between the thresholds"],
  ["all_tiers_exhausted", "no tier could settle it"],
  ["judges_disagree", "the judges disagree"],
  ["quote_not_found", "the judge's quote is not in the conversation"],
  ["judge_unsure", "the judge is unsure"],
  ["judge_advisory", "the judge is only advisory"],
]);

export const DECISION_WORDS = {
  pass: "passed",
  reject: "rejected",
  defer: "deferred",
  error: "not evaluated",
} as const;

export function reasonWords(reason: string): string {
  return REASONS.get(reason) ?? spaced(reason);
}

export function rating(value: number): string {
  return `${fixed(value, Number.isInteger(value) ? 0 : 1)} of 5`;
}

/** A rating, or else whether it passed. Criteria are met or missed, so their rating says nothing. */
export function outcomeWords(signal: Signal): string {
  const rated = dimensionRating(signal);
  if (rated !== undefined) return rating(rated);
  if (signal.judgement) return signal.passed ? "met" : "missed";
  return signal.passed ? "passed" : "failed";
}

/** A rule's detail has a line for each difference that it found. One is enough to say why. */
function signalLine({ name, detail, judgement, agent, weight, passed, score }: Signal): Line {
  const who = agent === undefined ? [] : [" (", verbatim(agent), ")"];
  if (judgement) {
    const { quote, quote_found } = judgement;
    const evidence = quote_found && quote ? [" The judge quotes: ", verbatim(quote)] : [];
    // Criteria are met or missed, so their rating says nothing.
    const isRated = name !== "criteria" || weight !== 0;
    return [
      spaced(name) + (isRated ? `, ${rating(judgement.rating)}` : ""),
      ...who,
      ": ",
      { tone: "quiet", text: detail },
      ...evidence,
    ];
  }
  const [first, ...rest] = detail.trim().split("\n");
  return [
    spaced(name) + (passed ? `, ${amount(score)}` : ""),
    ...who,
    ...(first ? [": ", verbatim(first)] : []),
    rest.length > 0 ? " (and more)" : "",
  ];
}

/** The dimensions and checks that got significantly worse, or are behind a cause. */
export function droppedSignals({ metrics, causes = [] }: GateResult & { causes?: Cause[] }): string[] {
  const worse = metrics.filter(
    ({ kind, comparison }) => (kind === "dimension" || kind === "check") && comparison?.reading === "worse",
  );
  return [...worse.map(({ name }) => name), ...causes.map(({ check }) => check)];
}

export function isFailure({ decision }: DecidedTrace): boolean {
  return decision === "reject" || decision === "error";
}

/** What fell short in a trace that was not rejected, the lowest first. A full score is praise, and explains nothing. */
function shortfalls({ signals, decision }: DecidedTrace, dropped: string[]): Signal[] {
  const fellShort = signals.filter(({ passed, score }) => !passed || score < 1);
  const inDropped = fellShort.filter(({ name }) => dropped.includes(name));
  const others = fellShort.filter(({ passed, judgement }) => !passed || (judgement && decision === "defer"));
  return (inDropped.length > 0 ? inDropped : others).sort((a, b) => a.score - b.score);
}

/** The trial that best shows what went wrong in a case comes first. */
export function mostTellingFirst(traces: DecidedTrace[], dropped: string[]): DecidedTrace[] {
  const rank = (trace: DecidedTrace): number => {
    if (isFailure(trace)) return trace.decision === "reject" ? -2 : -1;
    const [worst] = shortfalls(trace, dropped);
    return worst ? worst.score + (dropped.includes(worst.name) ? 0 : 1) : 2;
  };
  return traces.toSorted((a, b) => rank(a) - rank(b));
}

/** What is wrong with a trace: what differed, or the judge's reason and quote. It is never empty for a failure. */
export function findings(trace: DecidedTrace, dropped: string[] = []): Line[] {
  if (trace.decision === "error") return [[trace.error ?? reasonWords(trace.reason)]];
  if (trace.decision !== "reject") return shortfalls(trace, dropped).map(signalLine);
  const failed = trace.signals.filter((signal) => !signal.passed);
  const decisive = failed.filter((signal) => signal.critical || signal.tier !== "L1");
  const doubt = trace.doubt && trace.doubt !== trace.reason ? `: ${reasonWords(trace.doubt)}` : "";
  const reason = [reasonWords(trace.reason) + doubt];
  if (decisive.length === 0) return [reason, ...failed.map(signalLine)];
  const lines = decisive.sort((a, b) => Number(b.critical) - Number(a.critical)).map(signalLine);
  return trace.doubt ? [reason, ...lines] : lines;
}
