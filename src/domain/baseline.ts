import type { ExpectedCall } from "./case.js";
import type { Decision, Evidence, Thresholds } from "./decision.js";
import type { ReplaySummary } from "./recording.js";
import type { Cost, JudgeIdentity, Stage } from "./run.js";
import type { Tier } from "./signal.js";

export const BASELINE_VERSION = 2;

/** Raise it when a built-in check, or the reading of traces, gives another result than before, and name the checks below. */
export const RULES_VERSION = 3;

/** The version of the rules that last corrected each check. A correction to a reader is one to every check that sees more by it. */
export const CORRECTED_IN: Record<string, number> = {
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

/** The checks that may give another result today than under this version of the rules. */
export function correctedSince(rules: number): string[] {
  return Object.keys(CORRECTED_IN).filter((name) => (CORRECTED_IN[name] as number) > rules);
}

/** Fingerprints of files at the time of a pin. */
export interface PinnedFiles {
  /** Of the agent's files: without the text that git did not track and, where there was any, with it. */
  agent: string[];
  /** Of the files of traces, where those were in a repository. */
  traces?: string;
}

/** What made the signals. Two sets of signals are compared only where this agrees, for the tiers in use. */
export interface Instruments {
  tiers: Tier[];
  /** The fingerprint of the checks. */
  checks: string;
  judge: JudgeIdentity | null;
  /** The fingerprint of L3's sources, and its judge if it has one. */
  verify: { fingerprint: string; judge: JudgeIdentity | null } | null;
}

/** The file's first line. It holds no time, so pinning the same traces again changes nothing. */
export interface BaselineHeader extends Instruments {
  version: 1 | typeof BASELINE_VERSION;
  /** The version of the rules that gave the signals. Format version 1 does not say, and had version 1. */
  rules?: number;
  agent_version: string | null;
  agent_models: string[];
  /** Set where it was pinned from recorded traces. */
  files?: PinnedFiles;
  /** The model that played the user, if one did, and the fingerprint of its settings. */
  user?: { model: string; settings: string };
  /** Set where it was pinned with recordings. */
  recorded?: {
    /** The names of the key variables that the agent had. Absent where its model calls were not recorded. */
    keys?: string[];
    /** The fingerprint of the config's `tools`. */
    tools?: string;
  };
  /** The fingerprint of the thresholds, the gate and the stages. Signals do not depend on them. */
  policy: string;
  thresholds: Thresholds;
}

/**
 * What a trial was up to and including a pin: 1 if not rejected, 0 if rejected, null if it did not exist. Pins are
 * numbered from 1. Only changes are kept, oldest first, so a pin touches just the lines of trials that changed.
 */
export type EarlierResult = [pin: number, kept: 0 | 1 | null];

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

/** What a case without `expect.calls` expects, from the first pinned trial that L3 verified as good. */
export interface Learned {
  trial: number;
  calls: ExpectedCall[];
  /** False where too few pinned trials came after it. Its failures are then shown, and decide nothing. */
  isCompared: boolean;
}

/** How far learning got, among the pinned cases that have no `expect.calls`. */
export interface LearningCounts {
  cases: number;
  learned: number;
  /** The ids of those whose first good trial came too late to leave trials to compare with. */
  tooLate: string[];
  /** Of those, how many have only one pinned trial. */
  single: number;
  neverGood: number;
}

export interface PinnedCase {
  /** Of the case as it stood when it was pinned. */
  fingerprint: string;
  /** Of the case's own fields, which the agent sees. Absent where it has none, and in format version 1. */
  fields?: string;
  /** By trial, for those that have changed from one pin to the next. */
  earlier?: Record<number, EarlierResult[]>;
  trials: Evidence[];
  /** These two are worked out for a run with `checks.learn`, and are not stored. */
  learned?: Learned;
  neverGood?: true;
}

export interface Baseline {
  header: BaselineHeader;
  /** By case id. */
  cases: Map<string, PinnedCase>;
}

/** The most trials that a case has. */
export function pinnedTrials({ cases }: Baseline): number {
  return [...cases.values()].reduce((most, { trials }) => Math.max(most, trials.length), 0);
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
export interface PinResult {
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
  /** What `checks.learn` makes of this baseline. */
  learning?: LearningCounts;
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
