import type { Expectation, Place } from "./case.js";
import type { DecidedTrace, Decision, Looks, Thresholds } from "./decision.js";
import type { GateReason } from "./gate.js";
import type { Notice } from "./notice.js";
import type { ReplaySummary } from "./recording.js";
import type { Cause, GateResult } from "./result.js";
import type { Signal, Tier } from "./signal.js";
import type { Step } from "./trace.js";

export const RECORD_VERSION = 1;

export const STAGES = ["push", "pr", "release", "patrol"] as const;
export type Stage = (typeof STAGES)[number];

export type Standing = "trusted" | "needs_work" | "unusable";

/** The kappas at which the standing changes. */
export const TRUSTED_OVER = 0.75;
export const USABLE_FROM = 0.6;

/** How well the judge agrees with people, by its weakest critical dimension. */
export type JudgeStanding =
  | { state: "never_checked" | "stale" }
  | { state: Standing; kappa: number; dimensions: { name: string; kappa: number | null; items: number }[] };

export interface Provenance {
  /** The commit, or the config's `agent.version`. Null where there is neither. */
  agent_version: string | null;
  /** The models that the traces name. */
  agent_models: string[];
  /** The next three are null where the stage uses no judge. */
  rubric: JudgeIdentity["rubric"] | null;
  judge_model: string | null;
  judge_fingerprint: string | null;
  checks_fingerprint: string;
  /** The version of the built-in rules. */
  rules_version: number;
  thresholds: Thresholds;
  seed: number;
  time: string;
  tiergate_version: string;
  /** The config file, from the working directory. */
  config: string;
  baseline: { agent_version: string | null; trials: number; agent_models?: string[] } | null;
  /** The command that makes what this run evaluated the baseline. */
  pin_command: string;
  /** The command that reproduces the run. */
  command: string;
}

/** How many traces reached a tier, and how many it settled in each way. */
export interface FunnelRow {
  tier: Tier;
  entered: number;
  pass: number;
  reject: number;
  defer: number;
  error: number;
}

/** How a pull request changes what it is measured against. */
export interface BarChange {
  /** One sentence for each change. */
  changes: string[];
  approved: boolean;
  label: string;
}

/** A line of the history: one run, in brief. */
export interface HistoryPoint {
  time: string;
  stage: Stage;
  agent_version: string | null;
  verdict: GateResult["verdict"];
  /** Rates on either side of a change in this are not comparable. */
  judge_fingerprint: string | null;
  pass_rate: number | null;
}

/** `result.json`. */
export interface RunResult extends GateResult {
  version: typeof RECORD_VERSION;
  stage: Stage;
  /** What got worse, the most important first. */
  causes: Cause[];
  /** The tiers that the stage could use. */
  tiers: Tier[];
  /** The trials of each case: the rounds that were run or, without rounds, those of the first batch. */
  trials: number;
  funnel: FunnelRow[];
  cost: Cost;
  /** Only where trials had recordings to be replayed from. */
  replay?: ReplaySummary;
  /** Set where the rules have changed since the pin, and today's were put to both sides. */
  rescored?: true;
  /** Null where the stage uses no judge. */
  judge_standing: JudgeStanding | null;
  /** Sentences that a reader must not miss, such as that nothing was judged. */
  warnings: string[];
  provenance: Provenance;
  bar?: BarChange;
  shard?: { index: number; count: number };
  /** Set where only some of the cases were chosen. Such a run never passes. */
  part?: { cases: number; of: number };
  /** Of `decisions.jsonl`, so that a folder which a kill left half old and half new is not read as one run. */
  decisions_sha256?: string;
}

/** `result.json` of a run that an error stopped before it had any figures. */
export interface StoppedRun extends Pick<GateResult, "reasons" | "grounds"> {
  version: typeof RECORD_VERSION;
  verdict: "error";
  exit_code: 2;
  /** The whole message: what is wrong, where, and the fix. */
  error: string;
}

/** The pinned trial that one of this run's is read against. */
export interface PinnedTrial {
  trial: number;
  /** Whether this run's trial was replayed from it. */
  twin: boolean;
  decision: Decision;
  /** The case's rejected pinned trials, and all of them. */
  rejected: number;
  trials: number;
  tools: string[];
  signals: Signal[];
  /** Only with recordings. */
  steps?: Step[];
}

/** A line of `transcripts.jsonl`, with secrets masked. */
export interface Transcript {
  case_id: string;
  trial: number;
  input: unknown;
  expect: Expectation;
  /** Where the case is defined, from the working directory. */
  place: Place;
  steps: Step[];
  crash?: string;
  /** The pinned trial that it was replayed from, or else a good one. */
  before?: PinnedTrial;
  /** In a review queue: the hash of the text that it was read from, for its label. */
  source_hash?: string;
}

/** A run's folder. Every report is rendered from this alone. */
export interface RunRecord {
  result: RunResult;
  /** By case, in the order of the regression set, then by trial. */
  decisions: DecidedTrace[];
  /** Of traces that were rejected or could not be evaluated, those of broken cases first, up to a cap. */
  transcripts: Transcript[];
  /** The latest runs of this stage, oldest first and this one last. */
  trend?: HistoryPoint[];
}

/** What one judge used. */
export interface Spend {
  /** Traces put to the judge. */
  traces: number;
  /** HTTP requests, retries included. */
  requests: number;
  retries: number;
  /** Replies taken from the cache. */
  cached: number;
  input_tokens: number;
  output_tokens: number;
  /** Null unless prices are configured. */
  usd: number | null;
}

export interface Cost {
  /** Runs of the agent that this run made. 0 for recorded traces. */
  agent_runs: number;
  /** With `agent.record`: the agent's live model calls. `cached` counts those that were replayed. */
  agent?: Spend;
  /** The calls of the model that plays the user. `traces` are its conversations, and `cached` were replayed. */
  user?: Spend;
  L2?: Spend;
  L3?: Spend;
  usd: number | null;
  /** What the cascade spared, against judging and verifying every trace. */
  saving: { judgements: number; verifications: number; usd: number | null };
}

/** Scores are compared only between judges of one `fingerprint`. */
export interface JudgeIdentity {
  model: string;
  rubric: { name: string; version: string; hash: string };
  /** Of all that shapes a score: the rubric, the models, the prompt and its settings. Not of the endpoint. */
  fingerprint: string;
}

export type JudgeEstimate = Omit<Spend, "retries">;

/** What `run --dry-run` finds. L3 is reckoned for every trace that passes the rules, which is the most it gets. */
export interface Estimate {
  stage: Stage;
  tiers: Tier[];
  traces: number;
  /** First trials. Where this is not 0, the traces do not exist yet, and tokens are a lower bound. */
  agent_runs: number;
  /** To both judges together. */
  requests: number;
  /** Caps on spend that the run would reach. */
  warnings: string[];
  L2?: JudgeEstimate;
  L3?: JudgeEstimate;
}

export interface Progress {
  /** What is being done, such as "Evaluating" or "Confirming". */
  phase: string;
  done: number;
  /** Unknown while recorded traces are streamed. */
  total?: number;
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export const PICK_REASONS = [
  "undecided",
  "low_score",
  "judge_unsure",
  "failed_rule",
  "extreme_score",
  "random",
] as const;
export type PickReason = (typeof PICK_REASONS)[number];

export interface Picked {
  reason: PickReason;
  /** The chance of being picked by any rule, not only by the one named. */
  probability: number;
}

export interface QueueItem {
  trace_hash: string;
  picked: Picked;
  decided: DecidedTrace;
  transcript: Transcript;
}

/** One scenario's evaluated traces in one run. The scenario is "" for traces that have none. */
export interface ScenarioTally {
  scenario: string;
  traces: number;
  /** Not rejected. */
  kept: number;
  passed: number;
}

/** What collecting a run's trials left behind, beside the trials themselves. */
export interface Gathered {
  looks: Looks;
  transcripts: Transcript[];
  /** Candidates for the review queue. Absent where only the rules ran. */
  review?: QueueItem[];
  agent_runs: number;
  spend: { agent?: Spend; user?: Spend; L2?: Spend; L3?: Spend };
  /** Why these trials cannot give a pass. */
  reasons: GateReason[];
  notices: Notice[];
}
