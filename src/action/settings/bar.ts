import type { Config } from "../../config/schema.js";
import type { Baseline } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { ToolDefinition } from "../../domain/trace.js";

/** What a file is to the gate, in the words that a sentence about it uses. */
export type Role =
  | "cases"
  | "tools"
  | "baseline"
  | "rubric"
  | "calibration"
  | "agreement"
  | "labels"
  | "check"
  | "verifier"
  | "protected";

export interface BarFile {
  role: Role;
  /** From the repository's root. */
  path: string;
  /** Of the content. */
  digest: string;
}

/** All that an agent is measured against, in one version of a repository. */
export interface Bar {
  /** The config file, from the repository's root. */
  path: string;
  config: Config;
  files: BarFile[];
  /** `unreadable` files can still be told apart, by their digests. */
  cases: Case[] | "unreadable";
  tools: ToolDefinition[] | "unreadable";
  baseline: Baseline | "unreadable" | "missing";
}

/** One way in which a pull request may have lowered the bar. */
export interface Change {
  sentence: string;
  /** What now stands there. An approval is tied to this, so it must differ whenever the effect could. */
  now: unknown;
}
