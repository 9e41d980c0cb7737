import type { Verdict } from "../domain/result.js";
import { percent } from "../text/numbers.js";
import { count, named } from "../text/phrases.js";
import type { ComparedMetric, Look } from "./comparison.js";
import { errorCount } from "./evidence.js";
import type { GateInput } from "./input.js";
import { mixNotes } from "./mix.js";
import { type CaseTrials, disagrees, idOf, isRejected, trialsOf } from "./trials.js";
import { describeChange } from "./wording.js";

/** What a reader should know beside the reasons. `run` is the cases that count and have traces. */
export function notesOf(
  run: CaseTrials[],
  rows: ComparedMetric[],
  input: GateInput,
  look: Look,
  verdict: Verdict,
): string[] {
  return [
    ...rejectionNote(input),
    ...(look.stop ? [stopNote(run, input)] : [...extraRounds(run, input), ...mixNotes(run, input)]),
    ...leftOut(run, input),
    ...(verdict === "error"
      ? []
      : [...toleratedErrors(run), ...rows.flatMap((row) => onRow(row, input, verdict))]),
  ];
}

/** How to make this version the baseline. A pull request that awaits approval may have pinned it already. */
export function pinAdvice({ fromTables, reasons }: GateInput, command = "tiergate pin"): string {
  if (fromTables) return "make the candidate the base";
  const waiting = reasons.some(({ code }) => code === "bar_moved");
  return waiting ? `this pull request's own \`${command}\` counts once it is approved` : `run \`${command}\``;
}

/** The new and edited cases with a rejected trial. No delta shows them, so a pass would be silent on them. */
export function rejectedUncompared(input: GateInput): { ids: string[]; clause: string } {
  const ids = input.cases
    .filter((each) => input.baseline === "compared" && !each.quarantine && each.baseline.length === 0)
    .filter((each) => trialsOf(each, input).trials.some(isRejected))
    .map(({ id }) => id);
  const verb = ids.length === 1 ? "is" : "are";
  return { ids, clause: `${count(ids.length, "case")} that could not be compared ${verb} rejected` };
}

function rejectionNote(input: GateInput): string[] {
  const { ids, clause } = rejectedUncompared(input);
  return ids.length > 0 ? [`${clause}: ${named(ids)}.`] : [];
}

function stopNote(run: CaseTrials[], { cases }: GateInput): string {
  const share = percent(run.length / cases.length);
  return `Stopped early, after ${run.length} of ${count(cases.length, "case")} (${share}). The primary metric's interval allows for that, and no other metric was tested.`;
}

function extraRounds(run: CaseTrials[], { looks }: GateInput): string[] {
  const notes: string[] = [];
  const confirmed = run.filter(({ confirming }) => confirming.length > 0);
  const runs = confirmed.reduce((total, { confirming }) => total + confirming.length, 0);
  if (runs > 0) {
    notes.push(
      `Ran ${count(runs, "confirming trial")} on ${count(confirmed.length, "case")}. Rates and intervals leave them out.`,
    );
  }
  if (run.some(({ trials }) => trials.some(({ round }) => round === "further"))) {
    return [...notes, "The first batch was inconclusive, so a further one was run."];
  }
  const skipped = looks.confirming
    ? run.filter((each) => each.confirming.length === 0 && disagrees(each))
    : [];
  if (skipped.length > 0 && errorCount(run) === 0) {
    notes.push(
      `No confirming trials were run for ${count(skipped.length, "case")} whose trials disagree: see the stage's max_extra_runs.`,
    );
  }
  return notes;
}

function leftOut(run: CaseTrials[], input: GateInput): string[] {
  const { cases, removed, baseline, fromTables } = input;
  const added =
    baseline === "compared" ? run.filter((each) => each.baseline.length === 0 && !each.of.changed) : [];
  const pin = (command?: string): string =>
    fromTables ? "" : ` To compare them, ${pinAdvice(input, command)}.`;
  const groups: [string, string[], string][] = [
    ["New, and not compared", added.map(idOf), pin("tiergate pin --new-cases")],
    [
      "Changed since the baseline, and not compared",
      cases.filter((each) => each.changed).map(({ id }) => id),
      pin(),
    ],
    ["In the baseline, and no longer in the set", removed.map(({ id }) => id), ""],
    [
      "Quarantined, with no part in the verdict",
      cases.filter((each) => each.quarantine).map(({ id }) => id),
      "",
    ],
  ];
  return groups
    .filter(([, ids]) => ids.length > 0)
    .map(([title, ids, advice]) => `${title}: ${named(ids)}.${advice}`);
}

export function toleratedErrors(run: CaseTrials[]): string[] {
  const errors = errorCount(run);
  if (errors === 0) return [];
  return [
    `${count(errors, "trace")} could not be evaluated. Errors count against a pass, and never toward a block.`,
  ];
}

function onRow(
  { metric, series, significant }: ComparedMetric,
  input: GateInput,
  verdict: Verdict,
): string[] {
  const { comparison } = metric;
  if (!comparison) return [];
  if (metric.kind === "passed" && !series.tested) {
    return ["No trace of the baseline passes at this stage, so the share passed is not tested."];
  }
  if (significant && comparison.reading !== "worse" && input.policy.min_drop > 0) {
    return [`Significant, and within min_drop: ${describeChange(metric, comparison)}.`];
  }
  if (metric.kind !== "primary" || comparison.reading !== "better" || verdict !== "pass") return [];
  const how = input.fromTables ? "Make it the base" : "Run `tiergate pin` once it is merged";
  return [`This version is significantly better. ${how}, or a later change could give the gain back unseen.`];
}
