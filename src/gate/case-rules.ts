import type { CaseResults, Observation } from "../domain/decision.js";
import type { GateNote, GateReason } from "../domain/gate.js";
import { HARD_ERRORS, type HardError } from "../domain/signal.js";
import type { Rerun } from "../domain/trial.js";
import { groupBy } from "../text/keys.js";
import type { GateInput } from "./input.js";
import { checkSignal, everyTrial, failsCheck, ids, isRejected, twinOf, wasRun } from "./trials.js";

/** A fault that must recur is cleared by this many confirming trials without it. */
const CONFIRMING_TRIALS = 3;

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
  // Any agent crashes now and then. A crash that cannot be run again is left to the tests against noise.
  const ruleOnCrashes = looks.confirming || everyCaseCrashed(cases.filter(wasRun));
  const checks = HARD_ERRORS.filter(
    (check) => pinned.length > 0 && !never.includes(check) && (check !== "has_output" || ruleOnCrashes),
  );
  return [
    ...never.map((check) => ({ code: "never" as const, check, mustRecur: false })),
    { code: "must_pass", mustRecur: looks.confirming },
    ...checks
      .flatMap((check) => hardErrorRule(check, faulty) ?? [])
      .map((rule) => ({ ...rule, mustRecur: looks.confirming && !isForbidden(rule.check) })),
  ];
}

export function breaks(rule: CaseRule, each: CaseResults, trace: Observation): boolean {
  if (rule.code === "must_pass") return each.must_pass && isRejected(trace);
  if (rule.code === "never") return failsCheck(rule.check)(trace);
  return trace.hard_errors.includes(rule.check) && (!rule.pinnedItems || newItemsIn(trace, rule).length > 0);
}

function shows(rule: CaseRule, each: CaseResults): boolean {
  return everyTrial(each).some((trace) => breaks(rule, each, trace));
}

export function hasFault(rules: CaseRule[], cases: CaseResults[]): boolean {
  return rules.some((rule) => cases.some((each) => shows(rule, each)));
}

/**
 * A case's faults under a rule, each with the confirming trials that tried it again. A replayed fault is tried on its own
 * recording, since another may never reach it. If the pinned trial had the fault too, one that did not is taken.
 */
function retries(rule: CaseRule, each: CaseResults): { from?: number; tried: Observation[] }[] {
  const isFaulty = (trace: Observation): boolean => breaks(rule, each, trace);
  const recordingFor = (trace: Observation): number | undefined => {
    const twin = twinOf(trace, each);
    return (twin && isFaulty(twin) ? (each.baseline.find((other) => !isFaulty(other)) ?? twin) : twin)?.trial;
  };
  return [...groupBy(everyTrial(each).filter(isFaulty), recordingFor)].map(([from, [first]]) => ({
    from,
    tried: each.confirming
      .slice(each.confirming.indexOf(first as Observation) + 1)
      .filter(({ paired_with = from }) => paired_with === from),
  }));
}

function recurred(rule: CaseRule, each: CaseResults): boolean {
  return retries(rule, each).some(({ tried }) => tried.some((trace) => breaks(rule, each, trace)));
}

/** A fault stands until confirming trials clear it, so a spent budget lets none through. */
function blocks(rule: CaseRule, each: CaseResults): boolean {
  if (!shows(rule, each)) return false;
  if (!rule.mustRecur || recurred(rule, each)) return true;
  return retries(rule, each).some(({ tried }) => tried.length < CONFIRMING_TRIALS);
}

/** The confirming trials that could still clear a fault. */
export function ruleReruns(rules: CaseRule[], cases: CaseResults[]): Rerun[] {
  return cases.flatMap((each) => {
    const open = rules.filter((rule) => rule.mustRecur && shows(rule, each) && !recurred(rule, each));
    const due = open
      .flatMap((rule) => retries(rule, each))
      .find(({ tried }) => tried.length < CONFIRMING_TRIALS);
    const length = due ? CONFIRMING_TRIALS - due.tried.length : 0;
    return Array.from({ length }, () => ({ id: each.id, from: due?.from }));
  });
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
  const cleared = reasonsFor((rule, each) => shows(rule, each) && !blocks(rule, each));
  return { reasons: reasonsFor(blocks), notes: cleared.map((reason) => ({ code: "did_not_recur", reason })) };
}
