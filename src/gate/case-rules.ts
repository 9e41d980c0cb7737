import type { CaseResults } from "../domain/decision.js";
import type { GateNote, GateReason } from "../domain/gate.js";
import { HARD_ERRORS, type HardError } from "../domain/signal.js";
import type { GateInput } from "./input.js";
import { everyTrial, ids, isRejected } from "./trials.js";

/** A fault that blocks without a test against noise: a rejected `must_pass` case, or a new kind of hard error. */
export interface CaseRule {
  /** Absent for `must_pass`. */
  check?: HardError;
  /** Whether it blocks only if it shows again in confirming trials. */
  mustRecur: boolean;
}

export function caseRules({ baseline, cases, removed, looks }: GateInput): CaseRule[] {
  const pinned =
    baseline === "compared" ? [...cases, ...removed].filter((each) => each.baseline.length > 0) : [];
  const known = new Set<HardError>();
  for (const each of pinned)
    for (const trace of each.baseline) for (const check of trace.hard_errors) known.add(check);
  const checks = pinned.length === 0 ? [] : HARD_ERRORS.filter((check) => !known.has(check));
  const isForbidden = (check: HardError): boolean =>
    check === "forbidden_tools" || check === "forbidden_text";
  return [
    { mustRecur: looks.confirming },
    ...checks.map((check) => ({ check, mustRecur: looks.confirming && !isForbidden(check) })),
  ];
}

export function breaks({ check }: CaseRule, each: CaseResults, traces = each.trials): boolean {
  return check
    ? traces.some(({ hard_errors }) => hard_errors.includes(check))
    : each.must_pass && traces.some(isRejected);
}

/** Whether a case has a fault that confirming trials could clear. */
export function isSuspect(rules: CaseRule[], each: CaseResults): boolean {
  return rules.some((rule) => rule.mustRecur && breaks(rule, each));
}

/** A fault stands until confirming trials clear it, so a spent budget lets none through. */
function blocks(rule: CaseRule, each: CaseResults): boolean {
  if (!rule.mustRecur) return breaks(rule, each, everyTrial(each));
  return breaks(rule, each) && (each.confirming.length === 0 || breaks(rule, each, each.confirming));
}

export function everyCaseCrashed(cases: CaseResults[]): boolean {
  return cases.every(({ trials }) => trials.every(({ hard_errors }) => hard_errors.includes("has_output")));
}

export function checkCases(
  rules: CaseRule[],
  cases: CaseResults[],
): { reasons: GateReason[]; notes: GateNote[] } {
  const faulty = cases.filter(
    (each) => each.must_pass || everyTrial(each).some(({ hard_errors }) => hard_errors.length > 0),
  );
  const reasonsFor = (applies: (rule: CaseRule, each: CaseResults) => boolean): GateReason[] =>
    rules.flatMap((rule): GateReason[] => {
      const found = { verdict: "block" as const, cases: ids(faulty.filter((each) => applies(rule, each))) };
      if (found.cases.length === 0) return [];
      if (!rule.check) return [{ ...found, code: "must_pass" }];
      return [{ ...found, code: "hard_error", check: rule.check, everyCaseCrashed: everyCaseCrashed(cases) }];
    });
  const cleared = reasonsFor((rule, each) => breaks(rule, each) && !blocks(rule, each));
  return { reasons: reasonsFor(blocks), notes: cleared.map((reason) => ({ code: "did_not_recur", reason })) };
}
