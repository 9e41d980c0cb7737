import { existsSync } from "node:fs";
import { decide } from "../../cascade/cascade.js";
import type { Baseline } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { Evidence } from "../../domain/decision.js";
import { wasRun } from "../../gate/trials.js";
import { causeOf } from "../../report/wording/warnings.js";
import { differences, editedInPlace } from "../../run/pinned.js";
import { type RunResults, wasEdited } from "../../run/results.js";
import type { Setup } from "../../run/setup.js";
import { levelOf } from "../../stats/interval.js";
import { shareDropP } from "../../stats/share-test.js";
import { readBaseline } from "../../store/baseline.js";
import { InputError } from "../../text/errors.js";
import { count, list } from "../../text/phrases.js";

const KEPT = "The baseline was not written.";

/** Throws unless the evaluated traces make a baseline that later runs can rest on. */
export function refuseUnfit(results: RunResults, isWholeSet: boolean): void {
  const missing = results.cases.filter((each) => !wasRun(each) && !each.quarantine);
  if (missing[0]) {
    const ids = list(missing.map(({ testCase }) => `"${testCase.id}"`));
    const problem = `There is no trace of ${missing.length === 1 ? "case" : "cases"} ${ids}. ${KEPT}`;
    throw new InputError(
      problem,
      "Record a trace whose case_id is that id, or remove the case.",
      missing[0].testCase.place,
    );
  }
  const traces = results.cases.flatMap(({ evidence }) => evidence);
  const failures = traces.flatMap(({ case_id, findings }) =>
    Object.values(findings).flatMap((finding) =>
      finding.status === "failed" ? [{ case_id, ...finding }] : [],
    ),
  );
  if (failures[0]) {
    const problem = `${failures.length} of ${count(traces.length, "trace")} could not be evaluated. ${KEPT}`;
    throw new InputError(problem, `Case "${failures[0].case_id}": ${failures[0].detail}`);
  }
  const decisions = results.decisions();
  if (isWholeSet && decisions[0] && decisions.every(({ decision }) => decision === "reject")) {
    const problem = `Every trace is rejected, so no later run could be worse. ${KEPT}`;
    const example = `Case "${decisions[0].case_id}" fails with ${causeOf(decisions[0])}`;
    throw new InputError(problem, `Fix the agent, the cases or the judge, then pin again. ${example}`);
  }
}

/** Each way. An unchanged agent is refused once in a thousand tries. */
const LEVEL = 0.0005;

/** Trials of a changed agent would make steady cases look flaky, and hide the very change that they show. */
export function refuseOtherAgent({ cases, policy }: RunResults, kept: Baseline): void {
  const valuesOf = (trials: Evidence[]): number[] =>
    trials.map((each) => +(decide(each, policy).decision !== "reject"));
  const pairs = cases
    .map(({ id, evidence }) => ({
      baseline: valuesOf(kept.cases.get(id)?.trials ?? []),
      candidate: valuesOf(evidence),
    }))
    .filter(({ baseline, candidate }) => baseline.length > 0 && candidate.length > 0);
  const swapped = pairs.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline }));
  if (Math.min(shareDropP(pairs), shareDropP(swapped)) >= LEVEL) return;
  const [before, now] = (["baseline", "candidate"] as const).map((side) =>
    Math.round(100 * levelOf(pairs, side)),
  );
  throw new InputError(
    `These trials pass ${now}% of the time and the pinned ones ${before}%, which is not noise. The baseline was not written.`,
    "Add trials only of the version that was pinned. To replace it, run `tiergate pin`.",
  );
}

/** A steady agent's new recordings look just like its old ones, so this can only warn. */
export function repeatedRecordings({ cases }: RunResults, kept: Baseline): string[] {
  const keyOf = ({ trace_hash, facts: { measures, tools } }: Evidence): string =>
    trace_hash ??
    JSON.stringify([measures.turns, measures.tool_calls, measures.tool_errors, measures.tokens, tools]);
  const isRepeat = (added: Evidence): boolean =>
    kept.cases.get(added.case_id)?.trials.some((pinned) => keyOf(pinned) === keyOf(added)) ?? false;
  if (!cases.every(({ evidence }) => evidence.every(isRepeat))) return [];
  return [
    "Every added trace looks like one that was pinned already. If these are the same recordings, the agent now seems steadier than it is, and noise will block it. Restore the baseline from git, and add new recordings with --traces.",
  ];
}

/** The baseline that a fresh pin replaces. A damaged one is simply replaced. */
export async function baselineToReplace({ instruments }: Setup, file: string): Promise<Baseline | undefined> {
  const old = existsSync(file) ? await readBaseline(file).catch(() => undefined) : undefined;
  if (!old || !editedInPlace(old.header.judge, instruments.judge)) return old;
  const problem = `The rubric was edited since the last pin, and still has version ${old.header.judge?.rubric.version}.`;
  throw new InputError(problem, "Give it a new version and the reason for the change, then pin again.");
}

export async function baselineToAddTo(
  { instruments }: Setup,
  file: string,
  cases: Case[],
  add: "trials" | "cases",
): Promise<Baseline> {
  const whole = "Pin the whole set again with `tiergate pin`.";
  if (!existsSync(file))
    throw new InputError("There is no baseline to add to.", "Run `tiergate pin` first.", { file });
  const kept = await readBaseline(file);
  const found = differences(kept.header, instruments, [
    ...new Set([...instruments.tiers, ...kept.header.tiers]),
  ]);
  if (found.length > 0)
    throw new InputError(`The baseline cannot be added to: ${list(found)}.`, whole, { file });
  const edited = add === "trials" && cases.find((each) => wasEdited(each, kept));
  if (edited)
    throw new InputError(`Case "${edited.id}" was edited after it was pinned.`, whole, edited.place);
  return kept;
}
