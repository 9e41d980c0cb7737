import { resolve } from "node:path";
import { openAgent } from "../../agent/agent.js";
import { SIMULATED_USER } from "../../agent/outage.js";
import { recordedTraces } from "../../agent/recorded.js";
import { SimulatedUsers } from "../../agent/simulated-user.js";
import { refuseUnplayedGoals, userWarnings } from "../../agent/user-settings.js";
import { readTools } from "../../cases/tools.js";
import { userEndpoint } from "../../config/user.js";
import { type Case, userGoal } from "../../domain/case.js";
import type { Diagnosis } from "../../domain/setup.js";
import { callsOf, finalAnswer, type Trace } from "../../domain/trace.js";
import { UnreadCounts } from "../../report/wording/unread.js";
import { LeftOut, traceFiles, tracesOfCases } from "../../run/collector.js";
import { quarantineOf } from "../../run/results.js";
import { describePlace, placeFrom } from "../../text/errors.js";
import { count, list, named, nearest, quoted } from "../../text/phrases.js";
import { toolSet } from "../../tiers/rules/names.js";
import { compileTool } from "../../tiers/rules/tool-rules.js";
import { type DoctorContext, error, notChecked, ok, orOk, sharedWarnings, warning } from "./context.js";
import { checkRecorder } from "./recordings.js";

export async function checkAgent(context: DoctorContext): Promise<Diagnosis[]> {
  const files = await traceFiles(context.setup, undefined);
  if (!files && context.offline) return [notChecked("agent", "The agent was not run.")];
  const unread = new UnreadCounts();
  const findings = await (files ? checkRecorded(context, files, unread) : checkLive(context, unread));
  return [...findings, ...sharedWarnings("agent", unread.warnings(context.setup.host.cwd))];
}

/** Finds the recorded trace that `--show` asks for. Its case need not be in the regression set. */
export async function findShown(context: DoctorContext): Promise<Diagnosis[]> {
  const { show, setup } = context;
  const files = show && (await traceFiles(setup, undefined));
  if (!files) return [];
  const ids = new Set<string>();
  for await (const trace of recordedTraces(files, setup.project.config.agent)) {
    ids.add(trace.case_id);
    if (show !== true && show.normalize() !== trace.case_id) continue;
    context.shown = trace;
    return [];
  }
  const fix = ids.size > 0 ? `The traces are of ${named([...ids])}.` : "Record one first.";
  return [
    error("agent", `There is no trace${show === true ? "" : ` of case ${quoted(show)}`} to show.`, fix),
  ];
}

/** Keeps what the later checks need from a trace. */
function remember(context: DoctorContext, trace: Trace, testCase: Case): void {
  for (const { name } of trace.tools ?? []) context.defined.add(name);
  if (trace.crash === undefined) context.sample ??= { trace, testCase };
}

async function checkLive(context: DoctorContext, unread: UnreadCounts): Promise<Diagnosis[]> {
  const { project, host } = context.setup;
  const { show, cases, idle } = context;
  const testCase = typeof show === "string" ? cases.find(({ id }) => id === show.normalize()) : idle.testCase;
  if (!testCase) {
    return [error("agent", `There is no case ${quoted(String(show))}.`, "Give --show the id of a case.")];
  }
  const agent = await openAgent(project, host);
  const trace = await agent.run(testCase, 0).finally(() => agent.close());
  unread.add(trace);
  if (show) context.shown = trace;
  const fix =
    "It gets the case as JSON, and must give its answer or a trace. A command's logging goes to standard error.";
  if (trace.crash?.startsWith(SIMULATED_USER)) return [userFault(trace.crash)];
  if (trace.crash !== undefined) return [error("agent", `On case "${testCase.id}": ${trace.crash}`, fix)];
  const calls = callsOf(trace).length;
  if (calls === 0 && finalAnswer(trace) === "") {
    return [error("agent", `The agent said and did nothing on case "${testCase.id}".`, fix)];
  }
  remember(context, trace, testCase);
  return [
    ok("agent", `The agent answers case "${testCase.id}", with ${count(calls, "tool call")}.`),
    ...checkRecorder(agent),
  ];
}

function userFault(fault: string): Diagnosis {
  return error("user", "The simulated user does not work.", fault);
}

/** Asks the simulated user for its first message in one case. Recorded traces need no user. */
export async function checkUser({
  setup: { project, host },
  cases,
  offline,
}: DoctorContext): Promise<Diagnosis[]> {
  const { config } = project;
  if (config.agent.traces) return [];
  refuseUnplayedGoals(config, cases);
  const advice = sharedWarnings("user", userWarnings(config, cases));
  const [endpoint, goal] = [userEndpoint(config.user), cases.map(userGoal).find(Boolean)];
  if (!endpoint || !goal) return advice;
  const name = `${SIMULATED_USER}, ${endpoint.model},`;
  if (offline) return [notChecked("user", `${name} was not asked.`), ...advice];
  // A person is waiting.
  const users = new SimulatedUsers(
    endpoint,
    { ...config.user, retries: Math.min(1, config.user.retries) },
    1,
    host,
  );
  try {
    const move = await users.play(goal, undefined).next(undefined);
    return [
      "fault" in move ? userFault(move.fault) : ok("user", `${name} begins a conversation.`),
      ...advice,
    ];
  } finally {
    users.close();
  }
}

async function checkRecorded(
  context: DoctorContext,
  files: string[],
  unread: UnreadCounts,
): Promise<Diagnosis[]> {
  const { setup, cases } = context;
  const byId = new Map(cases.map((each) => [each.id, each]));
  const [seen, leftOut] = [new Set<string>(), new LeftOut()];
  let traces = 0;
  for await (const trace of tracesOfCases(setup, files, byId, leftOut)) {
    traces++;
    unread.add(trace);
    seen.add(trace.case_id);
    remember(context, trace, byId.get(trace.case_id) as Case);
    for (const { name } of callsOf(trace)) context.called.add(name);
  }
  const missing = cases.filter((each) => !seen.has(each.id) && !quarantineOf(each, setup.host.now()));
  const warnings = sharedWarnings("agent", leftOut.warnings(cases, setup.host.cwd));
  if (missing.length === 0) {
    const message = `Every case has a trace: ${count(traces, "trace")} in ${count(files.length - leftOut.copies.length, "file")}.`;
    return [ok("agent", message), ...warnings];
  }
  const message = `${count(missing.length, "case has", "cases have")} no trace: ${list(missing.map(({ id }) => id))}.`;
  const fix = "Record a trace whose case_id is that id, or remove the case.";
  return [error("agent", message, fix), ...warnings];
}

/** Whether the tools that cases and checks name are ones that the agent has. */
export async function checkTools(context: DoctorContext): Promise<Diagnosis[]> {
  const defined = (await toolsInFile(context)) ?? [...context.defined];
  const known = defined.length > 0 ? defined : [...context.called];
  const expected = context.cases.flatMap(({ expect, place }) =>
    (expect.calls ?? []).map(({ name }) => ({ name, place })),
  );
  if (known.length === 0) {
    const message =
      "Expected calls were not checked against the tools: give their definitions under `tools`.";
    return expected.length > 0 ? [notChecked("tools", message)] : [];
  }
  const fixFor = (name: string): string => {
    const guess = nearest(name, known);
    return guess ? `Did you mean "${guess}"?` : "Fix the name, or define the tool under `tools`.";
  };
  // A tool that is missing from the definitions is an error. One that no trace happened to call may still exist.
  const [report, lacks] = defined.length > 0 ? [error, "is not defined"] : [warning, "no trace calls"];
  // A map keeps a key's last value, so it is filled backwards to get the first place that expects each tool.
  const unknown = expected.filter(({ name }) => !known.includes(name)).reverse();
  const firstPlaces = new Map(unknown.map(({ name, place }) => [name, place]));
  const findings = [...firstPlaces].reverse().map(([name, place]) => {
    const where = describePlace(placeFrom(context.setup.host.cwd, place));
    return report("tools", `${where} expects a call to "${name}", which ${lacks}.`, fixFor(name));
  });
  const { checks } = context.setup.project.config;
  for (const key of defined.length > 0 ? (["read_only_tools", "handover_tools"] as const) : []) {
    for (const glob of checks[key].filter((each) => !known.some(toolSet([each])))) {
      findings.push(warning("tools", `"${glob}" in checks.${key} names no tool.`, fixFor(glob)));
    }
  }
  return orOk(findings, "tools", `Every expected call names one of ${count(known.length, "known tool")}.`);
}

/** Compiles every tool's schema. A run compiles one only when the tool is called, so it can miss a broken one. */
async function toolsInFile({ setup: { project } }: DoctorContext): Promise<string[] | undefined> {
  if (project.config.tools === undefined) return undefined;
  const file = resolve(project.dir, project.config.tools);
  const tools = await readTools(file);
  for (const tool of tools) compileTool(tool, { file });
  return tools.map(({ name }) => name);
}
