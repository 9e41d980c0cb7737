import * as z from "zod";

export const LABEL_VERSION = 1;

const phrases = z.array(z.string().min(1));

/** What the agent should have done, in the reviewer's words. `promote` gives it to the trace's case. */
export const correctionSchema = z.object({
  contains: phrases.optional(),
  forbidden_text: phrases.optional(),
  answer: z.string().min(1).optional(),
});

export type Correction = z.output<typeof correctionSchema>;

export const labelSchema = z.object({
  version: z.literal(LABEL_VERSION),
  case_id: z.string().min(1),
  /** For people who read the file. A label is tied to its trace by the hash alone. */
  trial: z.int().min(0).optional(),
  trace_hash: z.string().min(1),
  pass: z.boolean(),
  /** Ratings from 1 to 5, on the dimensions of `rubric`. */
  dimensions: z.record(z.string(), z.number().min(1).max(5)).optional(),
  /** Null where the run had no judge. */
  rubric: z.object({ name: z.string(), version: z.string(), hash: z.string() }).nullable().default(null),
  by: z.string().min(1),
  time: z.iso.datetime({ offset: true }),
  note: z.string().optional(),
  expect: correctionSchema.optional(),
  /** Whether the judge's scores were hidden from the reviewer. */
  blind: z.boolean().default(false),
  /**
   * Why the trace was queued, and its chance of being queued by any rule at all. Null where the reviewer chose
   * it, which gives it no weight in an estimate.
   */
  picked: z
    .object({ reason: z.string(), probability: z.number().gt(0).max(1) })
    .nullable()
    .default(null),
});

/** One reviewer's finding about one trace: a line of a labels file. */
export type Label = z.output<typeof labelSchema>;
