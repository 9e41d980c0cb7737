import type { DecidedTrace } from "../domain/decision.js";
import type { CaseChange, Reason } from "../domain/result.js";
import type { RunRecord, RunResult, StoppedRun } from "../domain/run.js";
import { sum } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import { cut, oneLine } from "../text/safe.js";
import { escapeMarkup } from "./html/markup.js";
import { phraseText } from "./outline.js";
import { findings } from "./wording/findings.js";
import { VERDICT_WORDS } from "./wording/verdict.js";

const LONGEST_MESSAGE = 300;
const LONGEST_BODY = 4000;
/** In a pass of more conversations than this, nobody reads a test for each. */
const MOST_TESTS_OF_A_PASS = 1000;

interface Outcome {
  element: "failure" | "error" | "skipped";
  type: string;
  message: string;
  body?: string;
}

interface Test {
  suite: string;
  name: string;
  /** The agent's time, or 0 where the trace has none. Some readers cannot do without one. */
  seconds: number;
  outcome: Outcome | undefined;
}

function gotWorse({ kind, baseline, candidate }: CaseChange): boolean {
  return kind !== "quarantined" && candidate.kept * baseline.trials < baseline.kept * candidate.trials;
}

/** The rejected traces that a reason to block rests on. */
function culprits(reason: Reason, rejected: DecidedTrace[], result: RunResult): DecidedTrace[] {
  const unnamedDrop = reason.code === "significant_drop" && reason.cases.length === 0;
  const cases = new Set(unnamedDrop ? result.changes.filter(gotWorse).map(({ id }) => id) : reason.cases);
  return rejected.filter(
    (trace) => cases.has(trace.case_id) && (reason.code !== "hard_error" || trace.hard_errors.length > 0),
  );
}

function traceOutcome(trace: DecidedTrace, reason: Reason | undefined): Outcome | undefined {
  if (trace.decision === "pass" || trace.decision === "defer") return undefined;
  const why = findings(trace).map((line) => line.map(phraseText).join(""));
  const message = why[0] ?? "";
  if (trace.decision === "error") return { element: "error", type: trace.reason, message, body: message };
  if (!reason)
    return { element: "skipped", type: trace.reason, message: `Rejected, not blocking: ${message}` };
  const details = trace.signals.flatMap(({ passed, detail }) =>
    passed || !detail.includes("\n") ? [] : ["", detail],
  );
  const body = [...why, ...details, "", `Blocked: ${reason.message}`, reason.next].join("\n");
  return { element: "failure", type: reason.code, message, body };
}

function reasonTest({ verdict, code, message, next }: Reason): Test {
  const element = verdict === "error" ? "error" : "failure";
  const outcome: Outcome = {
    element,
    type: code,
    message: `${VERDICT_WORDS[verdict]}: ${message}`,
    body: next,
  };
  return { suite: "tiergate", name: `gate: ${code}`, seconds: 0, outcome };
}

function outcomeXml({ element, type, message, body = "" }: Outcome): string {
  const text = `message="${escapeMarkup(oneLine(cut(message, LONGEST_MESSAGE)))}"`;
  if (element === "skipped") return `<skipped ${text}/>`;
  return `<${element} type="${escapeMarkup(type)}" ${text}>${escapeMarkup(cut(body, LONGEST_BODY))}</${element}>`;
}

function time(seconds: number): string {
  return `time="${Math.round(seconds * 1000) / 1000}"`;
}

function testXml({ suite, name, seconds, outcome }: Test): string {
  const start = `    <testcase classname="${escapeMarkup(suite)}" name="${escapeMarkup(name)}" ${time(seconds)}`;
  return outcome ? `${start}>${outcomeXml(outcome)}</testcase>\n` : `${start}/>\n`;
}

function totals(tests: Test[]): string {
  const all = (element: Outcome["element"]): number =>
    tests.filter(({ outcome }) => outcome?.element === element).length;
  const counts = `failures="${all("failure")}" errors="${all("error")}" skipped="${all("skipped")}"`;
  return `tests="${tests.length}" ${counts} ${time(sum(tests.map(({ seconds }) => seconds)))}`;
}

function scenarioTests(traces: DecidedTrace[]): Test[] {
  return [...groupBy(traces, ({ scenario }) => scenario ?? "cases")].map(([suite, own]) => ({
    suite,
    name: "no conversation blocks",
    seconds: sum(own.map(({ measures }) => measures?.seconds ?? 0)),
    outcome: undefined,
  }));
}

function listTests({ result, decisions }: RunRecord): Test[] {
  const tests: Test[] = [];
  const rejected = decisions.filter(({ decision }) => decision === "reject");
  const blame = new Map<DecidedTrace, Reason>();
  const failing =
    result.exit_code === 0 ? [] : result.grounds.filter(({ verdict }) => verdict === result.verdict);
  for (const reason of failing) {
    const traces = reason.verdict === "block" ? culprits(reason, rejected, result) : [];
    for (const trace of traces) if (!blame.has(trace)) blame.set(trace, reason);
    if (traces.length === 0) tests.push(reasonTest(reason));
  }
  const isSummed = result.verdict === "pass" && decisions.length > MOST_TESTS_OF_A_PASS;
  const hasOwnTest = ({ decision }: DecidedTrace): boolean => !isSummed || decision === "error";
  const own = decisions.filter(hasOwnTest).map((trace) => ({
    suite: trace.scenario ?? "cases",
    name: `${trace.case_id} (trial ${trace.trial})`,
    seconds: trace.measures?.seconds ?? 0,
    outcome: traceOutcome(trace, blame.get(trace)),
  }));
  return [...tests, ...own, ...scenarioTests(decisions.filter((trace) => !hasOwnTest(trace)))];
}

/**
 * A test for each trace, in a suite for each scenario. A red run always has a failure or an error: a reason
 * that no trace stands for is a test of its own. A rejection that does not block is `skipped`. It comes in
 * pieces, since a large run's is tens of megabytes.
 */
export function renderJunit(record: RunRecord): Generator<string> {
  return suitesXml(`tiergate ${record.result.stage}`, listTests(record));
}

export function renderErrorJunit({ grounds }: StoppedRun): Generator<string> {
  return suitesXml("tiergate", grounds.map(reasonTest));
}

function* suitesXml(title: string, all: Test[]): Generator<string> {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites name="${title}" ${totals(all)}>\n`;
  for (const [name, tests] of groupBy(all, ({ suite }) => suite)) {
    yield `  <testsuite name="${escapeMarkup(name)}" ${totals(tests)}>\n`;
    for (const test of tests) yield testXml(test);
    yield "  </testsuite>\n";
  }
  yield "</testsuites>\n";
}
