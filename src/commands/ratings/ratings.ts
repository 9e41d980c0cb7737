import type { Place } from "../../domain/case.js";
import type { DecidedTrace } from "../../domain/decision.js";
import { readTable } from "../../io/table.js";
import { cellBoolean, cellNumber, cellText, type Row, snakeCase } from "../../io/table-cells.js";
import { type MergedLabel, mergedRatings } from "../../run/labels.js";
import { InputError } from "../../text/errors.js";
import { mapRows } from "./rows.js";

/** What one judge or one group of people made of one trace. Dimensions are named in snake_case, as columns are. */
export interface Rated {
  case_id: string;
  trial?: number;
  trace_hash?: string;
  ratings: Map<string, number>;
  pass?: boolean;
  place?: Place;
}

const NO_DIMENSIONS = new Set([
  "case_id",
  "trial",
  "trace_hash",
  "scenario",
  "pass",
  "confidence",
  "probability",
]);
const CELLS_TRIED = 200;

function named(ratings: Iterable<[string, number]>): Map<string, number> {
  return new Map([...ratings].map(([name, rating]) => [snakeCase(name) || name, rating]));
}

/** `pass` is the judge's own decision, before L3. A deferral is none. */
export function ratedTrace({ case_id, trial, trace_hash, dimensions, early }: DecidedTrace): Rated {
  const settled = early?.tier === "L2" && (early.decision === "pass" || early.decision === "reject");
  const pass = settled ? early.decision === "pass" : undefined;
  return { case_id, trial, trace_hash, ratings: named(Object.entries(dimensions)), pass };
}

/** Ratings that were given against another rubric's anchors are left out. With no rubric to match, all count. */
export function ratedLabel({ case_id, trace_hash, pass, labels }: MergedLabel, rubricHash?: string): Rated {
  const fitting = labels.filter(({ rubric }) => rubricHash === undefined || rubric?.hash === rubricHash);
  return { case_id, trial: labels.at(-1)?.trial, trace_hash, ratings: named(mergedRatings(fitting)), pass };
}

export async function ratedRows(file: string): Promise<Rated[]> {
  const { columns, rows } = await readTable(file, { required: ["case_id"] });
  if (rows.length === 0)
    throw new InputError("The table has no rows.", "Add a row for each trace.", { file });
  const dimensions = columns.filter((column) => !NO_DIMENSIONS.has(column) && isNumeric(rows, column));
  return mapRows(rows, (row) => {
    const case_id = cellText(row, "case_id");
    if (case_id === undefined) throw new InputError('"case_id" is blank.', "Name the row's case.", row.place);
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

/** By most of its cells, so that a slip in a column of ratings is an error and a figure among notes is not. */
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

/** In the order in which they first appear. */
export function dimensionsOf(rated: readonly Rated[]): string[] {
  return [...new Set(rated.flatMap(({ ratings }) => [...ratings.keys()]))];
}
