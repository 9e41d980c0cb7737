import * as z from "zod";
import { costSchema, type Spend } from "./cost.js";
import type { DecidedTrace } from "./decision.js";
import { thresholdsSchema } from "./decision.js";
import { text, texts, whole } from "./fields.js";
import { replaySummarySchema } from "./recording.js";
import {
  causeSchema,
  changedAnswerSchema,
  changedCallSchema,
  gateResultSchema,
  verdictSchema,
} from "./result.js";
import type { Tier } from "./signal.js";
import { tierSchema } from "./signal.js";
import type { Transcript } from "./transcript.js";

export const RECORD_VERSION = 1;

export const rubricSchema = z.object({ name: text, version: text, hash: text });

export const shardSchema = z.object({
  /** From 1. */
  index: z.int().min(1),
  count: z.int().min(1).max(9999),
});
export type Shard = z.output<typeof shardSchema>;

export const STAGES = ["push", "pr", "release", "patrol"] as const;
export const stageSchema = z.enum(STAGES);
export type Stage = z.output<typeof stageSchema>;

export const standingSchema = z.enum(["trusted", "needs_work", "unusable"]);
export type Standing = z.output<typeof standingSchema>;

/** The kappas at which the standing changes. */
export const TRUSTED_OVER = 0.75;
export const USABLE_FROM = 0.6;

/** How well the judge agrees with people, by its weakest critical dimension. */
export const judgeStandingSchema = z.discriminatedUnion("state", [
  z.object({ state: z.enum(["never_checked", "stale"]) }),
  z.object({
    state: standingSchema,
    kappa: z.number(),
    dimensions: z.array(z.object({ name: text, kappa: z.number().nullable(), items: whole })),
  }),
]);
export type JudgeStanding = z.output<typeof judgeStandingSchema>;

/** How Tiergate was started, as far as advice has to repeat it. Paths are from the working directory. */
export const invocationSchema = z.object({
  /** Such as `["npx", "tiergate"]`. */
  program: texts,
  config: text.optional(),
  traces: texts.optional(),
  baseline: text.optional(),
  recordings: text.optional(),
  /** The folder of a run, or of a pin's shard. */
  out: text.optional(),
  /** Set in the Action, whose readers are on other machines. */
  remote: z.boolean().optional(),
});
export type Invocation = z.output<typeof invocationSchema>;

export const provenanceSchema = z.object({
  /** The commit, or the config's `agent.version`. Null where there is neither. */
  agent_version: text.nullable(),
  /** The models that the traces name. */
  agent_models: texts,
  /** The next three are null where the stage uses no judge. */
  rubric: rubricSchema.nullable(),
  judge_model: text.nullable(),
  judge_fingerprint: text.nullable(),
  checks_fingerprint: text,
  /** The version of the built-in rules. */
  rules_version: whole,
  thresholds: thresholdsSchema,
  seed: z.number(),
  time: text,
  tiergate_version: text,
  /** The config file, from the working directory. */
  config: text,
  baseline: z
    .object({ agent_version: text.nullable(), trials: whole, agent_models: texts.optional() })
    .nullable(),
  invocation: invocationSchema.optional(),
  /** The command that makes what this run evaluated the baseline. */
  pin_command: text,
  /** The command that reproduces the run. */
  command: text,
});
export type Provenance = z.output<typeof provenanceSchema>;

/** How many traces reached a tier, and how many it settled in each way. */
export const funnelRowSchema = z.object({
  tier: tierSchema,
  entered: whole,
  pass: whole,
  reject: whole,
  defer: whole,
  error: whole,
});
export type FunnelRow = z.output<typeof funnelRowSchema>;

/** How a pull request changes what it is measured against. */
export const barChangeSchema = z.object({
  /** One sentence for each change. */
  changes: texts,
  approved: z.boolean(),
  label: text,
});
export type BarChange = z.output<typeof barChangeSchema>;

/** A line of the history: one run, in brief. */
export const historyPointSchema = z.object({
  time: text,
  stage: stageSchema,
  agent_version: text.nullable(),
  verdict: verdictSchema,
  /** Rates on either side of a change in this are not comparable. */
  judge_fingerprint: text.nullable(),
  pass_rate: z.number().nullable(),
});
export type HistoryPoint = z.output<typeof historyPointSchema>;

/** `result.json`. */
export const runResultSchema = gateResultSchema.extend({
  version: z.literal(RECORD_VERSION),
  stage: stageSchema,
  /** What got worse, the most important first. */
  causes: z.array(causeSchema),
  /** How the agent differs from the baseline, whatever the verdict. Absent where nothing was seen to differ. */
  what_changed: z
    .object({ answers: z.array(changedAnswerSchema), calls: z.array(changedCallSchema) })
    .optional(),
  /** The tiers that the stage could use. */
  tiers: z.array(tierSchema),
  /** The trials of each case: the rounds that were run or, without rounds, those of the first batch. */
  trials: whole,
  funnel: z.array(funnelRowSchema),
  cost: costSchema,
  /** Only where trials had recordings to be replayed from. */
  replay: replaySummarySchema.optional(),
  /** Set where the rules have changed since the pin, and today's were put to both sides. */
  rescored: z.literal(true).optional(),
  /** Null where the stage uses no judge. */
  judge_standing: judgeStandingSchema.nullable(),
  /** Sentences that a reader must not miss, such as that nothing was judged. */
  warnings: texts,
  provenance: provenanceSchema,
  bar: barChangeSchema.optional(),
  shard: shardSchema.optional(),
  /** How many shards it was merged from, if it was. */
  merged_shards: whole.optional(),
  /** Set where only some of the cases were chosen. Such a run never passes. */
  part: z.object({ cases: whole, of: whole }).optional(),
  /** Of `decisions.jsonl`, so that a folder which a kill left half old and half new is not read as one run. */
  decisions_sha256: text.optional(),
});
export type RunResult = z.output<typeof runResultSchema>;

/** The rules see every trace, and the counts leave out the confirming ones. */
export function confirmingTrials({ funnel, counts }: Pick<RunResult, "funnel" | "counts">): number {
  return Math.max(0, (funnel[0]?.entered ?? 0) - (counts.pass + counts.reject + counts.defer + counts.error));
}

/** `result.json` of a run that an error stopped before it had any figures. */
export const stoppedRunSchema = gateResultSchema.pick({ reasons: true, grounds: true }).extend({
  version: z.literal(RECORD_VERSION),
  verdict: z.literal("error"),
  exit_code: z.literal(2),
  /** The whole message: what is wrong, where, and the fix. */
  error: text,
});
export type StoppedRun = z.output<typeof stoppedRunSchema>;

/** A run's folder. Every report is rendered from this alone. */
export interface RunRecord {
  result: RunResult;
  /** By case, in the order of the regression set, then by trial. */
  decisions: DecidedTrace[];
  /** Of traces that were rejected or could not be evaluated, those of broken cases first, up to a cap. */
  transcripts: Transcript[];
  /** The latest runs of this stage, oldest first and this one last. */
  trend?: HistoryPoint[];
}

/** Scores are compared only between judges of one `fingerprint`. */
export const judgeIdentitySchema = z.object({
  model: text,
  rubric: rubricSchema,
  /** Of all that shapes a score: the rubric, the models, the prompt and its settings. Not of the endpoint. */
  fingerprint: text,
});
export type JudgeIdentity = z.output<typeof judgeIdentitySchema>;

export type JudgeEstimate = Omit<Spend, "retries">;

/** What `run --dry-run` finds. L3 is reckoned for every trace that passes the rules, which is the most it gets. */
export interface Estimate {
  stage: Stage | "pin";
  tiers: Tier[];
  traces: number;
  /** First trials. Where this is not 0, the traces do not exist yet, and tokens are a lower bound. */
  agent_runs: number;
  /** To both judges together. */
  requests: number;
  /** For a pin: the planted copies that the L2 judge would see. `L2` includes them. */
  planted_copies?: number;
  /** Caps on spend that the run would reach. */
  warnings: string[];
  L2?: JudgeEstimate;
  L3?: JudgeEstimate;
}

export interface Progress {
  /** What is being done, such as "Evaluating" or "Confirming". */
  phase: string;
  done: number;
  /** Unknown while recorded traces are streamed. */
  total?: number;
}
