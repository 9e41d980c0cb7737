import * as z from "zod";
import { BASELINE_VERSION } from "../domain/baseline.js";
import { TIERS } from "../domain/signal.js";

const share = z.number().min(0).max(1);

const judgeIdentity = z.object({
  model: z.string(),
  rubric: z.object({ name: z.string(), version: z.string(), hash: z.string() }),
  fingerprint: z.string(),
});

export const headerSchema = z.object({
  version: z.literal(BASELINE_VERSION),
  agent_version: z.string().nullable(),
  agent_models: z.array(z.string()),
  tiers: z.array(z.enum(TIERS)).min(1),
  checks: z.string(),
  judge: judgeIdentity.nullable(),
  verify: z.object({ fingerprint: z.string(), judge: judgeIdentity.nullable() }).nullable(),
  policy: z.string(),
  thresholds: z.object({ accept: share.nullable(), reject: share.nullable(), coverage: share, band: share }),
});

const storedSignal = z.object({
  name: z.string(),
  passed: z.boolean(),
  score: share,
  critical: z.boolean(),
  weight: z.number().min(0).optional(),
  yields_to_l3: z.boolean().optional(),
  agent: z.string().optional(),
  detail: z.string().optional(),
  rating: z.number().optional(),
  quote_found: z.boolean().optional(),
  votes: z.array(z.number()).optional(),
});

const storedFinding = z.object({
  /** Signals that passed with a full score and no weight, by name: nothing else about them bears on a decision. */
  passed: z.array(z.string()).optional(),
  signals: z.array(storedSignal).optional(),
  unchecked: z.int().min(0).optional(),
  doubt: z.enum(["judges_disagree", "quote_not_found", "judge_unsure"]).optional(),
  judge_confidence: share.optional(),
  verified: z.boolean().optional(),
});

/** Every line after the first: one trial. Lines are sorted by case and trial, so a diff shows just what moved. */
export const trialSchema = z.object({
  case_id: z.string(),
  trial: z.int().min(0),
  scenario: z.string().optional(),
  L1: storedFinding,
  L2: storedFinding.optional(),
  L3: storedFinding.optional(),
  measures: z.object({
    turns: z.number(),
    tool_calls: z.number(),
    repeated_calls: z.number(),
    tool_errors: z.number(),
    tokens: z.number().optional(),
    cost: z.number().optional(),
    seconds: z.number().optional(),
  }),
  tools: z.array(z.string()),
  handed_over: z.boolean().optional(),
  case_hash: z.string(),
  trace_hash: z.string().optional(),
});

export type StoredSignal = z.output<typeof storedSignal>;
export type StoredFinding = z.output<typeof storedFinding>;
export type StoredTrial = z.output<typeof trialSchema>;
