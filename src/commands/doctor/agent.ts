import { openAgent } from "../../agent/agent.js";
import type { Case } from "../../domain/case.js";
import type { Diagnosis } from "../../domain/setup.js";
import { callsOf, finalAnswer, type Trace } from "../../domain/trace.js";
import { quarantineOf } from "../../run/setup.js";
import { LeftOut, traceFiles, tracesOfCases } from "../../run/source.js";
import { count, list } from "../../text/phrases.js";
import { error, notChecked, ok, sharedWarning } from "./diagnosis.js";
import type { DoctorContext } from "./patient.js";

export async function checkAgent(patient: DoctorContext): Promise<Diagnosis[]> {
  const files = await traceFiles(patient.setup, undefined);
  if (files) return checkRecorded(patient, files);
  return patient.offline ? [notChecked("agent", "The agent was not run.")] : checkLive(patient);
}

function note(patient: DoctorContext, trace: Trace, testCase: Case): void {
  for (const { name } of trace.tools ?? []) patient.defined.add(name);
  if (trace.crash === undefined) patient.sample ??= { trace, testCase };
}

async function checkLive(patient: DoctorContext): Promise<Diagnosis[]> {
  const { project, host } = patient.setup;
  const testCase = patient.cases[0] as Case;
  const agent = await openAgent(project, host);
  const trace = await agent.run(testCase, 0).finally(() => agent.close());
  const mend =
    "It gets the case as JSON, and must give its answer or a trace. A command's logging goes to standard error.";
  if (trace.crash !== undefined) return [error("agent", `On case "${testCase.id}": ${trace.crash}`, mend)];
  const calls = callsOf(trace).length;
  if (calls === 0 && finalAnswer(trace) === "") {
    return [error("agent", `The agent said and did nothing on case "${testCase.id}".`, mend)];
  }
  note(patient, trace, testCase);
  return [ok("agent", `The agent answers case "${testCase.id}", with ${count(calls, "tool call")}.`)];
}

async function checkRecorded(patient: DoctorContext, files: string[]): Promise<Diagnosis[]> {
  const { setup, cases } = patient;
  const byId = new Map(cases.map((each) => [each.id, each]));
  const [seen, leftOut] = [new Set<string>(), new LeftOut()];
  let traces = 0;
  for await (const trace of tracesOfCases(setup, files, byId, leftOut)) {
    traces++;
    seen.add(trace.case_id);
    note(patient, trace, byId.get(trace.case_id) as Case);
    for (const { name } of callsOf(trace)) patient.called.add(name);
  }
  const missing = cases.filter((each) => !seen.has(each.id) && !quarantineOf(each, setup.host.now()));
  return [
    missing.length === 0
      ? ok("agent", `Every case has a trace: ${count(traces, "trace")} in ${count(files.length, "file")}.`)
      : error(
          "agent",
          `${count(missing.length, "case has", "cases have")} no trace: ${list(missing.map(({ id }) => id))}.`,
          "Record a trace whose case_id is that id, or remove the case.",
        ),
    ...leftOut.warnings(cases).map((text) => sharedWarning("agent", text)),
  ];
}
