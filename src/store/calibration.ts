import * as z from "zod";
import type { Origin } from "../domain/baseline.js";
import { share } from "../domain/fields.js";
import { writeWhole } from "../io/write.js";
import type { Fix } from "../text/errors.js";
import { readStored } from "./stored-file.js";

export const CALIBRATION_VERSION = 1;

const pointSchema = z.object({
  case_id: z.string(),
  confidence: share,
  good: z.boolean(),
  /** The point stands for 1 / `probability` traces. */
  probability: z.number().gt(0).max(1),
  /** The decision, where no threshold could change it: a critical signal failed, or the judge was in doubt. */
  held: z.enum(["reject", "defer"]).optional(),
});

/** A trace whose truth is known. */
export type Point = z.output<typeof pointSchema>;

export const originSchema = z.object({
  rubric_hash: z.string().nullable(),
  judge_fingerprint: z.string().nullable(),
  checks_fingerprint: z.string().nullable(),
  agent_models: z.array(z.string()),
}) satisfies z.ZodType<Origin>;

const calibrationSchema = z.object({
  version: z.literal(CALIBRATION_VERSION),
  accept: share.nullable(),
  reject: share.nullable(),
  targets: z.object({ false_pass: share, false_reject: share }),
  time: z.string(),
  /** Null for a calibration from tables with no judge configured, which applies to any project. */
  origin: originSchema.nullable(),
  /** The confidences of all the traces, verified or not, which a run's are tested against for drift. */
  distribution: z.object({ cases: z.int().min(1), shares: z.array(z.tuple([share, share])) }),
  points: z.array(pointSchema),
});

/** The file that `calibrate` writes and `run` uses. */
export type Calibration = z.output<typeof calibrationSchema>;

export function readCalibration(file: string): Promise<Calibration> {
  const fix: Fix = ({ of }) => `Restore the file, or delete it and run \`${of("calibrate")}\` again.`;
  return readStored(file, calibrationSchema, { name: "calibration", version: CALIBRATION_VERSION, fix });
}

/** A line for each key and each point, with the thresholds first, so that the change can be reviewed as a diff. */
export function writeCalibration(file: string, { points, ...rest }: Calibration): Promise<void> {
  const keys = Object.entries(rest).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
  const lines = points.map((point) => `    ${JSON.stringify(point)}`).join(",\n");
  return writeWhole(file, `{\n${keys.join("")}  "points": [\n${lines}\n  ]\n}\n`);
}
