import type { ToolDefinition } from "../domain/trace.js";
import { readText } from "../io/read.js";
import { endingOf } from "../io/table.js";
import { parseJsonValues } from "../io/table-json.js";
import { parseYaml } from "../io/yaml.js";
import { InputError } from "../text/errors.js";
import { describeShape } from "../text/json.js";
import { schemaIn, toolDefinition, toolEntries, toolFields } from "../traces/tools.js";

const FIX =
  'List the tools as OpenAI, Anthropic or MCP does: each with a "name" and the schema of its arguments.';

/** Tool definitions in JSON, JSONL or YAML. */
export async function readTools(file: string): Promise<ToolDefinition[]> {
  return parseTools(await readText(file), file);
}

/** The tools in one file's text. The ending of `file` tells the format. */
export function parseTools(saved: string, file: string): ToolDefinition[] {
  const text = saved.replace(/^\uFEFF/, "");
  const values = /^ya?ml$/.test(endingOf(file))
    ? [parseYaml(text, file).value]
    : parseJsonValues(text, file).map(({ value }) => value);
  const whole = values.length === 1 ? values[0] : values.flatMap((value) => toolEntries(value) ?? [value]);
  const entries = toolEntries(whole);
  if (!entries)
    throw new InputError(`These are not tool definitions: found ${describeShape(whole)}.`, FIX, { file });
  const tools = new Map<string, ToolDefinition>();
  for (const [index, entry] of entries.entries()) {
    const tool = checkedTool(entry, index, file);
    if (tools.has(tool.name)) {
      throw new InputError(`The tool ${JSON.stringify(tool.name)} is defined twice.`, "Remove one.", {
        file,
      });
    }
    tools.set(tool.name, tool);
  }
  if (tools.size === 0) throw new InputError("There are no tools.", FIX, { file });
  return [...tools.values()];
}

function checkedTool(entry: unknown, index: number, file: string): ToolDefinition {
  const tool = toolDefinition(entry);
  if (tool === undefined) {
    throw new InputError(`Tool ${index + 1} has no name: found ${describeShape(entry)}.`, FIX, { file });
  }
  const fields = toolFields(entry);
  // Without its schema a tool would accept any arguments, and that check would be green for no reason.
  const stray = Object.keys(fields).find((key) => /^(param|arg|input|schema)/i.test(key) && fields[key]);
  if (tool.parameters === undefined && (schemaIn(fields) !== undefined || stray !== undefined)) {
    const problem = `The tool ${JSON.stringify(tool.name)} has "${stray ?? "a schema"}", which is not read as a JSON Schema.`;
    throw new InputError(problem, 'Put an object under "parameters", "input_schema" or "inputSchema".', {
      file,
    });
  }
  return tool;
}
