// How often the agent calls each tool. It is shown, and has no part in the verdict.

import type { CaseResults } from "../domain/decision.js";
import type { ToolUse } from "../domain/result.js";
import { isCompared } from "./trials.js";

/** Each case counts once on each side, however many trials it has there. */
function shares(cases: CaseResults[], side: "baseline" | "trials"): Map<string, number> {
  const totals = new Map<string, number>();
  for (const each of cases) {
    const traces = each[side];
    for (const { tools = [] } of traces)
      for (const tool of tools) totals.set(tool, (totals.get(tool) ?? 0) + 1 / traces.length);
  }
  // Rounding drops the error of adding fractions, which would turn "all" into "nearly all".
  for (const [tool, total] of totals) totals.set(tool, Number((total / cases.length).toPrecision(9)));
  return totals;
}

/** By name. `run` is the cases that count. Undefined where no tool was called on either side. */
export function toolUse(run: CaseResults[]): ToolUse[] | undefined {
  const compared = run.filter(isCompared);
  const before = compared.length > 0 ? shares(compared, "baseline") : undefined;
  const now = shares(before ? compared : run, "trials");
  const names = [...new Set([...(before?.keys() ?? []), ...now.keys()])].sort();
  if (names.length === 0) return undefined;
  return names.map((name) => ({
    name,
    baseline: before ? (before.get(name) ?? 0) : null,
    candidate: now.get(name) ?? 0,
  }));
}
