import { decide } from "../../cascade/cascade.js";
import type { DecidedTrace } from "../../domain/decision.js";
import type { Notice } from "../../domain/notice.js";
import { applying, warning } from "../../domain/notice.js";
import type { Trial, TrialSet } from "../../domain/trial.js";
import { ids, isRejected, wasRun } from "../../gate/trials.js";
import { keptTrials } from "../../run/pinned.js";
import type { RunResults } from "../../run/results.js";
import { levelOf } from "../../stats/interval.js";
import { shareDropP } from "../../stats/share-test.js";
import { InputError } from "../../text/errors.js";
import { count, list } from "../../text/phrases.js";
import { NO_CALLS_SEEN } from "../../text/unread.js";

const KEPT = "The baseline was not written.";

/** Throws unless every case has its trials, and each was evaluated. `areSaved`: the next pin can reuse them. */
export function refuseUnevaluated(results: RunResults, areSaved: boolean): void {
  const missing = results.cases.filter((each) => !wasRun(each) && !each.quarantine);
  if (missing[0]) {
    const names = list(missing.map(({ testCase }) => `"${testCase.id}"`));
    const problem = `There is no trace of ${missing.length === 1 ? "case" : "cases"} ${names}. ${KEPT}`;
    throw new InputError(
      problem,
      "Record a trace whose case_id is that id, or remove the case.",
      missing[0].testCase.place,
    );
  }
  const traces = results.cases.flatMap(({ ran }) => ran);
  const failures = traces.flatMap(({ case_id, findings }) =>
    Object.values(findings).flatMap((finding) =>
      finding?.status === "failed" ? [{ case_id, ...finding }] : [],
    ),
  );
  if (failures[0]) {
    const problem = `${failures.length} of ${count(traces.length, "trace")} could not be evaluated. ${KEPT}`;
    const saved =
      areSaved && failures.length < traces.length
        ? "\nThe finished trials are saved: the same command resumes, and runs only the others."
        : "";
    throw new InputError(problem, `Case "${failures[0].case_id}": ${failures[0].detail}${saved}`);
  }
}

/** `notices` may hold the cause: with no model call seen, the traces lack their tool calls. */
export function refuseAllRejected(results: RunResults, notices: Notice[]): void {
  const decisions = results.decisions();
  if (decisions[0] && decisions.every(({ decision }) => decision === "reject")) {
    const problem = `Every trace is rejected, so no later run could be worse. ${KEPT}`;
    const example = `Case "${decisions[0].case_id}" fails with ${causeOf(decisions[0])}`;
    const unseen = notices.some(({ code }) => code === "no_calls_seen") ? [NO_CALLS_SEEN] : [];
    const fix = `Fix the agent, the cases or the judge, then pin again. ${example}`;
    throw new InputError(problem, [...unseen, fix].join("\n"));
  }
}

/** Each way. An unchanged agent is refused once in a thousand tries. */
const LEVEL = 0.0005;

/** Trials of a changed agent would make steady cases look flaky, and hide the very change that they show. */
export function refuseOtherAgent({ cases, policy }: RunResults, kept: TrialSet): void {
  const valuesOf = (trials: Trial[]): number[] =>
    trials.map((each) => +(decide(each, policy).decision !== "reject"));
  const pairs = cases
    .map(({ id, ran }) => ({
      baseline: valuesOf(kept.cases.get(id)?.trials ?? []),
      candidate: valuesOf(ran),
    }))
    .filter(({ baseline, candidate }) => baseline.length > 0 && candidate.length > 0);
  const swapped = pairs.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline }));
  if (Math.min(shareDropP(pairs), shareDropP(swapped)) >= LEVEL) return;
  const [before, now] = (["baseline", "candidate"] as const).map((side) =>
    Math.round(100 * levelOf(pairs, side)),
  );
  throw new InputError(
    `These trials pass ${now}% of the time and the pinned ones ${before}%, which is not noise. The baseline was not written.`,
    ({ pinThisVersion }) =>
      `Add trials only of the version that was pinned. To replace it, run \`${pinThisVersion()}\`.`,
  );
}

/** Too few trials prove that one case broke, so this can only warn. */
export function addedOnlyFailures(added: RunResults, kept: TrialSet): Notice[] {
  const before = keptTrials(kept);
  const flipped = added.cases.filter(
    ({ id, trials }) =>
      trials.length > 1 && trials.every(isRejected) && before.get(id)?.includes(0) === false,
  );
  return applying(flipped.length > 0 && warning("added_only_failures", { ids: ids(flipped) }));
}

/** A steady agent's new recordings look just like its old ones, so this can only warn. */
export function repeatedRecordings({ cases }: RunResults, kept: TrialSet): Notice[] {
  const keyOf = ({ trace_hash, facts: { measures, tools } }: Trial): string =>
    trace_hash ??
    JSON.stringify([measures.turns, measures.tool_calls, measures.tool_errors, measures.tokens, tools]);
  const isRepeat = (added: Trial): boolean =>
    kept.cases.get(added.case_id)?.trials.some((pinned) => keyOf(pinned) === keyOf(added)) ?? false;
  if (!cases.every(({ ran }) => ran.every(isRepeat))) return [];
  return [warning("repeated_traces", {})];
}

/** What a trial failed on, by the name and the detail of its check. */
export function causeOf({ signals, reason, doubt }: DecidedTrace): string {
  if (doubt) return `${reason}: ${doubt}`;
  const failed = signals.filter(({ passed }) => !passed);
  const signal = failed.find(({ critical }) => critical) ?? failed.at(-1);
  return signal ? `${signal.name}: ${signal.detail}` : reason;
}
