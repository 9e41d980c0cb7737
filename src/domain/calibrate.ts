import type { SavedFile } from "./agree.js";

/** One threshold, or the reason that there is none. */
export type FittedThreshold = {
  target: number;
  /** How many independent cases the evidence is worth: bad ones for `accept`, and good ones for `reject`. */
  cases: number;
} & (
  | { state: "found"; threshold: number; error: number; error_upper: number }
  /** `more_cases` is how many more such cases it takes, and `more_labels` about how many labels would find them. */
  | { state: "too_few"; threshold: null; more_cases: number; more_labels: number | null }
  /** Every threshold that keeps the target decides no trace correctly. Null means that more labels won't help. */
  | { state: "overlap"; threshold: null; more_cases: number | null; more_labels: number | null }
);

export type FittedThresholds = Record<"accept" | "reject", FittedThreshold>;

export interface GoodAndBad {
  good: number;
  bad: number;
}

/** What a pair of thresholds does, as shares. A share of no traces is null. */
export interface ThresholdEffect {
  accept: number | null;
  reject: number | null;
  passed_among_bad: number | null;
  bad_among_passed: number | null;
  passed_among_good: number | null;
  rejected_among_good: number | null;
  /** The share left for L3, which is what the thresholds cost. */
  deferred: number | null;
}

/** What `calibrate --json` prints. Its figures are of the traces that no critical signal rejected. */
export interface CalibrateResult {
  accept: number | null;
  reject: number | null;
  /** One sentence: what was found or, if nothing was, why. */
  message: string;
  fit: FittedThresholds;
  evidence: GoodAndBad & {
    inputs: string[];
    /** Verified traces, and their distinct cases. */
    traces: number;
    cases: number;
    /** Whether some were sampled, so that the tables hold estimates and not counts. */
    weighted: boolean;
    /** Verified traces that a critical signal rejected. No threshold affects them. */
    critical: GoodAndBad;
  };
  /** The band that the tables allow for: the config's where it has an L3, or else 0. */
  band: number;
  /** Traces by decision and truth. A sampled trace counts for all the traces that it represents. */
  confusion: Record<"pass" | "defer" | "reject", GoodAndBad>;
  histogram: (GoodAndBad & { from: number; to: number })[];
  /** What other targets for false passes would have given. */
  trade: (ThresholdEffect & { false_pass: number })[];
  /** The current thresholds and the new ones, on the same traces. `old` is null with no config and no file. */
  change: { old: (ThresholdEffect & { from: "calibration" | "config" }) | null; new: ThresholdEffect };
  /** Whether good and bad traces score so alike that a new signal would help more than any threshold. */
  overlap: boolean;
  /** Bad traces that no signal flagged, highest confidence first. `traces` has only the first few. */
  uncaught: {
    count: number;
    traces: { case_id: string; trial?: number; confidence: number; detail?: string }[];
  };
  warnings: string[];
  saved: SavedFile;
}

export type DecidedAs = "pass" | "defer" | "reject";

export type UnusableRun = "not_scored" | "not_verified" | "not_random";

export interface CalibrateNotices {
  run_left_out: { input: string; why: UnusableRun };
  no_sample: { input: string; traces: number; decision: DecidedAs };
  not_drawn: { input: string; traces: number; decision: DecidedAs };
  blank_rows: { input: string; rows: number };
  undated: { inputs: string[] };
  disputed: { traces: number };
  /** `folder` holds the reviewed runs. It is absent if it was an input already. */
  missing_traces: { traces: number; folder?: string };
  no_verification: { accept: number | null };
}
