import type { CaseResults } from "../domain/decision.js";
import type { GateNote, GateReason } from "../domain/gate.js";
import { HARD_ERRORS, type HardError } from "../domain/signal.js";
import type { GateInput } from "./input.js";
import { CONFIRMING_TRIALS, everyTrial, failsCheck, ids, isRejected } from "./trials.js";

/** A fault that blocks without a test against noise: a rejected `must_pass` case, a new kind of hard error, or a check in `gate.never`. */
export type CaseRule = {
  /** Whether it blocks only if it shows again in confirming trials. */ mustRecur: boolean;
} & ({ code: "must_pass" } | { code: "hard_error"; check: HardError } | { code: "never"; check: string });

export function caseRules({
  baseline,
  cases,
  removed,
  looks,
  policy: { never = [] },
}: GateInput): CaseRule[] {
  const pinned =
    baseline === "compared" ? [...cases, ...removed].filter((each) => each.baseline.length > 0) : [];
  const known = new Set<HardError>();
  for (const each of pinned)
    for (const trace of each.baseline) for (const check of trace.hard_errors) known.add(check);
  const checks =
    pinned.length === 0 ? [] : HARD_ERRORS.filter((check) => !known.has(check) && !never.includes(check));
  const isForbidden = (check: HardError): boolean =>
    check === "forbidden_tools" || check === "forbidden_text";
  return [
    ...never.map((check) => ({ code: "never" as const, check, mustRecur: false })),
    { code: "must_pass", mustRecur: looks.confirming },
    ...checks.map((check) => ({
      code: "hard_error" as const,
      check,
      mustRecur: looks.confirming && !isForbidden(check),
    })),
  ];
}

export function breaks(rule: CaseRule, each: CaseResults, traces = each.trials): boolean {
  if (rule.code === "must_pass") return each.must_pass && traces.some(isRejected);
  return traces.some(
    rule.code === "never" ? failsCheck(rule.check) : ({ hard_errors }) => hard_errors.includes(rule.check),
  );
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
      const found = { verdict: "block" as const, cases: ids(cases.filter((each) => applies(rule, each))) };
      if (found.cases.length === 0) return [];
      return [
        rule.code === "hard_error"
          ? { ...found, ...rule, everyCaseCrashed: everyCaseCrashed(cases) }
          : { ...found, ...rule },
      ];
    });
  const cleared = reasonsFor((rule, each) => breaks(rule, each) && !blocks(rule, each));
  return { reasons: reasonsFor(blocks), notes: cleared.map((reason) => ({ code: "did_not_recur", reason })) };
}
