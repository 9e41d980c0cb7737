import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import type { QueueItem } from "../../domain/review.js";
import {
  type ImportResult,
  RATING_PREFIX,
  type ReviewAnswer,
  TEXT_FIELDS,
  type TraceView,
  traceView,
} from "../../domain/review.js";
import type { Host } from "../../io/host.js";
import { readTable } from "../../io/table.js";
import { cellBoolean, cellNumber, cellText, type Row, snakeCase } from "../../io/table-cells.js";
import { commandsOf } from "../../run/setup.js";
import type { Label } from "../../store/labels.js";
import type { Queue } from "../../store/review-queue.js";
import { copyRun, queueId, readQueues } from "../../store/reviewed.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { list } from "../../text/phrases.js";
import { oneLine } from "../../text/safe.js";
import { mapRows } from "../ratings/ratings.js";
import { answerToLabel, LabelBook, labelKey, reviewerFile, reviewerName, saysTheSame } from "./labels.js";
import {
  dimensionsToRate,
  isAlwaysBlind,
  type LoadedQueue,
  loadQueue,
  type ReviewRequest,
} from "./session.js";

/**
 * A key ties a row of a sheet to its trace, however the rows were sorted or the other cells reformatted. It starts
 * with a word, because a spreadsheet would read a hash such as 12e45678 as a number.
 */
function writeKey(blind: boolean, queue: string, traceHash: string): string {
  return `${blind ? "blind" : "shown"}-${queue}-${traceHash}`;
}

function readKey(row: Row): { blind: boolean; queue: string; trace_hash: string } | undefined {
  const text = cellText(row, "key") ?? "";
  const [, mode, queue, trace_hash] = /^(blind|shown)-(\w{8})-(\w+)$/.exec(text.toLowerCase()) ?? [];
  return queue && trace_hash ? { blind: mode === "blind", queue, trace_hash } : undefined;
}

/** The rows of a sheet to label in a spreadsheet. */
export async function sheetOf(
  project: Project,
  request: ReviewRequest,
  cwd: string,
): Promise<LoadedQueue & { traces: { view: TraceView; key: string }[] }> {
  const loaded = await loadQueue(request.run, project, cwd);
  const id = queueId(loaded.queue);
  const traces = loaded.queue.items.map((item, position) => {
    const blind = request.blind === true || isAlwaysBlind(position, loaded.dimensions);
    return { view: traceView(item, blind), key: writeKey(blind, id, item.trace_hash) };
  });
  return { ...loaded, traces };
}

/** A queue that rows of a sheet came from. */
interface SheetQueue {
  queue: Queue & { path: string };
  /** The names of the rubric's dimensions, by their columns. */
  dimensions: Map<string, string>;
}

/** By `queueId`. */
type Sources = Map<string, SheetQueue>;

/** Saves the labels in a sheet that was exported. A mistake in any row stops it before it saves any. */
export async function importSheet(
  project: Project,
  request: ReviewRequest & { file: string },
  host: Host,
): Promise<ImportResult> {
  const { rows, columns } = await readTable(resolve(host.cwd, request.file), { required: ["key", "pass"] });
  const rated = columns.filter((column) => column.startsWith(RATING_PREFIX)).sort();
  const sources = await findQueues(rows, request.run, project, host.cwd);
  const book = await LabelBook.open(project);
  const namedIn = (row: Row): string => oneLine(cellText(row, "by") ?? "");
  const needsName = rows.some((row) => cellText(row, "pass") !== undefined && !namedIn(row));
  const usual = needsName ? await reviewerName(request.by, project, host) : "";
  const withRun = commandsOf({ project, host }).of("review", "FOLDER", "--import", request.file);
  const labels = new Map<string, { label: Label; row: Row }>();
  const filled = mapRows(rows, (row) => {
    if (!isFilled(row, rated)) return false;
    const { item, source, blind } = traceIn(row, sources, withRun);
    const given = { by: namedIn(row) || usual, blind };
    const { run } = source.queue;
    const before = book.answer(given.by, item.trace_hash, run.rubric);
    const label = answerToLabel(item, answerIn(row, rated, source, before), given, run, host);
    const same = labels.get(labelKey(label));
    if (same && !saysTheSame(same.label, label)) {
      const problem = `The row on line ${same.row.place.line} labels the same trace otherwise.`;
      throw new InputError(problem, 'Delete one, or name each one\'s reviewer under "by".', row.place);
    }
    labels.set(labelKey(label), { label, row });
    return true;
  }).filter(Boolean);
  const files = new Set([...labels.values()].map(({ label }) => reviewerFile(label.by, project)));
  for (const { queue } of sources.values()) await copyRun(queue.path, project.dir);
  let saved = 0;
  for (const { label } of labels.values()) if (await book.add(label)) saved++;
  return {
    saved,
    unchanged: labels.size - saved,
    empty: rows.length - filled.length,
    files: [...files].map((file) => placeFrom(host.cwd, { file }).file).sort(),
  };
}

/** A row with only a note is no label: the note may say why it was skipped. A row of totals has no key. */
function isFilled(row: Row, rated: string[]): boolean {
  if (cellBoolean(row, "pass") !== undefined) return true;
  if (cellText(row, "key") === undefined) return false;
  if (rated.every((column) => cellNumber(row, column) === undefined)) return false;
  throw new InputError('The row has ratings, and "pass" is empty.', "Write yes or no there.", row.place);
}

async function findQueues(
  rows: Row[],
  run: string | undefined,
  project: Project,
  cwd: string,
): Promise<Sources> {
  const wanted = new Set(rows.map((row) => readKey(row)?.queue));
  const sources: Sources = new Map();
  for await (const queue of readQueues(run === undefined ? [] : [run], project.dir, cwd)) {
    if (!wanted.has(queueId(queue))) continue;
    // The judge's ratings still name the dimensions if the rubric changed while the sheet was out.
    const names = [
      ...(await dimensionsToRate(queue, project)).map(({ name }) => name),
      ...queue.items.flatMap(({ decided }) => Object.keys(decided.dimensions)),
    ];
    const dimensions = new Map(names.map((name) => [snakeCase(RATING_PREFIX + name), name]));
    sources.set(queueId(queue), { queue, dimensions });
  }
  return sources;
}

function traceIn(
  row: Row,
  sources: Sources,
  withRun: string,
): { item: QueueItem; source: SheetQueue; blind: boolean } {
  const key = readKey(row);
  if (!key) {
    const fix = "Restore it from the sheet as it was exported.";
    throw new InputError('"key" is empty or was changed, so the row\'s trace is unknown.', fix, row.place);
  }
  const { blind, queue, trace_hash } = key;
  const source = sources.get(queue);
  const item = source?.queue.items.find((each) => each.trace_hash === trace_hash);
  if (!source || !item) {
    const fix = `Name the run that the sheet came from: \`${withRun}\`.`;
    throw new InputError("The row's trace is in no review queue here.", fix, row.place);
  }
  return { item, source, blind };
}

/** A sheet is exported without earlier labels, so an empty cell keeps what the reviewer said before. */
function answerIn(row: Row, rated: string[], source: SheetQueue, before?: ReviewAnswer): ReviewAnswer {
  const ratings = Object.fromEntries(rated.flatMap((column) => ratingIn(row, column, source)));
  return {
    pass: cellBoolean(row, "pass") === true,
    dimensions: { ...before?.dimensions, ...ratings },
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, cellText(row, field) ?? before?.[field]])),
  };
}

function ratingIn(row: Row, column: string, { dimensions }: SheetQueue): [string, number][] {
  const rating = cellNumber(row, column);
  if (rating === undefined) return [];
  const name = dimensions.get(column);
  if (name === undefined) {
    const fix = `The columns of ratings are: ${list([...dimensions.keys()], 20) || "none"}.`;
    throw new InputError(`"${column}" is no dimension of the run's rubric.`, fix, row.place);
  }
  if (Number.isInteger(rating) && rating >= 1 && rating <= 5) return [[name, rating]];
  throw new InputError(`"${column}" is ${rating}.`, "Write 1, 2, 3, 4 or 5, or leave it empty.", row.place);
}
