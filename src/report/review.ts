import { stringify } from "csv-stringify/sync";
import {
  type DimensionView,
  type ExportResult,
  type ImportResult,
  RATING_PREFIX,
  type ReattachResult,
  type ReviewResult,
  TEXT_FIELDS,
  type TraceView,
} from "../domain/review.js";
import { hasFailed, type Step } from "../domain/trace.js";
import type { Commands } from "../text/commands.js";
import { asText } from "../text/json.js";
import { count, list } from "../text/phrases.js";
import { head, oneLine, printable, tail } from "../text/safe.js";

const NEXT =
  "Commit the labels: they count from the next run on. In a pull request, they need its approval label.";

function promoting({ of }: Commands): string {
  return `To turn the failures into cases, run \`${of("promote")}\`.`;
}

function lines(...texts: (string | false)[]): string {
  return texts.flatMap((text) => (text ? oneLine(text) : [])).join("\n");
}

export function describeOpening(url: string, state: ReviewResult): string {
  const { by, blind, traces, labelled, warnings } = state;
  return lines(
    ...warnings.map((warning) => `Warning: ${warning}`),
    `${count(traces - labelled, "trace")} of ${traces} to label${blind ? " blind" : ""}, as ${by}:`,
    url,
    "Each label is saved as you give it. Finish in the page, or with Ctrl-C.",
  );
}

export function describeReview(
  { file, traces, labelled, saved, warnings }: ReviewResult,
  commands: Commands,
): string {
  return lines(
    ...warnings.map((warning) => `Warning: ${warning}`),
    saved > 0 ? `Saved ${count(saved, "label")} in ${file}.` : "No label was added.",
    `You have labelled ${labelled} of the queue's ${count(traces, "trace")}.`,
    saved > 0 && NEXT,
    saved > 0 && promoting(commands),
  );
}

export function describeExport({ file, traces, blind, warnings }: ExportResult, { of }: Commands): string {
  return lines(
    ...warnings.map((warning) => `Warning: ${warning}`),
    `Wrote ${count(traces, "trace")} to ${file}${blind ? ", without the judge's scores" : ""}.`,
    !blind &&
      "If the run had a judge, every second row hides its scores. Only the ratings in those rows measure it.",
    'Write yes or no under "pass", and 1 to 5 in any "rate_" column. Leave "key" as it is.',
    "On a trace that its reviewer has labelled before, a cell left empty keeps what they said.",
    `Save it as "CSV UTF-8", and bring it back with \`${of("review", "--import", file)}\`.`,
  );
}

export function describeImport({ saved, unchanged, empty, files }: ImportResult, commands: Commands): string {
  return lines(
    saved > 0 ? `Saved ${count(saved, "label")} in ${list(files)}.` : "No label was added.",
    unchanged > 0 && `Saved before: ${count(unchanged, "row")}.`,
    empty > 0 && `With nothing under "pass": ${count(empty, "row")}.`,
    saved > 0 && NEXT,
    saved > 0 && promoting(commands),
  );
}

export function describeReattached({ attached, kept, unmatched, files }: ReattachResult): string {
  return lines(
    attached.length > 0 && `Attached ${count(attached.length, "label")} again: ${list(attached)}.`,
    kept > 0 && `Tied ${count(kept, "label")} that still matched to the same records.`,
    unmatched.length > 0 &&
      `No trace is clearly that of ${count(unmatched.length, "label")}: ${list(unmatched)}.`,
    files.length > 0 ? `Commit ${list(files)}.` : "No label was changed.",
  );
}

/** Excel holds 32,767 characters in a cell, and spills the rest over the rows below. */
const LONGEST_CELL = 32_000;

/** The queue as CSV, with a row for each trace. `key` finds the row's trace when the sheet comes back. */
export function renderSheet(traces: { view: TraceView; key: string }[], dimensions: DimensionView[]): string {
  const rows = traces.map(({ view, key }) => ({ ...sheetRow(view, dimensions), key }));
  // Without the byte order mark, Excel reads UTF-8 as the system's code page.
  const options = { header: true, bom: true, escape_formulas: true, quoted_string: true };
  return stringify(rows, { ...options, record_delimiter: "windows", cast: { string: cell } });
}

/** The text is trimmed, because a space before "=" would hide a formula from the escaping. */
function cell(raw: string): string {
  const text = printable(raw).trim();
  if (text.length <= LONGEST_CELL) return text;
  const gap = `[${count(text.length - LONGEST_CELL, "character")} left out]`;
  return `${head(text, LONGEST_CELL / 2)} ${gap} ${tail(text, LONGEST_CELL / 2)}`;
}

function sheetRow(
  { case_id, transcript, found }: TraceView,
  dimensions: DimensionView[],
): Record<string, unknown> {
  const { steps, crash, expect } = transcript;
  const toFill = ["pass", ...dimensions.map(({ name }) => RATING_PREFIX + name), ...TEXT_FIELDS, "by"];
  return {
    case_id: oneLine(case_id),
    conversation: entries([...steps.flatMap(stepLines), ...(crash ? [`crash: ${crash}`] : [])]),
    expected: entries(Object.entries(expect).map(([name, value]) => `${name}: ${asText(value)}`)),
    ...Object.fromEntries(toFill.map((column) => [column, null])),
    ...(found && foundColumns(found, dimensions)),
  };
}

/** An entry's later lines are indented, so that an agent's text cannot look like a new turn or start a formula. */
function entries(texts: string[]): string {
  return texts.map((text) => text.replaceAll("\n", "\n    ")).join("\n");
}

function stepLines({ role, text, calls, agent }: Step): string[] {
  const made = calls.flatMap((call) => [
    `call: ${call.name}(${asText(call.args)})`,
    `${hasFailed(call) ? "error" : "result"}: ${call.result?.text ?? "(none)"}`,
  ]);
  const who = role === "assistant" ? `agent${agent ? ` ${agent}` : ""}` : role;
  return text === "" ? made : [`${who}: ${text}`, ...made];
}

function foundColumns(
  { decided, picked }: NonNullable<TraceView["found"]>,
  dimensions: DimensionView[],
): Record<string, unknown> {
  const findings = decided.signals
    .filter(({ passed, tier }) => !passed || tier !== "L1")
    .map(({ name, detail, judgement }) => `${name}: ${detail}${judgement ? ` "${judgement.quote}"` : ""}`);
  return {
    decision: decided.decision,
    ...Object.fromEntries(dimensions.map(({ name }) => [`judge_${name}`, decided.dimensions[name] ?? null])),
    findings: entries(findings),
    picked: picked.reason,
  };
}
