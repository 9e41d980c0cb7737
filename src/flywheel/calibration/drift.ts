import { type Distribution, distance, meanOf } from "../../stats/distance.js";
import type { Calibration } from "./calibration.js";
import type { Scored } from "./sample.js";

const SIGNIFICANCE = 0.01;
/** With thousands of cases, a gap under this is significant and of no consequence. */
const SMALLEST_GAP = 0.1;
const WIDENING = { least: 0.02, most: 0.1 };

/** Each case has an equal share, split among its trials. Confidences are rounded to keep the file small. */
export function distributionOf(traces: readonly Scored[]): Distribution {
  const trials = new Map<string, number>();
  for (const { case_id } of traces) trials.set(case_id, (trials.get(case_id) ?? 0) + 1);
  const shares = new Map<number, number>();
  for (const { case_id, confidence } of traces) {
    const value = Number(confidence.toFixed(2));
    shares.set(value, (shares.get(value) ?? 0) + 1 / (trials.size * (trials.get(case_id) as number)));
  }
  const sorted = [...shares].sort(([a], [b]) => a - b);
  return { cases: trials.size, shares: sorted.map(([value, share]) => [value, Number(share.toFixed(6))]) };
}

function widened(band: number, by: number): number {
  return Math.min(1, Number((band + by).toFixed(3)));
}

/** The most that drift can widen a band to. */
export function widestBand(band: number): number {
  return widened(band, WIDENING.most);
}

/**
 * The wider band, if a run's confidences depart from the calibration's. Like those, `confidences` are L2's, of
 * the traces that no critical signal rejected.
 */
export function drift(
  calibration: Calibration,
  confidences: readonly Scored[],
  band: number,
): { band: number; warning: string } | undefined {
  if (confidences.length === 0) return undefined;
  const [then, now] = [calibration.distribution, distributionOf(confidences)];
  const { gap, shift, p } = distance(then, now);
  if (p >= SIGNIFICANCE || gap < SMALLEST_GAP) return undefined;
  const wider = widened(band, Math.min(WIDENING.most, Math.max(WIDENING.least, shift)));
  const warning =
    `Drift: confidence is not distributed as it was at calibration (mean ${meanOf(now).toFixed(2)}, then ` +
    `${meanOf(then).toFixed(2)}; the distributions are up to ${Math.round(gap * 100)} points apart). The band ` +
    `is widened from ${band} to ${wider}, so that more is deferred wherever there is an L3. Label recent traces, and run ` +
    "`tiergate calibrate` again.";
  return { band: wider, warning };
}
