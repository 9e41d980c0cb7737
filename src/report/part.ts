// What a part prints: each chosen case's conversation, with the faulty steps marked.

import picocolors from "picocolors";
import type { DecidedTrace } from "../domain/decision.js";
import type { RunRecord, Transcript } from "../domain/run.js";
import type { Call, Step } from "../domain/trace.js";
import { isKept } from "../gate/trials.js";
import { groupBy } from "../text/keys.js";
import { exactJson } from "../text/long-integers.js";
import { count, LONGEST_NAME } from "../text/phrases.js";
import { cut, oneLine, withoutCommands } from "../text/safe.js";
import { phraseText } from "./outline.js";
import { type Style, wrap } from "./terminal.js";
import { faultWords } from "./wording/causes.js";
import { findings } from "./wording/findings.js";

const SPEAKERS = { system: "system", user: "user", assistant: "agent", tool: "tool" } as const;
/** The characters that are printed of what was said or called, and of a result or a system prompt. */
const LONGEST_TEXT = 600;
const LONGEST_ASIDE = 160;
const INDENT = " ".repeat(13);

type Colors = ReturnType<typeof picocolors.createColors>;

interface Page extends Style {
  colors: Colors;
}

export function renderPart({ result, decisions, transcripts }: RunRecord, style: Style): string {
  const page = { ...style, colors: picocolors.createColors(style.color) };
  const kept = groupBy(transcripts, ({ case_id }) => case_id);
  const cases = [...groupBy(decisions, ({ case_id }) => case_id)];
  const failing = cases.filter(([, trials]) => !trials.every(isKept)).length;
  const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
  const lines = [
    ...cases.flatMap(([id, trials]) => [...caseLines(id, trials, kept.get(id) ?? [], page), ""]),
    ...result.warnings.flatMap((text) => wrap(oneLine(`Warning: ${text}`), page.width, "! ", "  ")),
    page.colors.bold(`${failing === 0 ? "None" : failing} of ${count(cases.length, "case")} failed.`),
    // The advice holds a command, so it is not wrapped.
    ...result.grounds.flatMap(({ message, next }) => [
      ...wrap(oneLine(sentence(message)), page.width),
      oneLine(next),
    ]),
  ];
  return withoutCommands(lines.join("\n"));
}

/** One conversation stands for a case's trials: the first that failed, or else the first. */
function caseLines(id: string, trials: DecidedTrace[], transcripts: Transcript[], page: Page): string[] {
  const { bold, red, green, dim } = page.colors;
  const failed = trials.filter((trace) => !isKept(trace));
  const shown = page.verbose ? trials : (failed.length > 0 ? failed : trials).slice(0, 1);
  const name = cut(oneLine(id), LONGEST_NAME);
  const tally = trials.length > 1 ? ` in ${failed.length} of ${trials.length} trials` : "";
  const heading = failed.length > 0 ? red(`✗ ${name} failed${tally}`) : green(`✓ ${name} did not fail`);
  const conversation = (trace: DecidedTrace): string[] => {
    const transcript = transcripts.find(({ trial }) => trial === trace.trial);
    const reasons = isKept(trace)
      ? []
      : findings(trace).map((line) => oneLine(line.map(phraseText).join("")));
    return [
      ...(trials.length > 1 ? [dim(`  trial ${trace.trial}`)] : []),
      ...(transcript
        ? transcript.steps.flatMap((step, at) => stepLines(step, at, trace, page))
        : [dim("  There are too many conversations to print this one. Choose fewer cases.")]),
      ...reasons.flatMap((text) => wrap(text, page.width, "  - ", "    ").map(red)),
    ];
  };
  return [bold(heading), ...shown.flatMap(conversation)];
}

/** Why a step's text, or one of its calls, is at fault. A failure that rejects nothing is not marked. */
function marksAt({ signals }: DecidedTrace, { text }: Step, step: number, call?: number): string[] {
  const marks = signals.flatMap(({ name, passed, critical, tier, faults = [], judgement }) => {
    if (passed || (!critical && tier === "L1")) return [];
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
