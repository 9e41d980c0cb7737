import type { DecidedTrace } from "../domain/decision.js";
import type { CaseChange, Reason } from "../domain/result.js";
import type { RunRecord, RunResult } from "../domain/run.js";
import { cut, oneLine } from "../text/safe.js";
import { escapeMarkup } from "./html/markup.js";
import { phraseText } from "./outline.js";
import { findings } from "./wording/findings.js";
import { VERDICT_WORDS } from "./wording/verdict.js";

const LONGEST_MESSAGE = 300;
const LONGEST_BODY = 4000;

interface Outcome {
  element: "failure" | "error" | "skipped";
  type: string;
  message: string;
  body?: string;
}

interface Test {
  name: string;
  outcome: Outcome | undefined;
}

interface Suite {
  tests: Test[];
  failure: number;
  error: number;
  skipped: number;
}

function gotWorse({ kind, baseline, candidate }: CaseChange): boolean {
  return kind !== "quarantined" && candidate.kept * baseline.trials < baseline.kept * candidate.trials;
}

/** The rejected traces that a ground for blocking rests on. */
function culprits(ground: Reason, rejected: DecidedTrace[], result: RunResult): DecidedTrace[] {
  const unnamedDrop = ground.code === "significant_drop" && ground.cases.length === 0;
  const cases = new Set(unnamedDrop ? result.changes.filter(gotWorse).map(({ id }) => id) : ground.cases);
  return rejected.filter(
    (trace) => cases.has(trace.case_id) && (ground.code !== "hard_error" || trace.hard_errors.length > 0),
  );
}

function explain(trace: DecidedTrace): string[] {
  return findings(trace).map((line) => line.map(phraseText).join(""));
}

function traceOutcome(trace: DecidedTrace, ground: Reason | undefined): Outcome | undefined {
  if (trace.decision === "pass" || trace.decision === "defer") return undefined;
  const why = explain(trace);
  const message = why[0] ?? "";
  if (trace.decision === "error") return { element: "error", type: trace.reason, message, body: message };
  if (!ground)
    return { element: "skipped", type: trace.reason, message: `Rejected, not blocking: ${message}` };
  const details = trace.signals.flatMap(({ passed, detail }) =>
    passed || !detail.includes("\n") ? [] : ["", detail],
  );
  const body = [...why, ...details, "", `Blocked: ${ground.message}`, ground.next].join("\n");
  return { element: "failure", type: ground.code, message, body };
}

function groundOutcome({ verdict, code, message, next }: Reason): Outcome {
  const element = verdict === "error" ? "error" : "failure";
  return { element, type: code, message: `${VERDICT_WORDS[verdict]}: ${message}`, body: next };
}

function outcomeXml({ element, type, message, body = "" }: Outcome): string {
  const text = `message="${escapeMarkup(oneLine(cut(message, LONGEST_MESSAGE)))}"`;
  if (element === "skipped") return `<skipped ${text}/>`;
  return `<${element} type="${escapeMarkup(type)}" ${text}>${escapeMarkup(cut(body, LONGEST_BODY))}</${element}>`;
}

function testXml(group: string, { name, outcome }: Test): string {
  const start = `    <testcase classname="${escapeMarkup(group)}" name="${escapeMarkup(name)}"`;
  return outcome ? `${start}>${outcomeXml(outcome)}</testcase>\n` : `${start}/>\n`;
}

function addTest(
  suites: Map<string, Suite>,
  group: string,
  name: string,
  outcome: Outcome | undefined,
): void {
  const suite = suites.get(group) ?? { tests: [], failure: 0, error: 0, skipped: 0 };
  suites.set(group, suite);
  suite.tests.push({ name, outcome });
  if (outcome) suite[outcome.element] += 1;
}

function totals(suites: Suite[]): string {
  const sum = (of: (suite: Suite) => number): number => suites.reduce((total, suite) => total + of(suite), 0);
  const failed = `failures="${sum(({ failure }) => failure)}" errors="${sum(({ error }) => error)}"`;
  return `tests="${sum(({ tests }) => tests.length)}" ${failed} skipped="${sum(({ skipped }) => skipped)}"`;
}

function suitesOf({ result, decisions }: RunRecord): Map<string, Suite> {
  const suites = new Map<string, Suite>();
  const rejected = decisions.filter(({ decision }) => decision === "reject");
  const blame = new Map<DecidedTrace, Reason>();
  const failing =
    result.exit_code === 0 ? [] : result.grounds.filter(({ verdict }) => verdict === result.verdict);
  for (const ground of failing) {
    const traces = ground.verdict === "block" ? culprits(ground, rejected, result) : [];
    for (const trace of traces) if (!blame.has(trace)) blame.set(trace, ground);
    if (traces.length === 0) addTest(suites, "tiergate", `gate: ${ground.code}`, groundOutcome(ground));
  }
  for (const trace of decisions) {
    const name = `${trace.case_id} (trial ${trace.trial})`;
    addTest(suites, trace.scenario ?? "cases", name, traceOutcome(trace, blame.get(trace)));
  }
  return suites;
}

/**
 * A test for each trace, in a suite for each scenario. A red run always has a failure or an error: a ground
 * that no trace stands for is a test of its own. A rejection that does not block is `skipped`. It comes in
 * pieces, since a large run's is tens of megabytes.
 */
export function* renderJunit(record: RunRecord): Generator<string> {
  const suites = suitesOf(record);
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites name="tiergate ${record.result.stage}" ${totals([...suites.values()])}>\n`;
  for (const [name, suite] of suites) {
    yield `  <testsuite name="${escapeMarkup(name)}" ${totals([suite])}>\n`;
    for (const test of suite.tests) yield testXml(name, test);
    yield "  </testsuite>\n";
  }
  yield "</testsuites>\n";
}
