import type { ToolDefinition } from "../../domain/trace.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { Change } from "./bar.js";

/** A tool's schema is what its arguments are checked against. New tools, and wording, are the agent's own. */
export function toolChanges(before: ToolDefinition[], after: ToolDefinition[]): Change[] {
  const old = new Map(before.map((tool) => [tool.name, demandsOf(tool)]));
  return after
    .filter((tool) => old.has(tool.name) && old.get(tool.name) !== demandsOf(tool))
    .map((tool) => ({
      sentence: `The arguments of the tool \`${tool.name}\` are checked against another schema.`,
      now: [tool.name, demandsOf(tool)],
    }));
}

/** An argument that is itself named `description` has a schema for its value, not a text. */
function demandsOf({ parameters = {} }: ToolDefinition): string {
  const withoutWording = (key: string, value: unknown): unknown =>
    ["description", "title"].includes(key) && typeof value === "string" ? undefined : value;
  return fingerprint(JSON.parse(JSON.stringify(parameters, withoutWording)));
}
