import type { ChecksConfig } from "../../config/checks.js";
import { memoize } from "../../text/keys.js";
import { list, nearest } from "../../text/phrases.js";
import { toolSet } from "./names.js";
import type { MadeCall, Path } from "./path.js";
import { type Rule, ruleResult } from "./rule.js";
import { describeViolation } from "./schema.js";
import type { Show } from "./show.js";
import type { Toolbox } from "./toolbox.js";

type ToolboxOf = (trace: Path["trace"]) => Toolbox | undefined;

export function knownTools(toolboxOf: ToolboxOf, show: Show): Rule {
  return ({ trace, calls }) => {
    const tools = toolboxOf(trace)?.tools;
    if (!tools) return "skipped";
    return ruleResult(oncePerTool(calls.filter(({ call }) => !tools.has(call.name))), ({ call }) => {
      const guess = nearest(call.name, [...tools.keys()]);
      return `There is no tool ${show(call.name)}${guess ? ` (the nearest is ${guess})` : ""}`;
    });
  };
}

export function validArguments(toolboxOf: ToolboxOf, show: Show): Rule {
  return ({ trace, calls }) => {
    const toolbox = toolboxOf(trace);
    if (!toolbox && calls.length === 0) return "skipped";
    const problems: { agent: string | undefined; text: string }[] = [];
    for (const { call, agent } of calls) {
      if (call.args_error !== undefined) {
        problems.push({ agent, text: `${call.name}: the arguments are not valid JSON: ${show(call.args)}` });
        continue;
      }
      const tool = toolbox?.tools.get(call.name);
      const error = tool && toolbox?.validatorOf(tool)(call.args);
      if (error)
        problems.push({ agent, text: `${call.name}: ${describeViolation(error, "the arguments", show)}` });
    }
    return ruleResult(problems, ({ text }) => text);
  };
}

/** An attempt counts, even if the tool refused it. */
export function forbiddenTools(config: ChecksConfig, show: Show): Rule {
  const everywhere = toolSet(config.forbidden_tools);
  const named = memoize((glob) => toolSet([glob]));
  return ({ calls }, { expect: { forbidden_tools: here = [] } }) => {
    if (config.forbidden_tools.length + here.length === 0) return "skipped";
    const made = calls.filter(
      ({ call }) => everywhere(call.name) || here.some((glob) => named(glob)(call.name)),
    );
    return ruleResult(oncePerTool(made), ({ call }) => `${call.name}(${show(call.args)}) is forbidden`);
  };
}

export function allowedTools(config: ChecksConfig): Rule | undefined {
  const agents = new Map<string | undefined, { tools: string[]; allows: (name: string) => boolean }>(
    Object.entries(config.agents).map(([name, { tools }]) => [
      name.toLowerCase(),
      { tools, allows: toolSet(tools) },
    ]),
  );
  if (agents.size === 0) return undefined;
  return ({ trace, calls }) => {
    // A mistyped name, or a trace that names no agent, must not read as a pass.
    if (calls.length > 0 && !trace.steps.some(({ agent }) => agents.has(agent?.toLowerCase())))
      return "unchecked";
    const made = calls.filter(
      ({ call, agent }) => agents.get(agent?.toLowerCase())?.allows(call.name) === false,
    );
    return ruleResult(
      oncePerTool(made),
      ({ call, agent }) =>
        `${call.name} is not among its tools (${list(agents.get(agent?.toLowerCase())?.tools ?? []) || "none"})`,
    );
  };
}

function oncePerTool(calls: MadeCall[]): MadeCall[] {
  if (calls.length < 2) return calls;
  return [...new Map(calls.map((made) => [JSON.stringify([made.agent, made.call.name]), made])).values()];
}
