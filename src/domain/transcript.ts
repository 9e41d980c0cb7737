// A conversation as a reader gets it, beside the pinned trial that it is read against.

import * as z from "zod";
import { type Expectation, placeSchema } from "./case.js";
import { decisionSchema } from "./decision.js";
import { text, texts, whole } from "./fields.js";
import { signalSchema } from "./signal.js";
import { stepSchema } from "./trace.js";

/** The parts of a case's `expect` that reports read. The cases' own reader has checked it in full. */
const singleFact = z.union([text, z.object({ word: text }), z.object({ pattern: text })]);
const fact = z.union([singleFact, z.object({ any: z.array(singleFact) })]);
const expectationShape = z
  .object({
    calls: z.array(z.object({ name: text })),
    contains: z.array(fact),
    forbidden_text: z.array(fact),
    answer: text,
  })
  .partial();

/** The pinned trial that one of this run's is read against. */
export const pinnedTrialSchema = z.object({
  trial: whole,
  /** Whether this run's trial was replayed from it. */
  twin: z.boolean(),
  decision: decisionSchema,
  /** The case's rejected pinned trials, and all of them. */
  rejected: whole,
  trials: whole,
  tools: texts,
  signals: z.array(signalSchema),
  /** Only with recordings. */
  steps: z.array(stepSchema).optional(),
});
export type PinnedTrial = z.output<typeof pinnedTrialSchema>;

/** A line of `transcripts.jsonl`, with secrets masked. */
export const transcriptSchema = z.object({
  case_id: text,
  trial: whole,
  input: z.unknown(),
  expect: z.custom<Expectation>((value) => expectationShape.safeParse(value).success),
  /** Where the case is defined, from the working directory. */
  place: placeSchema,
  steps: z.array(stepSchema),
  crash: text.optional(),
  /** The pinned trial that it was replayed from, or else a good one. */
  before: pinnedTrialSchema.optional(),
  /** In a review queue: the hash of the text that it was read from, for its label. */
  source_hash: text.optional(),
});
export type Transcript = z.output<typeof transcriptSchema>;
