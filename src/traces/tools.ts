import type { ToolDefinition } from "../domain/trace.js";
import { asFields, asList, asName, type Fields, isFields, unpacked } from "../text/json.js";

const SCHEMA_KEYS = [
  "parameters",
  "input_schema",
  "inputSchema",
  "parameters_json_schema",
  "parametersJsonSchema",
];

/** The entries of a list of tools, bare or as MCP, a request or Gemini wraps it, or of a map from their names. */
export function toolEntries(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) {
    return value.flatMap((entry) => {
      const { function_declarations, functionDeclarations } = asFields(entry);
      const declared = function_declarations ?? functionDeclarations;
      return declared ? asList(declared) : [unpacked(entry)];
    });
  }
  if (!isFields(value)) return undefined;
  const inner = value.tools ?? value.functions ?? asFields(value.result).tools;
  if (inner !== undefined) return toolEntries(inner);
  if (typeof value.name === "string" || isFields(value.function)) return [value];
  const named = Object.entries(value);
  const isMap = named.every(([, entry]) => isFields(entry) && (schemaIn(entry) ?? entry.description));
  return isMap ? named.map(([name, entry]) => ({ name, ...asFields(entry) })) : undefined;
}

export function toolFields(entry: unknown): Fields {
  const outer = asFields(entry);
  return asFields(outer.function ?? outer.custom ?? outer.toolSpec ?? outer);
}

export function schemaIn(tool: Fields): unknown {
  const schema = unpacked(SCHEMA_KEYS.map((key) => tool[key]).find(Boolean));
  return asFields(schema).jsonSchema ?? asFields(schema).json ?? schema;
}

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
  return definition;
}

/** The tools that a trace says the agent had. A bare name is left out: logs list the tools used that way. */
export function toolsIn(lists: unknown[]): ToolDefinition[] | undefined {
  const entries = lists.flatMap((list) => (list ? (toolEntries(unpacked(list)) ?? []) : []));
  const tools = entries.filter(isFields).flatMap((entry) => toolDefinition(entry) ?? []);
  return tools.length === 0 ? undefined : [...new Map(tools.map((tool) => [tool.name, tool])).values()];
}
