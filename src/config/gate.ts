import { z } from "zod";
import { share } from "./fields.js";

export const gateSchema = z.strictObject({
  alpha: z.number().gt(0).max(0.5).default(0.05).describe("How often an unchanged agent may be blocked."),
  margin: share.default(0.1).describe("The drop that a passing run must have ruled out."),
  min_drop: share.default(0).describe("A significant drop blocks only if it is larger than this."),
  max_errors: z.int().min(0).default(0).describe("Traces that may fail to be evaluated."),
});

export type GatePolicy = z.output<typeof gateSchema>;
