import type { Cost } from "./cost.js";
import type { Decision } from "./decision.js";
import type { Advice, PlantedFigures } from "./planted.js";
import type { ReplaySummary } from "./recording.js";
import type { Shard, Stage } from "./run.js";
import type { Tier } from "./signal.js";

/** Raise it when a built-in check, or the reading of traces, gives another result than before, and name the checks below. */
export const RULES_VERSION = 3;

/** The version of the rules that last corrected each check. A correction to a reader is one to every check that sees more by it. */
const CORRECTED_IN: Record<string, number> = {
  has_output: 3,
  output_format: 3,
  known_tools: 3,
  valid_arguments: 3,
  forbidden_tools: 3,
  forbidden_text: 3,
  allowed_tools: 3,
  expected_calls: 3,
  required_facts: 3,
  length: 3,
  repeated_calls: 3,
  tool_errors: 3,
};

/** The same for the config's policies and a user's own checks, which are told which calls failed. */
const OWN_CORRECTED_IN = 3;

/** The checks that may give another result today than under this version of the rules. */
export function correctedSince(rules: number, ownNames: readonly string[] = []): string[] {
  const builtIn = Object.keys(CORRECTED_IN).filter((name) => (CORRECTED_IN[name] as number) > rules);
  return OWN_CORRECTED_IN > rules ? [...builtIn, ...ownNames] : builtIn;
}

/** A fall in the share of trials not rejected, on the cases that both sides have. */
export interface Fall {
  cases: number;
  before: number;
  now: number;
}

export interface Decay extends Fall {
  /** 1 for the pin before the baseline. */
  pinsAgo: number;
}

/** What gave some confidences. A measure made from them holds only while this stays the same. */
export interface Origin {
  rubric_hash: string | null;
  judge_fingerprint: string | null;
  /** Null for confidences from a table, which no check of ours had a part in. */
  checks_fingerprint: string | null;
  /** Empty where they are not known. */
  agent_models: string[];
}

export interface StageOutlook extends Outlook {
  stage: Stage;
  /** What one more step of depth would give: the pinned trials of each case, and the runs of the agent that it takes. */
  deeper?: Pick<Outlook, "detectable_drop" | "inconclusive_rate"> & {
    pinned: number;
    agent_runs: number;
    command: string;
  };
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
export interface PinResult extends PlantedFigures {
  /** What was pinned anew: every case, those of `--case` or `--new-cases`, more trials, old trials, or one shard. */
  did: "all" | "cases" | "trials" | "rescore" | "shard" | "merge";
  /** The cases that it was done for. */
  cases_pinned: number;
  shard?: Shard;
  /** The file's path. */
  baseline: string;
  /** The recordings' folder, where there is one. */
  recordings?: string;
  replay?: ReplaySummary;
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
  /** For the weak cases among those that were pinned anew. */
  advice?: Advice;
  /** How this baseline is weaker than those it replaces. `warnings` begins with these. */
  weaker: string[];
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
