import type { Saving } from "../ratings/saving.js";
import type { Fit } from "./fit.js";
import type { Confusion, Effect, Split, Uncaught } from "./summary.js";

/** What `calibrate --json` prints. Its figures are of the traces that no critical signal rejected. */
export interface CalibrateResult {
  accept: number | null;
  reject: number | null;
  /** One sentence: what was found or, if nothing was, why. */
  message: string;
  fit: Fit;
  evidence: {
    inputs: string[];
    /** Verified traces, and their distinct cases. */
    traces: number;
    cases: number;
    good: number;
    bad: number;
    /** Whether some were sampled, so that the tables hold estimates and not counts. */
    weighted: boolean;
    /** Verified traces that a critical signal rejected, which no threshold touches. */
    critical: Split;
  };
  /** The band that the tables allow for: the config's where it has an L3, or else 0. */
  band: number;
  confusion: Confusion;
  histogram: (Split & { from: number; to: number })[];
  trade: (Effect & { false_pass: number })[];
  /** The thresholds in force and the new ones, on the same traces. `old` is null with no config and no file. */
  change: { old: (Effect & { from: "calibration" | "config" }) | null; new: Effect };
  /** Whether good and bad traces score so alike that a new signal would help more than any threshold. */
  overlap: boolean;
  uncaught: { count: number; traces: Uncaught[] };
  warnings: string[];
  saved: Saving;
}
