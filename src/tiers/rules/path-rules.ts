import type { ChecksConfig } from "../../config/checks.js";
import type { Measures } from "../../domain/metric.js";
import type { Show } from "../evaluator.js";
import type { MadeCall } from "./path.js";
import { type Rule, ruleResult } from "./rule.js";

export function repeatedCalls({ budgets }: ChecksConfig, show: Show): Rule {
  return ({ calls, repeats }) => {
    if (calls.length === 0) return "skipped";
    if (repeats.length <= (budgets.repeated_calls ?? 0)) return "passed";
    const describe = ({ call }: MadeCall): string => `${call.name}(${show(call.args)}) was repeated`;
    return ruleResult(repeats, describe, 1 - repeats.length / calls.length);
  };
}

export function toolErrors({ budgets }: ChecksConfig, show: Show): Rule {
  return ({ calls, failures }) => {
    if (calls.length === 0) return "skipped";
    if (failures.length <= (budgets.tool_errors ?? 0)) return "passed";
    return ruleResult(
      failures,
      ({ call }) => `${call.name} failed with ${show(call.result?.text)}`,
      1 - failures.length / calls.length,
    );
  };
}

export function budget(measure: keyof Measures, { budgets }: ChecksConfig): Rule | undefined {
  const limit = budgets[measure];
  if (limit === undefined) return undefined;
  return ({ facts }) => {
    const used = facts.measures[measure];
    if (used === undefined) return "unchecked";
    if (used <= limit) return "passed";
    return {
      detail: `${measure} is ${Number(used.toPrecision(9))}, over the budget of ${limit}.`,
      score: limit / used,
    };
  };
}
