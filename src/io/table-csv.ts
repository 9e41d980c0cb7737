import { CsvError, type Options, parse } from "csv-parse/sync";
import { InputError } from "../text/errors.js";
import { count } from "../text/phrases.js";
import {
  columnNames,
  type Row,
  requireColumns,
  requireDistinct,
  type Table,
  type TableOptions,
} from "./table-cells.js";

const SEPARATORS = [",", ";", "\t", "|"];
const DECIMAL_COMMA = /^[+-]?[\d.]+,\d+\s?%?$/;

/** A title, notes and empty rows may stand above the header. */
const MOST_ROWS_ABOVE = 50;

interface Header {
  separator: string;
  index: number;
  columns: string[];
  named: number;
}

export function parseCsv(saved: string, file: string, options: TableOptions): Table {
  const text = saved.replace(/\r\n?/g, "\n");
  const header = findHeader(text, file, options);
  const columns = header.columns.filter((column) => column !== "");
  const records = split(text, header.separator, file);
  const headings = records[header.index] as string[];
  const broken = runaway(records, text, header.separator);
  const rows: Row[] = [];
  let line = 1;
  for (const [index, cells] of records.entries()) {
    if (cells === broken) throw unclosed({ file, line });
    if (index === header.index) requireDistinct(columns, { file, line });
    // Files that were joined end to end repeat their header.
    const isData = index > header.index && !cells.every((cell, at) => cell === headings[at]);
    if (isData && !cells.every(isBlank)) rows.push(toRow(cells, header, { file, line }));
    line += cells.reduce((lines, cell) => lines + (cell.includes("\n") ? cell.split("\n").length - 1 : 0), 1);
  }
  if (records.some((cells) => cells.some((cell) => DECIMAL_COMMA.test(cell)))) {
    for (const row of rows) row.amidDecimalCommas = true;
  }
  return { columns, rows };
}

function isBlank(cell: string): boolean {
  return cell.trim() === "";
}

function dialect(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: "\n",
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== "\t",
  };
}

function split(text: string, separator: string, file: string, most?: number): string[][] {
  try {
    return parse(text, {
      ...dialect(separator),
      skip_records_with_error: most !== undefined,
      to: most,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const read = split(text, separator, file, Number(error.records) + 1).slice(0, Number(error.records));
    const line = read.reduce((lines, cells) => lines + cells.join("").split("\n").length, 1);
    throw unclosed({ file, line });
  }
}

/** The row with a quote that is never closed. The parser would take all rows up to the next quote as one cell. */
function runaway(records: string[][], text: string, separator: string): string[] | undefined {
  const suspect = records.find((cells) => cells.some((cell) => cell.startsWith('"') && cell.includes("\n")));
  if (suspect === undefined) return undefined;
  try {
    parse(text, { ...dialect(separator), relax_quotes: false });
    return undefined;
  } catch {
    return suspect;
  }
}

function unclosed(place: Row["place"]): InputError {
  const fix = 'Close the quote. Inside a quoted cell, write a quote twice: "".';
  return new InputError("A quoted cell is not closed properly.", fix, place);
}

/** The first row that has the required columns, under the separator that gives it the most columns. */
function findHeader(text: string, file: string, options: TableOptions): Header {
  const rows = SEPARATORS.flatMap((separator) =>
    split(text, separator, file, MOST_ROWS_ABOVE).map((cells, index): Header => {
      const columns = options.keepsHeadings
        ? cells.map((cell) => cell.trim())
        : columnNames(cells, options.aliases);
      return { separator, index, columns, named: columns.filter((column) => column !== "").length };
    }),
  );
  const found = ({ columns }: Header): number =>
    options.required.filter((name) => columns.includes(name)).length;
  const isWide = ({ named }: Header): number => Math.min(named, 2);
  const [best] = rows.sort(
    (a, b) => found(b) - found(a) || isWide(b) - isWide(a) || a.index - b.index || b.named - a.named,
  );
  if (best === undefined || best.named === 0) {
    throw new InputError("The file has no header row.", "Name the columns in its first row.", { file });
  }
  requireColumns(best.columns, options.required, { file, line: best.index + 1 });
  return best;
}

function toRow(cells: string[], { columns, separator }: Header, place: Row["place"]): Row {
  const width = columns.findLastIndex((column) => column !== "") + 1;
  if (cells.length < width || (cells.length > width && !cells.slice(width).every(isBlank))) {
    const problem = `The row has ${count(cells.length, "cell")}, and the header has ${width}.`;
    const fix = `Give it one cell a column, and quote any cell that holds ${JSON.stringify(separator)}.`;
    throw new InputError(problem, fix, place);
  }
  const values: Row["values"] = {};
  for (const [index, column] of columns.entries()) if (column !== "") values[column] = cells[index];
  return { values, place };
}
