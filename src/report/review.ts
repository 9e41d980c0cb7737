import type { ExportResult, ImportResult, ReviewResult } from "../domain/review.js";
import { count, list } from "../text/phrases.js";
import { oneLine } from "../text/safe.js";

const NEXT = "Commit the labels. Then run `tiergate agree`, `calibrate .tiergate/reviewed` or `promote`.";

export const RUBRIC_CHANGED =
  "The rubric has changed since this run, so its traces take only pass or fail. Run again to rate them.";

export function describeSeenTraces(traces: number): string {
  return `Left out: ${count(traces, "trace")} that you labelled with the scores in view.`;
}

function lines(...texts: (string | false)[]): string {
  return texts.flatMap((text) => (text ? oneLine(text) : [])).join("\n");
}

export function describeOpening(
  url: string,
  { by, blind, traces, labelled, warnings }: ReviewResult,
): string {
  return lines(
    ...warnings.map((warning) => `Warning: ${warning}`),
    `${count(traces - labelled, "trace")} of ${traces} to label${blind ? " blind" : ""}, as ${by}:`,
    url,
    "Each label is saved as you give it. Finish in the page, or with Ctrl-C.",
  );
}

export function describeReview({ file, traces, labelled, saved }: ReviewResult): string {
  return lines(
    saved > 0 ? `Saved ${count(saved, "label")} in ${file}.` : "No label was added.",
    `You have labelled ${labelled} of the queue's ${count(traces, "trace")}.`,
    saved > 0 && NEXT,
  );
}

export function describeExport({ file, traces, blind, warnings }: ExportResult): string {
  return lines(
    ...warnings.map((warning) => `Warning: ${warning}`),
    `Wrote ${count(traces, "trace")} to ${file}${blind ? ", without the judge's scores" : ""}.`,
    'Write yes or no under "pass", and 1 to 5 in any "rate_" column. Leave "key" as it is.',
    "On a trace that its reviewer has labelled before, a cell left empty keeps what they said.",
    'Save it as "CSV UTF-8", and bring it back with `tiergate review --import FILE`.',
  );
}

export function describeImport({ saved, unchanged, empty, files }: ImportResult): string {
  return lines(
    saved > 0 ? `Saved ${count(saved, "label")} in ${list(files)}.` : "No label was added.",
    unchanged > 0 && `Saved before: ${count(unchanged, "row")}.`,
    empty > 0 && `With nothing under "pass": ${count(empty, "row")}.`,
    saved > 0 && NEXT,
  );
}
