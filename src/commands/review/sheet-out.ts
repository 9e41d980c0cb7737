import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { stringify } from "csv-stringify/sync";
import type { Project } from "../../config/load.js";
import type { Dimension } from "../../config/rubric.js";
import type { Step } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { endingOf } from "../../io/table.js";
import { writeWhole } from "../../io/write.js";
import { InputError } from "../../text/errors.js";
import { asText } from "../../text/json.js";
import { count } from "../../text/phrases.js";
import { head, oneLine, printable, tail } from "../../text/safe.js";
import { TEXT_FIELDS } from "./answer.js";
import { keepQueue, queueId } from "./kept.js";
import type { ReviewRequest } from "./review.js";
import { RATING_PREFIX, writeKey } from "./sheet-key.js";
import { loadReviewable, reviewView, type TraceView } from "./view.js";

/** Excel holds 32,767 characters in a cell, and spills the rest over the rows below. */
const LONGEST_CELL = 32_000;

export interface ExportResult {
  file: string;
  traces: number;
  blind: boolean;
  warnings: string[];
}

/** Writes the queue as a CSV file to label in a spreadsheet. */
export async function exportSheet(
  project: Project,
  request: ReviewRequest & { file: string },
  host: Host,
): Promise<ExportResult> {
  const file = resolve(host.cwd, request.file);
  if (endingOf(file) !== "csv")
    throw new InputError("A sheet is a CSV file.", "End its name in .csv.", { file });
  if (existsSync(file)) {
    throw new InputError("The file exists, and may hold labels.", "Name another, or delete it.", { file });
  }
  const { queue, from, dimensions, warnings } = await loadReviewable(request.run, project, host.cwd);
  const [blind, id] = [request.blind === true, queueId(queue)];
  const rows = queue.items.map((item) => ({
    ...rowOf(reviewView(item, blind), dimensions),
    key: writeKey({ blind, queue: id, trace_hash: item.trace_hash }),
  }));
  await keepQueue(queue, project, from);
  // Without the byte order mark, Excel reads UTF-8 as the system's code page.
  const options = { header: true, bom: true, escape_formulas: true, quoted_string: true };
  await writeWhole(
    file,
    stringify(rows, { ...options, record_delimiter: "windows", cast: { string: cell } }),
  );
  return { file: request.file, traces: rows.length, blind, warnings };
}

/** Trimmed, so that no space hides a formula's first sign from the escaping. */
function cell(raw: string): string {
  const text = printable(raw).trim();
  if (text.length <= LONGEST_CELL) return text;
  const gap = `[${count(text.length - LONGEST_CELL, "character")} left out]`;
  return `${head(text, LONGEST_CELL / 2)} ${gap} ${tail(text, LONGEST_CELL / 2)}`;
}

function rowOf({ case_id, transcript, found }: TraceView, dimensions: Dimension[]): Record<string, unknown> {
  const { steps, crash, expect } = transcript;
  const toFill = ["pass", ...dimensions.map(({ name }) => RATING_PREFIX + name), ...TEXT_FIELDS, "by"];
  return {
    case_id: oneLine(case_id),
    conversation: entries([...steps.flatMap(turnOf), ...(crash ? [`crash: ${crash}`] : [])]),
    expected: entries(Object.entries(expect).map(([name, value]) => `${name}: ${asText(value)}`)),
    ...Object.fromEntries(toFill.map((column) => [column, null])),
    ...(found && foundColumns(found, dimensions)),
  };
}

/** Further lines are indented: an agent's text cannot pose as another turn, or start a row as a formula. */
function entries(texts: string[]): string {
  return texts.map((text) => text.replaceAll("\n", "\n    ")).join("\n");
}

function turnOf({ role, text, calls, agent }: Step): string[] {
  const made = calls.flatMap(({ name, args, result }) => [
    `call: ${name}(${asText(args)})`,
    `${result?.is_error ? "error" : "result"}: ${result?.text ?? "(none)"}`,
  ]);
  const who = role === "assistant" ? `agent${agent ? ` ${agent}` : ""}` : role;
  return text === "" ? made : [`${who}: ${text}`, ...made];
}

function foundColumns(
  { decided, picked }: NonNullable<TraceView["found"]>,
  dimensions: Dimension[],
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
