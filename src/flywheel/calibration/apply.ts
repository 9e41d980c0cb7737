import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Origin, rescoredSince, staleSince } from "../../baseline/compare.js";
import type { Project } from "../../config/load.js";
import type { RiskEvidence } from "../../gate/input.js";
import type { Thresholds } from "../../record/record.js";
import { list } from "../../text/phrases.js";
import { type Calibration, decisionOf } from "./calibration.js";
import { readCalibration } from "./file.js";

export { drift, widestBand } from "./drift.js";
export type { Calibration };

export async function loadCalibration(project: Project): Promise<Calibration | undefined> {
  const file = resolve(project.dir, project.config.calibration);
  return existsSync(file) ? readCalibration(file) : undefined;
}

/** The thresholds in force. Where the calibration does not apply, they are `configured` itself. */
export function applyCalibration(
  calibration: Calibration,
  configured: Thresholds,
  now: Origin,
): { thresholds: Thresholds; warnings: string[] } {
  const changes = rescoredSince(calibration.origin, now);
  if (changes.length > 0) {
    const warning =
      `The calibration is stale: ${list(changes)} changed since it was made, so the configured thresholds ` +
      "apply, with no guarantee. Run `tiergate calibrate` on a new baseline or run.";
    return { thresholds: configured, warnings: [warning] };
  }
  const { accept, reject } = calibration;
  const warning = "The calibration found no safe threshold to accept at, so L2 passes nothing by itself.";
  const warnings = accept === null ? [warning] : [];
  return { thresholds: { ...configured, accept, reject }, warnings };
}

/** The calibration's verified traces, decided again under the thresholds in force. */
export function calibrationEvidence(
  calibration: Calibration,
  thresholds: Thresholds,
  now: Origin,
): RiskEvidence {
  return {
    source: "calibration",
    stale: staleSince(calibration.origin, now),
    traces: calibration.points.map((point) => ({
      case_id: point.case_id,
      early: { decision: decisionOf(point, thresholds), confidence: point.confidence, tier: "L2" },
      truth: { good: point.good, probability: point.probability },
    })),
  };
}
