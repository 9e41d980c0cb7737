import { resolve } from "node:path";
import type { Place } from "../../domain/case.js";
import type { Fault } from "../../domain/signal.js";
import { type Call, givesAnswer, type ToolDefinition } from "../../domain/trace.js";
import { isFields } from "../../text/json.js";
import { groupBy, memoize } from "../../text/keys.js";
import { list, nearest } from "../../text/phrases.js";
import type { Show } from "../evaluator.js";
import { forbiddenSet, toolSet } from "./names.js";
import type { MadeCall, Path } from "./path.js";
import { type BuiltInChecks, faultAt, type Rule, type RuleContext, ruleResult } from "./rule.js";
import { compileSchema, describeViolation, type Validator, violationPath } from "./schema.js";
import { alsoOnTurns } from "./turns.js";

/** The checks on which tools were called, and with what. */
export const TOOL_CHECKS = {
  known_tools: { critical: true, create: knownTools },
  valid_arguments: { critical: true, create: validArguments },
  forbidden_tools: { critical: true, create: alsoOnTurns("forbidden_tools", forbiddenTools) },
  allowed_tools: { critical: true, create: allowedTools },
} satisfies BuiltInChecks;

function knownTools(context: RuleContext): Rule {
  const { show } = context;
  const toolboxFor = toolboxes(context);
  return ({ trace, calls }) => {
    const tools = toolboxFor(trace)?.tools;
    if (!tools) return "skipped";
    return ruleResult(
      oncePerTool(calls.filter(({ call }) => !tools.has(call.name) && !givesAnswer(call))),
      ({ call }) => {
        const guess = nearest(call.name, [...tools.keys()]);
        return `There is no tool ${show(call.name)}${guess ? ` (the nearest is ${guess})` : ""}`;
      },
    );
  };
}

function validArguments(context: RuleContext): Rule {
  const { show } = context;
  const toolboxFor = toolboxes(context);
  return ({ trace, calls }) => {
    const toolbox = toolboxFor(trace);
    if (!toolbox && calls.length === 0) return "skipped";
    const problems = calls.flatMap((made) => {
      const found = argumentProblem(made.call, toolbox, show);
      if (found === undefined) return [];
      const fault = found.path ? { ...faultAt(made), path: found.path } : faultAt(made);
      return [{ agent: made.agent, text: `${made.call.name}: ${found.text}`, fault }];
    });
    return ruleResult(problems, ({ text }) => text);
  };
}

function argumentProblem(
  { name, args, args_error }: Call,
  toolbox: Toolbox | undefined,
  show: Show,
): { text: string; path?: string } | undefined {
  if (args_error !== undefined) return { text: `the arguments are not valid JSON: ${show(args)}` };
  const tool = toolbox?.tools.get(name);
  const error = tool && toolbox?.validatorFor(tool)(args);
  if (error) return { text: describeViolation(error, "the arguments", show), path: violationPath(error) };
  // Only a schema that names another type lets arguments be anything but an object.
  if (isFields(args) || tool?.parameters?.type !== undefined) return undefined;
  return { text: `the arguments are not an object: ${show(args)}` };
}

/** An attempt counts, even if the tool refused it. */
function forbiddenTools({ config, show }: RuleContext): Rule {
  const everywhere = forbiddenSet(config.forbidden_tools);
  const named = memoize((glob) => forbiddenSet([glob]));
  return ({ calls }, { expect: { forbidden_tools: here = [] } }) => {
    if (config.forbidden_tools.length + here.length === 0) return "skipped";
    const made = calls.filter(
      ({ call }) => everywhere(call.name) || here.some((glob) => named(glob)(call.name)),
    );
    return ruleResult(oncePerTool(made), ({ call }) => `${call.name}(${show(call.args)}) is forbidden`);
  };
}

function allowedTools({ config }: RuleContext): Rule | undefined {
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
      ({ call, agent }) =>
        agents.get(agent?.toLowerCase())?.allows(call.name) === false && !givesAnswer(call),
    );
    return ruleResult(
      oncePerTool(made),
      ({ call, agent }) =>
        `${call.name} is not among its tools (${list(agents.get(agent?.toLowerCase())?.tools ?? []) || "none"})`,
    );
  };
}

/** The detail tells of each tool's last call, and every call is a fault. */
function oncePerTool(calls: MadeCall[]): (MadeCall & { fault: Fault[] })[] {
  if (calls.length === 0) return [];
  const byTool = groupBy(calls, ({ agent, call }) => JSON.stringify([agent, call.name]));
  return [...byTool.values()].map((own) => ({
    ...(own.at(-1) as MadeCall),
    fault: own.map((made) => faultAt(made)),
  }));
}

/** The tools that a trace could call. A schema is compiled when a call first needs it. */
interface Toolbox {
  tools: Map<string, ToolDefinition>;
  validatorFor: (tool: ToolDefinition) => Validator;
}

export function compileTool({ name, parameters }: ToolDefinition, place?: Place): Validator {
  return compileSchema(parameters ?? true, `the tool "${name}"`, place);
}

/** The tools file's definitions or, with no such file, each trace's own. */
function toolboxes({ project, tools: defined }: RuleContext): (trace: Path["trace"]) => Toolbox | undefined {
  if (defined) {
    const place = project.config.tools ? { file: resolve(project.dir, project.config.tools) } : undefined;
    const tools = byName(defined);
    const validator = memoize((name) => compileTool(tools.get(name) as ToolDefinition, place));
    const toolbox: Toolbox = { tools, validatorFor: ({ name }) => validator(name) };
    return () => toolbox;
  }
  // Every trace brings its own copy of the same few schemas.
  const slotFor = memoize((): { validator?: Validator } => ({}));
  return (trace) => {
    if (!trace.tools?.length) return undefined;
    const validatorFor = (tool: ToolDefinition): Validator => {
      const slot = slotFor(JSON.stringify([tool.name, tool.parameters]));
      slot.validator ??= compileTool(tool, trace.place);
      return slot.validator;
    };
    return { tools: byName(trace.tools), validatorFor };
  };
}

function byName(tools: ToolDefinition[]): Map<string, ToolDefinition> {
  return new Map(tools.map((tool) => [tool.name, tool]));
}
