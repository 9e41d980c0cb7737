import type { DecidedTrace } from "../../cascade/decision.js";
import type { Signal } from "../../cascade/signal.js";
import { type Line, verbatim } from "../outline.js";
import { fixed, spaced } from "./figures.js";

const REASONS = new Map([
  ["critical_signal_failed", "a critical signal failed"],
  ["verified", "L3 found it good"],
  ["verification_failed", "L3 found it bad"],
  ["coverage_too_low", "too few signals were checked to pass it"],
  ["near_threshold", "its confidence is near a threshold"],
  ["confidence_high", "its confidence is high"],
  ["confidence_low", "its confidence is low"],
  ["need_deeper_check", "its confidence is between the thresholds"],
  ["all_tiers_exhausted", "no tier could settle it"],
  ["judges_disagree", "the judges disagree"],
  ["quote_not_found", "the judge's quote is not in the trace"],
  ["judge_unsure", "the judge is unsure"],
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

function signalLine({ name, detail, judgement, agent }: Signal): Line {
  const who = agent === undefined ? [] : [" (", verbatim(agent), ")"];
  if (!judgement) return [spaced(name), ...who, ...(detail ? [": ", verbatim(detail)] : [])];
  const quote =
    judgement.quote_found && judgement.quote ? [" The judge quotes ", verbatim(judgement.quote)] : [];
  return [
    `${spaced(name)}, ${rating(judgement.rating)}`,
    ...who,
    ": ",
    { tone: "quiet", text: detail },
    ...quote,
  ];
}

/** Why a trace was rejected or not evaluated: what differed, or the judge's reason and quote. Never empty. */
export function findings(trace: DecidedTrace): Line[] {
  if (trace.decision === "error") return [[trace.error ?? reasonWords(trace.reason)]];
  const failed = trace.signals.filter((signal) => !signal.passed);
  const decisive = failed.filter((signal) => signal.critical || signal.tier !== "L1");
  if (decisive.length > 0) {
    return decisive.sort((a, b) => Number(b.critical) - Number(a.critical)).map(signalLine);
  }
  return [[reasonWords(trace.reason)], ...failed.map(signalLine)];
}
