import type { DecidedTrace } from "../../domain/decision.js";
import type { GateResult } from "../../domain/result.js";
import type { Signal } from "../../domain/signal.js";
import { dimensionRating } from "../../gate/findings.js";
import { fixed } from "../../text/numbers.js";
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
function signalLine({ name, detail, judgement, agent, weight }: Signal): Line {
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
    spaced(name),
    ...who,
    ...(first ? [": ", verbatim(first)] : []),
    rest.length > 0 ? " (and more)" : "",
  ];
}

/** The dimensions whose drop is significant. */
export function droppedDimensions({ metrics }: GateResult): string[] {
  return metrics.flatMap(({ kind, name, comparison }) =>
    kind === "dimension" && comparison?.reading === "worse" ? name : [],
  );
}

/**
 * Why a trace was rejected or not evaluated: what differed, or the judge's reason and quote. Never empty.
 * A rating can fall without rejecting anything, so what the judge said on the `dropped` dimensions is added.
 */
export function findings(trace: DecidedTrace, dropped: string[] = []): Line[] {
  const isFailure = trace.decision === "reject" || trace.decision === "error";
  const lower = trace.signals
    .filter(({ name, passed, judgement }) => judgement && dropped.includes(name) && (passed || !isFailure))
    .sort((a, b) => a.score - b.score)
    .map(signalLine);
  return isFailure || lower.length === 0 ? [...failures(trace), ...lower] : lower;
}

function failures(trace: DecidedTrace): Line[] {
  if (trace.decision === "error") return [[trace.error ?? reasonWords(trace.reason)]];
  const failed = trace.signals.filter((signal) => !signal.passed);
  const decisive = failed.filter((signal) => signal.critical || signal.tier !== "L1");
  const reason = `${reasonWords(trace.reason)}${trace.doubt && trace.doubt !== trace.reason ? `: ${reasonWords(trace.doubt)}` : ""}`;
  if (decisive.length > 0) {
    const lines = decisive.sort((a, b) => Number(b.critical) - Number(a.critical)).map(signalLine);
    return trace.doubt ? [[reason], ...lines] : lines;
  }
  return [[reason], ...failed.map(signalLine)];
}
