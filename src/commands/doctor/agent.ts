import { openAgent } from "../../agent/agent.js";
import { recordedTraces } from "../../agent/recorded.js";
import { SimulatedUsers } from "../../agent/simulated-user.js";
import { refuseUnplayedGoals, userNotices } from "../../agent/user-settings.js";
import { userEndpoint } from "../../config/user.js";
import { type Case, userGoal } from "../../domain/case.js";
import type { Checkup } from "../../domain/checkup.js";
import { note } from "../../domain/notice.js";
import { callsOf, finalAnswer, type Trace } from "../../domain/trace.js";
import { quarantineOf } from "../../run/results.js";
import { LeftOut, traceFiles, tracesOfCases } from "../../run/sources.js";
import { UnreadCounts } from "../../run/unread-counts.js";
import { type DoctorContext, found, fromNotices } from "./context.js";
import { checkRecorder } from "./recordings.js";

export async function checkAgent(context: DoctorContext): Promise<Checkup[]> {
  const files = await traceFiles(context.setup);
  if (!files && context.offline) return [found("agent", "agent_not_run", {})];
  const unread = new UnreadCounts();
  const findings = await (files ? checkRecorded(context, files, unread) : checkLive(context, unread));
  return [...findings, ...fromNotices("agent", "traces", unread.notices(context.setup.host.cwd))];
}

/** Finds the recorded trace that `--show` asks for. Its case need not be in the regression set. */
export async function findShown(context: DoctorContext): Promise<Checkup[]> {
  const { show, setup } = context;
  const files = show && (await traceFiles(setup));
  if (!files) return [];
  const ids = new Set<string>();
  for await (const trace of recordedTraces(files, setup.project.config.agent)) {
    ids.add(trace.case_id);
    if (show !== true && show.normalize() !== trace.case_id) continue;
    context.shown = trace;
    return [];
  }
  return [found("agent", "no_trace_to_show", { id: show === true ? undefined : show, traced: [...ids] })];
}

/** Keeps what the later checks need from a trace. */
function remember(context: DoctorContext, trace: Trace, testCase: Case): void {
  for (const { name } of [...(trace.tools ?? []), ...callsOf(trace)]) context.tools.add(name);
  context.traced.add(testCase.id);
  if (trace.crash === undefined) context.sample ??= { trace, testCase };
}

async function checkLive(context: DoctorContext, unread: UnreadCounts): Promise<Checkup[]> {
  const { project, host } = context.setup;
  const { show, cases, idle } = context;
  const testCase = typeof show === "string" ? cases.find(({ id }) => id === show.normalize()) : idle.testCase;
  if (!testCase) return [found("agent", "no_such_case", { id: String(show) })];
  host.say(note("tools_will_run", { services: project.config.agent.record?.services }));
  const agent = await openAgent(project, host);
  const trace = await agent.run(testCase, 0).finally(() => agent.close());
  unread.add(trace);
  if (show) context.shown = trace;
  const [{ id }, { crash, outage }, calls] = [testCase, trace, callsOf(trace).length];
  if (outage?.cause === "user_failed") return [found("user", "user_fails", { fault: crash ?? "" })];
  if (crash !== undefined) return [found("agent", "agent_crashes", { id, crash })];
  if (calls === 0 && finalAnswer(trace) === "") return [found("agent", "agent_silent", { id })];
  remember(context, trace, testCase);
  return [found("agent", "agent_answers", { id, calls }), ...checkRecorder(agent)];
}

/** Asks the simulated user for its first message in one case. Recorded traces need no user. */
export async function checkUser({
  setup: { project, host },
  cases,
  offline,
}: DoctorContext): Promise<Checkup[]> {
  const { config } = project;
  if (config.agent.traces) return [];
  refuseUnplayedGoals(config, cases);
  const advice = fromNotices("user", "agents", userNotices(config, cases));
  const [endpoint, goal] = [userEndpoint(config.user), cases.map(userGoal).find(Boolean)];
  if (!endpoint || !goal) return advice;
  const { model } = endpoint;
  if (offline) return [found("user", "user_not_asked", { model }), ...advice];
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
      "fault" in move
        ? found("user", "user_fails", { fault: move.fault })
        : found("user", "user_speaks", { model }),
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
): Promise<Checkup[]> {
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
  const warnings = fromNotices("agent", "traces", leftOut.notices(cases, setup.host.cwd));
  if (missing.length > 0)
    return [found("agent", "not_traced", { ids: missing.map(({ id }) => id) }), ...warnings];
  return [found("agent", "all_traced", { traces, files: files.length - leftOut.copies.length }), ...warnings];
}
