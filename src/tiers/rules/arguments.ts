import type { ChecksConfig } from "../../config/checks.js";
import type { ArgumentRule, ExpectedCall } from "../../domain/case.js";
import { type Fields, isFields } from "../../text/json.js";
import { memoize } from "../../text/keys.js";
import { exactValue } from "../../text/long-integers.js";
import { compilePattern } from "../../text/pattern.js";
import { type Show, showPath } from "../evaluator.js";
import { toolSet } from "./names.js";
import { unpaired } from "./pairing.js";

export interface Difference {
  path: (string | number)[];
  /** Undefined where the argument is missing. */
  actual: unknown;
  /** Undefined where the argument should not be there. */
  expected: unknown;
  /** The words between "expected" and the expected value, such as "within 0.5 of". */
  how?: string;
}

/** Whether a value is as expected. Given `found`, it goes on past the first difference and adds each one. */
export type Matcher = (actual: unknown, found?: Difference[]) => boolean;

type Rules = readonly PlacedRule[];

const ANYTHING: Matcher = () => true;
const cachedPattern = memoize(compilePattern);

/** Objects may hold more keys than expected, at every depth, unless `exact`. Lists match item by item. */
export function matcherFor(expected: unknown, rules: Rules, exact: boolean): Matcher {
  const rule = ruleHere(rules);
  if (rule === "ignore") return ANYTHING;
  if (typeof rule === "object" && "pattern" in rule) return patternMatcher(rule.pattern);
  if (typeof rule === "object" && isNumber(expected)) return nearMatcher(expected, rule.tolerance);
  // A tolerance on a list or an object holds for the numbers inside it.
  const inner = typeof rule === "object" ? [...rules, { keys: ["*"], rule, demanded: false }] : rules;
  if (Array.isArray(expected)) {
    const items = expected.map((_, at) => matcherFor(exactValue(expected, at), rulesUnder(inner, at), exact));
    return rule === "any_order" ? unorderedMatcher(expected, items) : listMatcher(expected, items);
  }
  if (isFields(expected)) return fieldsMatcher(expected, inner, exact);
  if (expected === undefined) return demandsMatcher(rules);
  return (actual, found) => actual === expected || differs(found, actual, expected);
}

function differs(found: Difference[] | undefined, actual: unknown, expected: unknown, how?: string): false {
  found?.push({ path: [], actual, expected, how });
  return false;
}

function patternMatcher(source: string): Matcher {
  const { test } = cachedPattern(source);
  return (actual, found) =>
    (actual !== undefined && typeof actual !== "object" && test(String(actual))) ||
    differs(found, actual, source, "to match");
}

function isNumber(value: unknown): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

function nearMatcher(expected: number | bigint, tolerance: number): Matcher {
  // Without the slack, 1.1 would not be within 0.1 of 1. Two integers need none.
  const reach = tolerance + 4 * Number.EPSILON * (Math.abs(Number(expected)) + tolerance);
  const isNear = (actual: number | bigint): boolean =>
    Number.isInteger(Number(actual)) && Number.isInteger(Number(expected))
      ? Math.abs(Number(BigInt(actual) - BigInt(expected))) <= tolerance
      : Math.abs(Number(actual) - Number(expected)) <= reach;
  return (actual, found) =>
    (isNumber(actual) && isNear(actual)) || differs(found, actual, expected, `within ${tolerance} of`);
}

type Part = readonly [key: string | number, matcher: Matcher];

function partsMatch(parts: readonly Part[], actual: object, found: Difference[] | undefined): boolean {
  let same = true;
  for (const [key, matches] of parts) {
    const before = found?.length ?? 0;
    if (matches(Object.hasOwn(actual, key) ? exactValue(actual, key) : undefined, found)) continue;
    if (!found) return false;
    same = false;
    for (const difference of found.slice(before)) difference.path.unshift(key);
  }
  return same;
}

function listMatcher(expected: unknown[], items: Matcher[]): Matcher {
  const parts = [...items.entries()];
  return (actual, found) =>
    Array.isArray(actual) && actual.length === items.length
      ? partsMatch(parts, actual, found)
      : differs(found, actual, expected);
}

function unorderedMatcher(expected: unknown[], items: Matcher[]): Matcher {
  return (actual, found) =>
    (Array.isArray(actual) &&
      actual.length === items.length &&
      unpaired(items, [...actual.keys()], (matches, at) => matches(exactValue(actual, at))).missing.length ===
        0) ||
    differs(found, actual, expected, "in any order");
}

function fieldsMatcher(expected: Fields, rules: Rules, exact: boolean): Matcher {
  const parts: Part[] = Object.keys(expected).map((key) => [
    key,
    matcherFor(exactValue(expected, key), rulesUnder(rules, key), exact),
  ]);
  const demands = rules.filter(({ demanded, keys }) => demanded && !Object.hasOwn(expected, keys[0] ?? ""));
  const meetsDemands = demandsMatcher(demands);
  const isAllowed = (key: string): boolean =>
    Object.hasOwn(expected, key) ||
    rulesUnder(demands, key).length > 0 ||
    ruleHere(rulesUnder(rules, key)) === "ignore";
  const banned = (actual: Fields): Part[] =>
    Object.keys(actual)
      .filter((key) => !isAllowed(key))
      .map((key) => [key, (value, found) => differs(found, value, undefined)]);
  return (actual, found) => {
    if (!isFields(actual)) return differs(found, actual, expected);
    return (
      partsMatch(parts, actual, found) &&
      meetsDemands(actual, found) &&
      (!exact || partsMatch(banned(actual), actual, found))
    );
  };
}

/** Applies a call's own patterns to arguments for which it gives no value. */
function demandsMatcher(rules: Rules): Matcher {
  const demands = rules.filter(({ demanded }) => demanded);
  if (demands.length === 0) return ANYTHING;
  const named = new Set(demands.map(({ keys }) => keys[0] as string));
  const matcherAt = memoize((key) => matcherFor(undefined, rulesUnder(demands, key), false));
  return (actual, found) => {
    const holder = typeof actual === "object" && actual !== null ? actual : undefined;
    // If the list or object is missing, `*` is kept as a key, so that the pattern fails and does not pass unseen.
    const keys = [...named].flatMap((key) => (key === "*" && holder ? keysOrIndexes(holder) : [key]));
    const parts = keys.map((key): Part => [key, matcherAt(String(key))]);
    return partsMatch(parts, holder ?? {}, found);
  };
}

function keysOrIndexes(holder: object): (string | number)[] {
  return Array.isArray(holder) ? [...holder.keys()] : Object.keys(holder);
}

const DIFFERENCES_SHOWN = 2;

/** The first few differences, in words. `whole` starts the one about the value as a whole. */
export function describeDifferences(
  differences: Difference[],
  show: Show,
  whole = "the arguments are",
): string {
  const shown = differences.slice(0, DIFFERENCES_SHOWN).map(({ path, actual, expected, how }) => {
    const subject = path.length === 0 ? whole : `${showPath(path)} is`;
    if (!how && Array.isArray(actual) && Array.isArray(expected)) {
      return `${subject} a list of ${actual.length}, ${show(actual)}, expected ${expected.length}, ${show(expected)}`;
    }
    const wanted = expected === undefined ? "no such argument" : `${how ? `${how} ` : ""}${show(expected)}`;
    return `${subject} ${actual === undefined ? "missing" : show(actual)}, expected ${wanted}`;
  });
  const more = differences.length - shown.length;
  return `${shown.join("; ")}${more > 0 ? ` (and ${more} more)` : ""}`;
}

/** A rule, and the keys that lead to its argument from the value at hand. `*` is any key or index. */
export interface PlacedRule {
  keys: string[];
  rule: ArgumentRule;
  /** A call's own pattern is an expectation in itself: it holds even where `args` leaves the argument out. */
  demanded: boolean;
}

const NO_RULES: readonly PlacedRule[] = [];

/** The rules for an expected call: its own come first, so that they outrank the config's. */
export function argumentRules(
  byTool: ChecksConfig["arguments"],
): (call: ExpectedCall) => readonly PlacedRule[] {
  const sets = Object.entries(byTool)
    .sort(([a], [b]) => mostSpecificFirst(a, b))
    .map(([glob, rules]) => ({ covers: toolSet([glob]), rules: placeRules(rules, false) }));
  const shared = memoize((name) => sets.flatMap(({ covers, rules }) => (covers(name) ? rules : [])));
  return ({ name, rules }) => (rules ? [...placeRules(rules, true), ...shared(name)] : shared(name));
}

/** The order of keys in a file must not matter, as fingerprints do not see it. */
function mostSpecificFirst(a: string, b: string): number {
  return a.split("*").length - b.split("*").length || b.length - a.length || (a < b ? -1 : 1);
}

export function placeRules(rules: Record<string, ArgumentRule>, own: boolean): PlacedRule[] {
  return Object.entries(rules)
    .sort(([a], [b]) => mostSpecificFirst(a, b))
    .map(([path, rule]) => ({
      keys: path.replace(/\[(\d*|\*)\]/g, (_, index: string) => `.${index || "*"}`).split("."),
      rule,
      demanded: own && typeof rule === "object" && "pattern" in rule,
    }));
}

export function ruleHere(rules: readonly PlacedRule[]): ArgumentRule | undefined {
  return rules.length === 0 ? undefined : rules.find(({ keys }) => keys.length === 0)?.rule;
}

export function rulesUnder(rules: readonly PlacedRule[], key: string | number): readonly PlacedRule[] {
  if (rules.length === 0) return NO_RULES;
  const name = String(key);
  return rules
    .filter(({ keys }) => keys[0] === name || keys[0] === "*")
    .map((placed) => ({ ...placed, keys: placed.keys.slice(1) }));
}
