import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import type { Host } from "../../io/host.js";
import { readTable } from "../../io/table.js";
import { cellBoolean, cellNumber, cellText, type Row, snakeCase } from "../../io/table-cells.js";
import type { Label } from "../../store/labels.js";
import type { Queue } from "../../store/review-queue.js";
import { DEFAULT_OUT } from "../../store/run-folder.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { list } from "../../text/phrases.js";
import { oneLine } from "../../text/safe.js";
import { mapRows } from "../ratings/rows.js";
import { answerOf, labelOf, type ReviewAnswer, saysTheSame, TEXT_FIELDS } from "./answer.js";
import { LabelBook } from "./book.js";
import { keepQueue, queueId, queuesAt } from "./kept.js";
import type { ReviewRequest } from "./review.js";
import { reviewerFile, reviewerName } from "./reviewer.js";
import { RATING_PREFIX, readKey, type SheetKey } from "./sheet-key.js";
import { dimensionsFor } from "./view.js";

export interface ImportResult {
  saved: number;
  /** Rows that say what their reviewer had said already. */
  unchanged: number;
  /** Rows that nobody filled in. */
  empty: number;
  /** The reviewers' labels, from the working directory. */
  files: string[];
}

interface Source {
  queue: Queue;
  /** The rubric's dimensions, by their columns. */
  dimensions: Map<string, string>;
}

interface Reading {
  /** The sheet's columns of ratings. */
  rated: string[];
  sources: Map<string, Source>;
  book: LabelBook;
  host: Host;
}

/** Saves the labels in a sheet that `exportSheet` wrote. A fault in any row stops it before it saves any. */
export async function importSheet(
  project: Project,
  request: ReviewRequest & { file: string },
  host: Host,
): Promise<ImportResult> {
  const { rows, columns } = await readTable(resolve(host.cwd, request.file), { required: ["key", "pass"] });
  const rated = columns.filter((column) => column.startsWith(RATING_PREFIX)).sort();
  const wanted = new Set(rows.flatMap((row) => readKey(cellText(row, "key") ?? "")?.queue ?? []));
  const sources = await findSources(wanted, request.run, project, host);
  const book = await LabelBook.open(project);
  const namedIn = (row: Row): string => oneLine(cellText(row, "by") ?? "");
  const needsName = rows.some((row) => cellText(row, "pass") !== undefined && !namedIn(row));
  const usual = needsName ? await reviewerName(request.by, project, host) : "";
  const labels = new Map<string, { label: Label; row: Row }>();
  const filled = mapRows(rows, (row) => {
    if (!isFilled(row, rated)) return false;
    const label = labelIn(row, { rated, sources, book, host }, namedIn(row) || usual);
    const twin = labels.get(`${label.trace_hash} ${label.by}`);
    if (twin && !saysTheSame(twin.label, label)) {
      const problem = `The row on line ${twin.row.place.line} labels the same trace otherwise.`;
      throw new InputError(problem, 'Delete one, or name each one\'s reviewer under "by".', row.place);
    }
    labels.set(`${label.trace_hash} ${label.by}`, { label, row });
    return true;
  }).filter(Boolean);
  const files = new Set([...labels.values()].map(({ label }) => reviewerFile(label.by, project)));
  const from = resolve(host.cwd, request.run ?? DEFAULT_OUT);
  for (const { queue } of sources.values()) await keepQueue(queue, project, from);
  let saved = 0;
  for (const { label } of labels.values()) if (await book.add(label)) saved++;
  return {
    saved,
    unchanged: labels.size - saved,
    empty: rows.length - filled.length,
    files: [...files].map((file) => placeFrom(host.cwd, { file }).file).sort(),
  };
}

/** A note alone makes no label: it may say why the reviewer skipped the trace. Nor does a row of totals. */
function isFilled(row: Row, rated: string[]): boolean {
  if (cellBoolean(row, "pass") !== undefined) return true;
  if (cellText(row, "key") === undefined) return false;
  if (rated.every((column) => cellNumber(row, column) === undefined)) return false;
  throw new InputError('The row has ratings, and "pass" is empty.', "Write yes or no there.", row.place);
}

function keyOf(row: Row): SheetKey {
  const key = readKey(cellText(row, "key") ?? "");
  if (key) return key;
  const mend = "Restore it from the sheet that `tiergate review --export` wrote.";
  throw new InputError('"key" is empty or was changed, so the row\'s trace is unknown.', mend, row.place);
}

async function findSources(
  wanted: Set<string>,
  run: string | undefined,
  project: Project,
  { cwd }: Host,
): Promise<Map<string, Source>> {
  const sources = new Map<string, Source>();
  for await (const queue of queuesAt(run === undefined ? [] : [run], project, cwd)) {
    if (!wanted.has(queueId(queue))) continue;
    // The judge's ratings still name the dimensions if the rubric changed while the sheet was out.
    const names = [
      ...(await dimensionsFor(queue, project)).map(({ name }) => name),
      ...queue.items.flatMap(({ decided }) => Object.keys(decided.dimensions)),
    ];
    const dimensions = new Map(names.map((name) => [snakeCase(RATING_PREFIX + name), name]));
    sources.set(queueId(queue), { queue, dimensions });
  }
  return sources;
}

/** A sheet goes out empty, so that it shows nobody another's labels. An empty cell must therefore erase nothing. */
function labelIn(row: Row, { rated, sources, book, host }: Reading, by: string): Label {
  const { blind, queue, trace_hash } = keyOf(row);
  const source = sources.get(queue);
  const item = source?.queue.items.find((each) => each.trace_hash === trace_hash);
  if (!source || !item) {
    const mend = "Name the run that the sheet came from: tiergate review FOLDER --import FILE.";
    throw new InputError("The row's trace is in no review queue here.", mend, row.place);
  }
  const { rubric } = source.queue.run;
  const last = book.labelBy(by, trace_hash);
  const before = last && answerOf(last, rubric);
  const ratings = Object.fromEntries(rated.flatMap((column) => ratingIn(row, column, source)));
  const answer: ReviewAnswer = {
    pass: cellBoolean(row, "pass") === true,
    dimensions: { ...before?.dimensions, ...ratings },
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, cellText(row, field) ?? before?.[field]])),
  };
  return labelOf(item, answer, { by, blind, rubric }, host);
}

function ratingIn(row: Row, column: string, { dimensions }: Source): [string, number][] {
  const rating = cellNumber(row, column);
  if (rating === undefined) return [];
  const name = dimensions.get(column);
  if (name === undefined) {
    const mend = `The columns of ratings are: ${list([...dimensions.keys()], 20) || "none"}.`;
    throw new InputError(`"${column}" is no dimension of the run's rubric.`, mend, row.place);
  }
  if (Number.isInteger(rating) && rating >= 1 && rating <= 5) return [[name, rating]];
  throw new InputError(`"${column}" is ${rating}.`, "Write 1, 2, 3, 4 or 5, or leave it empty.", row.place);
}
