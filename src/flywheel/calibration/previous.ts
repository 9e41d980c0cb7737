import { existsSync } from "node:fs";
import { rescoredSince } from "../../baseline/compare.js";
import { InputError } from "../../errors.js";
import type { Calibration } from "./calibration.js";
import { readCalibration } from "./file.js";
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
 * Why a fit is not worth writing, if it is not. Too few labels say nothing against the thresholds in force. An
 * overlap does, and a change of judge voids them: those replace the file.
 */
export function tooFewToWrite(
  previous: Calibration | undefined,
  next: Calibration,
  { accept, reject }: Fit,
): string | undefined {
  if (accept.state === "too_few") {
    return "There are too few labels, so the thresholds in force stay. With --force, L2 would pass nothing.";
  }
  if (!previous || rescoredSince(previous.origin, next.origin).length > 0) return undefined;
  const isRefuted = previous.accept !== null && accept.state === "overlap";
  return previous.reject !== null && reject.state === "too_few" && !isRefuted
    ? "It holds a `reject` that these few labels cannot replace. Use --force to replace it."
    : undefined;
}
