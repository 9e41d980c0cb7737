import type { Decision } from "./decision.js";
import type { Cost, Stage } from "./run.js";
import type { Tier } from "./signal.js";

export interface StageOutlook extends Outlook {
  stage: Stage;
}

export interface FailingCase {
  id: string;
  /** Trials that were not rejected. */
  kept: number;
  trials: number;
  /** What the first rejected trial failed on. */
  detail: string;
}

/** What `pin` wrote, and what a gate on it will be able to tell. */
export interface PinResult {
  /** The file's path. */
  baseline: string;
  agent_version: string | null;
  judge_model: string | null;
  tiers: Tier[];
  cases: number;
  /** The most trials that a case has. */
  trials: number;
  traces_added: number;
  /** Of all pinned traces, after every tier. */
  counts: Record<Decision, number>;
  /** Cases with both rejected and other trials. */
  flaky: FailingCase[];
  /** Cases whose every trial is rejected, which therefore guard nothing. */
  failing: FailingCase[];
  /** For `pr` and `release`: how small a drop the set can detect, and how often a run is inconclusive. */
  outlook: StageOutlook[];
  warnings: string[];
  cost: Cost;
}

/** What a pinned set can detect, with `trials` of each case in a run. */
export interface Outlook {
  cases: number;
  trials: number;
  /** The least drop in the primary metric that is blocked 4 times in 5. Null if not even the largest is. */
  detectable_drop: number | null;
  /** How often an unchanged agent would be inconclusive. */
  inconclusive_rate: number;
  /** Cases whose pinned trials disagree. */
  flaky: string[];
  notes: string[];
  warnings: string[];
}
