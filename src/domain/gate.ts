// What the gate is told, and what it answers. It answers in data, which report/wording/ puts into words.

import type { Decay, Outlook } from "./baseline.js";
import type { Observation } from "./decision.js";
import type { ChangedMetric, MeasureName, Metric, MetricSpec } from "./metric.js";
import type { CaseChange, GateResult, Rate, ScoreGap, Sight, Tally, Verdict } from "./result.js";
import type { Shard } from "./run.js";
import type { HardError } from "./signal.js";

/** The config's `gate` section. */
export interface GatePolicy {
  alpha: number;
  margin: number;
  min_drop: number;
  max_errors: number;
  floors?: { pass_rate?: number; dimensions?: Record<string, number>; scenarios?: Record<string, number> };
  limits?: Partial<Record<MeasureName, Limit>>;
  max_false_pass?: number;
  never?: string[];
  scores?: string[];
}

export type Limit = Partial<Record<"max" | "max_rise" | "max_p95" | "max_p95_rise", number>>;

/** Sizes that would each settle a run. One is left out where no size within reason would. */
export interface Sizes {
  /** The sizes as they are. */
  now: { cases: number; pinned: number; trials: number };
  /** Trials of each case, in a run and in the baseline. */
  more?: { trials: number; pinned: number };
  cases?: number;
}

/** What a floor is under. Without a `name`, it is the pass rate of the whole set. */
export interface Floor {
  of: "scenario" | "dimension";
  name?: string;
  least: number;
}

/** Earlier patrol runs that were measured in another way, and what has changed since the latest of them. */
export interface Restart {
  runs: number;
  changed: string[];
}

export interface Failures {
  failed: number;
  trials: number;
}

/** The cases that their own tests proved broken, with the failures of them all on both sides. */
export interface BrokenCases {
  ids: string[];
  pinned: Failures;
  now: Failures;
}

type ReasonData =
  /** Either the metric's mean is significantly worse, or some cases broke, or both. */
  | {
      code: "significant_drop";
      metric: ChangedMetric;
      better: MetricSpec["better"];
      isMeanWorse: boolean;
      /** How often the gate may block an unchanged agent. */
      alpha: number;
      broken?: BrokenCases;
    }
  /** `sight` is set where a pass takes more than the metric's own interval shows. */
  | { code: "drop_not_ruled_out"; metric: ChangedMetric; margin: number; sizes?: Sizes; sight?: Sight }
  /** Its cases are new or edited, and mostly fail. */
  | { code: "unpinned_failures"; isAnyEdited: boolean }
  /** `rejected` counts the new and edited cases that have a rejected trial. */
  | { code: "no_drop"; metric: ChangedMetric; significant: boolean; rejected: number; rulesOnly: boolean }
  | { code: "must_pass" }
  | { code: "never"; check: string }
  /** Without a metric, its cases still wait for confirming trials. */
  | { code: "unsettled"; metric?: ChangedMetric }
  | { code: "cannot_see"; sight: Sight }
  | { code: "too_few_compared"; lost: number; pinned: number; margin: number }
  | { code: "corrected_checks"; checks: string[] }
  /** `items` are the new forbidden texts or tools, where the baseline has others. */
  | { code: "hard_error"; check: HardError; items?: string[]; everyCaseCrashed: boolean }
  | { code: "no_cases"; quarantined: boolean }
  | { code: "missing_trace"; total: number; place?: string }
  /** `unproven` are must_pass cases. `example` has the commonest of the `causes`. */
  | {
      code: "errors";
      errors: number;
      traces: number;
      unproven: string[];
      example: Observation;
      causes: number;
    }
  /** `path` is set where a baseline was asked for by name. */
  | { code: "no_baseline"; path?: string }
  /** `canRescore`: its recordings are whole. `needsVersion`: its rubric was edited under the same version. */
  | { code: "incomparable_baseline"; differences?: string[]; canRescore?: boolean; needsVersion?: boolean }
  | { code: "baseline_all_rejected" }
  | { code: "nothing_compared"; compared: number; total: number }
  | { code: "short_history"; found: number; needed: number; restart?: Restart }
  /** The level lies from `low` to `high`, which differ where traces are missing or are errors. */
  | { code: "floor" | "floor_met" | "floor_unchecked"; floor: Floor; low: number; high: number }
  | { code: "unknown_floor"; floor: Required<Floor>; known: string[] }
  | { code: "limit"; name: string; key: "max" | "max_rise"; most: number; level: number; metric: Metric }
  /** `pinned` is the baseline's percentile, where the limit is on its rise. */
  | { code: "p95_limit"; name: string; most: number; level: number; pinned?: number }
  | { code: "limit_unchecked"; name: string; lacking: "run" | "baseline" }
  | { code: "false_pass_unknown"; stale: string[] }
  | { code: "false_pass_limit"; rate: Rate; most: number }
  | { code: "shard"; shard: Shard }
  | OutsideReason;

/** Found outside the gate, which weighs them with its own. */
export type OutsideReason =
  | { code: "bar_moved"; changes: number; label: string }
  /** `files` is empty where they cannot be named. */
  | { code: "old_traces"; files: string[] }
  | { code: "slow_fall"; decay: Decay }
  /** Its cases are the unchecked ones whose conversations changed. */
  | { code: "unchecked_cases"; unchecked: number; total: number }
  | ({ code: "known_bad" } & KnownBad)
  | ({ code: "known_bad_uncompared"; canPin: boolean } & KnownBad)
  | { code: "part"; run: number; total: number; wholeRun: string }
  | { code: "missing_score"; gap: ScoreGap; guess?: string }
  | { code: "missing_assertion" };

/** One reason for a verdict, and the cases that caused it. With `failsCheck`, it fails even where inconclusive runs only warn. */
export type GateReason = { verdict: Verdict; cases: string[]; failsCheck?: boolean } & ReasonData;

/** Something that a reader should know beside the reasons. */
export type GateNote =
  | { code: "did_not_recur"; reason: GateReason }
  | { code: "rejected_uncompared" | "new" | "changed" | "removed" | "quarantined"; names: string[] }
  | { code: "stopped_early" | "passed_not_tested" | "better" }
  | { code: "confirmed"; runs: number; cases: number }
  | { code: "mix_differs"; rate: number; reweighted: number; compared: number }
  | { code: "tolerated_errors"; errors: number }
  | { code: "within_min_drop" | "fell_by_fixes"; metric: ChangedMetric }
  | { code: "new_check_failure" | "check_not_pinned"; check: string; names: string[] }
  | { code: "rules_cannot_see"; sight: Sight }
  | { code: "actions_not_compared"; names: string[] }
  | { code: "same_sample" }
  | { code: "history_size"; traces: number; runs: number }
  /** Earlier runs that blocked. They are `used` only where too few others are left. */
  | { code: "history_blocked"; runs: number; used: boolean }
  | { code: "new_scenarios"; names: string[] };

/** A case that did not simply pass on both sides, with what its note is made from. */
export interface ChangedCase extends Omit<CaseChange, "note"> {
  confirming: Tally;
}

/** The gate's answer: a GateResult before it has words. */
export interface Assessment extends Omit<GateResult, "reasons" | "grounds" | "notes" | "changes"> {
  /** Never empty. Those for the verdict come first. */
  reasons: GateReason[];
  notes: GateNote[];
  /** Notes that a reader must not miss. */
  warnings: GateNote[];
  changes: ChangedCase[];
}

/** What a pinned set can detect: an Outlook before it has words. */
export interface Power extends Omit<Outlook, "notes" | "warnings"> {
  /** Trials of each case in the baseline. 0 where no pinned case passes. */
  pinned: number;
  /** Only where an unchanged agent is inconclusive too often: what would cure that. */
  needs?: Sizes;
  /** The must_pass cases that fail some, and all, of their pinned trials. */
  must_pass: { flaky: string[]; failing: string[] };
}

/** Whether this is a pull request that changed the gate's settings, and has no approval yet. */
export function awaitsApproval(found: GateReason): boolean {
  return found.code === "bar_moved";
}

/** Traces that their label or outcome fails, in cases whose other trials have none. */
export interface KnownBad {
  bad: number;
  traces: number;
}
