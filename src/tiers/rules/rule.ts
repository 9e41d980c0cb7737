import type { Case } from "../../domain/case.js";
import { count } from "../../text/phrases.js";
import type { Path } from "./path.js";

export interface RuleFailure {
  detail: string;
  /** Credit for the part that was right, from 0 to 1. */
  score?: number;
  agent?: string;
}

/** `skipped`: the check does not apply. `unchecked`: it applies, but the trace lacks what it needs. */
export type RuleResult = "passed" | "skipped" | "unchecked" | RuleFailure;

/** One built-in check. Its name, tier and criticality are not its own business. */
export type Rule = (path: Path, testCase: Case) => RuleResult;

const MOST_SHOWN = 3;

/** Words the first few problems and counts the rest. The fault goes to the agent of the first that has one. */
export function ruleResult<T extends { agent?: string | undefined }>(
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
  if (problems.length > MOST_SHOWN)
    sentences.push(`And ${count(problems.length - MOST_SHOWN, "more", "more")}.`);
  const agent = problems.find((problem) => problem.agent !== undefined)?.agent;
  return { detail: sentences.join(" "), score, agent };
}
