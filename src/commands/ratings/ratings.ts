import type { Place } from "../../domain/case.js";
import type { DecidedTrace, Decision } from "../../domain/decision.js";
import type { Tier } from "../../domain/signal.js";
import { readTable } from "../../io/table.js";
import { cellBoolean, cellNumber, cellText, type Row, snakeCase, type Table } from "../../io/table-cells.js";
import { type MergedLabel, mergedRatings } from "../../run/labels.js";
import type { Label } from "../../store/labels.js";
import { InputError } from "../../text/errors.js";
import { count } from "../../text/phrases.js";
import { CRITERIA, isCriteria } from "../../tiers/judge/criteria.js";
import type { TableSource } from "./sources.js";

/** How a judge, or a group of people, rated one trace. Dimensions are named in snake_case, as columns are. */
export interface Rated {
  case_id: string;
  trial?: number;
  trace_hash?: string;
  ratings: Map<string, number>;
  pass?: boolean;
  place?: Place;
}

const OTHER_COLUMNS = ["case_id", "trial", "trace_hash", "scenario", "pass", "confidence", "probability"];
const CELLS_TRIED = 200;
const ERRORS_SHOWN = 20;

function named(ratings: Iterable<[string, number]>): Map<string, number> {
  return new Map([...ratings].map(([name, rating]) => [snakeCase(name) || name, rating]));
}

/** The judge's own decision, before L3. It is undefined for a trace that the judge deferred. */
function passedByJudge(early: { tier: Tier; decision: Decision } | undefined): boolean | undefined {
  const settled = early?.tier === "L2" && (early.decision === "pass" || early.decision === "reject");
  return settled ? early.decision === "pass" : undefined;
}

/** The judge's side of a label. */
export function ratedInLabel({ case_id, trial, trace_hash, found }: Label): Rated {
  const ratings = named(Object.entries(found?.ratings ?? {}));
  return { case_id, trial, trace_hash, ratings, pass: passedByJudge(found) };
}

export function ratedTrace({ case_id, trial, trace_hash, dimensions, signals, early }: DecidedTrace): Rated {
  const ratings = named(Object.entries(dimensions));
  // People rate only the rubric.
  if (signals.some(isCriteria)) ratings.delete(CRITERIA);
  return { case_id, trial, trace_hash, ratings, pass: passedByJudge(early) };
}

/** Ratings that were given under another rubric are left out. With no rubric to match, all count. */
export function ratedLabel({ case_id, trace_hash, pass, labels }: MergedLabel, rubricHash?: string): Rated {
  const fitting = labels.filter(({ rubric }) => rubricHash === undefined || rubric?.hash === rubricHash);
  return { case_id, trial: labels.at(-1)?.trial, trace_hash, ratings: named(mergedRatings(fitting)), pass };
}

/** In the order in which they first appear. */
export function dimensionNames(rated: readonly Rated[]): string[] {
  return [...new Set(rated.flatMap(({ ratings }) => [...ratings.keys()]))];
}

export interface KnownTruth {
  good: boolean;
  /** The chance that the trace was verified. Undefined if someone chose it by hand: it then represents no others. */
  probability?: number;
  detail?: string;
}

/** Whether a trace is good: by people's label, or else by L3. */
export function knownTruth(
  trace: DecidedTrace,
  labels: ReadonlyMap<string, MergedLabel>,
): KnownTruth | undefined {
  const l3 = trace.signals.filter(({ tier }) => tier === "L3");
  // If L3 only looked up a label, use the chance that the trace was reviewed, not the chance that it reached L3.
  const own = l3.some(({ name }) => name === "label") ? undefined : trace.truth;
  const label = trace.trace_hash === undefined ? undefined : labels.get(trace.trace_hash);
  const detail = l3.find(({ passed }) => !passed)?.detail || undefined;
  if (!label) return trace.truth && { good: trace.truth.good, probability: own?.probability, detail };
  const chances = [own?.probability, ...label.labels.map(({ picked }) => picked?.probability)];
  const known = chances.filter((chance) => chance !== undefined);
  return {
    good: label.pass,
    probability: known.length > 0 ? Math.max(...known) : undefined,
    detail: label.labels.findLast(({ note }) => note)?.note,
  };
}

/** Reads a table that has a row for each trace, with `case_id` and the `required` columns. */
export async function readTraceTable(file: string, required: string[] = []): Promise<Table> {
  const table = await readTable(file, { required: ["case_id", ...required] });
  if (table.rows.length > 0) return table;
  throw new InputError("The table has no rows.", "Add a row for each trace.", { file });
}

export function requireCaseId(row: Row): string {
  const id = cellText(row, "case_id");
  if (id === undefined) throw new InputError('"case_id" is blank.', "Name the row's case.", row.place);
  return id;
}

export async function ratedRows({ file }: TableSource): Promise<Rated[]> {
  const { columns, rows } = await readTraceTable(file);
  const dimensions = columns.filter((column) => !OTHER_COLUMNS.includes(column) && isNumeric(rows, column));
  return mapRows(rows, (row) => {
    const case_id = requireCaseId(row);
    const cells = dimensions.map((name) => [name, cellNumber(row, name)] as const);
    return {
      case_id,
      trial: cellNumber(row, "trial"),
      trace_hash: cellText(row, "trace_hash"),
      ratings: new Map(cells.filter((cell): cell is [string, number] => cell[1] !== undefined)),
      pass: cellBoolean(row, "pass"),
      place: row.place,
    };
  });
}

/** Most cells decide. So a typo among ratings is reported as an error, and a number among notes is ignored. */
function isNumeric(rows: readonly Row[], column: string): boolean {
  const vote = (row: Row): number => {
    try {
      return cellNumber(row, column) === undefined ? 0 : 1;
    } catch (error) {
      if (error instanceof InputError) return -1;
      throw error;
    }
  };
  const filled = rows.filter(({ values }) => (values[column] ?? "") !== "");
  return filled.slice(0, CELLS_TRIED).reduce((lead, row) => lead + vote(row), 0) > 0;
}

/** Reads every row before it throws, so that the user can fix all of a table's mistakes at once. */
export function mapRows<T>(rows: readonly Row[], read: (row: Row) => T): T[] {
  const errors: InputError[] = [];
  const values = rows.flatMap((row) => {
    try {
      return [read(row)];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(error);
      return [];
    }
  });
  const [first, ...others] = errors;
  if (!first) return values;
  if (others.length === 0) throw first;
  const describe = ({ place, problem, mend: fix }: InputError): string =>
    `  line ${place?.line}: ${problem}${fix === first.mend ? "" : ` ${fix}`}`;
  const cut = others.length > ERRORS_SHOWN ? `, of which the first ${ERRORS_SHOWN}` : "";
  const more = [
    `Faults in ${count(others.length, "more row")}${cut}:`,
    ...others.slice(0, ERRORS_SHOWN).map(describe),
  ];
  throw new InputError(first.problem, [first.mend, ...more].join("\n"), first.place);
}
