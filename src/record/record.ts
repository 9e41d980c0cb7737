import type { DecidedTrace } from "../cascade/decision.js";
import type { Tier } from "../cascade/signal.js";
import type { Expectation } from "../cases/case.js";
import type { Place } from "../errors.js";
import type { GateResult } from "../gate/result.js";
import type { Step } from "../traces/trace.js";
import type { Cost, JudgeIdentity } from "./spend.js";

export const RECORD_VERSION = 1;

export const STAGES = ["push", "pr", "release", "patrol"] as const;
export type Stage = (typeof STAGES)[number];

/** `accept` and `reject` are null where a calibration found that no threshold is safe. */
export interface Thresholds {
  accept: number | null;
  reject: number | null;
  coverage: number;
  band: number;
}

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
  thresholds: Thresholds;
  seed: number;
  time: string;
  tiergate_version: string;
  /** The config file, from the working directory. */
  config: string;
  baseline: { agent_version: string | null; trials: number } | null;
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
  /** The tiers that the stage could use. */
  tiers: Tier[];
  /** The most first-round trials that a case has. */
  trials: number;
  funnel: FunnelRow[];
  cost: Cost;
  /** Null where the stage uses no judge. */
  judge_standing: JudgeStanding | null;
  /** Sentences that a reader must not miss, such as that nothing was judged. */
  warnings: string[];
  provenance: Provenance;
  bar?: BarChange;
  shard?: { index: number; count: number };
  /** Of `decisions.jsonl`, so that a folder which a kill left half old and half new is not read as one run. */
  decisions_sha256?: string;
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
