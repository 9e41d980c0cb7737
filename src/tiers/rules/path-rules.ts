import type { ChecksConfig } from "../../config/checks.js";
import type { Measures } from "../../domain/metric.js";
import { significant } from "../../text/numbers.js";
import type { MadeCall } from "./path.js";
import {
  type BuiltInCheck,
  type BuiltInChecks,
  faultAt,
  type Rule,
  type RuleContext,
  type RuleResult,
  ruleResult,
} from "./rule.js";

/** The checks on how much the agent did. */
export const PATH_CHECKS = {
  repeated_calls: { critical: false, create: repeatedCalls },
  tool_errors: { critical: false, create: toolErrors },
  turn_budget: budget("turns"),
  call_budget: budget("tool_calls"),
  token_budget: budget("tokens"),
  cost_budget: budget("cost"),
  time_budget: budget("seconds"),
} satisfies BuiltInChecks;

function repeatedCalls({ config, show }: RuleContext): Rule {
  const describe = ({ call }: MadeCall): string => `${call.name}(${show(call.args)}) was repeated`;
  return ({ calls, repeats }) => atMost(config.budgets.repeated_calls, repeats, calls, describe);
}

function toolErrors({ config, show }: RuleContext): Rule {
  const describe = ({ call }: MadeCall): string => `${call.name} failed with ${show(call.result?.text)}`;
  return ({ calls, failures }) => atMost(config.budgets.tool_errors, failures, calls, describe);
}

function atMost(
  limit: number | undefined,
  bad: MadeCall[],
  all: MadeCall[],
  describe: (made: MadeCall) => string,
): RuleResult {
  if (all.length === 0) return "skipped";
  if (bad.length <= (limit ?? 0)) return "passed";
  const problems = bad.map((made) => ({ made, agent: made.agent, fault: faultAt(made) }));
  return ruleResult(problems, ({ made }) => describe(made), 1 - bad.length / all.length);
}

function budget(measure: keyof ChecksConfig["budgets"]): BuiltInCheck {
  return { critical: false, create: ({ config }) => withinBudget(measure, config.budgets[measure]) };
}

function withinBudget(measure: keyof Measures, limit: number | undefined): Rule | undefined {
  if (limit === undefined) return undefined;
  return ({ facts }) => {
    const used = facts.measures[measure];
    if (used === undefined) return "unchecked";
    if (used <= limit) return "passed";
    return {
      detail: `${measure} is ${significant(used, 9)}, over the budget of ${limit}.`,
      score: limit / used,
    };
  };
}
