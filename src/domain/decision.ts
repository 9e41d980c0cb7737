import type { PathFacts } from "./metric.js";
import type { Doubt, HardError, Signal, Signals, Tier } from "./signal.js";

export type Decision = "pass" | "reject" | "defer" | "error";

/** Which batch of trials a trace belongs to. Every round after the first is `further`. Deltas and intervals leave out the confirming ones. */
export type Round = "first" | "confirming" | "further";

export interface Truth {
  good: boolean;
  /** The chance that this trace was sent to L3: 1 where all like it are, the audit's share for an early pass, 0 for a label alone. */
  probability: number;
}

/** A decided trace, as much of it as the gate needs. */
export interface Observation extends Partial<PathFacts> {
  trial: number;
  round: Round;
  decision: Decision;
  /** For an `error`: what went wrong, and the fix. */
  error?: string;
  /** The L2 judge's ratings from 1 to 5, or a table's numeric columns. Empty if not judged. */
  dimensions: Record<string, number>;
  /** The dimensions whose quote is not in the trace. Their ratings are shown, and the gate leaves them out. */
  unproven?: string[];
  /** Why a judge could not settle a trace that stayed deferred, or was rejected for want of a further tier. */
  doubt?: Doubt;
  hard_errors: HardError[];
  /** Absent for a table's row. */
  signals?: Signal[];
  /** The pinned trial that this one was replayed from, if it took at least one of its replies. */
  paired_with?: number;
  /** What the tiers before L3 made of the trace, and the deepest of them that ran. */
  early?: { decision: Decision; reason?: string; confidence: number | null; tier: Tier };
  /** L3's finding. A trace that L1 rejects is bad at every stage, so it counts as found bad. */
  truth?: Truth;
}

/** A line of `decisions.jsonl`. */
export interface DecidedTrace extends Observation {
  case_id: string;
  scenario?: string;
  reason: string;
  /** The tiers that ran. */
  tiers: Tier[];
  /** Null where the deepest tier gave no signals. */
  confidence: number | null;
  coverage: number;
  signals: Signal[];
  judge?: Signals["judge"];
  /** The fingerprint of the trace's steps, which labels are tied to. Left out where only L1 ran and the case has no label. */
  trace_hash?: string;
}

/** `accept` and `reject` are null where a calibration found that no threshold is safe. */
export interface Thresholds {
  accept: number | null;
  reject: number | null;
  coverage: number;
  band: number;
}

/** A successful call that changed something, as `checks.learn` keeps it. */
export interface Change {
  name: string;
  args: unknown;
}

/** All that turns findings into a decision. The baseline is replayed under the same policy as the run. */
export interface CascadePolicy {
  /** The tiers that the config has, in order, whether or not this stage uses them. */
  configured: readonly Tier[];
  maxTier: Tier;
  /** `full` goes on to the last allowed tier with every trace that L1 does not reject. */
  mode: "cascade" | "full";
  thresholds: Thresholds;
  /** The L2 judge was measured and found unusable: it passes nothing and vetoes nothing. */
  advisory: boolean;
  /** The share of traces let through early that go to L3 all the same. */
  audit: number;
  /** The config verifies by something else than the outcome, so a good outcome verifies nothing. */
  outranksOutcome?: true;
  seed: number;
}

/** The further looks that a run is allowed. They fix the split of alpha, whether or not they are taken. */
export interface Looks {
  confirming: boolean;
  further: boolean;
  early_stop: false | "block" | "block_and_pass";
  /** Set for a run in rounds: the trials of each case at its first and at its last look. */
  rounds?: { first: number; last: number };
}

/** One case's trials on both sides. The gate, the scheduler and the pipeline all work on this. */
export interface CaseResults {
  id: string;
  scenario?: string;
  must_pass: boolean;
  /** Where it is defined, such as "cases.jsonl:12". */
  place?: string;
  /** Set while a quarantine holds: the case is reported and has no part in the verdict. */
  quarantine?: { reason: string; until: string };
  /** The case was edited after it was pinned, so its `baseline` is empty. A new case's is empty too. */
  changed?: boolean;
  /** The tools that the case is expected to call, for the table by tool. */
  tools: string[];
  /** The pinned trials, decided again under this run's stage and thresholds. None of them is an error. */
  baseline: Observation[];
  /** This run's trials, without the confirming ones. */
  trials: Observation[];
  confirming: Observation[];
}

export interface CaseConfidence {
  case_id: string;
  confidence: number;
}
