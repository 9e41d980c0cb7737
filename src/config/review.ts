import * as z from "zod";
import { pattern, positiveInteger, share, text, texts, word } from "./fields.js";

const shares = z.strictObject({
  undecided: share.default(1).describe("Of traces that no tier could decide."),
  low_score: share.default(1).describe("Of traces that the judge rated under 3 on a dimension."),
  judge_unsure: share.default(0.15).describe("Of traces where the judge's own confidence is under 0.8."),
  failed_rule: share.default(0.1).describe("Of traces that a critical rule rejected."),
  extreme_score: share.default(0.05).describe("Of traces with top marks on every dimension."),
  random: share
    .optional()
    .describe(
      "Of all traces. The default is 0.02, or in a set of under 1,000 cases the share that takes 20 of them.",
    ),
});

export const reviewSchema = z.strictObject({
  max_traces: positiveInteger
    .max(5000)
    .default(100)
    .describe("The most traces in a run's queue. Past it, every share shrinks alike."),
  shares: shares.prefault({}).describe("The share of each kind of trace that is queued."),
});

export type ReviewConfig = z.output<typeof reviewSchema>;

export const REDACTION_KINDS = ["email", "iban", "card", "ssn", "phone"] as const;
export type RedactionKind = (typeof REDACTION_KINDS)[number];

const redaction = z.strictObject({
  pattern: pattern.describe("What to replace."),
  with: z.string().default("[redacted]").describe("The text that takes its place, as written."),
});

const redact = z.strictObject({
  kinds: z
    .preprocess((value) => [value].flat(), z.array(word(REDACTION_KINDS)))
    .default([...REDACTION_KINDS])
    .describe("Built-in kinds of personal data, each replaced by a stand-in of the same shape."),
  patterns: z
    .array(z.preprocess((value) => (typeof value === "string" ? { pattern: value } : value), redaction))
    .default([])
    .describe("Your own patterns, each alone or with the text that replaces it."),
  fields: texts.default([]).describe("Keys in inputs, arguments and results whose values are replaced."),
});

export const promoteSchema = z.strictObject({
  to: text.optional().describe("The JSONL file that gets new cases. The default is a file of `cases`."),
  redact: redact.prefault({}).describe("What is taken out of new cases and exported traces."),
});

export type PromoteConfig = z.output<typeof promoteSchema>;
