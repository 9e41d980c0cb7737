import { isDeepStrictEqual } from "node:util";
import stringify from "safe-stable-stringify";
import { checksSchema } from "../../config/checks.js";
import type { Case, Expectation, ExpectedCall } from "../../domain/case.js";
import { type Call, callsOf, finalAnswer, type Trace } from "../../domain/trace.js";
import { asFields, asName, asText } from "../../text/json.js";
import { pathReader } from "../../tiers/rules/path.js";
import { factsIn, keywordsIn, turnsOf } from "./facts.js";
import { type ToolKinds, toolKinds } from "./tool-kinds.js";

export type DraftCase = Pick<Case, "id" | "input" | "scenario"> & { expect?: Expectation };

export interface Draft extends ToolKinds {
  cases: DraftCase[];
  /** The ids of cases that have no good trace. */
  leftOut: string[];
}

/** A date, a time of day or a Unix time, which may be the agent's clock. */
const MOMENT = /\d{4}-\d\d-\d\d|\d\d:\d\d|^1\d{9}(\d{3}|\.\d+)?$/;

/** Drafts a case from each task's good traces. It expects only what they agree on. */
export function draftCases(traces: Trace[]): Draft {
  const called = traces.flatMap(callsOf).map(({ name }) => name);
  const defined = traces.flatMap(({ tools = [] }) => tools.map(({ name }) => name));
  const kinds = toolKinds([...called, ...defined]);
  const changes = (name: string): boolean => !kinds.read_only_tools.includes(name);
  const changesThings = called.some(changes);
  const expectCalls = (good: Trace[]): Expectation => {
    if (changesThings) return { calls: usualCalls(good, changes) };
    // Of an agent that only looks things up, the look-ups are all there is to expect.
    const calls = usualCalls(good, () => true);
    return calls.length > 0 ? { calls, match: "superset" } : {};
  };

  const goodById = new Map<string, Trace[]>(traces.map(({ case_id }) => [case_id, []]));
  for (const trace of traces.filter(isGood)) goodById.get(trace.case_id)?.push(trace);
  const cases = [...goodById].flatMap(([id, good]): DraftCase[] => {
    const [first] = good;
    if (!first) return [];
    const calls = expectCalls(good);
    const facts = factsIn(good);
    const contains = facts.length > 0 || calls.calls?.length ? facts : keywordsIn(good);
    const expect = { ...calls, ...(contains.length > 0 && { contains }) };
    return [{ id, input: inputOf(first), scenario: asName(first.metadata.scenario), expect }];
  });
  const leftOut = [...goodById].flatMap(([id, good]) => (good.length === 0 ? [id] : []));
  return { ...kinds, cases, leftOut };
}

export function isGood(trace: Trace): boolean {
  if (trace.crash !== undefined || trace.outcome === false) return false;
  return finalAnswer(trace) !== "" || callsOf(trace).length > 0;
}

function inputOf(trace: Trace): unknown {
  const turns = turnsOf(trace);
  return turns.length > 1 ? { turns } : (turns[0] ?? "");
}

/** The commonest set of successful calls, with the arguments that are the same each time. */
function usualCalls(good: Trace[], counts: (name: string) => boolean): ExpectedCall[] {
  const pathOf = pathReader(checksSchema.parse({}));
  const order = ({ name, args }: Call): string => stringify([name, args]) ?? "";
  const byTools = new Map<string, Call[][]>();
  for (const trace of good) {
    const calls = pathOf(trace)
      .calls.flatMap(({ call, failed }) => (!failed && counts(call.name) ? [call] : []))
      .sort((a, b) => (order(a) < order(b) ? -1 : 1));
    const tools = JSON.stringify(calls.map(({ name }) => name));
    byTools.set(tools, [...(byTools.get(tools) ?? []), calls]);
  }
  const runs = [...byTools.values()].reduce((most, each) => (each.length > most.length ? each : most));
  const given = good
    .flatMap((trace) => [
      ...turnsOf(trace),
      ...callsOf(trace).flatMap((call) => (counts(call.name) ? [] : call.result?.text)),
    ])
    .join("\n");
  // Two runs a second apart agree on what time it is. Tomorrow's run will not.
  const isFromClock = (value: unknown): boolean => {
    if (typeof value === "object" && value !== null) return Object.values(value).some(isFromClock);
    const text = asText(value);
    return MOMENT.test(text) && !given.includes(text);
  };
  return (runs[0] ?? []).map(({ name, args }, at) => {
    const steady = Object.entries(asFields(args)).filter(
      ([key, value]) =>
        !isFromClock(value) &&
        runs.every((calls) => isDeepStrictEqual(asFields(calls[at]?.args)[key], value)),
    );
    return steady.length > 0 ? { name, args: Object.fromEntries(steady) } : { name };
  });
}

/** Whether a drafted case expects anything that an agent which only says something would miss. */
export function isGuarded({ expect }: DraftCase): boolean {
  return Boolean(expect?.calls?.length || expect?.contains?.length);
}
