import { shareFrom, sizeNeeded, sizeOf, toleranceLimit, type Weighted } from "../../stats/tolerance.js";
import type { Calibration } from "../../store/calibration.js";
import type { Pool } from "./sample.js";

export type Targets = Calibration["targets"];

/** Thresholds have four decimals. */
const GRID = 10_000;

interface SideEvidence {
  target: number;
  /** Independent cases' worth of the traces that the threshold must spare: bad ones for `accept`. */
  cases: number;
}

/** `more_*`: how many further cases of that kind would do, and about how many labels it takes to find them. */
export type FittedThreshold = SideEvidence &
  (
    | { state: "found"; threshold: number; error: number; error_upper: number }
    | { state: "too_few"; threshold: null; more_cases: number; more_labels: number | null }
    /** Any threshold that keeps the target settles no trace rightly. Null: more labels are unlikely to help. */
    | { state: "overlap"; threshold: null; more_cases: number | null; more_labels: number | null }
  );

export interface Fit {
  accept: FittedThreshold;
  reject: FittedThreshold;
}

/** One threshold's problem, turned so that a higher value is always the safer cutoff. */
interface View {
  /** The traces that it must not settle. */
  wrong: Weighted[];
  /** The highest value of a trace that it should settle. */
  best: number;
  /** Verified traces, of either kind. */
  labels: number;
}

function viewOf({ verified, unknown }: Pool, side: keyof Fit): View {
  const turned = (confidence: number): number => (side === "accept" ? confidence : -confidence);
  const isWrong = (good: boolean): boolean => good === (side === "reject");
  return {
    wrong: [
      ...verified
        .filter(({ trace }) => isWrong(trace.good))
        .map(({ trace, weight }) => ({ value: turned(trace.confidence), weight })),
      ...unknown.map(({ trace, weight }) => ({ value: turned(trace.confidence), weight, doubtful: true })),
    ],
    best: verified.reduce(
      (most, { trace }) => (isWrong(trace.good) ? most : Math.max(most, turned(trace.confidence))),
      Number.NEGATIVE_INFINITY,
    ),
    labels: verified.length,
  };
}

/** The lowest `accept` and the highest `reject` that keep their targets, each with 95% confidence. */
export function fit(evidence: Pool, targets: Targets): Fit {
  const views = { accept: viewOf(evidence, "accept"), reject: viewOf(evidence, "reject") };
  let accept = cutoffOf(views.accept, targets.false_pass);
  let reject = cutoffOf(views.reject, targets.false_reject);
  if (accept !== undefined && reject !== undefined && -reject >= accept) {
    // Good and bad are far apart, and any cut between the two keeps both targets.
    accept = Math.ceil((accept - reject) / 2);
    reject = 1 - accept;
  }
  return {
    accept: sideOf(views.accept, targets.false_pass, accept),
    reject: sideOf(views.reject, targets.false_reject, reject),
  };
}

/** In steps of the grid. Undefined where none is safe, or where the safe ones settle nothing. */
function cutoffOf({ wrong, best }: View, target: number): number | undefined {
  const limit = toleranceLimit(wrong, target);
  if (limit === undefined) return undefined;
  const cutoff = Math.round(limit * GRID) + 1;
  return cutoff / GRID <= best ? cutoff : undefined;
}

/** Two figures: the number of labels rests on a share that is itself an estimate. */
function roughly(labels: number): number {
  return Number(Math.ceil(labels).toPrecision(2));
}

function sideOf({ wrong, best, labels }: View, target: number, cutoff: number | undefined): FittedThreshold {
  const size = sizeOf(wrong);
  const evidence = { target, cases: Number(size.toFixed(1)) };
  if (cutoff !== undefined) {
    const { share: error, upper: error_upper } = shareFrom(wrong, cutoff / GRID);
    return { state: "found", threshold: Math.abs(cutoff) / GRID, ...evidence, error, error_upper };
  }
  const shortfall = (needed: number): { more_cases: number; more_labels: number | null } => {
    const more_cases = Math.max(1, Math.ceil(needed - size));
    return { more_cases, more_labels: size === 0 ? null : roughly((more_cases * labels) / size) };
  };
  const least = sizeNeeded(target);
  if (size < least) return { state: "too_few", threshold: null, ...evidence, ...shortfall(least) };
  const { share } = shareFrom(wrong, best);
  const needed = share < target ? sizeNeeded(target, share) : Number.POSITIVE_INFINITY;
  const more = Number.isFinite(needed) ? shortfall(needed) : { more_cases: null, more_labels: null };
  return { state: "overlap", threshold: null, ...evidence, ...more };
}
