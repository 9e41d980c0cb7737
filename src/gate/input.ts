import type { CaseResults, Looks, Observation } from "../domain/decision.js";
import type { GatePolicy, GateReason, Restart } from "../domain/gate.js";
import type { Verdict } from "../domain/result.js";
import type { Shard } from "../domain/run.js";

/** One scenario's evaluated traces in one run. The scenario is "" for traces that have none. */
export interface ScenarioTally {
  scenario: string;
  traces: number;
  /** Not rejected. */
  kept: number;
  passed: number;
}

/** A case's pinned trials, by what L3 found. */
export interface VerifiedCase {
  bad: Observation[];
  others: Observation[];
}

/** Verified traces from an earlier agent, with the `early` decision that this run's policy gives them. */
export interface RiskEvidence {
  source: "calibration" | "baseline" | "labels";
  /** What has changed since, if anything: "the rubric", "the judge", "the checks", "the agent's model". */
  stale: string[];
  traces: (Pick<Observation, "early" | "truth"> & { case_id: string; worth?: number })[];
}

/** An earlier patrol run that was measured as this one is. */
export interface Day {
  /** The fingerprint of its traces. */
  sample: string;
  verdict: Verdict;
  scenarios: ScenarioTally[];
}

export interface PatrolInput {
  /** The fingerprint of the sampled traces, each of which is a case of the gate's input. */
  sample: string;
  /** How many traces they were drawn from. */
  population: number;
  /** Oldest first. */
  history: readonly Day[];
  restart?: Restart;
  window: number;
}

export interface GateInput {
  cases: CaseResults[];
  /** The same cases, with the truth that only one side has. That is not compared, but counts and floors take it. */
  decided?: CaseResults[];
  /** `unusable`: there is one, and `reasons` says why it cannot be compared. */
  baseline: "compared" | "missing" | "unusable";
  /** Pinned cases that this run no longer has. */
  removed: Pick<CaseResults, "id" | "scenario" | "baseline">[];
  policy: GatePolicy;
  onInconclusive: "warn" | "fail";
  /** Whether the stage has a tier that can pass a trace. If not, rates are of traces not rejected. */
  canPass: boolean;
  looks: Looks;
  /** The run is also tested against earlier pins, which takes a share of alpha. */
  testsSlowFall?: boolean;
  seed: number;
  /** Strongest first. This run's own verified traces are in `cases`. */
  riskEvidence: RiskEvidence[];
  /** Where the baseline has L3: each case's pinned trials, as this stage decides them. */
  verifiedPins?: VerifiedCase[];
  /** The checks that were corrected after the baseline had its findings. */
  corrected?: readonly string[];
  /** The names of users' own checks, whose scores are metrics. */
  scores?: string[];
  /** A push claims only that the rules passed, so it may pass however few bad traces they catch. */
  claimsRulesOnly?: boolean;
  /** Found outside the gate, such as a baseline that cannot be compared, or settings changed without approval. */
  reasons: GateReason[];
  /** A label that lets a blocked or inconclusive run through. It never covers an error or changed settings. */
  override?: string;
  /** The judge was found unusable: its dimensions are shown, and never block. */
  advisoryJudge?: boolean;
  /** These cases are one part of a set, and only the merged parts get a verdict. */
  shard?: Shard;
  /** Set where the dimensions are a table's columns. In some, such as seconds, a rise is the change for the worse. */
  columns?: { lowerIsBetter: string[] };
  /** Set for a sample of production, which has no pinned cases and is compared with earlier samples. */
  patrol?: PatrolInput;
}
