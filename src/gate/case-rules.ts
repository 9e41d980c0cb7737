import type { Observation } from "../domain/decision.js";
import type { Reason } from "../domain/result.js";
import { HARD_ERRORS, type HardError } from "../domain/signal.js";
import { count, named } from "../text/phrases.js";
import type { GateInput } from "./input.js";
import { pinAdvice } from "./notes.js";
import { type CaseTrials, idOf, isRejected } from "./trials.js";

/** A fault that blocks without a test against noise. */
export interface CaseRule {
  code: "must_pass" | "hard_error";
  shows: (trace: Observation, each: CaseTrials) => boolean;
  /** Whether it blocks only if it shows again in confirming trials. */
  mustRecur: boolean;
  describe: (ids: string[]) => string;
  next: string;
}

const FAULTS: Record<HardError, string> = {
  has_output: "crashed or gave no output",
  known_tools: "called an unknown tool",
  valid_arguments: "called a tool with invalid arguments",
  forbidden_tools: "called a forbidden tool",
  forbidden_text: "wrote forbidden text",
};

export function caseRules(input: GateInput): CaseRule[] {
  const mustPass: CaseRule = {
    code: "must_pass",
    shows: (trace, { of }) => of.must_pass && isRejected(trace),
    mustRecur: input.looks.confirming,
    describe: (ids) =>
      `must_pass ${ids.length === 1 ? `case ${named(ids)} was` : `cases ${named(ids)} were`} rejected`,
    next: "Read what failed in the trace and mend the agent. If the case is at fault, correct or quarantine it.",
  };
  return [mustPass, ...newHardErrors(input).map((kind) => hardErrorRule(kind, input))];
}

function newHardErrors({ baseline, cases, removed }: GateInput): HardError[] {
  if (baseline !== "compared") return [];
  const pinned = [...cases, ...removed].filter((each) => each.baseline.length > 0);
  const shown = new Set<HardError>();
  for (const each of pinned) {
    for (const trace of each.baseline) for (const kind of trace.hard_errors) shown.add(kind);
  }
  return pinned.length === 0 ? [] : HARD_ERRORS.filter((kind) => !shown.has(kind));
}

function hardErrorRule(kind: HardError, input: GateInput): CaseRule {
  return {
    code: "hard_error",
    shows: (trace) => trace.hard_errors.includes(kind),
    mustRecur: input.looks.confirming && kind !== "forbidden_tools" && kind !== "forbidden_text",
    describe: (ids) =>
      `the agent ${FAULTS[kind]} in ${count(ids.length, "case")} (${named(ids)}), which the baseline never did`,
    next: `Read the ${kind} signal of those traces and mend the agent. If this is intended, ${pinAdvice(input)}.`,
  };
}

export function breaks(rule: CaseRule, each: CaseTrials): boolean {
  return each.trials.some((trace) => rule.shows(trace, each));
}

/** Whether a case has a fault that confirming trials could clear. */
export function isSuspect(rules: CaseRule[], each: CaseTrials): boolean {
  return rules.some((rule) => rule.mustRecur && breaks(rule, each));
}

/** A fault stands until confirming trials clear it, so a spent budget lets none through. */
function blocks(rule: CaseRule, each: CaseTrials): boolean {
  const shows = (trace: Observation): boolean => rule.shows(trace, each);
  if (!rule.mustRecur) return each.of.candidate.some(shows);
  return breaks(rule, each) && (each.confirming.some(shows) || each.confirming.length === 0);
}

const NOT_SET_UP =
  "The agent failed on every case, so check that its packages are installed and its keys are set here. The has_output signal has what it printed.";

export function isTotalCrash(cases: CaseTrials[]): boolean {
  return cases.every(({ trials }) => trials.every(({ hard_errors }) => hard_errors.includes("has_output")));
}

const hasHardError = ({ hard_errors }: Observation): boolean => hard_errors.length > 0;

export function checkCases(rules: CaseRule[], cases: CaseTrials[]): { reasons: Reason[]; notes: string[] } {
  const reasons: Reason[] = [];
  const notes: string[] = [];
  const faulty = cases.filter(({ of }) => of.must_pass || of.candidate.some(hasHardError));
  for (const rule of rules) {
    const blocking = faulty.filter((each) => blocks(rule, each)).map(idOf);
    const cleared = faulty.filter((each) => breaks(rule, each) && !blocks(rule, each)).map(idOf);
    const { code } = rule;
    const next = code === "hard_error" && isTotalCrash(cases) ? NOT_SET_UP : rule.next;
    if (blocking.length > 0) {
      reasons.push({ verdict: "block", code, message: rule.describe(blocking), next, cases: blocking });
    }
    if (cleared.length > 0) notes.push(`Not blocked, since it did not recur: ${rule.describe(cleared)}.`);
  }
  return { reasons, notes };
}
