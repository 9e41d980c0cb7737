import type { Decision } from "./decision.js";
import type { Interval, Metric } from "./metric.js";

/** The gravest first. */
export const VERDICTS = ["block", "error", "inconclusive", "pass"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** One reason for a verdict, in plain text. The names of cases and scenarios in it are users' text. */
export interface Reason {
  verdict: Verdict;
  /** Such as `significant_drop`, `must_pass`, `hard_error`, `floor`, `missing_trace` or `bar_moved`. */
  code: string;
  /** Lower case, with no full stop: it follows "Blocked: " in a headline. */
  message: string;
  /** What to do about it, as a sentence. */
  next: string;
  /** The cases that caused it. */
  cases: string[];
}

/** One trace that shows a cause. */
export interface CauseExample {
  case_id: string;
  trial: number;
  /** What the check or the judge said of it. */
  finding: string;
  /** The index of the faulty step, and of the call in it. Absent where no one step is at fault. */
  step?: number;
  call?: number;
}

/** A finding that this run has more often than the baseline. */
export interface Cause {
  /** One sentence with no full stop. Users' names in it stand in backticks. */
  summary: string;
  /** The cases that have the finding, those that got worse first. */
  cases: string[];
  /** How many cases have it in the baseline, given as many trials. Null where there is none to compare with. */
  baseline: number | null;
  /** The name of the check or the dimension. */
  check: string;
  example: CauseExample;
  /** Runs `cases` again or, of very many, the first `command_cases`. Absent at `patrol`. */
  command?: string;
  command_cases?: number;
  /** How the example first differs from a pinned trial. Lines start with "- " (pinned), "+ " (now) or two spaces. */
  diff?: string[];
}

export interface Tally {
  /** Trials not rejected. */
  kept: number;
  trials: number;
}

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

export interface CaseChange {
  id: string;
  scenario?: string;
  /**
   * `broken` never failed in the baseline and now fails most of its trials, or passed there and blocks by
   * a rule of its own; `flaky` fails now, and both passes and fails on one side; `failing` fails on both sides;
   * `fixed` failed every baseline trial and now passes.
   */
  kind: (typeof CHANGE_KINDS)[number];
  baseline: Tally;
  candidate: Tally;
  /** The case's confirming trials, which `candidate` leaves out. */
  confirming?: Tally;
  quarantine?: { reason: string; until: string };
  note?: string;
}

/** The share of traces that call a tool. Where there is a baseline, it is of the cases that both sides have. */
export interface ToolUse {
  name: string;
  baseline: number | null;
  candidate: number;
}

export interface Rate {
  estimate: number;
  /** An exact 95% upper bound, over cases. */
  upper: number;
  /** The traces and cases behind it. */
  traces: number;
  cases: number;
}

export interface GroupRisk {
  /** This run's traces that were let through in this way without L3. */
  let_through: number;
  /** Each is null where the evidence has no trace to reckon it from. */
  bad_among_let_through: Rate | null;
  let_through_among_bad: Rate | null;
  /** A 95% prediction bound on how many of `let_through` are bad, if this agent is like the one that was measured. */
  bad_at_most?: number;
}

export interface MeasuredRisk {
  /** Only `audit` was measured on this agent. */
  source: "audit" | "calibration" | "baseline";
  verified_traces: number;
  passed: GroupRisk;
  deferred: GroupRisk;
}

export interface Sight {
  share: number;
  /** The pinned cases that have a bad trace. */
  bad_cases: number;
}

export type FalsePass = {
  /** The largest drop in the primary metric that this verdict could have missed. Null with no comparison. */
  missed_drop: number | null;
  /** Where the baseline has L3: the share of its bad traces that this stage catches. `missed_drop` allows for it. */
  catches?: Sight;
} & (
  | { state: "verified" }
  | { state: "unknown"; let_through: number }
  | ({ state: "measured" } & MeasuredRisk)
  | ({ state: "stale"; changed: string[] } & MeasuredRisk)
);

export interface GateResult {
  verdict: Verdict;
  exit_code: 0 | 1 | 2;
  /** The messages of `grounds`. */
  reasons: string[];
  /** Never empty. Those for the verdict come first. */
  grounds: Reason[];
  /** The label that let this run through, if one did. */
  overridden_by?: string;
  /** Of traces, without the confirming ones. */
  counts: Record<Decision, number>;
  /** What `pass_rate` and `pass_k` count. */
  rate_of: "passed" | "not rejected";
  /** Null with no traces. */
  pass_rate: number | null;
  pass_k: number[];
  /** Where L3 audited this run: the share of its traces that are truly good, with a 95% interval. */
  corrected_pass_rate?: Interval & { estimate: number };
  /** Only for a run in rounds: how many it took, of the most that it could. */
  rounds?: { run: number; most: number };
  metrics: Metric[];
  tool_use?: ToolUse[];
  false_pass: FalsePass;
  /** Every case but those that pass on both sides. */
  changes: CaseChange[];
  /** Cases that the verdict rests on. Fewer than `cases_total` after an early stop. */
  cases_used: number;
  cases_total: number;
  stopped_early: boolean;
  /** Sentences of advice and context, such as to pin again after a gain. */
  notes: string[];
  /** Only at `patrol`, where each case is one production trace and `changes` are the rejected ones. */
  patrol?: {
    /** The fingerprint of the sampled traces. */
    sample: string;
    /** How many traces they were drawn from. */
    population: number;
    /** The earlier runs that stand as the baseline. */
    runs: number;
  };
}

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
