import type { CalibrateResult, GoodAndBad, ThresholdEffect } from "../../domain/calibrate.js";
import type { Decision, Thresholds } from "../../domain/decision.js";
import { decisionOf } from "../../run/policy.js";
import { sum } from "../../stats/paired.js";
import type { Point } from "../../store/calibration.js";
import { groupBy } from "../../text/keys.js";
import { type CalibrationSample, fit, pool, type Targets, type VerifiedTrace } from "./fit.js";

const BINS = 10;
const OTHER_TARGETS = [0.01, 0.02, 0.05, 0.1, 0.2];
const UNCAUGHT_SHOWN = 20;
/** Thresholds that leave more than this share to L3 save little of its cost. */
const MOSTLY_DEFERRED = 0.5;

type Cutoffs = Omit<Thresholds, "coverage">;
export type OldThresholds = Omit<Cutoffs, "band"> & { from: "calibration" | "config" };
export type FitSummary = Omit<CalibrateResult, "message" | "warnings" | "saved">;

/** Fits the thresholds, and works out what they and the old ones would do to these traces. */
export function summarize(
  samples: CalibrationSample[],
  targets: Targets,
  band: number,
  old: OldThresholds | undefined,
): FitSummary {
  const pooled = pool(samples);
  const traces = pooled.verified;
  const fitted = fit(pooled, targets);
  const cutoffs = toCutoffs(fitted, band);
  const effect = measureEffect(traces, cutoffs);
  const { good, bad } = countTraces(traces);
  const vetoed = samples.flatMap(({ verified }) => verified.filter(({ held }) => held === "reject"));
  const bothFitted = fitted.accept.state !== "too_few" && fitted.reject.state !== "too_few";
  const allTargets = [...new Set([...OTHER_TARGETS, targets.false_pass])].sort((a, b) => a - b);
  return {
    accept: cutoffs.accept,
    reject: cutoffs.reject,
    fit: fitted,
    evidence: {
      inputs: samples.filter(({ verified }) => verified.length > 0).map(({ name }) => name),
      traces: traces.length,
      cases: new Set(traces.map(({ case_id }) => case_id)).size,
      good,
      bad,
      weighted: traces.some(({ probability }) => probability < 1),
      critical: countTraces(vetoed),
    },
    band,
    confusion: confusionTable(traces, cutoffs),
    histogram: confidenceBins(traces),
    trade: allTargets.map((false_pass) => ({
      false_pass,
      ...measureEffect(traces, toCutoffs(fit(pooled, { ...targets, false_pass }), band)),
    })),
    change: { old: old ? { from: old.from, ...measureEffect(traces, { ...old, band }) } : null, new: effect },
    overlap:
      (good > 0 && fitted.accept.state === "overlap") ||
      (bothFitted && (effect.deferred ?? 0) > MOSTLY_DEFERRED),
    uncaught: uncaughtTraces(traces),
  };
}

function toCutoffs({ accept, reject }: FitSummary["fit"], band: number): Cutoffs {
  return { accept: accept.threshold, reject: reject.threshold, band };
}

function countTraces(points: readonly Point[]): GoodAndBad {
  const good = points.filter((point) => point.good).length;
  return { good, bad: points.length - good };
}

/** Like `countTraces`, but a sampled trace counts for all the traces that it represents. */
function estimateTraces(points: readonly Point[] = []): GoodAndBad {
  const total = (wanted: boolean): number =>
    sum(points.map(({ good, probability }) => (good === wanted ? 1 / probability : 0)));
  return { good: total(true), bad: total(false) };
}

function confusionTable(points: readonly Point[], cutoffs: Cutoffs): CalibrateResult["confusion"] {
  const decided = groupBy(points, (point) => decisionOf(point, { ...cutoffs, coverage: 0 }));
  const row = (decision: Decision): GoodAndBad => estimateTraces(decided.get(decision));
  return { pass: row("pass"), defer: row("defer"), reject: row("reject") };
}

function measureEffect(points: readonly Point[], cutoffs: Cutoffs): ThresholdEffect {
  const { pass, defer, reject } = confusionTable(points, cutoffs);
  const { good, bad } = estimateTraces(points);
  const share = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
  return {
    accept: cutoffs.accept,
    reject: cutoffs.reject,
    passed_among_bad: share(pass.bad, bad),
    bad_among_passed: share(pass.bad, pass.good + pass.bad),
    passed_among_good: share(pass.good, good),
    rejected_among_good: share(reject.good, good),
    deferred: share(defer.good + defer.bad, good + bad),
  };
}

function confidenceBins(points: readonly Point[]): CalibrateResult["histogram"] {
  const bins = groupBy(points, ({ confidence }) => Math.min(BINS - 1, Math.floor(confidence * BINS + 1e-9)));
  return Array.from({ length: BINS }, (_, bin) => ({
    from: bin / BINS,
    to: (bin + 1) / BINS,
    ...estimateTraces(bins.get(bin)),
  }));
}

/** A table has no signals, so there a bad row is uncaught if it scores as well as the median good one. */
function uncaughtTraces(traces: readonly VerifiedTrace[]): CalibrateResult["uncaught"] {
  const sorted = traces.toSorted(
    (a, b) => b.confidence - a.confidence || a.case_id.localeCompare(b.case_id, "en", { numeric: true }),
  );
  const goods = sorted.filter(({ good }) => good);
  const median = goods[goods.length >> 1]?.confidence ?? 1;
  const found = sorted.filter(
    ({ good, unflagged, confidence }) => !good && (unflagged ?? confidence >= median),
  );
  const shown = found.slice(0, UNCAUGHT_SHOWN);
  return {
    count: found.length,
    traces: shown.map(({ case_id, trial, confidence, detail }) => ({ case_id, trial, confidence, detail })),
  };
}
