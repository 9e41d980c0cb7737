import * as z from "zod";
import type { Origin } from "../../baseline/compare.js";
import type { Decision } from "../../cascade/decision.js";
import { byConfidence } from "../../cascade/ruling.js";
import { share } from "../../config/fields.js";
import type { Thresholds } from "../../record/record.js";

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

const originSchema = z.object({
  rubric_hash: z.string().nullable(),
  judge_fingerprint: z.string().nullable(),
  checks_fingerprint: z.string().nullable(),
  agent_models: z.array(z.string()),
}) satisfies z.ZodType<Origin>;

export const calibrationSchema = z.object({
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

/** What the cascade makes of a point under these thresholds. */
export function decisionOf({ confidence, held }: Point, thresholds: Thresholds): Decision {
  return held ?? byConfidence(confidence, thresholds, thresholds.band)[0];
}
