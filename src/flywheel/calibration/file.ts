import { writeWhole } from "../../io/write.js";
import { readVersioned } from "../versioned.js";
import { CALIBRATION_VERSION, type Calibration, calibrationSchema } from "./calibration.js";

export function readCalibration(file: string): Promise<Calibration> {
  const format = { schema: calibrationSchema, version: CALIBRATION_VERSION };
  return readVersioned(file, { ...format, what: "calibration", command: "calibrate" });
}

/** A line for each key and each point, with the thresholds first, so that the change can be reviewed as a diff. */
export function writeCalibration(file: string, { points, ...rest }: Calibration): Promise<void> {
  const keys = Object.entries(rest).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
  const lines = points.map((point) => `    ${JSON.stringify(point)}`).join(",\n");
  return writeWhole(file, `{\n${keys.join("")}  "points": [\n${lines}\n  ]\n}\n`);
}
