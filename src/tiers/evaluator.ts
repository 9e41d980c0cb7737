import type { Case } from "../domain/case.js";
import type { Fault, Finding, Tier } from "../domain/signal.js";
import type { Trace } from "../domain/trace.js";
import { exactJson } from "../text/long-integers.js";
import type { Mask } from "../text/mask.js";
import { cut, head, oneLine, tail } from "../text/safe.js";

/** A source of signals at one tier. A tier is all the evaluators that name it. */
export interface Evaluator {
  tier: Tier;
  /** Set on a user's check that could reach a live system. It never sees a copy with a planted fault. */
  live?: { name: string; critical: boolean };
  /** A fault outside the trace is a failed finding, never a throw. Slow evaluators bound their own concurrency. */
  evaluate: (trace: Trace, testCase: Case) => Finding | Promise<Finding>;
}

const KEPT_AT_EACH_END = 400;

/**
 * A text as a signal's `detail`: masked, on one line, and short enough to keep for every trace of a run. The
 * middle is what goes, since a stack trace names its error at one end or the other.
 */
export function asDetail(text: string, mask: Mask): string {
  const line = oneLine(mask(text));
  if (line.length <= 2 * KEPT_AT_EACH_END) return line;
  // Joining copies the two ends. Concatenated slices would keep the whole text in memory.
  return [head(line, KEPT_AT_EACH_END), tail(line, KEPT_AT_EACH_END)].join(" … ");
}

const LONGEST_IN_FAULT = 200;

/** A tool's name and a path can come from the agent, so they are masked and cut like any of its text. */
export function maskFault(fault: Fault, mask: Mask): Fault {
  const safe = { ...fault };
  if (fault.tool !== undefined) safe.tool = cut(mask(fault.tool), LONGEST_IN_FAULT);
  if (fault.path !== undefined) safe.path = cut(mask(fault.path), LONGEST_IN_FAULT);
  return safe;
}

/** Writes a value from a trace or a case into a detail: as JSON, masked, and then cut short. */
export type Show = (value: unknown, length?: number) => string;

export function createShow(mask: Mask): Show {
  return (value, length = 80) => cut(mask(exactJson(value) ?? "nothing"), length);
}

/** `flights[0].date` */
export function showPath(path: readonly (string | number)[]): string {
  return path.map((key, at) => (typeof key === "number" ? `[${key}]` : at === 0 ? key : `.${key}`)).join("");
}
