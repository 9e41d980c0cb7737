import * as z from "zod";
import { share, text, texts, whole } from "./fields.js";
import { pathFactsSchema } from "./metric.js";
import type { Tier } from "./signal.js";
import { doubtSchema, hardErrorSchema, signalSchema, tierSchema } from "./signal.js";

export const decisionSchema = z.enum(["pass", "reject", "defer", "error"]);
export type Decision = z.output<typeof decisionSchema>;

/** Which batch of trials a trace belongs to. Every round after the first is `further`. Deltas and intervals leave out the confirming ones. */
export const roundSchema = z.enum(["first", "confirming", "further"]);
export type Round = z.output<typeof roundSchema>;

export const truthSchema = z.object({
  good: z.boolean(),
  /** The chance that this trace was sent to L3: 1 where all like it are, the audit's share for an early pass, 0 for a label alone. */
  probability: share,
});
export type Truth = z.output<typeof truthSchema>;

/** A decided trace, as much of it as the gate needs. */
export const observationSchema = pathFactsSchema.partial().extend({
  trial: whole,
  round: roundSchema,
  decision: decisionSchema,
  /** For an `error`: what went wrong, and the fix. */
  error: text.optional(),
  /** The L2 judge's ratings from 1 to 5, or a table's numeric columns. Empty if not judged. */
  dimensions: z.record(text, z.number()),
  /** The dimensions whose quote is not in the trace. Their ratings are shown, and the gate leaves them out. */
  unproven: texts.optional(),
  /** Why a judge could not settle a trace that stayed deferred, or was rejected for want of a further tier. */
  doubt: doubtSchema.optional(),
  hard_errors: z.array(hardErrorSchema),
  /** Absent for a table's row. */
  signals: z.array(signalSchema).optional(),
  /** The pinned trial that this one was replayed from, if it took at least one of its replies. */
  paired_with: whole.optional(),
  /** What the tiers before L3 made of the trace, and the deepest of them that ran. */
  early: z
    .object({
      decision: decisionSchema,
      reason: text.optional(),
      confidence: share.nullable(),
      tier: tierSchema,
    })
    .optional(),
  /** L3's finding. A trace that L1 rejects is bad at every stage, so it counts as found bad. */
  truth: truthSchema.optional(),
  /** Beside `actions`: what any tier, label or outcome says of the trace, whether or not this stage asks. */
  known_good: z.boolean().optional(),
});
export type Observation = z.output<typeof observationSchema>;

/** A line of `decisions.jsonl`. */
export const decidedTraceSchema = observationSchema.extend({
  case_id: text,
  scenario: text.optional(),
  reason: text,
  /** The tiers that ran. */
  tiers: z.array(tierSchema),
  /** Null where the deepest tier gave no signals. */
  confidence: share.nullable(),
  coverage: share,
  signals: z.array(signalSchema),
  judge: z.object({ request: text, confidence: share }).optional(),
  /** The fingerprint of the trace's steps, which labels are tied to. Left out where only L1 ran and the case has no label. */
  trace_hash: text.optional(),
});
export type DecidedTrace = z.output<typeof decidedTraceSchema>;

/** `accept` and `reject` are null where a calibration found that no threshold is safe. */
export const thresholdsSchema = z.object({
  accept: share.nullable(),
  reject: share.nullable(),
  coverage: share,
  band: share,
});
export type Thresholds = z.output<typeof thresholdsSchema>;

/** All that turns findings into a decision. The baseline is replayed under the same policy as the run. */
export interface CascadePolicy {
  /** The tiers that the config has, in order, whether or not this stage uses them. */
  configured: readonly Tier[];
  maxTier: Tier;
  /** `full` goes on to the last allowed tier with every trace that L1 does not reject. */
  mode: "cascade" | "full";
  thresholds: Thresholds;
  /** The L2 judge was measured and found unusable: it passes nothing and vetoes nothing. */
  advisory: boolean;
  /** The share of traces let through early that go to L3 all the same. */
  audit: number;
  /** The config verifies by something else than the outcome, so a good outcome verifies nothing. */
  outranksOutcome?: true;
  seed: number;
}

/** The looks that a run may take. They fix the split of alpha, whether or not they are taken. */
export interface Looks {
  /** Whether a case can be run again, to confirm a failure. */
  confirming: boolean;
  /** Whether the run may block before every case has run. */
  early_stop: boolean;
  /** The fewest and the most trials of a case. Without it, the trials that count are a fixed set. */
  rounds?: { first: number; last: number };
  /** The most runs after each case's first trials. */
  max_extra_runs?: number;
}

/** One case's trials on both sides. The gate, the plan and the pipeline all work on this. */
export interface CaseResults {
  id: string;
  scenario?: string;
  must_pass: boolean;
  /** Where it is defined, such as "cases.jsonl:12". */
  place?: string;
  /** Set while a quarantine holds: the case is reported and has no part in the verdict. */
  quarantine?: { reason: string; until: string };
  /** The case was edited after it was pinned, so its `baseline` is empty. A new case's is empty too. */
  changed?: boolean;
  /** The tools that the case is expected to call, for the table by tool. */
  tools: string[];
  /** The pinned trials, decided again under this run's stage and thresholds. None of them is an error. */
  baseline: Observation[];
  /** This run's trials, without the confirming ones. */
  trials: Observation[];
  confirming: Observation[];
}

export interface CaseConfidence {
  case_id: string;
  confidence: number;
}
