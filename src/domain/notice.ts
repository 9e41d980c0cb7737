// What a reader should know beside a result. It is data until a shell shows it, so no decision can rest on its words.
// report/wording/notices.ts has the words, and does not compile without those of a new code.

import type { AgreeNotices } from "./agree.js";
import type { Decay, Fall } from "./baseline.js";
import type { CalibrateNotices } from "./calibrate.js";
import type { KnownBad, Power } from "./gate.js";
import type { ReplayNotices } from "./recording.js";
import type { ScoreGap, Sight } from "./result.js";
import type { LabelNotices } from "./review.js";
import type { Stage } from "./run.js";
import type { Unread } from "./trace.js";

/** The data of a notice that has none. */
export type Nothing = Record<never, never>;

export interface TraceNotices {
  unread: { kind: Unread["kind"]; traces: number; names: string[]; case_id: string; place?: string };
  copied_files: { copies: number; file: string; of: string };
  cut_line: { place: string };
  no_scenario_field: { field: string; fields: string[] };
  stray_traces: { ids: string[] };
  trials_not_used: Nothing;
  later_trials: { trials: number };
  masked_traces: { traces: number };
  /** `by` says what showed that the agent is the same: its files, or the shell's knowledge of all its settings. */
  reused_trials: { trials: number; by: "files" | "shell" | "unfinished_pin" };
  /** From a shard of an earlier release, which stored its notices in words. */
  said: { sentence: string };
  not_resumed: { why: "changed" | "unknown" };
}

export interface CheckNotices {
  unchecked_cases: { ids: string[]; total: number };
  quarantine_ended: { ids: string[] };
  unused_policy: { name: string; when: string[]; guess?: string };
  unused_agent: { name: string; seen: string[] };
  time_unchecked: { keys: string[]; replayed: number; traces: number; live: string };
  known_bad: KnownBad & { cases: string[]; canPin: boolean };
  lost_labels: { cases: string[]; traces: string[] };
  unmatched_labels: { cases: string[] };
  empty_audit: { stage: Stage };
}

export interface ModelNotices {
  same_model: { model: string };
  advisory_judge: { isVerified: boolean };
  stale_calibration: { changes: string[] };
  no_safe_threshold: Nothing;
  /** Each pair is the figure at calibration, and then in this run. */
  drift: { means: [number, number]; gap: number; bands: [number, number] };
  kept_ratings: { traces: number };
  misquoted: { model: string; traces: number; judged: number };
  traces_cut: { traces: number; setAside: number };
  criteria_unsettled: { traces: number };
  criteria_not_judged: { cases: number };
  criteria_passed_over: { traces: number; hasJudge: boolean };
  copies_not_judged: { copies: number };
  not_cached: { problem: string };
  /** `who` is the caller, as its errors name it. */
  parameter_refused: { who: string; parameter: string; instead: string };
  no_token_counts: { who: string; replies: number };
  user_changed: { before: string; now: string };
  goal_shown: { ids: string[] };
  stopped_by_cap: Nothing;
  over_cap: { key: string };
}

export interface PinNotices {
  worse_baseline: Fall;
  shallower_baseline: { before: number; now: number };
  slow_fall: Decay;
  lost_by_rescoring: { ids: string[] };
  repeated_traces: Nothing;
  added_only_failures: { ids: string[] };
  capped_pin: { trials: number };
  blind_stage: { stage: Stage; sight: Sight };
  nothing_passes: Nothing;
  often_inconclusive: Pick<Power, "cases" | "trials" | "inconclusive_rate" | "needs"> & { margin: number };
  flaky_must_pass: { ids: string[] };
  failing_must_pass: { ids: string[] };
}

export interface CompareNotices {
  /** `reason` is from the candidate's stored result, which has it in words. */
  own_run_blocked: { reason: string; trials: number };
  confirming_left_out: { trials: number };
  replayed_side: Nothing;
  changed_assertions: { ids: string[] };
  one_sided_scores: { names: string[] };
  score_gap: ScoreGap;
  unscored_rows: { file: string; ids: string[] };
}

export interface NoticeData
  extends TraceNotices,
    LabelNotices,
    AgreeNotices,
    CalibrateNotices,
    CompareNotices,
    CheckNotices,
    ModelNotices,
    PinNotices,
    ReplayNotices {}

export const NOTICE_LEVELS = ["warning", "note"] as const;

/** A reader must not miss a `warning`. A `note` is context. */
export type Notice = {
  [Code in keyof NoticeData]: { code: Code; level: (typeof NOTICE_LEVELS)[number]; data: NoticeData[Code] };
}[keyof NoticeData];

export function warning<Code extends keyof NoticeData>(code: Code, data: NoticeData[Code]): Notice {
  return { code, level: "warning", data } as Notice;
}

export function note<Code extends keyof NoticeData>(code: Code, data: NoticeData[Code]): Notice {
  return { code, level: "note", data } as Notice;
}

/** The notices that apply, in a list that has `false` or nothing for those that do not. */
export function applying(...notices: (Notice | false | undefined)[]): Notice[] {
  return notices.filter((notice) => notice !== false && notice !== undefined);
}
