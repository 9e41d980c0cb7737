import stringify from "safe-stable-stringify";
import type { ChecksConfig } from "../../config/checks.js";
import type { Case, Expectation, ExpectedCall } from "../../domain/case.js";
import {
  type Call,
  callsOf,
  finalAnswer,
  givesAnswer,
  type ToolDefinition,
  type Trace,
  toldTexts,
} from "../../domain/trace.js";
import { asFields, asName, asText, type Fields, isFields } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { exactly, exactValue, keepDigits } from "../../text/long-integers.js";
import { head } from "../../text/safe.js";
import { repeatablePart, userTexts } from "../../tiers/rules/actions.js";
import { shownAnswer } from "../../tiers/rules/facts.js";
import { toolSet } from "../../tiers/rules/names.js";
import { type ToolKinds, toolKinds } from "../../tiers/rules/tool-kinds.js";
import { draftFacts, refusalFact, successfulCalls } from "./draft-facts.js";

export type DraftCase = Pick<Case, "id" | "input" | "scenario"> & Partial<Pick<Case, "expect" | "metadata">>;

export interface Draft extends ToolKinds {
  cases: DraftCase[];
  /** The ids of cases that have no good trace. */
  leftOut: string[];
}

/** Drafts a case from each task's good traces. */
export function draftCases(traces: Trace[], defined: ToolDefinition[] = []): Draft {
  const called = traces.flatMap(callsOf);
  const kinds = toolKinds([...called, ...defined, ...traces.flatMap(({ tools = [] }) => tools)]);
  const handOffs = called.filter(isHandOff).map(({ name }) => name);
  kinds.read_only_tools = [...new Set([...kinds.read_only_tools, ...handOffs])].sort();
  const isReadOnly = toolSet(kinds.read_only_tools);
  const changesThings = called.some(({ name }) => !isReadOnly(name));

  const cases: DraftCase[] = [];
  const leftOut: string[] = [];
  for (const [id, trials] of groupBy(traces, ({ case_id }) => case_id)) {
    const good = trials.filter(isGood);
    const [first] = good;
    if (!first) {
      leftOut.push(id);
      continue;
    }
    const turns = userTexts(first);
    const input = turns.length > 1 ? { turns } : (turns[0] ?? "");
    const expect = expectationOf(good, isReadOnly, changesThings);
    cases.push({ id, input, scenario: asName(first.metadata.scenario), expect });
  }
  return { ...kinds, cases, leftOut };
}

export function isGood(trace: Trace): boolean {
  if (trace.crash !== undefined || trace.outcome === false) return false;
  return shownAnswer(finalAnswer(trace)) !== "" || callsOf(trace).length > 0;
}

/** What the good traces of one case suggest that it should expect. */
export function suggestExpect(good: Trace[], checks: ChecksConfig): Expectation {
  return good.length > 0 ? expectationOf(good, toolSet(checks.read_only_tools), true) : {};
}

/** Only what the traces agree on. Without `changesThings`, no trace has shown which tools the agent must leave alone. */
function expectationOf(
  good: Trace[],
  isReadOnly: (name: string) => boolean,
  changesThings: boolean,
): Expectation {
  const changes = usualChanges(good, isReadOnly);
  const calls = changes.length > 0 ? changes : sharedLookUps(good, isReadOnly);
  const isOneTurn = good.every((trace) => userTexts(trace).length <= 1);
  const refusal = changes.length === 0 && isOneTurn ? refusalFact(good) : undefined;
  const contains = refusal ? [refusal] : draftFacts(good, (name) => !isReadOnly(name), calls.length > 0);
  return {
    ...((calls.length > 0 || changesThings || refusal) && { calls }),
    ...(contains.length > 0 && { contains }),
  };
}

/** Whether a call only passes the conversation to another agent. A transfer of money names an amount or an account. */
function isHandOff({ name, args, result }: Call): boolean {
  const isAboutTask = (key: string): boolean =>
    /agent|reason|summary|task|context|message|request|query/i.test(key);
  return (
    /^(transfer|hand_?off|delegate)_(back_)?to_/i.test(name) &&
    Object.keys(asFields(args)).every(isAboutTask) &&
    !/\p{Sc}/u.test(result?.text ?? "")
  );
}

/** The commonest set of successful changes. */
function usualChanges(good: Trace[], isReadOnly: (name: string) => boolean): ExpectedCall[] {
  const order = ({ name, args }: Call): string => stringify([name, args]) ?? "";
  const changesIn = (trace: Trace): Call[] =>
    successfulCalls(trace)
      .filter((call) => !isReadOnly(call.name) && !givesAnswer(call))
      .sort((a, b) => (order(a) < order(b) ? -1 : 1));
  const byTools = groupBy(good.map(changesIn), (calls) => JSON.stringify(calls.map(({ name }) => name)));
  const runs = [...byTools.values()].reduce((most, each) => (each.length > most.length ? each : most));
  const asked = good.flatMap(userTexts).join("\n");
  const given = good
    .flatMap(({ steps, tools }) => [...toldTexts(steps), asText(tools)])
    .join("\n")
    .toLowerCase();
  // Two samples of a phrase that the agent made up are often the same, and the next one is not.
  const isOwnPhrase = (value: unknown): boolean =>
    typeof value === "string" &&
    /^\D+ \D+ \D+$/.test(head(value, 200)) &&
    !given.includes(value.toLowerCase());
  return (runs[0] ?? []).map((_, at) => {
    const same = runs.map((calls) => calls[at] as Call);
    const call = expectedCall(same, (value, key) => isSteady(value, key, asked) && !isOwnPhrase(value));
    return { ...call, ...namedMoments(same, asked) };
  });
}

/** Of a date or a time, only the parts that the user named are expected. The rest may come from the clock. */
function namedMoments(calls: Call[], asked: string): Pick<ExpectedCall, "rules"> {
  const patternOf = ({ args }: Call, key: string): string => {
    const value = asFields(args)[key];
    const part = typeof value === "string" ? repeatablePart(value, key, asked) : "";
    if (part === value) return "";
    const year = /^\d{4}(?=-)/.exec(asText(value))?.[0];
    const hasYear = year !== undefined && asked.includes(year) && part.includes("-");
    return `${hasYear ? `${year}-` : ""}${part.replace(" ", ".*")}`;
  };
  const rules = Object.keys(asFields(calls[0]?.args)).flatMap((key) => {
    const [pattern, ...others] = new Set(calls.map((call) => patternOf(call, key)));
    return pattern && others.length === 0 ? [[key, { pattern }] as const] : [];
  });
  return rules.length > 0 ? { rules: Object.fromEntries(rules) } : {};
}

/** One call of each look-up that every trace makes. How often the agent looks, and in which words, is its own business. */
function sharedLookUps(good: Trace[], isReadOnly: (name: string) => boolean): ExpectedCall[] {
  const isLookUp = (call: Call): boolean =>
    isReadOnly(call.name) && !isHandOff(call) && !/^(think|calculate)/.test(call.name);
  const lookUps = good.map((trace) => successfulCalls(trace).filter(isLookUp));
  // What one long conversation looked up says little about the next.
  if (good.length === 1 && good.flatMap(userTexts).length > 1) return [];
  const asked = good.flatMap(userTexts).join("\n");
  return [...new Set(lookUps[0]?.map(({ name }) => name))].flatMap((name) => {
    const firsts = lookUps.flatMap((calls) => calls.find((call) => call.name === name) ?? []);
    const namesThing = (value: unknown): boolean => {
      const text = asText(value);
      const isAsked = text.length > 1 && asked.toLowerCase().includes(text.toLowerCase());
      if (/search|retriev|query/i.test(name)) return isAsked && /^[A-Z\d_-]{3,}$/.test(text);
      return isAsked || (typeof value === "string" && !/\s/.test(value));
    };
    const counts = (value: unknown, key: string): boolean => namesThing(value) && isSteady(value, key, asked);
    return firsts.length === good.length ? [expectedCall(firsts, counts)] : [];
  });
}

function isSteady(value: unknown, key: string, asked: string): boolean {
  if (Array.isArray(value)) return value.every((item) => isSteady(item, key, asked));
  if (isFields(value)) return Object.entries(value).every(([name, inner]) => isSteady(inner, name, asked));
  return repeatablePart(value, key, asked) === String(value);
}

/** Calls of one tool as one expected call, with the arguments that count and are the same in all. */
function expectedCall(calls: Call[], counts: (value: unknown, key: string) => boolean): ExpectedCall {
  const { name, args } = calls[0] as Call;
  const steady = Object.entries(asFields(args)).filter(
    ([key, value]) =>
      counts(value, key) && calls.every((call) => isSame(asFields(call.args), asFields(args), key)),
  );
  return steady.length > 0
    ? { name, args: keepDigits(Object.fromEntries(steady), asFields(args)) }
    : { name };
}

function isSame(a: Fields, b: Fields, key: string): boolean {
  return stringify(exactValue(a, key), exactly) === stringify(exactValue(b, key), exactly);
}
