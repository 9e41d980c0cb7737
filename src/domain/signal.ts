import * as z from "zod";
import { share, text, whole } from "./fields.js";

export const TIERS = ["L1", "L2", "L3"] as const;
export const tierSchema = z.enum(TIERS);
export type Tier = z.output<typeof tierSchema>;

/** What a judge found on one dimension of a rubric. */
export const judgementSchema = z.object({
  /** From 1 to 5. */
  rating: z.number(),
  quote: text,
  quote_found: z.boolean(),
  /** Each vote's or panel member's rating, where there was more than one. */
  votes: z.array(z.number()).optional(),
  rubric_version: text,
  rubric_hash: text,
  model: text,
});
export type Judgement = z.output<typeof judgementSchema>;

/** One thing that a check found wrong, as data. Causes are groups of these, and reports mark their steps. */
export const faultSchema = z.object({
  /** For a check that finds several kinds, such as `unexpected_call`, `missing_call` or `wrong_argument`. */
  kind: text.optional(),
  tool: text.optional(),
  /** What is wrong or missing: the path of an argument or of the state, such as `flights[0].date`, or a quoted text. */
  path: text.optional(),
  /** The index of the faulty step in the trace's steps. Absent where the fault is that something never happened. */
  step: whole.optional(),
  /** The index of the faulty call among that step's calls. Absent where the step's text is at fault. */
  call: whole.optional(),
});
export type Fault = z.output<typeof faultSchema>;

/** One check's finding. */
export const signalSchema = z.object({
  name: text,
  tier: tierSchema,
  passed: z.boolean(),
  /** From 0 to 1. */
  score: share,
  critical: z.boolean(),
  detail: text,
  /** Its share of the tier's confidence. Without one, it gets an equal share. */
  weight: z.number().optional(),
  /** A failure that is no proof of a bad trace, because L3 knows better: a judge's veto. */
  yields_to_l3: z.boolean().optional(),
  /** The agent at fault, in a trace of several. */
  agent: text.optional(),
  /** For a failure: what `detail` says, as data and in the same order. A baseline keeps no steps. */
  faults: z.array(faultSchema).optional(),
  /** Set where a failure may have had more faults than these, which an old baseline did not keep. */
  has_more_faults: z.literal(true).optional(),
  judgement: judgementSchema.optional(),
  /** A failure of a check that the baseline lacks. It is shown, and has no part in the decision. */
  not_pinned: z.literal(true).optional(),
});
export type Signal = z.output<typeof signalSchema>;

/** Why a judge's scores cannot settle a trace. */
export const doubtSchema = z.enum(["judges_disagree", "quote_not_found", "judge_unsure"]);
export type Doubt = z.output<typeof doubtSchema>;

export interface Signals {
  status: "checked";
  signals: Signal[];
  /** Signals that were expected and could not be checked, such as a token budget on a trace with no usage. */
  unchecked?: number;
  doubt?: Doubt;
  /** The judge's statement of the user's need, and its own confidence from 0 to 1. */
  judge?: { request: string; confidence: number };
  /** L3's finding of truth. Absent where it has none for this trace. */
  verified?: boolean;
}

export interface Failure {
  status: "failed";
  /** A short code, such as `judge_unreachable`. It becomes the decision's reason. */
  cause: string;
  /** What went wrong and how to fix it, as a sentence or two. */
  detail: string;
  /** What other checks of the tier still found. */
  signals?: Signal[];
}

/** What a tier, or one part of it, made of a trace. It never decides. */
export type Finding = Signals | Failure;

export type Findings = Partial<Record<Tier, Finding>>;

/** The L1 signals whose failure is a hard error: a new kind of these blocks without a noise test. */
export const HARD_ERRORS = [
  "has_output",
  "known_tools",
  "valid_arguments",
  "forbidden_tools",
  "forbidden_text",
] as const;
export const hardErrorSchema = z.enum(HARD_ERRORS);
export type HardError = z.output<typeof hardErrorSchema>;

/** The checks that hold a trial against its case's pinned trials. The gate tests them, and they reject nothing. */
export const BEHAVIOUR_CHECKS = ["usual_actions", "unsourced_facts"] as const;
export type BehaviourCheck = (typeof BEHAVIOUR_CHECKS)[number];

/** The checks that compare a trace with its case's `expect`. */
export const EXPECTATION_CHECKS: string[] = [
  "expected_calls",
  "expected_state",
  "required_facts",
  "criteria",
];

export function isBehaviourCheck(name: string): boolean {
  return BEHAVIOUR_CHECKS.some((check) => check === name);
}
