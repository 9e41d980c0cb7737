import type { Reason } from "../domain/result.js";
import { groupBy } from "../text/keys.js";
import { count, named } from "../text/phrases.js";
import { cut } from "../text/safe.js";
import type { GateInput } from "./input.js";
import { type CaseTrials, countOf, idOf, isCompared, isError, isRejected, wasRun } from "./trials.js";

const LONGEST_CAUSE = 400;

export function errorReason(code: string, message: string, next: string, cases: string[] = []): Reason {
  return { verdict: "error", code, message, next, cases };
}

/** What this run lacks. `cases` are those that the verdict must rest on. */
export function missingTraces(cases: CaseTrials[], input: GateInput): Reason[] {
  if (input.shard) return [...unrun(cases, input), ...unevaluated(cases, input)];
  if (input.cases.length === 0)
    return [errorReason("no_cases", "there are no cases", "Add cases to the set.")];
  if (input.cases.every(({ quarantine }) => quarantine)) {
    return [errorReason("no_cases", "every case is quarantined", "Lift a quarantine, or add cases.")];
  }
  return [...unrun(cases, input), ...unevaluated(cases, input)];
}

function unrun(cases: CaseTrials[], { fromTables }: GateInput): Reason[] {
  const lost = cases.filter((each) => !wasRun(each));
  const ids = lost.map(idOf);
  if (ids.length === 0) return [];
  const place = lost[0]?.of.place;
  const where = place ? ` (${ids.length > 1 ? "the first " : ""}at ${place})` : "";
  const lack = `${ids.length === 1 ? "has" : "have"} no ${fromTables ? "row in the candidate" : "trace"}`;
  const next = fromTables
    ? "Add the rows, or pass --allow-missing to compare only the cases that both tables have."
    : "Record a trace for every case, with the case's id as its case_id, or take the case out of the set.";
  const message = `${ids.length} of ${count(cases.length, "case")} ${lack}: ${named(ids)}${where}`;
  return [errorReason("missing_trace", message, next, ids)];
}

function unevaluated(cases: CaseTrials[], { policy }: GateInput): Reason[] {
  const failed = cases.filter(({ of }) => of.candidate.some(isError));
  const errors = failed.flatMap(({ of }) => of.candidate.filter(isError));
  // No allowance covers a `must_pass` case that nothing vouches for, or a run in which nothing was evaluated.
  const unproven = failed.filter(
    ({ of, trials, confirming }) =>
      of.must_pass && (trials.every(isError) || (confirming.length > 0 && confirming.every(isError))),
  );
  const traces = cases.reduce((total, { of }) => total + of.candidate.length, 0);
  const tolerable = errors.length <= policy.max_errors && unproven.length === 0 && errors.length < traces;
  if (errors.length === 0 || tolerable) return [];
  const causes = [...groupBy(errors, ({ error }) => error ?? "No cause was recorded.")];
  const [commonest] = causes.reduce((most, cause) => (cause[1].length > most[1].length ? cause : most));
  const others = causes.length > 1 ? ` (and ${count(causes.length - 1, "other cause")})` : "";
  const which = unproven.length > 0 ? `, among them must_pass ${named(unproven.map(idOf))}` : "";
  const counts = `${traces - errors.length} of ${traces} judged, and ${count(errors.length, "trace")} could not be`;
  const message = `${counts}${which}: ${cut(commonest, LONGEST_CAUSE).replace(/\.$/, "")}${others}`;
  const next = "Mend that and run again. An error says nothing about the agent.";
  return [errorReason("errors", message, next, failed.map(idOf))];
}

export function errorCount(cases: CaseTrials[]): number {
  return cases.reduce((total, { of }) => total + countOf(of.candidate, isError), 0);
}

/** Why the baseline is no ground for a verdict. `floored`: a floor was checked, and can gate alone. */
export function missingBaseline(cases: CaseTrials[], input: GateInput, floored: boolean): Reason[] {
  const pin = "Run `tiergate pin` on a version that you trust, and commit the baseline.";
  if (input.baseline === "missing") {
    return floored ? [] : [errorReason("no_baseline", "there is no baseline", `${pin} Or set gate.floors.`)];
  }
  if (input.baseline === "unusable") {
    const explained = input.reasons.some(({ verdict }) => verdict === "error");
    return explained ? [] : [errorReason("incomparable_baseline", "the baseline cannot be compared", pin)];
  }
  const pinned = input.cases.filter(({ quarantine, baseline }) => !quarantine && !baseline.every(isError));
  if (cases.length > 0 && pinned.length === 0) {
    const next = input.fromTables ? "Give both tables the same case ids." : pin;
    return [errorReason("nothing_compared", "no case can be compared: each is new or has changed", next)];
  }
  if (cases.some(isCompared) && pinned.every(({ baseline }) => baseline.every(isRejected))) {
    const next = input.fromTables
      ? "Check the base's pass column."
      : `Check the cases and the checks. ${pin}`;
    return [
      errorReason(
        "baseline_all_rejected",
        "every trace of the baseline is rejected, so no drop could show",
        next,
      ),
    ];
  }
  return [];
}
