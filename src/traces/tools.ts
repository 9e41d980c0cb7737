import { callsOf, type ToolDefinition, type Trace } from "../domain/trace.js";
import { asFields, asList, asName, type Fields, isFields, unpacked } from "../text/json.js";

const SCHEMA_KEYS = [
  ...["parameters", "input_schema", "inputSchema", "parameters_json_schema", "parametersJsonSchema"],
  ...["params_json_schema", "args_schema", "schema", "parameter_definitions", "inputs", "args"],
];

/** Where a request, or a framework's record of one, lists its tools. */
export function toolListIn(holder: Fields): unknown {
  const listed = holder.tools ?? holder.functions;
  if (listed !== undefined) return listed;
  const { toolConfig, tool_config, config, invocation_params, functionSchema, result } = holder;
  const inner = asFields(toolConfig ?? tool_config ?? functionSchema ?? invocation_params ?? result);
  return inner.tools ?? inner.functions ?? asFields(config).tools;
}

/** The entries of a list of tools, bare or as MCP, a request or Gemini wraps it, or of a map from their names. */
export function toolEntries(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value.flatMap((entry) => groupedIn(entry) ?? [unpacked(entry)]);
  if (!isFields(value)) return undefined;
  const inner = groupedIn(value) ?? toolListIn(value);
  if (inner !== undefined) return toolEntries(inner);
  if (typeof toolFields(value).name === "string") return [value];
  const named = Object.entries(value);
  const isMap = named.every(([, entry]) => isFields(entry) && (schemaIn(entry) ?? entry.description));
  return isMap ? named.map(([name, entry]) => ({ name, ...asFields(entry) })) : undefined;
}

/** The tools of an entry that is not one itself: Gemini's declarations, OpenAI's namespace, or Bedrock's cache mark. */
function groupedIn(entry: unknown): unknown[] | undefined {
  const { function_declarations, functionDeclarations, type, tools, cachePoint } = asFields(entry);
  const group = function_declarations ?? functionDeclarations ?? (type === "namespace" ? tools : undefined);
  return group || cachePoint ? asList(group) : undefined;
}

export function toolFields(entry: unknown): Fields {
  const outer = asFields(entry);
  return asFields(outer.function ?? outer.custom ?? outer.toolSpec ?? outer.systemTool ?? outer);
}

export function schemaIn(tool: Fields): unknown {
  const given = unpacked(SCHEMA_KEYS.map((key) => tool[key]).find(Boolean));
  const { jsonSchema, json } = asFields(given);
  const schema = unpacked(jsonSchema ?? json ?? given);
  return schemaOfArguments(schema) ?? schema;
}

/**
 * Cohere, Bedrock's agents and several frameworks give the arguments by name or in a list, with no schema around them.
 * Taken as a schema, that would hold only unknown keywords and accept anything.
 */
function schemaOfArguments(given: unknown): Fields | undefined {
  const named = Array.isArray(given)
    ? given.map((each) => [asFields(each).name, each] as const)
    : Object.entries(asFields(given));
  const isArgument = ([name, each]: readonly [unknown, unknown]): boolean => {
    const { type, anyOf, $ref } = asFields(each);
    return typeof name === "string" && !SCHEMA_PARTS.test(name) && (type ?? anyOf ?? $ref) !== undefined;
  };
  if (named.length === 0 || !named.every(isArgument)) return undefined;
  return { type: "object", properties: Object.fromEntries(named) };
}

const SCHEMA_PARTS = /^(properties|additionalProperties|propertyNames|not|\$defs|definitions)$/;

/** One tool, in OpenAI, Anthropic or MCP form. A provider's own tool has only a type, which is then its name. */
export function toolDefinition(entry: unknown): ToolDefinition | undefined {
  if (typeof entry === "string") return entry === "" ? undefined : { name: entry };
  const tool = toolFields(entry);
  const builtIn = tool.type === "function" || tool.type === "object" ? undefined : asName(tool.type);
  const name = asName(tool.name) ?? builtIn?.replace(/(_use)?_preview.*$/, "");
  if (name === undefined) return undefined;
  const definition: ToolDefinition = { name };
  const schema = schemaIn(tool);
  if (typeof tool.description === "string") definition.description = tool.description;
  if (isFields(schema)) definition.parameters = schema;
  const { readOnlyHint, read_only_hint } = asFields(tool.annotations ?? asFields(entry).annotations);
  const hint = readOnlyHint ?? read_only_hint;
  if (typeof hint === "boolean") definition.read_only = hint;
  return definition;
}

/** The tools that a trace says the agent had. A bare name is left out: logs list the tools used that way. */
export function toolsIn(lists: unknown[]): ToolDefinition[] | undefined {
  const entries = lists.flatMap((list) => (list ? (toolEntries(unpacked(list)) ?? []) : []));
  const tools = entries.filter(isFields).flatMap((entry) => toolDefinition(entry) ?? geminiCodeTool(entry));
  return tools.length === 0 ? undefined : [...new Map(tools.map((tool) => [tool.name, tool])).values()];
}

/** Gives arguments that a function got by position the names of its tool's parameters, in their order. */
export function nameArguments(trace: Trace, defined: ToolDefinition[] | undefined): void {
  if (!trace.unread?.some(({ kind }) => kind === "positions")) return;
  const isNamed = (name: string | undefined): boolean => {
    const tool = (defined ?? trace.tools)?.find((each) => each.name === name);
    const names = Object.keys(asFields(tool?.parameters?.properties));
    const calls = callsOf(trace).filter((call) => call.name === name);
    const named = calls.map(({ args }) => withNames(asFields(args), names));
    if (named.includes(undefined)) return false;
    for (const [at, call] of calls.entries()) call.args = named[at];
    return true;
  };
  const left = trace.unread.filter(({ kind, name }) => kind !== "positions" || !isNamed(name));
  trace.unread = left.length > 0 ? left : undefined;
}

/** Such arguments are read as the list `args`, or as `input` if there is only one text. */
function withNames(given: Fields, names: string[]): Fields | undefined {
  const isText = Object.keys(given).join() === "input";
  const { args, ...keywords } = isText ? { args: [given.input] } : given;
  if (!Array.isArray(args)) return given;
  const free = names.filter((name) => !(name in keywords));
  if (args.length > free.length) return undefined;
  return { ...Object.fromEntries(args.map((value, at) => [free[at], value])), ...keywords };
}

/** Gemini's tool for running code has no name, and its calls are read as those of `code_execution`. */
function geminiCodeTool({ codeExecution, code_execution }: Fields): ToolDefinition[] {
  return (codeExecution ?? code_execution) ? [{ name: "code_execution" }] : [];
}
