import * as z from "zod";
import type { NoStanding } from "./agree.js";
import type { Expectation } from "./case.js";
import { type DecidedTrace, decidedTraceSchema } from "./decision.js";
import { share, text } from "./fields.js";
import type { MeasuredRisk } from "./result.js";
import type { Stage } from "./run.js";
import { type Transcript, transcriptSchema } from "./transcript.js";

export const PICK_REASONS = [
  "undecided",
  "low_score",
  "judge_unsure",
  "failed_rule",
  "extreme_score",
  "random",
] as const;
export const pickReasonSchema = z.enum(PICK_REASONS);
export type PickReason = z.output<typeof pickReasonSchema>;

export const pickedSchema = z.object({
  reason: pickReasonSchema,
  /** The chance of being picked by any rule, not only by the one named. */
  probability: share.gt(0),
});
export type Picked = z.output<typeof pickedSchema>;

export const queueItemSchema = z.object({
  trace_hash: text.regex(/^\w+$/),
  picked: pickedSchema,
  decided: decidedTraceSchema,
  transcript: transcriptSchema,
});
export type QueueItem = z.output<typeof queueItemSchema>;

/** The texts that a reviewer may add, by their names in the page's form and in the sheet. */
export const TEXT_FIELDS = ["note", "must_say", "must_not_say", "reference_answer"] as const;

export type TextField = (typeof TEXT_FIELDS)[number];

/** What a reviewer gives for one trace, in the page or in a sheet. A list of phrases has one phrase a line. */
export interface ReviewAnswer extends Partial<Record<TextField, string>> {
  pass: boolean;
  dimensions: Record<string, number>;
}

/** A reviewer's last answer, if any. A page sends `revision` back, so that it cannot replace an answer it never showed. */
export interface SavedAnswer {
  answer: ReviewAnswer | undefined;
  revision: string;
}

/** Starts the name of a sheet's column of ratings, because a dimension may be called `note` or `pass`. */
export const RATING_PREFIX = "rate_";

/** What a reviewer is shown of a rubric's dimension. */
export const dimensionViewSchema = z.object({
  name: z.string(),
  description: z.string(),
  critical: z.boolean(),
  /** The lowest rating that passes. */
  floor: z.number(),
  anchors: z.partialRecord(z.string(), z.string()),
});
export type DimensionView = z.output<typeof dimensionViewSchema>;

/** All that a reviewer is shown of a trace. The page and the sheet are drawn from this alone. */
export interface TraceView {
  case_id: string;
  scenario?: string;
  transcript: Transcript;
  /** Absent in a blind review. The reason for picking a trace is hidden too, because it gives the scores away. */
  found?: { decided: DecidedTrace; picked: Picked };
}

export function traceView({ decided, picked, transcript }: QueueItem, blind: boolean): TraceView {
  const { case_id, scenario } = decided;
  return { case_id, scenario, transcript, found: blind ? undefined : { decided, picked } };
}

export interface ReviewResult {
  by: string;
  blind: boolean;
  /** The file of the reviewer's labels, as a path from the working directory. */
  file: string;
  traces: number;
  /** How many of them have this reviewer's label, from now or before. */
  labelled: number;
  saved: number;
  warnings: string[];
}

export interface ExportResult {
  file: string;
  traces: number;
  blind: boolean;
  warnings: string[];
}

export interface ImportResult {
  saved: number;
  /** Rows that say what their reviewer had said already. */
  unchanged: number;
  /** Rows that nobody filled in. */
  empty: number;
  /** The files of the reviewers' labels, as paths from the working directory. */
  files: string[];
}

/** Each list holds the ids of the labels' cases. */
export interface ReattachResult {
  /** Labels that matched no trace, and were given to the trace of their case and trial. */
  attached: string[];
  /** How many still matched their trace, and are now tied to its source too. */
  kept: number;
  unmatched: string[];
  files: string[];
}

/** A trace in the page's list. `pass` is the reviewer's own label, if they have given one. */
export interface TraceProgress {
  case_id: string;
  pass?: boolean;
}

/** A line of a file of cases. */
export interface NewCase {
  id: string;
  scenario?: string;
  input: unknown;
  must_pass?: true;
  expect?: Expectation;
  /** The reviewer's note is left out. The agent is given a case's own fields, and a note may reveal the answer. */
  origin: {
    trace_hash: string;
    case_id: string;
    stage: Stage;
    time: string;
    agent_version: string | null;
    pass: boolean;
    by: string[];
  };
}

/** A labelled trace that was not used, and why. */
export interface SkippedTrace<Why extends string> {
  /** The id that the trace itself has. */
  case_id: string;
  trace_hash: string;
  reason: Why;
  /** The case that it repeats, or the signal that failed. */
  detail?: string;
}

export type NotPromoted = "passed" | "disputed" | "no_input" | "duplicate";

export interface PromoteResult {
  /** A path from the working directory. */
  file: string;
  written: boolean;
  added: NewCase[];
  left_out: SkippedTrace<NotPromoted>[];
  /** How many labels should have become cases and could not, because no queue has their trace. */
  without_trace: number;
  not_applied: UnappliedCorrection[];
}

/** The part of a reviewer's correction that no case expects. */
export interface UnappliedCorrection {
  /** The case that stands for the trace or, where none does, the trace's own id. */
  case_id: string;
  /** Where that case is, if it was in the set before. */
  place?: string;
  /** With its personal data redacted. */
  expect: Pick<Expectation, "contains" | "forbidden_text" | "answer">;
  reason: "case_exists" | "no_case" | "personal_data" | "answer_unread" | "other_answer";
}

export type NotExported = "failed" | "lucky" | "in_regression_set" | "incomplete" | "duplicate";

export interface FineTuneResult {
  file: string;
  written: boolean;
  exported: number;
  left_out: SkippedTrace<NotExported>[];
}

/** Why a label says nothing about a run's false passes. `changed` comes with what has changed. */
export type NotInRisk = "no_run" | "production" | "not_production" | "other_tiers" | "changed" | "not_random";

export interface LabelNotices {
  labels_not_in_risk: { labels: number; why: NotInRisk; changes: string[] };
  /** They could count, and the risk rests on `source` or, without one, is unknown. */
  labels_not_used: { labels: number; source?: MeasuredRisk["source"] };
  /** The counts are of labelled traces: rated blind for this judge, rated with its scores in view, and the rest. */
  labels_give_no_standing: { why: NoStanding; blind: number; shown: number; others: number };
  rubric_not_known: Record<never, never>;
  seen_traces: { traces: number };
  labels_restored: { labels: number };
  labels_renewed: { labels: number };
}
