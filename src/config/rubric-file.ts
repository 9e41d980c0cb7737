import * as z from "zod";
import { text } from "./fields.js";

const dimensionName = z.string().regex(/^[a-z][a-z0-9_]*$/);
const weight = z.number().min(0);

const anchorsSchema = z.strictObject({
  1: text.describe("What a trace that scores 1 shows."),
  3: text.describe("What a trace that scores 3 shows."),
  5: text.describe("What a trace that scores 5 shows."),
});

const exampleSchema = z.strictObject({
  excerpt: text.describe("A passage of a trace, or a summary of one."),
  score: z.int().min(1).max(5).describe("The score that it deserves."),
  why: text.describe("The reason for that score."),
});

const fields = {
  description: text.describe("The one question that the dimension asks."),
  weight: weight.describe("Its part in the confidence. Weights are scaled to sum to 1."),
  critical: z.boolean().describe("Whether a score under the floor is a veto (default false)."),
  floor: z.int().min(2).max(5).describe("The lowest score that passes (default 3)."),
  yields_to_l3: z.boolean().describe("Whether a pass at L3 overrules its veto (default false)."),
  needs_sources: z
    .boolean()
    .describe("Whether a failing score is set aside when the trace's sources were cut (default false)."),
  anchors: anchorsSchema.describe("Behaviour that can be seen in a trace, at scores 1, 3 and 5."),
  examples: z.array(exampleSchema).describe("Scored examples for the judge."),
};

/** A dimension, once what it inherits has been filled in. */
export const dimensionSchema = z.strictObject({
  ...fields,
  critical: fields.critical.default(false),
  floor: fields.floor.default(3),
  yields_to_l3: fields.yields_to_l3.default(false),
  needs_sources: fields.needs_sources.default(false),
  examples: fields.examples.default([]),
});

const writtenDimension = z
  .strictObject({ ...fields, anchors: anchorsSchema.partial().describe(fields.anchors.description ?? "") })
  .partial();

/** A rubric's file. A dimension may leave out whatever it inherits through `extends`. */
export const rubricSchema = z.strictObject({
  name: text.optional().describe("The name in reports; by default the file's."),
  version: z.union([text, z.number()]).describe("Change it with every edit, then pin again."),
  reason: text.optional().describe("Why the rubric last changed."),
  extends: text.optional().describe("A bundled rubric to start from."),
  dimensions: z
    .record(dimensionName, z.union([writtenDimension, z.literal(false)]), {
      error: "expected dimensions by name, in lower snake_case",
    })
    .default({})
    .describe("The dimensions by name; false removes an inherited one."),
  scenarios: z
    .record(z.string(), z.record(z.string(), weight))
    .default({})
    .describe("For a scenario, the weights that replace the dimensions' own."),
});

export type RubricFile = z.output<typeof rubricSchema>;
export type DimensionFields = z.output<typeof dimensionSchema>;
