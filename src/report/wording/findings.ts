import type { DecidedTrace } from "../../domain/decision.js";
import type { Signal } from "../../domain/signal.js";
import { fixed } from "../../text/numbers.js";
import { type Line, verbatim } from "../outline.js";
import { spaced } from "./figures.js";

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

/** A rule's detail has a line for each difference that it found. One is enough to say why. */
function signalLine({ name, detail, judgement, agent }: Signal): Line {
  const who = agent === undefined ? [] : [" (", verbatim(agent), ")"];
  if (judgement) {
    const { quote, quote_found } = judgement;
    const evidence = quote_found && quote ? [" The judge quotes: ", verbatim(quote)] : [];
    return [
      `${spaced(name)}, ${rating(judgement.rating)}`,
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

/** Why a trace was rejected or not evaluated: what differed, or the judge's reason and quote. Never empty. */
export function findings(trace: DecidedTrace): Line[] {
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
