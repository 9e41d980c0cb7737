import { existsSync } from "node:fs";
import { rescoredSince } from "../../run/instruments.js";
import type { Calibration } from "../../store/calibration.js";
import { readCalibration } from "../../store/calibration.js";
import { InputError } from "../../text/errors.js";
import type { Fit } from "./fit.js";

export async function previousCalibration(file: string, force: boolean): Promise<Calibration | undefined> {
  if (!existsSync(file)) return undefined;
  try {
    return await readCalibration(file);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (force) return undefined;
    throw new InputError(
      error.problem,
      "Choose another file with --out, or replace it with --force.",
      error.place,
    );
  }
}

/**
 * Whether the new fit would lose a threshold only for want of labels. One that is lost to an overlap is evidence
 * against the old threshold, and so is a change of judge: those replace it.
 */
export function wouldLose(previous: Calibration | undefined, next: Calibration, fitted: Fit): boolean {
  if (!previous || rescoredSince(previous.origin, next.origin).length > 0) return false;
  const lostTo = (state: Fit["accept"]["state"]): boolean =>
    (["accept", "reject"] as const).some((side) => previous[side] !== null && fitted[side].state === state);
  return lostTo("too_few") && !lostTo("overlap");
}
