// Whether the tools that cases and checks name are ones that the agent has.

import { resolve } from "node:path";
import { readTools } from "../../cases/tools.js";
import { type Case, everyExpectation, type Place } from "../../domain/case.js";
import type { Checkup } from "../../domain/checkup.js";
import { describePlace, placeFrom } from "../../text/errors.js";
import { nearest } from "../../text/phrases.js";
import { toolSet } from "../../tiers/rules/names.js";
import { compileTool } from "../../tiers/rules/tool-rules.js";
import { type DoctorContext, found, orElse } from "./context.js";

export async function checkTools(context: DoctorContext): Promise<Checkup[]> {
  const { config, dir } = context.setup.project;
  if (config.tools === undefined) return againstTraces(context);
  const file = resolve(dir, config.tools);
  const tools = await readTools(file);
  // A run compiles a schema only when its tool is called, so it can miss a broken one.
  for (const tool of tools) compileTool(tool, { file });
  const known = tools.map(({ name }) => name);
  const findings = unknownCalls(context, context.cases, known).map((call) =>
    found("tools", "tool_not_defined", call),
  );
  for (const key of ["read_only_tools", "handover_tools"] as const) {
    for (const glob of config.checks[key].filter((each) => !known.some(toolSet([each])))) {
      findings.push(found("tools", "glob_names_no_tool", { name: glob, key, guess: nearest(glob, known) }));
    }
  }
  return orElse(findings, found("tools", "tools_known", { tools: known.length }));
}

/** A trace shows only the tools of the agents that took part in it, so it says nothing about another case's tools. */
function againstTraces(context: DoctorContext): Checkup[] {
  const { cases, traced, tools } = context;
  const known = [...tools];
  const comparable = known.length > 0 ? cases.filter(({ id }) => traced.has(id)) : [];
  const findings = unknownCalls(context, comparable, known).map((call) =>
    found("tools", "tool_not_seen", call),
  );
  if (unknownCalls(context, cases, known).length > findings.length)
    return [...findings, found("tools", "tools_not_checked", {})];
  return known.length > 0 ? orElse(findings, found("tools", "tools_known", { tools: known.length })) : [];
}

/** Each tool that is expected and not known, with the first place that expects it. */
function unknownCalls(
  { setup }: DoctorContext,
  cases: Case[],
  known: string[],
): { name: string; place: string; guess?: string }[] {
  const places = new Map<string, Place>();
  for (const { expect, place } of cases) {
    for (const { name } of everyExpectation({ expect }).flatMap(({ calls = [] }) => calls)) {
      if (!known.includes(name) && !places.has(name)) places.set(name, place);
    }
  }
  return [...places].map(([name, place]) => ({
    name,
    place: describePlace(placeFrom(setup.host.cwd, place)),
    guess: nearest(name, known),
  }));
}
