import type { ChecksConfig } from "../../config/checks.js";
import type { ArgumentRule, ExpectedCall } from "../../domain/case.js";
import { memoize } from "../../text/keys.js";
import { toolSet } from "./names.js";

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
    .map(([glob, rules]) => ({ covers: toolSet([glob]), rules: place(rules, false) }));
  const shared = memoize((name) => sets.flatMap(({ covers, rules }) => (covers(name) ? rules : [])));
  return ({ name, rules }) => (rules ? [...place(rules, true), ...shared(name)] : shared(name));
}

/** The order of keys in a file must not matter, as fingerprints do not see it. */
function mostSpecificFirst(a: string, b: string): number {
  return a.split("*").length - b.split("*").length || b.length - a.length || (a < b ? -1 : 1);
}

function place(rules: Record<string, ArgumentRule>, own: boolean): PlacedRule[] {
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
