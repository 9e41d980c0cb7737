import { isDeepStrictEqual } from "node:util";
import stringify from "safe-stable-stringify";
import type { Case, Expectation, ExpectedCall } from "../../cases/case.js";
import { checksSchema } from "../../config/checks.js";
import { fold, phraseFinder } from "../../text/fold.js";
import { pathReader } from "../../tiers/rules/path.js";
import { asFields, asName } from "../../traces/shape.js";
import { type Call, callsOf, finalAnswer, type Trace } from "../../traces/trace.js";
import { type ToolKinds, toolKinds } from "./tool-kinds.js";

export type DraftCase = Pick<Case, "id" | "input" | "scenario"> & { expect?: Expectation };

export interface Draft extends ToolKinds {
  cases: DraftCase[];
  /** The ids of cases that have no good trace. */
  leftOut: string[];
}

const MOST_FACTS = 3;
/** An answer of so few words is a label, such as "spam", and not a wording that may change. */
const LABEL_WORDS = 3;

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
    const contains = factsIn(good);
    const expect = { ...expectCalls(good), ...(contains.length > 0 && { contains }) };
    return [{ id, input: inputOf(first), scenario: asName(first.metadata.scenario), expect }];
  });
  const leftOut = [...goodById].flatMap(([id, good]) => (good.length === 0 ? [id] : []));
  return { ...kinds, cases, leftOut };
}

function isGood(trace: Trace): boolean {
  if (trace.crash !== undefined || trace.outcome === false) return false;
  return finalAnswer(trace) !== "" || callsOf(trace).length > 0;
}

function turnsOf({ steps }: Trace): string[] {
  return steps.filter(({ role }) => role === "user").map(({ text }) => text);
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
  return (runs[0] ?? []).map(({ name, args }, at) => {
    const steady = Object.entries(asFields(args)).filter(([key, value]) =>
      runs.every((calls) => isDeepStrictEqual(asFields(calls[at]?.args)[key], value)),
    );
    return steady.length > 0 ? { name, args: Object.fromEntries(steady) } : { name };
  });
}

/**
 * Numbers that every good answer gives and the user did not. One trace cannot show that a number is steady, so
 * there it must come from a tool. What a long conversation ends on depends on the user, and is no fact.
 */
function factsIn(good: Trace[]): string[] {
  const [first] = good;
  if (!first || good.some((trace) => turnsOf(trace).length > 1)) return [];
  const answer = finalAnswer(first).trim();
  const answers = good.map((trace) => fold(finalAnswer(trace)));
  const repeated = good.length > 1;
  const isLabel = answer !== "" && answer.length <= 40 && answer.split(/\s+/).length <= LABEL_WORDS;
  if (repeated && isLabel && answers.every((each) => each === answers[0])) return [answer];
  const asked = fold(turnsOf(first).join("\n"));
  const results = fold(
    callsOf(first)
      .map(({ result }) => result?.text)
      .join("\n"),
  );
  const numbers = new Set(answer.match(/(?<![\w.:/-])\d+(?:[.,]\d+)*(?![\w:/-]|[.,]\d)/g));
  return [...numbers]
    .filter((number) => {
      const isIn = phraseFinder(number);
      return answers.every(isIn) && !isIn(asked) && (repeated || isIn(results));
    })
    .slice(0, MOST_FACTS);
}

/** Whether a drafted case expects anything that an agent which only says something would miss. */
export function isGuarded({ expect }: DraftCase): boolean {
  return Boolean(expect?.calls?.length || expect?.contains?.length);
}
