import stringify from "safe-stable-stringify";
import type { Case, Expectation, ExpectedCall } from "../../domain/case.js";
import { type Call, callsOf, finalAnswer, type ToolDefinition, type Trace } from "../../domain/trace.js";
import { asFields, asName, asText, type Fields } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { exactly, exactValue, keepDigits } from "../../text/long-integers.js";
import { shownAnswer } from "../../tiers/rules/facts.js";
import { draftFacts, successfulCalls, userTexts } from "./draft-facts.js";
import { type ToolKinds, toolKinds } from "./tool-kinds.js";

export type DraftCase = Pick<Case, "id" | "input" | "scenario"> & Partial<Pick<Case, "expect" | "metadata">>;

export interface Draft extends ToolKinds {
  cases: DraftCase[];
  /** The ids of cases that have no good trace. */
  leftOut: string[];
}

/** A date, a time of day or a Unix time, which may be the agent's clock. */
const MOMENT = /\d{4}-\d\d-\d\d|\d\d:\d\d|^1\d{9}(\d{3}|\.\d+)?$/;

/** Drafts a case from each task's good traces. It expects only what they agree on. */
export function draftCases(traces: Trace[], defined: ToolDefinition[] = []): Draft {
  const called = traces.flatMap(callsOf);
  const kinds = toolKinds([...called, ...defined, ...traces.flatMap(({ tools = [] }) => tools)]);
  const changes = (name: string): boolean => !kinds.read_only_tools.includes(name);
  const changesThings = called.some(({ name }) => changes(name));
  const expectCalls = (good: Trace[]): Expectation => {
    if (changesThings) return { calls: usualCalls(good, changes) };
    // If the agent only looks things up, there are no other calls to expect.
    const calls = usualCalls(good, () => true);
    return calls.length > 0 ? { calls, match: "superset" } : {};
  };

  const cases: DraftCase[] = [];
  const leftOut: string[] = [];
  for (const [id, trials] of groupBy(traces, ({ case_id }) => case_id)) {
    const good = trials.filter(isGood);
    const [first] = good;
    if (!first) {
      leftOut.push(id);
      continue;
    }
    const calls = expectCalls(good);
    const contains = draftFacts(good, changes, Boolean(calls.calls?.length));
    const turns = userTexts(first);
    const input = turns.length > 1 ? { turns } : (turns[0] ?? "");
    const expect = { ...calls, ...(contains.length > 0 && { contains }) };
    cases.push({ id, input, scenario: asName(first.metadata.scenario), expect });
  }
  return { ...kinds, cases, leftOut };
}

export function isGood(trace: Trace): boolean {
  if (trace.crash !== undefined || trace.outcome === false) return false;
  return shownAnswer(finalAnswer(trace)) !== "" || callsOf(trace).length > 0;
}

/** The commonest set of successful calls, with the arguments that are the same each time. */
function usualCalls(good: Trace[], counts: (name: string) => boolean): ExpectedCall[] {
  const order = ({ name, args }: Call): string => stringify([name, args]) ?? "";
  const sortedCalls = (trace: Trace): Call[] =>
    successfulCalls(trace)
      .filter(({ name }) => counts(name))
      .sort((a, b) => (order(a) < order(b) ? -1 : 1));
  const byTools = groupBy(good.map(sortedCalls), (calls) => JSON.stringify(calls.map(({ name }) => name)));
  const runs = [...byTools.values()].reduce((most, each) => (each.length > most.length ? each : most));
  const given = good
    .flatMap((trace) => [
      ...userTexts(trace),
      ...callsOf(trace).flatMap((call) => (counts(call.name) ? [] : call.result?.text)),
    ])
    .join("\n");
  // A time that neither the user nor a look-up gave came from the agent's clock, and will differ tomorrow.
  const isFromClock = (value: unknown): boolean => {
    if (typeof value === "object" && value !== null) return Object.values(value).some(isFromClock);
    const text = asText(value);
    return MOMENT.test(text) && !given.includes(text);
  };
  return (runs[0] ?? []).map(({ name, args }, at) => {
    const steady = Object.entries(asFields(args)).filter(
      ([key, value]) =>
        !isFromClock(value) && runs.every((calls) => isSame(asFields(calls[at]?.args), asFields(args), key)),
    );
    return steady.length > 0
      ? { name, args: keepDigits(Object.fromEntries(steady), asFields(args)) }
      : { name };
  });
}

function isSame(a: Fields, b: Fields, key: string): boolean {
  return stringify(exactValue(a, key), exactly) === stringify(exactValue(b, key), exactly);
}
