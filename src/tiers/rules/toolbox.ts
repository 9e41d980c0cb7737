import type { Place } from "../../domain/case.js";
import type { ToolDefinition } from "../../domain/trace.js";
import { memoize } from "../../text/keys.js";
import type { Path } from "./path.js";
import { compileSchema, type Validator } from "./schema.js";

/** The tools that a trace could call. A schema is compiled when a call first needs it. */
export interface Toolbox {
  tools: Map<string, ToolDefinition>;
  validatorOf: (tool: ToolDefinition) => Validator;
}

export function compileTool({ name, parameters }: ToolDefinition, place?: Place): Validator {
  return compileSchema(parameters ?? true, `the tool "${name}"`, place);
}

/** The tools file's definitions or, with no such file, each trace's own. */
export function toolboxes(
  defined: ToolDefinition[] | undefined,
  place: Place | undefined,
): (trace: Path["trace"]) => Toolbox | undefined {
  if (defined) {
    const tools = byName(defined);
    const validator = memoize((name) => compileTool(tools.get(name) as ToolDefinition, place));
    const toolbox: Toolbox = { tools, validatorOf: ({ name }) => validator(name) };
    return () => toolbox;
  }
  // Every trace brings its own copy of the same few schemas.
  const slotFor = memoize((): { validator?: Validator } => ({}));
  return (trace) => {
    if (!trace.tools?.length) return undefined;
    const validatorOf = (tool: ToolDefinition): Validator => {
      const slot = slotFor(JSON.stringify([tool.name, tool.parameters]));
      slot.validator ??= compileTool(tool, trace.place);
      return slot.validator;
    };
    return { tools: byName(trace.tools), validatorOf };
  };
}

function byName(tools: ToolDefinition[]): Map<string, ToolDefinition> {
  return new Map(tools.map((tool) => [tool.name, tool]));
}
