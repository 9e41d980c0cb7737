// Expectations that nobody wrote: what a trial that L3 verified as good changed is what later trials must change.

import type { ChecksConfig } from "../../config/checks.js";
import type { ExpectedCall } from "../../domain/case.js";
import type { Change } from "../../domain/decision.js";
import { givesAnswer } from "../../domain/trace.js";
import { isFields } from "../../text/json.js";
import { exactValue } from "../../text/long-integers.js";
import { HIDDEN } from "../../text/mask.js";
import { toolSet } from "./names.js";
import type { MadeCall, Path } from "./path.js";
import type { Rule } from "./rule.js";

/** Stands for text that the agent words freely, and so differently each time. */
const FREE_TEXT = "(free text)";
const PROSE_WORDS = 6;
const PROSE_KEY =
  /(summary|reason(ing)?|notes?|comments?|message|description|body|subject|title|text|content|query|question|thought|explanation|justification|details?)$/i;
const WORDS = new Intl.Segmenter("en", { granularity: "word" });

function isProse(text: string, key: string): boolean {
  // An id, a date or a web address has many parts and no space. Chinese, Japanese and Thai prose has none either.
  if (!/[\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]/u.test(text)) return false;
  const words = [...WORDS.segment(text.slice(0, 200))].filter(({ segment }) => /\p{L}/u.test(segment));
  return PROSE_KEY.test(key) || words.length >= PROSE_WORDS;
}

/** Rebuilds a value, with `change` applied to each part that has no parts. A list's items all have the key `*`. */
function mapLeaves(
  value: unknown,
  path: string[],
  change: (leaf: unknown, path: string[]) => unknown,
): unknown {
  if (Array.isArray(value))
    return value.map((_, at) => mapLeaves(exactValue(value, at), [...path, "*"], change));
  if (!isFields(value)) return change(value, path);
  const inner = (key: string): [string, unknown] => [
    key,
    mapLeaves(exactValue(value, key), [...path, key], change),
  ];
  return Object.fromEntries(Object.keys(value).sort().map(inner));
}

/** Reads a trace's successful state-changing calls, without their free text. */
export function changeReader(config: ChecksConfig): (path: Path) => MadeCall[] {
  const isReadOnly = toolSet(config.read_only_tools);
  const kept = (leaf: unknown, path: string[]): unknown => {
    if (typeof leaf !== "string") return typeof leaf === "bigint" ? String(leaf) : leaf;
    return isProse(leaf, path.findLast((key) => key !== "*") ?? "") ? FREE_TEXT : leaf;
  };
  return ({ calls }) =>
    calls
      .filter(({ call, failed }) => !failed && !isReadOnly(call.name) && !givesAnswer(call))
      .map((made) => ({
        ...made,
        call: { name: made.call.name, args: mapLeaves(made.call.args, [], kept) },
      }));
}

/** An argument of a tool, wherever in a list it stands. */
const placeOf = (path: string[]): string => JSON.stringify(path);

function valuesByPlace(changes: Change[]): Map<string, string> {
  const values = new Map<string, string[]>();
  for (const { name, args } of changes) {
    mapLeaves(args, [name], (leaf, path) =>
      values.set(placeOf(path), [...(values.get(placeOf(path)) ?? []), JSON.stringify(leaf)]),
    );
  }
  return new Map([...values].map(([place, all]) => [place, all.sort().join()]));
}

/**
 * The arguments that good trials of one case mostly disagree on, such as a short note or a request's id. All cases
 * are counted together, so that no case's own trials decide what they are held to. `good` has each case's good trials.
 */
export function varyingArguments(good: Change[][][]): Set<string> {
  const lead = new Map<string, number>();
  for (const trials of good) {
    const [first, ...later] = trials.map(valuesByPlace);
    for (const [place, value] of later.flatMap((each) => [...each])) {
      if (first?.has(place)) lead.set(place, (lead.get(place) ?? 0) + (first.get(place) === value ? -1 : 1));
    }
  }
  return new Set([...lead].filter(([, differing]) => differing > 0).map(([place]) => place));
}

/** A good trial's changes, as the calls that a case expects. */
export function expectedFrom(changes: Change[], varying: Set<string>): ExpectedCall[] {
  return changes.map(({ name, args }) => {
    if (!isFields(args)) return { name };
    const free: string[] = [];
    mapLeaves(args, [name], (leaf, path) => {
      const isMasked = typeof leaf === "string" && leaf.includes(HIDDEN);
      if (leaf === FREE_TEXT || isMasked || varying.has(placeOf(path))) free.push(path.slice(1).join("."));
    });
    return { name, args, rules: Object.fromEntries(free.map((path) => [path, "ignore"])) };
  });
}

/** `expected_calls` for a learned expectation. Its failures say so, since no file of cases shows what was expected. */
export function asLearned(rule: Rule, trial: number): Rule {
  return (path, testCase) => {
    const result = rule(path, testCase);
    if (typeof result === "string") return result;
    return { ...result, detail: `${result.detail} This expectation was learned from pinned trial ${trial}.` };
  };
}
