import type { GatePolicy } from "../config/gate.js";
import type { Observation } from "../domain/decision.js";
import type { Reason } from "../domain/result.js";

export interface GateCase {
  id: string;
  scenario?: string;
  must_pass: boolean;
  /** Where it is defined, such as "cases.jsonl:12". */
  place?: string;
  /** Set while a quarantine holds: the case is reported and has no part in the verdict. */
  quarantine?: { reason: string; until: string };
  /** The case was edited after it was pinned, so its `baseline` is empty. A new case's is empty too. */
  changed?: boolean;
  /** The tools that the case is expected to call, for the slices by tool. */
  tools: string[];
  /** The pinned trials, replayed under this run's stage and thresholds. */
  baseline: Observation[];
  /** This run's trials, of every round. */
  candidate: Observation[];
}

/** Verified traces from an earlier agent, with the `early` decision that this run's policy gives them. */
export interface RiskEvidence {
  source: "calibration" | "baseline";
  /** What has changed since, if anything: "the rubric", "the judge", "the checks", "the agent's model". */
  stale: string[];
  traces: (Pick<Observation, "early" | "truth"> & { case_id: string })[];
}

/** The further looks that a run is allowed. They fix the split of alpha, whether or not they are taken. */
export interface Looks {
  confirming: boolean;
  further: boolean;
  early_stop: false | "block" | "block_and_pass";
}

export interface GateInput {
  cases: GateCase[];
  /** `unusable`: there is one, and `reasons` says why it cannot be compared. */
  baseline: "compared" | "missing" | "unusable";
  /** Pinned cases that this run no longer has. */
  removed: Pick<GateCase, "id" | "scenario" | "baseline">[];
  policy: GatePolicy;
  onInconclusive: "warn" | "fail";
  /** Whether the stage has a tier that can pass a trace. If not, rates are of traces not rejected. */
  canPass: boolean;
  looks: Looks;
  seed: number;
  /** Strongest first. This run's own verified traces are in `cases`. */
  riskEvidence: RiskEvidence[];
  /** Found outside the gate, such as an incomparable baseline or a bar moved without approval. */
  reasons: Reason[];
  /** A label that lets a blocked or inconclusive run through. It never covers an error or a moved bar. */
  override?: string;
  /** The judge was found unusable: its dimensions are shown, and never block. */
  advisoryJudge?: boolean;
  /** These cases are one part of a set, and only the merged parts get a verdict. */
  shard?: { index: number; count: number };
  /** Dimensions on which a rise is the change for the worse, such as a table's column of seconds. */
  lowerIsBetter?: string[];
  /** The cases come from two tables, so advice must not speak of the config or of `tiergate pin`. */
  fromTables?: boolean;
}
