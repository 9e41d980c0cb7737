import type { CheckName, ChecksConfig } from "../../config/checks.js";
import type { Project } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import type { Fault } from "../../domain/signal.js";
import type { ToolDefinition } from "../../domain/trace.js";
import { fixed } from "../../text/numbers.js";
import type { Show } from "../evaluator.js";
import type { MadeCall, Path } from "./path.js";

export interface RuleFailure {
  detail: string;
  /** Credit for the part that was right, from 0 to 1. */
  score?: number;
  agent?: string;
  /** The evaluator masks them, and keeps the first few. */
  faults?: Fault[];
}

/** `skipped`: the check does not apply. `unchecked`: it applies, but the trace lacks what it needs. */
export type RuleResult = "passed" | "skipped" | "unchecked" | RuleFailure;

/** Checks one trace against its case. */
export type Rule = (path: Path, testCase: Case) => RuleResult;

/** A row in the list of checks at the top of a rules file. The row's key is its name in config/checks.ts. */
export interface BuiltInCheck {
  /** Whether a failure rejects the trace, unless the config overrides that. */
  critical: boolean;
  /** Gives nothing where the config leaves the check off. */
  create: (context: RuleContext) => Rule | undefined;
}

export type BuiltInChecks = Partial<Record<CheckName, BuiltInCheck>>;

/** The declared format, with its schema read if that is in a file. Plain `json` is the schema `true`. */
export type OutputFormat = { pattern: string } | { schema: unknown };

/** What a rule is made from, once for a whole run. */
export interface RuleContext {
  project: Project;
  config: ChecksConfig;
  /** The definitions in the project's tools file, if it has one. */
  tools: ToolDefinition[] | undefined;
  format: OutputFormat | undefined;
  show: Show;
}

/** The tool, and the call's place in its trace. */
export function faultAt({ call, step, index }: MadeCall, kind?: string): Fault {
  return { ...(kind && { kind }), tool: call.name, step, call: index };
}

const MOST_SHOWN = 3;

/** Describes the first few problems and counts the rest. The first agent that a problem names is at fault. */
export function ruleResult<T extends { agent?: string | undefined; fault?: Fault | Fault[] }>(
  problems: readonly T[],
  describe: (problem: T) => string,
  score?: number,
): RuleResult {
  if (problems.length === 0) return "passed";
  const sentences = problems
    .slice(0, MOST_SHOWN)
    .map(
      (problem) => `${problem.agent === undefined ? "" : `Agent ${problem.agent}: `}${describe(problem)}.`,
    );
  if (problems.length > MOST_SHOWN) sentences.push(`And ${fixed(problems.length - MOST_SHOWN)} more.`);
  const agent = problems.find((problem) => problem.agent !== undefined)?.agent;
  return { detail: sentences.join(" "), score, agent, faults: problems.flatMap(({ fault }) => fault ?? []) };
}
