import { resolve } from "node:path";
import { readTools } from "../../cases/tools.js";
import type { Diagnosis } from "../../domain/setup.js";
import { describePlace, placeFrom } from "../../text/errors.js";
import { count, nearest } from "../../text/phrases.js";
import { toolSet } from "../../tiers/rules/names.js";
import { compileTool } from "../../tiers/rules/toolbox.js";
import { error, notChecked, ok, warning } from "./diagnosis.js";
import type { DoctorContext } from "./patient.js";

/** Whether the tools that cases and checks name are ones that the agent has. */
export async function checkTools(patient: DoctorContext): Promise<Diagnosis[]> {
  const defined = (await toolsInFile(patient)) ?? [...patient.defined];
  const known = defined.length > 0 ? defined : [...patient.called];
  const expected = patient.cases.flatMap(({ expect, place }) =>
    (expect.calls ?? []).map(({ name }) => ({ name, place })),
  );
  if (known.length === 0) {
    const message =
      "Expected calls were not checked against the tools: give their definitions under `tools`.";
    return expected.length > 0 ? [notChecked("tools", message)] : [];
  }
  const mendFor = (name: string): string => {
    const guess = nearest(name, known);
    return guess ? `Did you mean "${guess}"?` : "Mend the name, or define the tool under `tools`.";
  };
  // A tool that no trace called may still exist. One that is not defined cannot be called rightly.
  const [report, lacks] = defined.length > 0 ? [error, "is not defined"] : [warning, "no trace calls"];
  const unknown = new Map(
    expected
      .filter(({ name }) => !known.includes(name))
      .reverse()
      .map(({ name, place }) => [name, place]),
  );
  const findings = [...unknown].reverse().map(([name, place]) => {
    const where = describePlace(placeFrom(patient.setup.host.cwd, place));
    return report("tools", `${where} expects a call to "${name}", which ${lacks}.`, mendFor(name));
  });
  const { checks } = patient.setup.project.config;
  for (const key of defined.length > 0 ? (["read_only_tools", "handover_tools"] as const) : []) {
    for (const glob of checks[key].filter((each) => !known.some(toolSet([each])))) {
      findings.push(warning("tools", `"${glob}" in checks.${key} names no tool.`, mendFor(glob)));
    }
  }
  return findings.length > 0
    ? findings
    : [ok("tools", `Every expected call names one of ${count(known.length, "known tool")}.`)];
}

/** A run compiles a schema only when a call needs it, so a broken one could hide for long. */
async function toolsInFile({ setup: { project } }: DoctorContext): Promise<string[] | undefined> {
  if (project.config.tools === undefined) return undefined;
  const file = resolve(project.dir, project.config.tools);
  const tools = await readTools(file);
  for (const tool of tools) compileTool(tool, { file });
  return tools.map(({ name }) => name);
}
