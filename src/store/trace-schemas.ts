// The parts that several stored formats share: what was found about a trace, and what was said in it.

import * as z from "zod";
import type { DecidedTrace } from "../domain/decision.js";
import { byMeasure } from "../domain/metric.js";
import type { TrialReplay } from "../domain/recording.js";
import { PICK_REASONS, type QueueItem, type Transcript } from "../domain/run.js";
import { HARD_ERRORS, TIERS } from "../domain/signal.js";

export const share = z.number().min(0).max(1);
export const whole = z.int().min(0);
export const texts = z.array(z.string());
export const tier = z.enum(TIERS);
export const decision = z.enum(["pass", "reject", "defer", "error"]);
export const doubt = z.enum(["judges_disagree", "quote_not_found", "judge_unsure"]);
export const rubric = z.object({ name: z.string(), version: z.string(), hash: z.string() });
export const thresholds = z.object({
  accept: share.nullable(),
  reject: share.nullable(),
  coverage: share,
  band: share,
});

const text = z.string();
const number = z.number();
const judge = z.object({ request: text, confidence: share });

export const measures = z.object({
  ...byMeasure(() => number.optional()),
  turns: number,
  tool_calls: number,
  repeated_calls: number,
  tool_errors: number,
});

export const fault = z.object({ kind: text, tool: text, path: text, step: whole, call: whole }).partial();

const signal = z.object({
  name: text,
  tier,
  passed: z.boolean(),
  score: share,
  critical: z.boolean(),
  detail: text,
  weight: number.optional(),
  agent: text.optional(),
  faults: z.array(fault).optional(),
  judgement: z
    .object({
      rating: number,
      quote: text,
      quote_found: z.boolean(),
      votes: z.array(number).optional(),
      rubric_version: text,
      rubric_hash: text,
      model: text,
    })
    .optional(),
});

const trial = {
  case_id: text,
  trial: whole,
  round: z.enum(["first", "confirming", "further"]),
  scenario: text.optional(),
  trace_hash: text.optional(),
  paired_with: whole.optional(),
};

export const differenceSchema = z.object({ request: whole, at: text, pinned: text, now: text });

export const trialReplaySchema: z.ZodType<TrialReplay> = z.object({
  trial: whole,
  recording: text,
  replayed: whole,
  identical: z.boolean(),
  tokens: number,
  usd: number.nullable(),
  difference: differenceSchema.optional(),
});

export const decidedSchema: z.ZodType<DecidedTrace> = z.object({
  ...trial,
  decision,
  reason: text,
  error: text.optional(),
  tiers: z.array(tier),
  confidence: share.nullable(),
  coverage: share,
  signals: z.array(signal),
  judge: judge.optional(),
  dimensions: z.record(text, number),
  unproven: texts.optional(),
  doubt: doubt.optional(),
  hard_errors: z.array(z.enum(HARD_ERRORS)),
  measures: measures.optional(),
  tools: texts.optional(),
  early: z.object({ decision, confidence: share.nullable(), tier }).optional(),
  truth: z.object({ good: z.boolean(), probability: share }).optional(),
});

const call = z.object({
  name: text,
  args: z.unknown(),
  result: z.object({ text, is_error: z.boolean() }).optional(),
});

const singleFact = z.union([
  text,
  z.object({ word: text }),
  z.object({ pattern: text, final: z.boolean().optional() }),
]);
const facts = z.array(z.union([singleFact, z.object({ any: z.array(singleFact) })])).optional();

const steps = z.array(
  z.object({
    role: z.enum(["system", "user", "assistant", "tool"]),
    text,
    calls: z.array(call),
    agent: text.optional(),
  }),
);

export const transcriptSchema: z.ZodType<Transcript> = z.object({
  case_id: text,
  trial: whole,
  input: z.unknown(),
  expect: z.object({
    calls: z.array(z.object({ name: text })).optional(),
    contains: facts,
    forbidden_text: facts,
    answer: text.optional(),
  }),
  place: z.object({ file: text, line: whole.optional() }),
  steps,
  crash: text.optional(),
  source_hash: text.optional(),
  before: z
    .object({
      trial: whole,
      twin: z.boolean(),
      decision,
      rejected: whole,
      trials: whole,
      tools: texts,
      signals: z.array(signal),
      steps: steps.optional(),
    })
    .optional(),
});

export const queueItemSchema: z.ZodType<QueueItem> = z.object({
  trace_hash: text.regex(/^\w+$/),
  picked: z.object({ reason: z.enum(PICK_REASONS), probability: share.gt(0) }),
  decided: decidedSchema,
  transcript: transcriptSchema,
});
