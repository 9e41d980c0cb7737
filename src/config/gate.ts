import * as z from "zod";
import type { GatePolicy } from "../domain/gate.js";
import { byMeasure, METRICS } from "../domain/metric.js";
import { share, text, texts } from "./fields.js";

const floorsSchema = z.strictObject({
  pass_rate: share.optional().describe("The least pass rate, averaged over cases."),
  dimensions: z
    .record(text, z.number())
    .optional()
    .describe("The least mean rating by dimension, or score by check."),
  scenarios: z.record(text, share).optional().describe("The least pass rate, by scenario."),
});

const limitSchema = z.strictObject({
  max: z.number().min(0).optional().describe("The highest mean for a trace."),
  max_rise: z.number().min(0).optional().describe("The largest rise over the baseline: 0.2 is 20%."),
  max_p95: z.number().min(0).optional().describe("The highest 95th percentile."),
  max_p95_rise: z.number().min(0).optional().describe("The largest rise in the 95th percentile."),
});

const limitsSchema = z.strictObject(
  byMeasure((name) => limitSchema.optional().describe(`A limit on ${METRICS[name].label}.`)),
);

export const gateSchema = z.strictObject({
  alpha: z.number().gt(0).max(0.5).default(0.05).describe("How often an unchanged agent may be blocked."),
  margin: share.default(0.1).describe("The drop that a passing run must have ruled out."),
  min_drop: share.default(0).describe("A significant drop blocks only if it is larger than this."),
  max_errors: z.int().min(0).default(0).describe("Traces that may fail to be evaluated."),
  never: texts.optional().describe("Names of checks of which one failure blocks, whatever the baseline did."),
  scores: texts.optional().describe("Names of your own checks whose score blocks when it drops."),
  floors: floorsSchema.optional().describe("Levels that a run must reach, with or without a baseline."),
  limits: limitsSchema.optional().describe("Limits on path measures, which otherwise never block."),
  max_false_pass: share
    .optional()
    .describe("The most that the upper bound on bad traces among early passes may be."),
}) satisfies z.ZodType<GatePolicy>;
