// Missing evidence never passes. These are the ways in which it can be missing.

import type { CaseResults, Observation } from "../domain/decision.js";
import type { GatePolicy, GateReason } from "../domain/gate.js";
import { TINY } from "../domain/metric.js";
import { sum } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import type { GateInput } from "./input.js";
import { everyTrial, ids, isCompared, isError, isRejected, shareWhere, wasRun } from "./trials.js";

/** So many failing cases matter in a set of any size. */
const MANY_CASES = 10;

export const ERROR = { verdict: "error", cases: [] as string[] } as const;

/** What this run lacks. `cases` are those that the verdict must rest on. */
export function missingTraces(cases: CaseResults[], input: GateInput): GateReason[] {
  if (!input.shard && input.cases.every(({ quarantine }) => quarantine)) {
    return [{ ...ERROR, code: "no_cases", quarantined: input.cases.length > 0 }];
  }
  const lost = cases.filter((each) => !wasRun(each));
  const unrun: GateReason = {
    ...ERROR,
    code: "missing_trace",
    cases: ids(lost),
    total: cases.length,
    place: lost[0]?.place,
  };
  return [...(lost.length > 0 ? [unrun] : []), ...unevaluated(cases, input.policy)];
}

function unevaluated(cases: CaseResults[], { max_errors }: GatePolicy): GateReason[] {
  const failed = cases.filter((each) => everyTrial(each).some(isError));
  const errors = failed.flatMap((each) => everyTrial(each).filter(isError));
  // No allowance covers a `must_pass` case that nothing vouches for, or a run in which nothing was evaluated.
  const unproven = failed.filter(
    ({ must_pass, trials, confirming }) =>
      must_pass && (trials.every(isError) || (confirming.length > 0 && confirming.every(isError))),
  );
  const traces = sum(cases.map((each) => everyTrial(each).length));
  const tolerable = errors.length <= max_errors && unproven.length === 0 && errors.length < traces;
  if (errors.length === 0 || tolerable) return [];
  const causes = [...groupBy(errors, ({ error }) => error).values()];
  const [example] = causes.reduce((most, cause) => (cause.length > most.length ? cause : most)) as [
    Observation,
  ];
  const counts = { errors: errors.length, traces, causes: causes.length };
  return [{ ...ERROR, code: "errors", cases: ids(failed), ...counts, unproven: ids(unproven), example }];
}

/** Why the baseline gives no verdict. `floored`: a floor was checked, and can gate alone. */
export function missingBaseline(cases: CaseResults[], input: GateInput, floored: boolean): GateReason[] {
  if (input.baseline === "missing") return floored ? [] : [{ ...ERROR, code: "no_baseline" }];
  if (input.baseline === "unusable") {
    const explained = input.reasons.some(({ verdict }) => verdict === "error");
    return explained ? [] : [{ ...ERROR, code: "incomparable_baseline" }];
  }
  const pinned = input.cases.filter(({ quarantine, baseline }) => !quarantine && baseline.length > 0);
  if (cases.length > 0 && pinned.length === 0)
    return [{ ...ERROR, code: "nothing_compared", compared: 0, total: cases.length }];
  if (cases.some(isCompared) && pinned.every(({ baseline }) => baseline.every(isRejected)))
    return [{ ...ERROR, code: "baseline_all_rejected" }];
  return input.columns ? [] : [...unpinnedFailures(cases, input.policy), ...lostPins(input, pinned.length)];
}

/** Failures in new and edited cases are in no comparison, so a set with many of them is red until they are pinned. */
function unpinnedFailures(cases: CaseResults[], { margin }: GatePolicy): GateReason[] {
  const failing = cases.filter(
    ({ baseline, trials }) => baseline.length === 0 && shareWhere(trials, isRejected) > 0.5,
  );
  if (failing.length === 0 || failing.length < Math.min(margin * cases.length - TINY, MANY_CASES)) return [];
  const isAnyEdited = failing.some(({ changed }) => changed);
  return [
    {
      verdict: "inconclusive",
      code: "unpinned_failures",
      failsCheck: true,
      isAnyEdited,
      cases: ids(failing),
    },
  ];
}

/** Edited and removed cases could all have broken unseen, so past `margin` of them no drop is ruled out. */
function lostPins({ cases, removed, policy: { margin } }: GateInput, kept: number): GateReason[] {
  const lost = [...cases.filter(({ changed, quarantine }) => changed && !quarantine), ...removed];
  const pinned = kept + lost.length;
  if (lost.length <= margin * pinned + TINY) return [];
  return [
    {
      verdict: "inconclusive",
      code: "too_few_compared",
      lost: lost.length,
      pinned,
      margin,
      cases: ids(lost),
    },
  ];
}

/**
 * The same run, with the traces that a misquoting judge left unsettled as errors, or undefined if there are none.
 * They were deferred or rejected through the judge's fault, which must not count as the agent's.
 */
export function withMisquotesAsErrors(input: GateInput): GateInput | undefined {
  const isMisquoted = ({ doubt }: Observation): boolean => doubt === "quote_not_found";
  if (!input.cases.some((each) => everyTrial(each).some(isMisquoted))) return undefined;
  const excused = (traces: Observation[]): Observation[] =>
    traces.map((trace) => (isMisquoted(trace) ? { ...trace, decision: "error" } : trace));
  const cases = input.cases.map((each) => ({
    ...each,
    trials: excused(each.trials),
    confirming: excused(each.confirming),
  }));
  return { ...input, cases };
}
