import type { Advice } from "./planted.js";
import type { Trace } from "./trace.js";

/** What `init` wrote. */
export interface InitResult {
  /** Paths from the working directory. */
  written: string[];
  /** Files that were there already, and were left as they are. */
  kept: string[];
  /** Null where the cases are the starter ones. */
  drafted: {
    cases: number;
    traces: number;
    /** Cases that had no good trace to draft from. */
    left_out: string[];
    /** Drafted cases that an agent could pass by doing nothing. */
    unguarded: string[];
  } | null;
  /** Only with `--from`. */
  imported?: {
    cases: number;
    /** Cases that an agent could pass by doing nothing. */
    unguarded: string[];
    not_carried_over: NotCarried[];
  };
  read_only_tools: string[];
  handover_tools: string[];
  /** What to do next, in order. */
  next: string[];
}

/** A key of the config without which some cases cannot be run or checked. */
export type Need = "judge" | "verify.judge" | "user.model";

/** An assertion or another part of another tool's tests that the cases do not have. */
export interface NotCarried {
  file: string;
  /** Null where it belongs to the whole file. */
  case: string | null;
  what: string;
  why: string;
}

/** One thing that `doctor` looked at. An error would stop a run; a warning weakens the gate. */
export type Diagnosis = { check: string; message: string } & (
  | { level: "ok" | "skipped" }
  | { level: "warning" | "error"; mend: string; advice?: Advice }
);

export interface DoctorResult {
  errors: number;
  warnings: number;
  findings: Diagnosis[];
  /** The trace that `--show` asked for, as it was read. */
  trace?: Trace;
}

/** The recordings' folder in the config that `init` writes. */
export const RECORDINGS_FOLDER = "tiergate.recordings";

/** How the workflow that `init` writes names the Action. OWNER stands for the account that hosts it. */
export const ACTION = "OWNER/tiergate@v1";

/** What `init` worked with. The three paths start from the working directory. */
export interface InitContext {
  config: string;
  cases: string;
  workflow: string;
  /** Whether the agent was named or found. */
  hasAgent: boolean;
  /** What the cases need, and the config does not have. */
  missing: Need[];
  areMostlyUnchecked: boolean;
  /** False where the config reads recorded traces. */
  runsAgent: boolean;
  /** The secrets that the workflow gives to the agent. */
  keys: string[];
  /** Whether the workflow installs what the agent needs. */
  installs: boolean;
  /** Whether the workflow names the account that hosts Tiergate. */
  knowsAction: boolean;
  /** The hosts that the config lists as services. */
  services: string[];
}
