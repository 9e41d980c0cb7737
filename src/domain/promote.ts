import type { Expectation } from "./case.js";
import type { Stage } from "./run.js";

/** A line of a file of cases. */
export interface NewCase {
  id: string;
  scenario?: string;
  input: unknown;
  must_pass?: true;
  expect?: Expectation;
  /** The reviewer's note is left out. The agent is given a case's own fields, and a note may reveal the answer. */
  origin: {
    trace_hash: string;
    case_id: string;
    stage: Stage;
    time: string;
    agent_version: string | null;
    pass: boolean;
    by: string[];
  };
}

/** A labelled trace that was not used, and why. */
export interface SkippedTrace<Why extends string> {
  /** The id that the trace itself has. */
  case_id: string;
  trace_hash: string;
  reason: Why;
  /** The case that it repeats, or the signal that failed. */
  detail?: string;
}

export type NotPromoted = "passed" | "disputed" | "no_input" | "duplicate";

export interface PromoteResult {
  /** A path from the working directory. */
  file: string;
  written: boolean;
  added: NewCase[];
  left_out: SkippedTrace<NotPromoted>[];
  /** How many labels should have become cases and could not, because no queue has their trace. */
  without_trace: number;
}

export type NotExported = "failed" | "lucky" | "in_regression_set" | "incomplete" | "duplicate";

export interface FineTuneResult {
  file: string;
  written: boolean;
  exported: number;
  left_out: SkippedTrace<NotExported>[];
}
