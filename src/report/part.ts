// What a part prints: each chosen case's conversation, with the faulty steps marked.

import picocolors from "picocolors";
import type { DecidedTrace } from "../domain/decision.js";
import type { RunRecord } from "../domain/run.js";
import { isBehaviourCheck } from "../domain/signal.js";
import type { Call, Step } from "../domain/trace.js";
import type { Transcript } from "../domain/transcript.js";
import { isKept } from "../gate/trials.js";
import { failedBehaviourChecks } from "../gate/usual.js";
import { groupBy } from "../text/keys.js";
import { exactJson } from "../text/long-integers.js";
import { count, LONGEST_NAME } from "../text/phrases.js";
import { cut, oneLine, withoutCommands } from "../text/safe.js";
import { SPEAKERS } from "./alignment.js";
import { phraseText } from "./outline.js";
import { type Style, wrap } from "./terminal.js";
import { faultWords } from "./wording/causes.js";
import { findings } from "./wording/findings.js";
import { type ScoreLine, scoreLines } from "./wording/scores.js";
import { sentence } from "./wording/verdict.js";

/** The characters that are printed of what was said or called, and of a result or a system prompt. */
const LONGEST_TEXT = 600;
const LONGEST_ASIDE = 160;
const INDENT = " ".repeat(13);

type Colors = ReturnType<typeof picocolors.createColors>;

interface Page extends Style {
  colors: Colors;
  scoresOf: (trace: DecidedTrace) => ScoreLine[];
}

export function renderPart({ result, decisions, transcripts }: RunRecord, style: Style): string {
  const kept = groupBy(transcripts, ({ case_id }) => case_id);
  const scoresOf = (trace: DecidedTrace): ScoreLine[] =>
    scoreLines(trace, kept.get(trace.case_id)?.find(({ trial }) => trial === trace.trial)?.before, result);
  const page = { ...style, colors: picocolors.createColors(style.color), scoresOf };
  const cases = [...groupBy(decisions, ({ case_id }) => case_id)];
  const failing = cases.filter(([, trials]) => !trials.every(isKept)).length;
  const lower = cases.filter(([, trials]) => trials.every(isKept) && scoringLower(trials, page).length > 0);
  const failed = failing === 0 ? "No case failed" : `${failing} of ${count(cases.length, "case")} failed`;
  const scored =
    lower.length > 0 ? `, and ${count(lower.length, "case")} scored lower than in the baseline` : "";
  const unusual = cases.filter(([, trials]) => trials.every(isKept) && trials.some(isUnusual)).length;
  const changed = unusual > 0 ? `, and ${count(unusual, "case")} behaved differently from the baseline` : "";
  const lines = [
    ...cases.flatMap(([id, trials]) => [...caseLines(id, trials, kept.get(id) ?? [], page), ""]),
    ...result.warnings.flatMap((text) => wrap(oneLine(`Warning: ${text}`), page.width, "! ", "  ")),
    page.colors.bold(`${failed}${changed}${scored}.`),
    // The advice holds a command, so it is not wrapped.
    ...result.grounds.flatMap(({ message, next }) => [
      ...wrap(oneLine(sentence(message)), page.width),
      oneLine(next),
    ]),
  ];
  return withoutCommands(lines.join("\n"));
}

/** `usual_actions` and `unsourced_facts` reject no trial, and can still block a run. */
function isUnusual(trace: DecidedTrace): boolean {
  return failedBehaviourChecks([trace]).length > 0;
}

function scoringLower(trials: DecidedTrace[], { scoresOf }: Page): DecidedTrace[] {
  return trials.filter((trace) => scoresOf(trace).some(({ isLower }) => isLower));
}

/** One conversation stands for a case's trials: the first that failed, was unusual or scored lower, or else the first. */
function caseLines(id: string, trials: DecidedTrace[], transcripts: Transcript[], page: Page): string[] {
  const { bold, red, green, yellow, dim } = page.colors;
  const failed = trials.filter((trace) => !isKept(trace));
  const lower = scoringLower(trials, page);
  const unusual = trials.filter(isUnusual);
  const shown = page.verbose ? trials : [...failed, ...unusual, ...lower, ...trials].slice(0, 1);
  const name = cut(oneLine(id), LONGEST_NAME);
  const tally = trials.length > 1 ? ` in ${failed.length} of ${trials.length} trials` : "";
  const heading = (): string => {
    if (failed.length > 0) return red(`✗ ${name} failed${tally}`);
    if (unusual.length > 0) return yellow(`! ${name} behaved differently from the baseline`);
    if (lower.length > 0) return yellow(`! ${name} scored lower than in the baseline`);
    return green(`✓ ${name} did not fail`);
  };
  const conversation = (trace: DecidedTrace): string[] => {
    const transcript = transcripts.find(({ trial }) => trial === trace.trial);
    const reasons =
      isKept(trace) && !isUnusual(trace)
        ? []
        : findings(trace).map((line) => oneLine(line.map(phraseText).join("")));
    return [
      ...(trials.length > 1 ? [dim(`  trial ${trace.trial}`)] : []),
      ...(transcript
        ? transcript.steps.flatMap((step, at) => stepLines(step, at, trace, page))
        : [dim("  There are too many conversations to print this one. Choose fewer cases.")]),
      ...reasons.flatMap((text) => wrap(text, page.width, "  - ", "    ").map(red)),
      ...page
        .scoresOf(trace)
        .flatMap(({ text, isLower }) =>
          wrap(oneLine(text), page.width, isLower ? "  ! " : "    ", "    ").map(isLower ? yellow : dim),
        ),
    ];
  };
  return [bold(heading()), ...shown.flatMap(conversation)];
}

/** Why a step's text, or one of its calls, is at fault. A failure that cannot block is not marked. */
function marksAt({ signals }: DecidedTrace, { text }: Step, step: number, call?: number): string[] {
  const marks = signals.flatMap(({ name, passed, critical, tier, faults = [], judgement }) => {
    if (passed || (!critical && tier === "L1" && !isBehaviourCheck(name))) return [];
    const isQuoted =
      call === undefined && judgement?.quote_found && judgement.quote && text.includes(judgement.quote);
    if (isQuoted) return [`the judge's quote for ${oneLine(name)}`];
    return faults
      .filter((each) => each.step === step && each.call === call)
      .map((each) => faultWords(name, each));
  });
  return [...new Set(marks)];
}

function stepLines(step: Step, at: number, trace: DecidedTrace, page: Page): string[] {
  const { red, dim } = page.colors;
  const { role, text, calls } = step;
  const short = (whole: string, most: number): string =>
    oneLine(page.verbose ? whole : cut(whole.trim(), most));
  let label = `${String(at + 1).padStart(3)} ${SPEAKERS[role]}`;
  const entry = (whole: string, most: number, marks: string[]): string[] => {
    const start = `${marks.length > 0 ? "✗" : " "} ${label}`.padEnd(INDENT.length);
    label = "";
    // A faulty step is printed whole, or the fault could be in what is cut.
    if (marks.length === 0) return wrap(short(whole, most), page.width, start, INDENT);
    const why = wrap(`^ ${marks.join("; ")}`, page.width, INDENT);
    return [...wrap(short(whole, 8 * LONGEST_TEXT), page.width, start, INDENT), ...why].map(red);
  };
  const who = step.agent === undefined ? "" : `[${step.agent}] `;
  const textMarks = marksAt(trace, step, at);
  const isSpoken = role === "user" || role === "assistant";
  const hasText = text.trim() !== "" || calls.length === 0 || textMarks.length > 0;
  return [
    ...(hasText ? entry(`${who}${text}`, isSpoken ? LONGEST_TEXT : LONGEST_ASIDE, textMarks) : []),
    ...calls.flatMap((call, index) => [
      ...entry(
        `${who}calls ${call.name}(${argumentsText(call)})`,
        LONGEST_TEXT,
        marksAt(trace, step, at, index),
      ),
      ...wrap(`→ ${short(call.result?.text ?? "no result", LONGEST_ASIDE)}`, page.width, INDENT).map(dim),
    ]),
  ];
}

function argumentsText({ args }: Call): string {
  return typeof args === "string" ? args : (exactJson(args) ?? "");
}
