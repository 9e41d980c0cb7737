import { resolve } from "node:path";
import { CHECK_NAMES, type CheckName } from "../../config/checks.js";
import type { Project } from "../../config/load.js";
import type { Tier } from "../../domain/signal.js";
import type { ToolDefinition } from "../../domain/trace.js";
import { expectedCalls } from "./expected-calls.js";
import { type OutputFormat, outputFormat } from "./output-format.js";
import { budget, repeatedCalls, toolErrors } from "./path-rules.js";
import type { Rule } from "./rule.js";
import type { Show } from "./show.js";
import { answerLength, forbiddenText, hasOutput, requiredFacts } from "./text-rules.js";
import { allowedTools, forbiddenTools, knownTools, validArguments } from "./tool-rules.js";
import { toolboxes } from "./toolbox.js";

export interface BuiltInCheck {
  name: CheckName;
  tier: Tier;
  critical: boolean;
  rule: Rule;
}

export interface Declared {
  tools: ToolDefinition[] | undefined;
  format: OutputFormat | undefined;
}

/** The built-in checks that a config turns on, with its overrides applied. */
export function builtInChecks(project: Project, declared: Declared, show: Show): BuiltInCheck[] {
  const defaults = catalogue(project, declared, show);
  return CHECK_NAMES.flatMap((name) => {
    const { rule, critical } = defaults[name];
    const override = project.config.checks.overrides[name];
    if (rule === undefined || override === "off") return [];
    return [{ name, rule, tier: override?.tier ?? "L1", critical: override?.critical ?? critical }];
  });
}

function catalogue(
  project: Project,
  { tools, format }: Declared,
  show: Show,
): Record<CheckName, { critical: boolean; rule: Rule | undefined }> {
  const { checks, tools: toolsFile } = project.config;
  const toolboxOf = toolboxes(tools, toolsFile ? { file: resolve(project.dir, toolsFile) } : undefined);
  return {
    has_output: { critical: true, rule: hasOutput },
    output_format: { critical: true, rule: format && outputFormat(format, project, show) },
    known_tools: { critical: true, rule: knownTools(toolboxOf, show) },
    valid_arguments: { critical: true, rule: validArguments(toolboxOf, show) },
    forbidden_tools: { critical: true, rule: forbiddenTools(checks, show) },
    forbidden_text: { critical: true, rule: forbiddenText(checks, show) },
    allowed_tools: { critical: true, rule: allowedTools(checks) },
    expected_calls: { critical: true, rule: expectedCalls(checks, show) },
    required_facts: { critical: true, rule: requiredFacts(show) },
    length: { critical: false, rule: answerLength(checks) },
    repeated_calls: { critical: false, rule: repeatedCalls(checks, show) },
    tool_errors: { critical: false, rule: toolErrors(checks, show) },
    turn_budget: { critical: false, rule: budget("turns", checks) },
    call_budget: { critical: false, rule: budget("tool_calls", checks) },
    token_budget: { critical: false, rule: budget("tokens", checks) },
    cost_budget: { critical: false, rule: budget("cost", checks) },
    time_budget: { critical: false, rule: budget("seconds", checks) },
  };
}
