import type { CaseConfidence } from "../../domain/decision.js";
import type { Point } from "../../store/calibration.js";

export interface Verified extends Point {
  trial?: number;
  /** Whether every signal before L3 passed. Unknown for a table's row. */
  unflagged?: boolean;
  /** What L3 or the reviewer said of it. */
  detail?: string;
}

/** What one input gives to a calibration. */
export interface CalibrationSample {
  name: string;
  /** Every trace whose fate the thresholds decide, verified or not. */
  scored: CaseConfidence[];
  verified: Verified[];
  /** Those of `scored` that no verified trace stands for. A bound takes each at its worst. */
  unknown: CaseConfidence[];
  warnings: string[];
}

export interface Weighed<T> {
  trace: T;
  /** How much of one independent case it is worth. */
  weight: number;
}

export interface Pool {
  verified: Weighed<Verified>[];
  unknown: Weighed<CaseConfidence>[];
}

/**
 * Turns traces into independent cases' worth of evidence, for the bounds.
 *
 * A sample is worth no more than its most thinly sampled part: where 1 early pass in 10 was audited, a deferred
 * trace that was sure to be verified counts a tenth. Counting it whole would let many verified deferrals hide that
 * few passes were looked at. Then a case's traces share one case's weight, as if they always went the same way.
 */
export function pool(samples: readonly CalibrationSample[]): Pool {
  const parts = samples.map((sample) => {
    const verified = sample.verified.filter(({ held }) => held !== "reject");
    const rate = verified.reduce((least, { probability }) => Math.min(least, probability), 1);
    return { ...sample, verified, rate };
  });
  const expected = new Map<string, number>();
  for (const { scored, rate } of parts) {
    for (const { case_id } of scored) expected.set(case_id, (expected.get(case_id) ?? 0) + rate);
  }
  const weigh = <T extends CaseConfidence & { probability?: number }>(trace: T, rate: number): Weighed<T> => {
    const fellows = (expected.get(trace.case_id) ?? rate) - rate;
    return { trace, weight: rate / (trace.probability ?? 1) / (1 + fellows) };
  };
  return {
    verified: parts.flatMap(({ verified, rate }) => verified.map((trace) => weigh(trace, rate))),
    unknown: parts.flatMap(({ unknown, rate }) => unknown.map((trace) => weigh(trace, rate))),
  };
}
