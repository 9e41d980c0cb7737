// What `doctor` finds, as data. report/wording/doctor.ts has the words.

import type { Power } from "./gate.js";
import type { Nothing, Notice } from "./notice.js";
import type { CaseAdvice, PlantedDetail, PlantedFigures } from "./planted.js";

type OfCase = { id: string };
type OfJudge = { tier: string; model: string };
type Failed = { cause: string; detail: string };
type Unknown = { name: string; guess?: string };

export interface CheckupData {
  bad_input: { place?: string; problem: string; fix: string };
  /** A notice that other commands give too. It has its own advice, and `page` says more. */
  notice: { notice: Notice; page: string };
  files_sound: { cases: number; tiers: string[] };

  agent_not_run: Nothing;
  agent_answers: OfCase & { calls: number };
  agent_crashes: OfCase & { crash: string };
  agent_silent: OfCase;
  no_such_case: OfCase;
  no_trace_to_show: { id?: string; traced: string[] };
  all_traced: { traces: number; files: number };
  not_traced: { ids: string[] };
  calls_seen: { calls: number };

  user_not_asked: { model: string };
  user_speaks: { model: string };
  user_fails: { fault: string };

  judge_not_asked: OfJudge;
  judge_answers: OfJudge;
  judge_fails: OfJudge & Failed;
  judge_misquotes: OfJudge;
  verifier_not_tried: Nothing;
  verifier_works: OfCase;
  verifier_fails: OfCase & Failed;
  anchors_clear: { rubric: string };
  anchors_vague: { dimension: string; words: { word: string; score: string }[] };
  calibration_current: Nothing;
  judge_trusted: { kappa: number };
  judge_needs_work: { kappa: number };
  judge_unmeasured: { isStale: boolean; traces: number; cases: number };

  tools_known: { tools: number };
  tools_not_checked: Nothing;
  tool_not_defined: Unknown & { place: string };
  tool_not_seen: Unknown & { place: string };
  glob_names_no_tool: Unknown & { key: string };

  not_planted: Nothing;
  no_weak_case: { figures: PlantedFigures };
  /** `advice` is absent where there were no conversations to try an `expect` on. */
  weak_cases: {
    figures: PlantedFigures;
    ids: string[];
    advice?: CaseAdvice[];
    hasJudge: boolean;
    canRescore: boolean;
  };
  judge_tried: { judge: NonNullable<PlantedDetail["judge"]> };
  has_critical: Nothing;
  no_critical_rule: OfCase;
  no_critical_dimension: Nothing;
  coverage_reached: Nothing;
  rules_unchecked: OfCase & { rules: number };
  coverage_short: { stage: string; reach: number; needed: number };

  baseline_fits: Nothing;
  no_baseline: Nothing;
  baseline_stale: { changes: string[] };
  not_pinned: { ids: string[]; why: "added" | "edited" };
  other_model: { pinned: string[]; model: string };
  enough_trials: { stage: string; power: Power };

  all_recorded: { trials: number };
  pinned_without: { lacks: "recordings" | "calls" };
  recordings_lost: { notice: Notice };
  replies_not_stored: { trials: number };
}

/** One thing that `doctor` found under a check. */
export type Checkup = {
  [Code in keyof CheckupData]: { check: string; code: Code; data: CheckupData[Code] };
}[keyof CheckupData];
