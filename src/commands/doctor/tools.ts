// Whether the tools that cases and checks name are ones that the agent has.

import { resolve } from "node:path";
import { readTools } from "../../cases/tools.js";
import { type Case, everyExpectation, type Place } from "../../domain/case.js";
import type { Diagnosis } from "../../domain/setup.js";
import { describePlace, placeFrom } from "../../text/errors.js";
import { count, nearest } from "../../text/phrases.js";
import { toolSet } from "../../tiers/rules/names.js";
import { compileTool } from "../../tiers/rules/tool-rules.js";
import { type DoctorContext, error, notChecked, orOk, warning } from "./context.js";

const allKnown = (known: string[]): string =>
  `Every expected call names one of ${count(known.length, "known tool")}.`;

export async function checkTools(context: DoctorContext): Promise<Diagnosis[]> {
  const { config, dir } = context.setup.project;
  if (config.tools === undefined) return againstTraces(context);
  const file = resolve(dir, config.tools);
  const tools = await readTools(file);
  // A run compiles a schema only when its tool is called, so it can miss a broken one.
  for (const tool of tools) compileTool(tool, { file });
  const known = tools.map(({ name }) => name);
  const findings = unknownCalls(context, context.cases, known).map(({ name, expects }) =>
    error("tools", `${expects}, which is not defined.`, fixFor(name, known)),
  );
  for (const key of ["read_only_tools", "handover_tools"] as const) {
    for (const glob of config.checks[key].filter((each) => !known.some(toolSet([each])))) {
      findings.push(warning("tools", `"${glob}" in checks.${key} names no tool.`, fixFor(glob, known)));
    }
  }
  return orOk(findings, "tools", allKnown(known));
}

/** A trace shows only the tools of the agents that took part in it, so it says nothing about another case's tools. */
function againstTraces(context: DoctorContext): Diagnosis[] {
  const { cases, traced, tools } = context;
  const known = [...tools];
  const comparable = known.length > 0 ? cases.filter(({ id }) => traced.has(id)) : [];
  const findings = unknownCalls(context, comparable, known).map(({ name, expects }) =>
    warning("tools", `${expects}, which no trace defines or calls.`, fixFor(name, known)),
  );
  if (unknownCalls(context, cases, known).length > findings.length) {
    const message = "Some expected calls were not checked against the tools: define those under `tools`.";
    return [...findings, notChecked("tools", message)];
  }
  return known.length > 0 ? orOk(findings, "tools", allKnown(known)) : [];
}

/** Each tool that is expected and not known, with the first place that expects it. */
function unknownCalls(
  { setup }: DoctorContext,
  cases: Case[],
  known: string[],
): { name: string; expects: string }[] {
  const places = new Map<string, Place>();
  for (const { expect, place } of cases) {
    for (const { name } of everyExpectation({ expect }).flatMap(({ calls = [] }) => calls)) {
      if (!known.includes(name) && !places.has(name)) places.set(name, place);
    }
  }
  return [...places].map(([name, place]) => ({
    name,
    expects: `${describePlace(placeFrom(setup.host.cwd, place))} expects a call to "${name}"`,
  }));
}

function fixFor(name: string, known: string[]): string {
  const guess = nearest(name, known);
  return guess ? `Did you mean "${guess}"?` : "Fix the name, or define the tool under `tools`.";
}
