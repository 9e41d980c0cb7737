import { count } from "../../text/phrases.js";
import { type Fit, fit, type Targets } from "./fit.js";
import type { CalibrationInputs } from "./gather.js";
import type { CalibrateResult } from "./result.js";
import { pool } from "./sample.js";
import {
  type Cutoffs,
  confusionOf,
  effectOf,
  histogramOf,
  type Split,
  tradeOf,
  uncaughtOf,
} from "./summary.js";

/** Thresholds that leave more than this share to L3 spare little of its cost. */
const MOSTLY_DEFERRED = 0.5;

const NOTHING_TO_FIT = "There is nothing to fit: no input has a verified trace that a judge scored.";

export type InForce = Omit<Cutoffs, "band"> & { from: "calibration" | "config" };

/** Fits the thresholds, and shows what they would do beside those in force. */
export function assess(
  { samples, warnings }: CalibrationInputs,
  targets: Targets,
  band: number,
  old: InForce | undefined,
): Omit<CalibrateResult, "saved"> {
  const evidence = pool(samples);
  const traces = evidence.verified.map(({ trace }) => trace);
  const fitted = fit(evidence, targets);
  const cutoffs = { accept: fitted.accept.threshold, reject: fitted.reject.threshold, band };
  const effect = effectOf(traces, cutoffs);
  const { good, bad } = countsOf(traces);
  const bothFitted = fitted.accept.state !== "too_few" && fitted.reject.state !== "too_few";
  return {
    accept: cutoffs.accept,
    reject: cutoffs.reject,
    message: traces.length > 0 ? messageOf(fitted) : NOTHING_TO_FIT,
    fit: fitted,
    evidence: {
      inputs: samples.filter(({ verified }) => verified.length > 0).map(({ name }) => name),
      traces: traces.length,
      cases: new Set(traces.map(({ case_id }) => case_id)).size,
      good,
      bad,
      weighted: traces.some(({ probability }) => probability < 1),
      critical: countsOf(samples.flatMap(({ verified }) => verified.filter(({ held }) => held === "reject"))),
    },
    band,
    confusion: confusionOf(traces, cutoffs),
    histogram: histogramOf(traces),
    trade: tradeOf(evidence, targets, band),
    change: { old: old ? { from: old.from, ...effectOf(traces, { ...old, band }) } : null, new: effect },
    overlap:
      (good > 0 && fitted.accept.state === "overlap") ||
      (bothFitted && (effect.deferred ?? 0) > MOSTLY_DEFERRED),
    uncaught: uncaughtOf(traces),
    warnings,
  };
}

function countsOf(traces: readonly { good: boolean }[]): Split {
  const good = traces.filter((trace) => trace.good).length;
  return { good, bad: traces.length - good };
}

function messageOf({ accept }: Fit): string {
  const goal = `false passes at or under ${Number((accept.target * 100).toPrecision(3))}%`;
  if (accept.state === "found")
    return `Accepting from ${accept.threshold} keeps ${goal}, with 95% confidence.`;
  if (accept.state === "overlap") return `No threshold that passes a good trace keeps ${goal}.`;
  return `There are too few labels to keep ${goal}: it takes at least ${count(accept.more_cases, "more bad case")}.`;
}
