import { decisionOf } from "../../run/calibration.js";
import type { Point } from "../../store/calibration.js";
import { fit, type Targets } from "./fit.js";
import type { Pool, Verified } from "./sample.js";

const BINS = 10;
const OTHER_TARGETS = [0.01, 0.02, 0.05, 0.1, 0.2];
const UNCAUGHT_SHOWN = 20;

export interface Cutoffs {
  accept: number | null;
  reject: number | null;
  band: number;
}

export interface Split {
  good: number;
  bad: number;
}

/** Traces by decision and truth. A sampled trace counts for all that it stands for. */
export type Confusion = Record<"pass" | "defer" | "reject", Split>;

/** What some thresholds do, as shares. Each is null where it has nothing to be a share of. */
export interface Effect extends Omit<Cutoffs, "band"> {
  passed_among_bad: number | null;
  bad_among_passed: number | null;
  passed_among_good: number | null;
  rejected_among_good: number | null;
  /** What is left for L3, which is the cost. */
  deferred: number | null;
}

export interface Uncaught extends Pick<Verified, "case_id" | "trial" | "confidence" | "detail"> {}

function splitOf(points: readonly Point[]): Split {
  const total = (wanted: boolean): number =>
    points.reduce((sum, { good, probability }) => sum + (good === wanted ? 1 / probability : 0), 0);
  return { good: total(true), bad: total(false) };
}

export function confusionOf(points: readonly Point[], cutoffs: Cutoffs): Confusion {
  const decisions = points.map((point) => decisionOf(point, { ...cutoffs, coverage: 0 }));
  const row = (decision: keyof Confusion): Split =>
    splitOf(points.filter((_, at) => decisions[at] === decision));
  return { pass: row("pass"), defer: row("defer"), reject: row("reject") };
}

export function effectOf(points: readonly Point[], cutoffs: Cutoffs): Effect {
  const { pass, defer, reject } = confusionOf(points, cutoffs);
  const { good, bad } = splitOf(points);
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

export function histogramOf(points: readonly Point[]): (Split & { from: number; to: number })[] {
  const binOf = ({ confidence }: Point): number => Math.min(BINS - 1, Math.floor(confidence * BINS + 1e-9));
  return Array.from({ length: BINS }, (_, bin) => ({
    from: bin / BINS,
    to: (bin + 1) / BINS,
    ...splitOf(points.filter((point) => binOf(point) === bin)),
  }));
}

/** The trade between false passes and the share left for L3: what other targets would have given. */
export function tradeOf(evidence: Pool, targets: Targets, band: number): (Effect & { false_pass: number })[] {
  const points = evidence.verified.map(({ trace }) => trace);
  const all = [...new Set([...OTHER_TARGETS, targets.false_pass])].sort((a, b) => a - b);
  return all.map((false_pass) => {
    const { accept, reject } = fit(evidence, { ...targets, false_pass });
    return { false_pass, ...effectOf(points, { accept: accept.threshold, reject: reject.threshold, band }) };
  });
}

/**
 * The bad traces that no signal flagged, the most convincing first. A table has no signals: there they are the
 * bad rows that score as well as the median good one.
 */
export function uncaughtOf(traces: readonly Verified[]): { count: number; traces: Uncaught[] } {
  const best = traces.toSorted((a, b) => b.confidence - a.confidence);
  const goods = best.filter(({ good }) => good);
  const typical = goods[goods.length >> 1]?.confidence ?? 1;
  const found = best.filter(
    ({ good, unflagged, confidence }) => !good && (unflagged ?? confidence >= typical),
  );
  const shown = found.slice(0, UNCAUGHT_SHOWN);
  return {
    count: found.length,
    traces: shown.map(({ case_id, trial, confidence, detail }) => ({ case_id, trial, confidence, detail })),
  };
}
