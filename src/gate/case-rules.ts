import type { CaseResults, Observation } from "../domain/decision.js";
import type { GateNote, GateReason } from "../domain/gate.js";
import { HARD_ERRORS, type HardError } from "../domain/signal.js";
import type { GateInput } from "./input.js";
import { CONFIRMING_TRIALS, checkSignal, everyTrial, failsCheck, ids, isRejected } from "./trials.js";

/** A fault that blocks without a test against noise: a rejected `must_pass` case, a new kind of hard error, or a check in `gate.never`. */
export type CaseRule = {
  /** Whether it blocks only if it shows again in confirming trials. */ mustRecur: boolean;
} & ({ code: "must_pass" } | HardErrorRule | { code: "never"; check: string });

interface HardErrorRule {
  code: "hard_error";
  check: HardError;
  /** The forbidden texts or tools that the baseline has. With them, only another one breaks the rule. */
  pinnedItems?: ReadonlySet<string>;
}

function isForbidden(check: HardError): boolean {
  return check === "forbidden_tools" || check === "forbidden_text";
}

/** The forbidden texts or tools in a trace. Empty where its failure does not name them all. */
function itemsIn(trace: Observation, check: HardError): string[] {
  const { faults = [], has_more_faults } = checkSignal(trace, check) ?? {};
  return has_more_faults ? [] : faults.flatMap(({ tool, path }) => tool ?? path ?? []);
}

function newItemsIn(trace: Observation, { check, pinnedItems }: HardErrorRule): string[] {
  return pinnedItems ? itemsIn(trace, check).filter((item) => !pinnedItems.has(item)) : [];
}

/** Undefined where the baseline has this error already, so that only the test against noise can tell a rise. */
function hardErrorRule(check: HardError, faulty: Observation[]): HardErrorRule | undefined {
  const failing = faulty.filter(({ hard_errors }) => hard_errors.includes(check));
  if (failing.length === 0) return { code: "hard_error", check };
  if (!isForbidden(check)) return undefined;
  const items = failing.map((trace) => itemsIn(trace, check));
  const areAllNamed = items.every(({ length }) => length > 0);
  return areAllNamed ? { code: "hard_error", check, pinnedItems: new Set(items.flat()) } : undefined;
}

export function caseRules({
  baseline,
  cases,
  removed,
  looks,
  policy: { never = [] },
}: GateInput): CaseRule[] {
  const pinned =
    baseline === "compared" ? [...cases, ...removed].filter((each) => each.baseline.length > 0) : [];
  const faulty = pinned.flatMap((each) => each.baseline.filter(({ hard_errors }) => hard_errors.length > 0));
  const checks = pinned.length === 0 ? [] : HARD_ERRORS.filter((check) => !never.includes(check));
  return [
    ...never.map((check) => ({ code: "never" as const, check, mustRecur: false })),
    { code: "must_pass", mustRecur: looks.confirming },
    ...checks
      .flatMap((check) => hardErrorRule(check, faulty) ?? [])
      .map((rule) => ({ ...rule, mustRecur: looks.confirming && !isForbidden(rule.check) })),
  ];
}

export function breaks(rule: CaseRule, each: CaseResults, traces = each.trials): boolean {
  if (rule.code === "must_pass") return each.must_pass && traces.some(isRejected);
  if (rule.code === "never") return traces.some(failsCheck(rule.check));
  const isNew = (trace: Observation): boolean => !rule.pinnedItems || newItemsIn(trace, rule).length > 0;
  return traces.some((trace) => trace.hard_errors.includes(rule.check) && isNew(trace));
}

/** Whether a case has a fault that confirming trials could clear. */
export function isSuspect(rules: CaseRule[], each: CaseResults): boolean {
  return rules.some((rule) => rule.mustRecur && breaks(rule, each));
}

/** A fault stands until confirming trials clear it, so a spent budget lets none through. */
function blocks(rule: CaseRule, each: CaseResults): boolean {
  if (!rule.mustRecur) return breaks(rule, each, everyTrial(each));
  return (
    breaks(rule, each) && (each.confirming.length < CONFIRMING_TRIALS || breaks(rule, each, each.confirming))
  );
}

export function everyCaseCrashed(cases: CaseResults[]): boolean {
  return cases.every(({ trials }) => trials.every(({ hard_errors }) => hard_errors.includes("has_output")));
}

export function checkCases(
  rules: CaseRule[],
  cases: CaseResults[],
): { reasons: GateReason[]; notes: GateNote[] } {
  const reasonsFor = (applies: (rule: CaseRule, each: CaseResults) => boolean): GateReason[] =>
    rules.flatMap((rule): GateReason[] => {
      const broken = cases.filter((each) => applies(rule, each));
      if (broken.length === 0) return [];
      const found = { verdict: "block" as const, cases: ids(broken) };
      if (rule.code !== "hard_error") return [{ ...found, ...rule }];
      const { pinnedItems, ...plain } = rule;
      const items = new Set(broken.flatMap(everyTrial).flatMap((trace) => newItemsIn(trace, rule)));
      const named = pinnedItems && { items: [...items].sort() };
      return [{ ...found, ...plain, ...named, everyCaseCrashed: everyCaseCrashed(cases) }];
    });
  const cleared = reasonsFor((rule, each) => breaks(rule, each) && !blocks(rule, each));
  return { reasons: reasonsFor(blocks), notes: cleared.map((reason) => ({ code: "did_not_recur", reason })) };
}
