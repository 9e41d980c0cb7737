import * as z from "zod";
import { decisionSchema } from "./decision.js";
import { text, texts, whole } from "./fields.js";
import { intervalSchema, metricSchema } from "./metric.js";
import { plantedDetailSchema, plantedSummarySchema } from "./planted.js";

/** The gravest first. */
export const VERDICTS = ["block", "error", "inconclusive", "pass"] as const;
export const verdictSchema = z.enum(VERDICTS);
export type Verdict = z.output<typeof verdictSchema>;

/** One reason for a verdict, in plain text. The names of cases and scenarios in it are users' text. */
export const reasonSchema = z.object({
  verdict: verdictSchema,
  /** Such as `significant_drop`, `must_pass`, `hard_error`, `floor`, `missing_trace` or `bar_moved`. */
  code: text,
  /** Lower case, with no full stop: it follows "Blocked: " in a headline. */
  message: text,
  /** How sure a block is, as a sentence. */
  certainty: text.optional(),
  /** What to do about it, as a sentence. */
  next: text,
  /** The cases that caused it. */
  cases: texts,
});
export type Reason = z.output<typeof reasonSchema>;

/** One trace that shows a cause. */
export const causeExampleSchema = z.object({
  case_id: text,
  trial: whole,
  /** What the check or the judge said of it. */
  finding: text,
  /** The index of the faulty step, and of the call in it. Absent where no one step is at fault. */
  step: whole.optional(),
  call: whole.optional(),
});

/** A finding that this run has more often than the baseline. */
export const causeSchema = z.object({
  /** One sentence with no full stop. Users' names in it stand in backticks. */
  summary: text,
  /** The cases that have the finding, those that got worse first. */
  cases: texts,
  /** How many cases have it in the baseline, given as many trials. Null where there is none to compare with. */
  baseline: whole.nullable(),
  /** The name of the check or the dimension. */
  check: text,
  example: causeExampleSchema,
  /** Runs `cases` again or, of very many, the first `command_cases`. Absent at `patrol`. */
  command: text.optional(),
  command_cases: whole.optional(),
  /** How the example first differs from a pinned trial. Lines start with "- " (pinned), "+ " (now) or two spaces. */
  diff: texts.optional(),
});
export type Cause = z.output<typeof causeSchema>;

export const tallySchema = z.object({
  /** Trials not rejected. */
  kept: whole,
  trials: whole,
});
export type Tally = z.output<typeof tallySchema>;

export const CHANGE_KINDS = [
  "broken",
  "flaky",
  "failing",
  "fixed",
  "new",
  "changed",
  "removed",
  "quarantined",
] as const;

export const caseChangeSchema = z.object({
  id: text,
  scenario: text.optional(),
  /**
   * `broken` never failed in the baseline and now fails most of its trials, or passed there and blocks by
   * a rule of its own; `flaky` fails now, and both passes and fails on one side; `failing` fails on both sides;
   * `fixed` failed every baseline trial and now passes.
   */
  kind: z.enum(CHANGE_KINDS),
  baseline: tallySchema,
  candidate: tallySchema,
  /** The case's confirming trials, which `candidate` leaves out. */
  confirming: tallySchema.optional(),
  quarantine: z.object({ reason: text, until: text }).optional(),
  note: text.optional(),
});
export type CaseChange = z.output<typeof caseChangeSchema>;

/** The share of traces that call a tool. Where there is a baseline, it is of the cases that both sides have. */
export const toolUseSchema = z.object({
  name: text,
  baseline: z.number().nullable(),
  candidate: z.number(),
});
export type ToolUse = z.output<typeof toolUseSchema>;

/** What the agent said in one turn, beside what it said in the baseline. Both texts are masked and short. */
export const changedAnswerSchema = z.object({
  case_id: text,
  before: text,
  now: text,
  /** How far it is from every pinned answer. It only puts answers in order. */
  distance: z.number(),
});
export type ChangedAnswer = z.output<typeof changedAnswerSchema>;

/** A tool or a model call that some cases have gained or lost. A model call goes by the start of its instructions. */
export const changedCallSchema = z.object({
  kind: z.enum(["tool", "model", "write", "failure"]),
  name: text,
  change: z.enum(["appeared", "vanished"]),
  cases: whole,
});
export type ChangedCall = z.output<typeof changedCallSchema>;

export const rateSchema = z.object({
  estimate: z.number(),
  /** An exact 95% upper bound, over cases. */
  upper: z.number(),
  /** The traces and cases behind it. */
  traces: whole,
  cases: whole,
});
export type Rate = z.output<typeof rateSchema>;

export const groupRiskSchema = z.object({
  /** This run's traces that were let through in this way without L3. */
  let_through: whole,
  /** Each is null where the evidence has no trace to reckon it from. */
  bad_among_let_through: rateSchema.nullable(),
  let_through_among_bad: rateSchema.nullable(),
  /** A 95% prediction bound on how many of `let_through` are bad, if this agent is like the one that was measured. */
  bad_at_most: whole.optional(),
});
export type GroupRisk = z.output<typeof groupRiskSchema>;

export const measuredRiskSchema = z.object({
  /** Only `audit` was measured on this agent. */
  source: z.enum(["audit", "calibration", "baseline", "labels"]),
  verified_traces: whole,
  passed: groupRiskSchema,
  deferred: groupRiskSchema,
});
export type MeasuredRisk = z.output<typeof measuredRiskSchema>;

export const sightSchema = z.object({
  share: z.number(),
  /** The pinned cases that have a bad trace. */
  bad_cases: whole,
  /** The share counts what `usual_actions` and `unsourced_facts` catch, since the tiers alone catch too little. */
  by_comparison: z.literal(true).optional(),
});
export type Sight = z.output<typeof sightSchema>;

export const falsePassSchema = z.intersection(
  z.object({
    /** The largest drop in the primary metric that this verdict could have missed. Null with no comparison. */
    missed_drop: z.number().nullable(),
    /** Where the baseline has L3: the share of its bad traces that this stage catches. `missed_drop` allows for it. */
    catches: sightSchema.optional(),
    /** What this stage makes of the faults that were planted in the baseline's conversations. */
    planted: plantedSummarySchema.optional(),
    planted_detail: plantedDetailSchema.optional(),
  }),
  z.discriminatedUnion("state", [
    z.object({ state: z.literal("verified") }),
    z.object({ state: z.literal("unknown"), let_through: whole }),
    measuredRiskSchema.extend({ state: z.literal("measured") }),
    measuredRiskSchema.extend({ state: z.literal("stale"), changed: texts }),
  ]),
);
export type FalsePass = z.output<typeof falsePassSchema>;

export const gateResultSchema = z.object({
  verdict: verdictSchema,
  exit_code: z.literal([0, 1, 2]),
  /** The messages of `grounds`. */
  reasons: texts,
  /** Never empty. Those for the verdict come first. */
  grounds: z.array(reasonSchema),
  /** The label that let this run through, if one did. */
  overridden_by: text.optional(),
  /** Of traces, without the confirming ones. */
  counts: z.record(decisionSchema, whole),
  /** What `pass_rate` and `pass_k` count. */
  rate_of: z.enum(["passed", "not rejected"]),
  /** Null with no traces. */
  pass_rate: z.number().nullable(),
  pass_k: z.array(z.number()),
  /** Where L3 audited this run: the share of its traces that are truly good, with a 95% interval. */
  corrected_pass_rate: intervalSchema.extend({ estimate: z.number() }).optional(),
  /** Only for a run in rounds: how many it took, of the most that it could. */
  rounds: z.object({ run: whole, most: whole }).optional(),
  metrics: z.array(metricSchema),
  tool_use: z.array(toolUseSchema).optional(),
  false_pass: falsePassSchema,
  /** Every case but those that pass on both sides. */
  changes: z.array(caseChangeSchema),
  /** Cases that the verdict rests on. Fewer than `cases_total` after an early stop. */
  cases_used: whole,
  cases_total: whole,
  stopped_early: z.boolean(),
  /** Sentences of advice and context, such as to pin again after a gain. */
  notes: texts,
  /** Only at `patrol`, where each case is one production trace and `changes` are the rejected ones. */
  patrol: z
    .object({
      /** The fingerprint of the sampled traces. */
      sample: text,
      /** How many traces they were drawn from. */
      population: whole,
      /** The earlier runs that stand as the baseline. */
      runs: whole,
    })
    .optional(),
});
export type GateResult = z.output<typeof gateResultSchema>;

/** What one side of `compare` tested, and what a trace of it used on the cases that both sides have. */
export interface ComparedSide {
  /** Of its file or folder. */
  name: string;
  models: string[];
  version: string | null;
  /** Each is a mean, or null where the results do not record it. */
  cost: number | null;
  tokens: number | null;
  seconds: number | null;
}

export interface CompareResult extends GateResult {
  /** Absent for two plain tables, which do not say what they tested. */
  sides?: { base: ComparedSide; candidate: ComparedSide };
}

/** A score of the base that is `empty` in some of the candidate's `rows`. */
export interface ScoreGap {
  name: string;
  rows: number;
  empty: number;
  /** Whether the candidate has it half as often as the base, or less. */
  isMost: boolean;
}
