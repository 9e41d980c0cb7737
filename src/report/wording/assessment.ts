import { type Assessment, awaitsApproval, type ChangedCase, type GateNote } from "../../domain/gate.js";
import type { CaseChange, GateResult } from "../../domain/result.js";
import type { Commands } from "../../text/commands.js";
import { commandsFor } from "../../text/commands.js";
import { percent } from "../../text/numbers.js";
import { count, named } from "../../text/phrases.js";
import { caseFlags } from "./commands.js";
import { describeChange, rateVerb } from "./figures.js";
import { pinAdvice, rejectedClause, type Voice, wordReason } from "./reasons.js";
import { catchRate, SEE_MORE } from "./risk.js";
import { isBehaviour } from "./usual.js";
import { outlastsPin, sentence } from "./verdict.js";

/** The gate's answer in words, as `result.json` and `compare` give it. */
export function wordAssessment(
  assessment: Assessment,
  source: Voice["source"],
  commands = commandsFor(),
  run?: Voice["run"],
): GateResult {
  const { verdict, reasons, notes, warnings, changes, ...figures } = assessment;
  const voice = { ...voiceOf(assessment, source, commands), run };
  const grounds = reasons.map((reason) => wordReason(reason, voice));
  const firstDrop =
    grounds[reasons.findIndex((each) => each.code === "significant_drop" && !isBehaviour(each.metric))];
  if (firstDrop && source !== "patrol" && !grounds.some(outlastsPin))
    firstDrop.next += ` ${ifIntended(firstDrop.cases, voice)}`;
  return {
    verdict,
    reasons: grounds.map(({ message }) => message),
    grounds,
    ...figures,
    changes: changes.map(wordChange),
    notes: notes.map((note) => wordNote(note, assessment, voice)),
  };
}

/** To accept a drop in what the cases expect would pin them as failing for good, so there they are edited first. */
function ifIntended(cases: string[], voice: Voice): string {
  const commit = voice.source === "run" && !voice.awaitsApproval ? " and commit the new baseline" : "";
  return voice.run?.failsExpectation
    ? `If you meant the change, edit the \`expect\` of those cases, then ${pinAdvice(voice, ...caseFlags(cases))}${commit}.`
    : `If you meant the change, ${pinAdvice(voice, "--accept-drop")}${commit}.`;
}

/** The notes that a run's reader must not miss. */
export function wordWarnings(assessment: Assessment, commands: Commands): string[] {
  return assessment.warnings.map((note) => wordNote(note, assessment, voiceOf(assessment, "run", commands)));
}

function voiceOf(
  { reasons, rate_of, metrics, changes }: Assessment,
  source: Voice["source"],
  commands: Commands,
): Voice {
  return {
    source,
    awaitsApproval: reasons.some(awaitsApproval),
    broken: changes.flatMap(({ id, kind }) => (kind === "broken" ? id : [])),
    rateOf: rate_of,
    rate: rateVerb(metrics),
    commands,
  };
}

function wordChange({
  id,
  scenario,
  kind,
  baseline,
  candidate,
  quarantine,
  confirming,
}: ChangedCase): CaseChange {
  const change: CaseChange = { id, scenario, kind, baseline, candidate };
  const { kept, trials } = confirming;
  if (trials > 0) change.confirming = confirming;
  if (quarantine) change.quarantine = quarantine;
  if (quarantine) change.note = `until ${quarantine.until}: ${quarantine.reason}`;
  else if (trials > 0) change.note = `failed ${trials - kept} of ${count(trials, "confirming trial")}`;
  return change;
}

function wordNote(note: GateNote, { cases_used, cases_total }: Assessment, voice: Voice): string {
  const toCompare = (...flags: string[]): string =>
    voice.source === "tables" ? "" : ` To compare them, ${pinAdvice(voice, ...flags)}.`;
  switch (note.code) {
    case "did_not_recur":
      return `This does not block, because it did not happen again: ${wordReason(note.reason, voice).message}.`;
    case "rejected_uncompared":
      return `${rejectedClause(note.names.length)}: ${named(note.names)}.`;
    case "new":
      return `New, and not compared: ${named(note.names)}.${toCompare("--new-cases")}`;
    case "changed":
      return `Changed since the baseline, and not compared: ${named(note.names)}.${toCompare(...caseFlags(note.names))}`;
    case "removed":
      return `In the baseline, and no longer in the set: ${named(note.names)}.`;
    case "quarantined":
      return `Quarantined, and left out of the verdict: ${named(note.names)}.`;
    case "stopped_early":
      return `Stopped early, after ${cases_used} of ${count(cases_total, "case")} (${percent(cases_used / cases_total)}). The figures are of those cases, and their intervals are wider to allow for the stop.`;
    case "confirmed":
      return `Ran ${count(note.runs, "confirming trial")} on ${count(note.cases, "case")}. Rates and intervals leave them out.`;
    case "mix_differs":
      return `The mix of scenarios differs from the baseline's. With the baseline's mix, this run's rate of ${percent(note.rate)} is ${percent(note.reweighted)}. The changes in the tables use only the ${count(note.compared, "case")} on both sides, so the mix does not move them.`;
    case "tolerated_errors":
      return `${count(note.errors, "conversation")} could not be evaluated. Errors can prevent a pass, and never cause a block.`;
    case "passed_not_tested":
      return "Nothing in the baseline passes at this stage, so the pass rate is not tested.";
    case "within_min_drop":
      return `This drop is significant, but min_drop allows it: ${describeChange(note.metric, voice.rate)}.`;
    case "fell_by_fixes":
      return `This does not block, because it comes only from conversations that failed before and pass now: ${describeChange(note.metric, voice.rate)}.`;
    case "better":
      return `This version is significantly better. ${voice.source === "tables" ? "Make it the base" : `Run \`${voice.commands.pinThisVersion()}\` once it is merged`}, so that the gate notices if a later change loses the gain.`;
    case "new_check_failure":
      return `The check \`${note.check}\` never fails in the baseline, and failed in ${count(note.names.length, "case")}: ${named(note.names)}. To block on one such failure, name it in gate.never.`;
    case "check_not_pinned":
      return `The baseline lacks the check \`${note.check}\`, so it is shown and not compared. It failed in ${count(note.names.length, "case")}: ${named(note.names)}. To compare it, pin again: ${pinAdvice(voice)}.`;
    case "rules_cannot_see":
      return `This says only that the rules passed. ${sentence(`they ${catchRate(note.sight)}`)} ${SEE_MORE}`;
    case "actions_not_compared":
      return `The actions of ${count(note.names.length, "case")} were not compared with the usual ones: ${named(note.names)}. That takes two trials of each, pinned with this release. To pin them, ${pinAdvice(voice)}.`;
    case "same_sample":
      return "An earlier run had these same conversations, and they count once. Check that the export is fresh.";
    case "history_size":
      return `The baseline is ${count(note.traces, "conversation")} of ${count(note.runs, "earlier run")}, weighted to match this sample's mix of scenarios.`;
    case "history_blocked":
      return note.used
        ? `${note.runs} of those runs blocked. Too few others are left, so their level is now the baseline.`
        : `It leaves out ${count(note.runs, "recent run")} that blocked.`;
    case "new_scenarios":
      return `New scenarios, and not compared: ${named(note.names)}.`;
  }
}
