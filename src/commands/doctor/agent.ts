import { openAgent } from "../../agent/agent.js";
import { recordedTraces } from "../../agent/recorded.js";
import { SimulatedUsers } from "../../agent/simulated-user.js";
import { refuseUnplayedGoals, userNotices } from "../../agent/user-settings.js";
import { userEndpoint } from "../../config/user.js";
import { type Case, userGoal } from "../../domain/case.js";
import type { Diagnosis } from "../../domain/setup.js";
import { callsOf, finalAnswer, type Trace } from "../../domain/trace.js";
import { quarantineOf } from "../../run/results.js";
import { LeftOut, traceFiles, tracesOfCases } from "../../run/sources.js";
import { UnreadCounts } from "../../run/unread-counts.js";
import { count, list, named, quoted } from "../../text/phrases.js";
import { type DoctorContext, error, notChecked, ok, sharedWarnings } from "./context.js";
import { checkRecorder } from "./recordings.js";

export async function checkAgent(context: DoctorContext): Promise<Diagnosis[]> {
  const files = await traceFiles(context.setup, undefined);
  if (!files && context.offline) return [notChecked("agent", "The agent was not run.")];
  const unread = new UnreadCounts();
  const findings = await (files ? checkRecorded(context, files, unread) : checkLive(context, unread));
  return [...findings, ...sharedWarnings("agent", unread.notices(context.setup.host.cwd))];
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
  for (const { name } of [...(trace.tools ?? []), ...callsOf(trace)]) context.tools.add(name);
  context.traced.add(testCase.id);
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
  if (trace.outage?.cause === "user_failed") return [userFault(trace.crash ?? "")];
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
  const advice = sharedWarnings("user", userNotices(config, cases));
  const [endpoint, goal] = [userEndpoint(config.user), cases.map(userGoal).find(Boolean)];
  if (!endpoint || !goal) return advice;
  const name = `The simulated user, ${endpoint.model},`;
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
  const { setup, cases, traced } = context;
  const byId = new Map(cases.map((each) => [each.id, each]));
  const leftOut = new LeftOut();
  let traces = 0;
  for await (const trace of tracesOfCases(setup, files, byId, leftOut)) {
    traces++;
    unread.add(trace);
    remember(context, trace, byId.get(trace.case_id) as Case);
  }
  const missing = cases.filter((each) => !traced.has(each.id) && !quarantineOf(each, setup.host.now()));
  const warnings = sharedWarnings("agent", leftOut.notices(cases, setup.host.cwd));
  if (missing.length === 0) {
    const message = `Every case has a trace: ${count(traces, "trace")} in ${count(files.length - leftOut.copies.length, "file")}.`;
    return [ok("agent", message), ...warnings];
  }
  const message = `${count(missing.length, "case has", "cases have")} no trace: ${list(missing.map(({ id }) => id))}.`;
  const fix = "Record a trace whose case_id is that id, or remove the case.";
  return [error("agent", message, fix), ...warnings];
}
