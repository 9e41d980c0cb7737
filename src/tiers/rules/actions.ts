// What a trial did: its successful state-changing calls, without the values that differ by themselves. The check
// `usual_actions` and the drafts of `init` both learn from this reading.

import type { ChecksConfig } from "../../config/checks.js";
import type { Action } from "../../domain/metric.js";
import { givesAnswer, type ToolDefinition, type Trace } from "../../domain/trace.js";
import { shortHash } from "../../text/fingerprint.js";
import { asFields, isFields } from "../../text/json.js";
import { groupBy, memoize } from "../../text/keys.js";
import { exactValue, keepDigits } from "../../text/long-integers.js";
import { HIDDEN, type Masks, maskData } from "../../text/mask.js";
import { argumentRules, type PlacedRule, ruleHere, rulesUnder } from "./arguments.js";
import type { MadeCall, Path } from "./path.js";

const PROSE_WORDS = 6;
const PROSE_KEY =
  /(summary|reason(ing)?|notes?|comments?|message|description|body|subject|title|text|content|thought|explanation|justification|details?|memo|remarks?|purpose|narrative)$/i;
const SEARCH_KEY = /^q$|(query|queries|question|keywords?|search(_?(terms?|string))?)$/i;
const WORDS = new Intl.Segmenter("en", { granularity: "word" });

/** Whether the agent words this argument freely, and so differently each time. */
export function isFreeText(value: unknown, key: string): boolean {
  if (typeof value !== "string") return false;
  if (SEARCH_KEY.test(key)) return true;
  // An id, a date or a web address has many parts and no space. Chinese, Japanese and Thai prose has none either.
  if (!/[\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]/u.test(value)) return false;
  if (PROSE_KEY.test(key)) return true;
  const words = [...WORDS.segment(value.slice(0, 200))].filter(({ segment }) => /\p{L}/u.test(segment));
  return words.length >= PROSE_WORDS;
}

/** A date, a time of day or a Unix time. */
export const MOMENT = new RegExp(
  [
    String.raw`\d{4}[-/.年]\d\d?[-/.月]\d\d?|\b\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?\b|\d\d?:\d\d`,
    String.raw`(?<!\d)20\d\d(0[1-9]|1[0-2])[0-3]\d(?!\d)|^20\d\d-(Q\d|W?\d\d)$|^1[6-9]\d{8}(\d{3}|\.\d+)?$`,
    String.raw`\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d`,
  ].join("|"),
  "i",
);

export function userTexts({ steps }: Pick<Trace, "steps">): string[] {
  return steps.filter(({ role }) => role === "user").map(({ text }) => text);
}

const LANGUAGES = ["en", "es", "fr", "de", "pt", "it", "nl"];

/** A pattern for the month's name, or for its first letters, in several languages. */
const monthNames = memoize((month: string): string => {
  const nameIn = (language: string): string =>
    new Date(Date.UTC(2024, Number(month) - 1)).toLocaleString(language, { month: "long", timeZone: "UTC" });
  return LANGUAGES.flatMap((language) => [nameIn(language), nameIn(language).slice(0, 3)]).join("|");
});

/** "05-20", where the user wrote "May 20th" or "20. Mai". The year may come from the clock. */
function namedDay(text: string, asked: string): string | undefined {
  const [, month, day] = /\d{4}-(0[1-9]|1[0-2])-(\d\d)/.exec(text) ?? [];
  if (!month || !day) return undefined;
  const [name, number] = [String.raw`\b(${monthNames(month)})\b`, String.raw`(?<!\d)0?${Number(day)}(?!\d)`];
  const inDigits = String.raw`(?<!\d)0?${Number(month)}[-/月]${number}|${number}[./]0?${Number(month)}(?!\d)`;
  const isNamed = new RegExp(`${name}.{1,6}${number}|${number}.{1,6}${name}|${inDigits}`, "i").test(asked);
  return isNamed ? `${month}-${day}` : undefined;
}

/** "15:00", where the user wrote "3pm" or "at 3". A wrong "03:00" counts too, and so shows as a change. */
function namedTime(text: string, asked: string): string | undefined {
  const [, hour, minute] = /(?<![\d:+])(\d\d?):(\d\d)(?!:(?!00))/.exec(text) ?? [];
  if (!hour || !minute) return undefined;
  const half = Number(hour) % 12;
  const minutes = minute === "00" ? "" : String.raw`\D${minute}`;
  const isNamed = new RegExp(String.raw`(?<!\d)0?(${half}|${half + 12})${minutes}(?!\d)`).test(asked);
  return isNamed ? `${hour}:${minute}` : undefined;
}

/**
 * As much of a value as can be expected again, or "". A time that the user did not name may come from a clock, as
 * "tomorrow" does. All trials of one day agree on it, so no number of them could show that it varies.
 */
export function repeatablePart(value: unknown, key: string, asked: string): string {
  const text = String(value);
  if (isFreeText(value, key) || text.includes(HIDDEN)) return "";
  if (!MOMENT.test(text) || asked.includes(text)) return text;
  return [namedDay(text, asked), namedTime(text, asked)].filter(Boolean).join(" ");
}

export function changingCalls({ calls }: Path, isReadOnly: (name: string) => boolean): MadeCall[] {
  return calls.filter(({ call, failed }) => !failed && !isReadOnly(call.name) && !givesAnswer(call));
}

/** A key inside an argument may be data, such as a customer's address. Only one that reads as a field's name is stored. */
const [ARGUMENT_NAME, FIELD_NAME] = [/^\p{L}[\p{L}\d_-]{0,60}$/u, /^[a-z][a-zA-Z_]{0,40}$/];

interface Leaf {
  /** Such as `flights[].date`. */
  path: string;
  key: string;
  value: unknown;
}

function leavesOf({ path, key, value }: Leaf, rules: readonly PlacedRule[]): Leaf[] {
  // A hash cannot tell whether a value fits a pattern or a tolerance.
  if ((ruleHere(rules) ?? "any_order") !== "any_order") return [];
  if (Array.isArray(value))
    return value.flatMap((_, at) =>
      leavesOf({ path: `${path}[]`, key, value: exactValue(value, at) }, rulesUnder(rules, at)),
    );
  if (!isFields(value)) return (value ?? "") === "" ? [] : [{ path, key, value }];
  const [named, before] = path === "" ? [ARGUMENT_NAME, ""] : [FIELD_NAME, `${path}.`];
  return Object.keys(value).flatMap((name) => {
    const isName = named.test(name);
    const inner = { path: before + (isName ? name : "*"), key: name, value: exactValue(value, name) };
    const leaves = leavesOf(inner, rulesUnder(rules, name));
    return isName ? leaves : [{ ...inner, value: name }, ...leaves];
  });
}

/** To pass an argument's default is the same as to leave it out. */
function withoutDefaults(args: unknown, tool: ToolDefinition | undefined): unknown {
  if (!isFields(args) || !tool) return args;
  const declared = asFields(tool.parameters?.properties);
  const given = Object.entries(args).filter(([name, value]) => asFields(declared[name]).default !== value);
  return keepDigits(Object.fromEntries(given), args);
}

/** Gives each argument as a hash, by its path. The order of a list does not count. */
export function actionReader(
  config: ChecksConfig,
  { mask, maskKeepingWords }: Masks,
  tools: ToolDefinition[] = [],
): (calls: MadeCall[], trace: Path["trace"]) => Action[] {
  const rulesFor = argumentRules(config.arguments);
  const actionOf = ({ call, step, index }: MadeCall, asked: string, trace: Path["trace"]): Action => {
    const isCalled = ({ name }: ToolDefinition): boolean => name === call.name;
    const tool = tools.find(isCalled) ?? trace.tools?.find(isCalled);
    const all = leavesOf(
      { path: "", key: "", value: maskData(withoutDefaults(call.args, tool), mask) },
      rulesFor({ name: call.name }),
    );
    const leaves = all
      .map(({ path, key, value }) => ({ path, text: repeatablePart(value, key, asked) }))
      .filter(({ text }) => text !== "");
    const hashed = [...groupBy(leaves, ({ path }) => path)].map(([path, own]) => [
      path,
      shortHash(trace.case_id, ...own.map(({ text }) => text.trim().toLowerCase()).sort()),
    ]);
    return { tool: maskKeepingWords(call.name), args: Object.fromEntries(hashed.sort()), step, call: index };
  };
  return (calls, trace) => {
    const asked = calls.length > 0 ? userTexts(trace).join("\n") : "";
    return calls.map((made) => actionOf(made, asked, trace));
  };
}
