import type { FittedThreshold, FittedThresholds } from "../../domain/calibrate.js";
import type { CaseConfidence } from "../../domain/decision.js";
import type { Notice } from "../../domain/notice.js";
import { shareFrom, sizeNeeded, sizeOf, toleranceLimit, type Weighted } from "../../stats/tolerance.js";
import type { Calibration, Point } from "../../store/calibration.js";

/** Thresholds have four decimals. */
const GRID = 10_000;

export type Targets = Calibration["targets"];

export interface VerifiedTrace extends Point {
  trial?: number;
  /** Whether every signal before L3 passed. Unknown for a table's row. */
  unflagged?: boolean;
  /** What L3 or the reviewer said of it. */
  detail?: string;
}

/** What one input gives to a calibration. */
export interface CalibrationSample {
  name: string;
  /** Every trace that the thresholds decide, verified or not. */
  scored: CaseConfidence[];
  verified: VerifiedTrace[];
  /** The scored traces that no verified trace represents. The bounds assume the worst of each. */
  unknown: CaseConfidence[];
  notices: Notice[];
}

/** The traces of all samples. A `weight` is how much of one independent case the trace is worth. */
export interface PooledTraces {
  verified: (VerifiedTrace & { weight: number })[];
  unknown: (CaseConfidence & { weight: number })[];
}

/**
 * Weighs the traces for the bounds.
 *
 * The least reviewed kind of trace limits what a sample can show. If 1 early pass in 10 was audited, a deferred
 * trace that was sure to be verified counts a tenth. Otherwise many verified deferrals would hide that few passes
 * were looked at. Then the traces of a case share one case's weight, as if they always went the same way.
 */
export function pool(samples: readonly CalibrationSample[]): PooledTraces {
  const parts = samples.map((sample) => {
    const verified = sample.verified.filter(({ held }) => held !== "reject");
    const rate = verified.reduce((least, { probability }) => Math.min(least, probability), 1);
    return { ...sample, verified, rate };
  });
  const expected = new Map<string, number>();
  for (const { scored, rate } of parts) {
    for (const { case_id } of scored) expected.set(case_id, (expected.get(case_id) ?? 0) + rate);
  }
  const weigh = <T extends CaseConfidence & { probability?: number }>(trace: T, rate: number) => {
    const othersOfCase = (expected.get(trace.case_id) ?? rate) - rate;
    return { ...trace, weight: rate / (trace.probability ?? 1) / (1 + othersOfCase) };
  };
  return {
    verified: parts.flatMap(({ verified, rate }) => verified.map((trace) => weigh(trace, rate))),
    unknown: parts.flatMap(({ unknown, rate }) => unknown.map((trace) => weigh(trace, rate))),
  };
}

/** The lowest `accept` and the highest `reject` that keep their targets, each with 95% confidence. */
export function fit(traces: PooledTraces, targets: Targets): FittedThresholds {
  const acceptSide = oneSide(traces, "accept", targets.false_pass);
  const rejectSide = oneSide(traces, "reject", targets.false_reject);
  let [accept, reject] = [safeCutoff(acceptSide), safeCutoff(rejectSide)];
  if (accept !== undefined && reject !== undefined && -reject >= accept) {
    // Good and bad are far apart, and any cut between the two keeps both targets.
    accept = Math.ceil((accept - reject) / 2);
    reject = 1 - accept;
  }
  return { accept: toThreshold(acceptSide, accept), reject: toThreshold(rejectSide, reject) };
}

/** What one threshold is fitted to. For `reject`, confidences are negated, so that a higher cutoff is always safer. */
interface Side {
  target: number;
  /** The traces that it must not decide: the bad ones for `accept`, and the good ones for `reject`. */
  wrong: Weighted[];
  /** The highest value of a trace that it should decide. */
  best: number;
  /** How many traces were verified, good or bad. */
  labels: number;
}

function oneSide({ verified, unknown }: PooledTraces, side: keyof FittedThresholds, target: number): Side {
  const value = ({ confidence }: CaseConfidence): number => (side === "accept" ? confidence : -confidence);
  const isWrong = ({ good }: VerifiedTrace): boolean => good === (side === "reject");
  const wrong = [
    ...verified.filter(isWrong).map((trace) => ({ value: value(trace), weight: trace.weight })),
    ...unknown.map((trace) => ({ value: value(trace), weight: trace.weight, doubtful: true })),
  ];
  const right = verified.filter((trace) => !isWrong(trace));
  const best = right.reduce((most, trace) => Math.max(most, value(trace)), Number.NEGATIVE_INFINITY);
  return { target, wrong, best, labels: verified.length };
}

/** In steps of the grid. Undefined if no cutoff is safe, or if the safe ones decide no trace. */
function safeCutoff({ wrong, best, target }: Side): number | undefined {
  const limit = toleranceLimit(wrong, target);
  if (limit === undefined) return undefined;
  const cutoff = Math.round(limit * GRID) + 1;
  return cutoff / GRID <= best ? cutoff : undefined;
}

function toThreshold({ target, wrong, best, labels }: Side, cutoff: number | undefined): FittedThreshold {
  const size = sizeOf(wrong);
  const evidence = { target, cases: Number(size.toFixed(1)) };
  if (cutoff !== undefined) {
    const { share: error, upper: error_upper } = shareFrom(wrong, cutoff / GRID);
    return { state: "found", threshold: Math.abs(cutoff) / GRID, ...evidence, error, error_upper };
  }
  const shortfall = (needed: number): { more_cases: number; more_labels: number | null } => {
    const more_cases = Math.max(1, Math.ceil(needed - size));
    // The number of labels is a rough estimate, so it has two significant figures.
    const more_labels = size === 0 ? null : Number(Math.ceil((more_cases * labels) / size).toPrecision(2));
    return { more_cases, more_labels };
  };
  const least = sizeNeeded(target);
  if (size < least) return { state: "too_few", threshold: null, ...evidence, ...shortfall(least) };
  const { share } = shareFrom(wrong, best);
  const needed = share < target ? sizeNeeded(target, share) : Number.POSITIVE_INFINITY;
  const more = Number.isFinite(needed) ? shortfall(needed) : { more_cases: null, more_labels: null };
  return { state: "overlap", threshold: null, ...evidence, ...more };
}
