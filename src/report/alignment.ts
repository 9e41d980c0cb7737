// Two conversations, step against step. The order of keys, and of calls that were made together, is no difference.

import { diffArrays } from "diff";
import stringify from "safe-stable-stringify";
import { type Call, hasFailed, type Step } from "../domain/trace.js";
import { unpacked } from "../text/json.js";
import { exactly } from "../text/long-integers.js";
import { cut, oneLine, sharedStart, tail } from "../text/safe.js";

/** A step of each conversation, by its index. A step that the other conversation lacks stands alone. */
export interface StepPair {
  before?: number;
  after?: number;
  /** `prompt`: the system prompt that both start with. `wording`: only what was said. `calls`: a call or its result. */
  differs: false | "prompt" | "wording" | "calls";
}

/** Beyond this many steps added or removed, the search gives up, and steps are paired by their order. */
const MOST_EDITS = 200;

function canonical(value: unknown): string {
  const data = unpacked(value);
  return typeof data === "string" ? data.trim() : (stringify(data, exactly) ?? "");
}

function request({ name, args }: Call): string {
  return `${name}(${canonical(args)})`;
}

function answer(call: Call): string {
  return call.result ? `${hasFailed(call) ? "failed: " : ""}${canonical(call.result.text)}` : "nothing";
}

function callsKey({ calls }: Step, describe: (call: Call) => string): string {
  return calls.length === 0 ? "" : JSON.stringify(calls.map(describe).sort());
}

/** What two steps must share to be paired, from the most to the least. An empty key pairs with nothing. */
const LIKENESS: ((step: Step) => string)[] = [
  (step) => JSON.stringify([step.role, step.agent, canonical(step.text)]) + outcomes(step),
  (step) => callsKey(step, request),
  (step) => callsKey(step, ({ name }) => name),
  ({ role }) => role,
];

/** Parsing a result is the costly part, and each step is asked for more than once. */
const knownOutcomes = new WeakMap<Step, string>();

function outcomes(step: Step): string {
  const known = knownOutcomes.get(step) ?? callsKey(step, (call) => `${request(call)} ${answer(call)}`);
  knownOutcomes.set(step, known);
  return known;
}

/** The places that two lists of keys have in common, in order. */
function commonPlaces(left: string[], right: string[]): [number, number][] {
  // A step with no counterpart can be in no pair. Leaving such steps out makes the search short.
  const shared = (own: string[], other: Set<string>): number[] =>
    own.flatMap((key, at) => (key !== "" && other.has(key) ? at : []));
  const [a, b] = [shared(left, new Set(right)), shared(right, new Set(left))];
  const changes = diffArrays(a, b, { comparator: (x, y) => left[x] === right[y], maxEditLength: MOST_EDITS });
  if (!changes) return a.flatMap((at): [number, number][] => (left[at] === right[at] ? [[at, at]] : []));
  const places: [number, number][] = [];
  let [inLeft, inRight] = [0, 0];
  for (const { count, added, removed } of changes) {
    for (let at = 0; !added && !removed && at < count; at++)
      places.push([a[inLeft + at] as number, b[inRight + at] as number]);
    if (!added) inLeft += count;
    if (!removed) inRight += count;
  }
  return places;
}

/** Every step of both conversations, once and in order. Equal steps are paired first, and then those most alike. */
export function alignSteps(before: Step[], after: Step[]): StepPair[] {
  const pairs: StepPair[] = [];
  const add = (left: number | undefined, right: number | undefined): void => {
    const [a, b] = [before[left ?? -1], after[right ?? -1]].map((step) => (step ? outcomes(step) : ""));
    const isPrompt = left === 0 && right === 0 && before[0]?.role === "system";
    pairs.push({ before: left, after: right, differs: isPrompt ? "prompt" : a === b ? "wording" : "calls" });
  };
  const align = (level: number, [a, b]: [number, number], [endA, endB]: [number, number]): void => {
    const key = LIKENESS[level];
    if (!key || a === endA || b === endB) {
      for (let at = a; at < endA; at++) add(at, undefined);
      for (let at = b; at < endB; at++) add(undefined, at);
      return;
    }
    let from: [number, number] = [a, b];
    for (const [left, right] of commonPlaces(before.slice(a, endA).map(key), after.slice(b, endB).map(key))) {
      align(level + 1, from, [a + left, b + right]);
      if (level === 0) pairs.push({ before: a + left, after: b + right, differs: false });
      else add(a + left, b + right);
      from = [a + left + 1, b + right + 1];
    }
    align(level + 1, from, [endA, endB]);
  };
  align(0, [0, 0], [before.length, after.length]);
  return pairs;
}

/**
 * Where two conversations part. A replayed twin is the same until the change takes effect, so any difference counts.
 * Separate runs always differ in wording, so there it is a changed prompt or the first difference in calls, if any.
 */
export function firstDifference(pairs: StepPair[], isTwin: boolean): StepPair | undefined {
  const telling = isTwin ? undefined : pairs.find(({ differs }) => differs && differs !== "wording");
  return telling ?? pairs.find(({ differs }) => differs);
}

export const SPEAKERS = { system: "system", user: "user", assistant: "agent", tool: "tool" } as const;
const MOST_LINES = 3;
const LONGEST_LINE = 140;

/** What a line is about, and its text. */
type DiffLine = [label: string, text: string];

function linesOf(step: Step | undefined, other: Step | undefined, withWords: boolean): DiffLine[] {
  if (!step) return [];
  const isSaid = other?.role === step.role && canonical(other.text) === canonical(step.text);
  const words = withWords && !isSaid && step.text.trim() !== "";
  const answers = new Map(other?.calls.map((call) => [request(call), answer(call)]));
  const calls = step.calls.flatMap((call): DiffLine[] => {
    const theirs = answers.get(request(call));
    if (theirs === undefined) return [[`calls ${call.name}`, canonical(call.args)]];
    return theirs === answer(call) ? [] : [[`${call.name} returns`, answer(call)]];
  });
  return words ? [[step.agent ?? SPEAKERS[step.role], step.text], ...calls] : calls;
}

/** GitHub does not wrap a diff, and a phone shows about 36 characters of each line. */
const LONGEST_SHARED_START = 24;

/** The last two words or fields before a difference, and the start of the one that differs. */
const LEAD_UP = /(?:[^ ,]{1,12}[ ,]{1,2}){0,2}[^ ,]*$/;

/** A line starts shortly before it parts from its counterpart, so that the difference is in view. */
function shown([label, whole]: DiffLine, others: DiffLine[]): string {
  const [text, other] = [oneLine(whole), oneLine(others.find(([name]) => name === label)?.[1] ?? "")];
  const shared = text === other ? 0 : sharedStart(text, other);
  const leadUp = LEAD_UP.exec(tail(text.slice(0, shared), LONGEST_SHARED_START))?.[0] ?? "";
  const rest = shared > LONGEST_SHARED_START ? `…${leadUp}${text.slice(shared)}` : text;
  return `${cut(oneLine(label), LONGEST_LINE)}: ${cut(rest, LONGEST_LINE)}`;
}

/** What differs in one pair, as a few short lines from each side. They are users' text, on one line each. */
export function shortDiff(
  pair: StepPair,
  before: Step[],
  after: Step[],
): { removed: string[]; added: string[] } {
  const [a, b] = [before[pair.before ?? -1], after[pair.after ?? -1]];
  const withWords = (step: Step | undefined): boolean => pair.differs !== "calls" || step?.calls.length === 0;
  const [left, right] = [linesOf(a, b, withWords(a)), linesOf(b, a, withWords(b))];
  // The steps differ only in who took them, or in how often a call was made.
  if (left.length + right.length === 0) {
    left.push(...linesOf(a, undefined, true));
    right.push(...linesOf(b, undefined, true));
  }
  return {
    removed: left.slice(0, MOST_LINES).map((line) => shown(line, right)),
    added: right.slice(0, MOST_LINES).map((line) => shown(line, left)),
  };
}
