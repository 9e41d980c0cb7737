// The shape of `result.json`.

import * as z from "zod";
import { METRICS } from "../domain/metric.js";
import { CHANGE_KINDS, VERDICTS } from "../domain/result.js";
import { type HistoryPoint, RECORD_VERSION, type RunResult, STAGES, type StoppedRun } from "../domain/run.js";
import { differenceSchema, rubric, texts, thresholds, tier, whole } from "./trace-schemas.js";

const text = z.string();
const number = z.number();
const verdict = z.enum(VERDICTS);
const stage = z.enum(STAGES);
const counts = { pass: whole, reject: whole, defer: whole, error: whole };
const tally = z.object({ kept: whole, trials: whole });

const metric = z.object({
  kind: z.enum(Object.values(METRICS).map(({ kind }) => kind)),
  name: text,
  unit: z.enum(["share", "score", "amount"]),
  cases: whole,
  candidate: number,
  comparison: z
    .object({
      baseline: number,
      delta: number,
      interval: z.object({ low: number, high: number }).nullable(),
      p: number.nullable(),
      reading: z.enum(["worse", "lower, not significant", "within noise", "better", "not tested"]),
    })
    .nullable(),
});

const rate = z.object({ estimate: number, upper: number, traces: whole, cases: whole }).nullable();
const group = z.object({
  let_through: whole,
  bad_among_let_through: rate,
  let_through_among_bad: rate,
  bad_at_most: whole.optional(),
});
const missed = {
  missed_drop: number.nullable(),
  catches: z.object({ share: number, bad_cases: whole }).optional(),
};
const measured = {
  ...missed,
  source: z.enum(["audit", "calibration", "baseline"]),
  verified_traces: whole,
  passed: group,
  deferred: group,
};
const falsePass = z.discriminatedUnion("state", [
  z.object({ state: z.literal("verified"), ...missed }),
  z.object({ state: z.literal("unknown"), ...missed, let_through: whole }),
  z.object({ state: z.literal("measured"), ...measured }),
  z.object({ state: z.literal("stale"), ...measured, changed: texts }),
]);

export const spendSchema = z.object({
  traces: whole,
  requests: whole,
  retries: whole,
  cached: whole,
  input_tokens: number,
  output_tokens: number,
  usd: number.nullable(),
});

const standing = z.discriminatedUnion("state", [
  z.object({ state: z.enum(["never_checked", "stale"]) }),
  z.object({
    state: z.enum(["trusted", "needs_work", "unusable"]),
    kappa: number,
    dimensions: z.array(z.object({ name: text, kappa: number.nullable(), items: whole })),
  }),
]);

const provenance = z.object({
  agent_version: text.nullable(),
  agent_models: texts,
  rubric: rubric.nullable(),
  judge_model: text.nullable(),
  judge_fingerprint: text.nullable(),
  checks_fingerprint: text,
  rules_version: whole,
  thresholds,
  seed: number,
  time: text,
  tiergate_version: text,
  config: text,
  baseline: z
    .object({ agent_version: text.nullable(), trials: whole, agent_models: texts.optional() })
    .nullable(),
  pin_command: text,
  command: text,
});

const grounds = z.array(z.object({ verdict, code: text, message: text, next: text, cases: texts }));

const cause = z.object({
  summary: text,
  cases: texts,
  baseline: whole.nullable(),
  check: text,
  example: z.object({
    case_id: text,
    trial: whole,
    finding: text,
    step: whole.optional(),
    call: whole.optional(),
  }),
  command: text.optional(),
  command_cases: whole.optional(),
  diff: texts.optional(),
});

export const stoppedSchema: z.ZodType<StoppedRun> = z.object({
  version: z.literal(RECORD_VERSION),
  verdict: z.literal("error"),
  exit_code: z.literal(2),
  reasons: texts,
  grounds,
  error: text,
});

export const resultSchema: z.ZodType<RunResult> = z.object({
  version: z.literal(RECORD_VERSION),
  stage,
  verdict,
  exit_code: z.literal([0, 1, 2]),
  reasons: texts,
  grounds,
  causes: z.array(cause),
  overridden_by: text.optional(),
  counts: z.object(counts),
  rate_of: z.enum(["passed", "not rejected"]),
  pass_rate: number.nullable(),
  pass_k: z.array(number),
  corrected_pass_rate: z.object({ estimate: number, low: number, high: number }).optional(),
  rounds: z.object({ run: whole, most: whole }).optional(),
  metrics: z.array(metric),
  tool_use: z.array(z.object({ name: text, baseline: number.nullable(), candidate: number })).optional(),
  false_pass: falsePass,
  changes: z.array(
    z.object({
      id: text,
      scenario: text.optional(),
      kind: z.enum(CHANGE_KINDS),
      baseline: tally,
      candidate: tally,
      confirming: tally.optional(),
      quarantine: z.object({ reason: text, until: text }).optional(),
      note: text.optional(),
    }),
  ),
  cases_used: whole,
  cases_total: whole,
  stopped_early: z.boolean(),
  notes: texts,
  patrol: z.object({ sample: text, population: whole, runs: whole }).optional(),
  warnings: texts,
  tiers: z.array(tier),
  trials: whole,
  funnel: z.array(z.object({ tier, entered: whole, ...counts })),
  replay: z
    .object({
      identical: whole,
      diverged: whole,
      live: whole,
      unmatched: whole,
      replayed_calls: whole,
      live_calls: whole,
      saved: z.object({ tokens: number, usd: number.nullable() }),
      difference: differenceSchema.extend({ case_id: z.string(), trial: whole }).optional(),
    })
    .optional(),
  cost: z.object({
    agent_runs: whole,
    agent: spendSchema.optional(),
    user: spendSchema.optional(),
    L2: spendSchema.optional(),
    L3: spendSchema.optional(),
    usd: number.nullable(),
    saving: z.object({ judgements: whole, verifications: whole, usd: number.nullable() }),
  }),
  rescored: z.literal(true).optional(),
  judge_standing: standing.nullable(),
  provenance,
  bar: z.object({ changes: texts, approved: z.boolean(), label: text }).optional(),
  shard: z.object({ index: whole, count: whole }).optional(),
  part: z.object({ cases: whole, of: whole }).optional(),
  decisions_sha256: text.optional(),
});

export const trendSchema: z.ZodType<HistoryPoint> = z.object({
  time: text,
  stage,
  agent_version: text.nullable(),
  verdict,
  judge_fingerprint: text.nullable(),
  pass_rate: number.nullable(),
});
