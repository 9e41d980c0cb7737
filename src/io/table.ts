import { extname } from "node:path";
import { InputError, type Place } from "../errors.js";
import { readText } from "./read.js";
import { columnNames, requireColumns, requireDistinct } from "./table-columns.js";
import { parseCsv } from "./table-csv.js";
import { fieldsOf, type JsonRecord, parseRecords } from "./table-json.js";

export interface Row {
  /** By column. Read them with table-cells.ts: a CSV's are all text. */
  values: Record<string, unknown>;
  place: Place;
}

export interface Table {
  /** In lower snake_case, in the file's order. */
  columns: string[];
  rows: Row[];
}

export interface TableOptions {
  required: readonly string[];
  /** Other names for a column: from the other name to the column's. */
  aliases?: ReadonlyMap<string, string>;
}

const WRAPPERS = ["rows", "results", "data", "records"];

/** A file's ending in lower case, without the dot. */
export function endingOf(file: string): string {
  return extname(file).slice(1).toLowerCase();
}

export function refuseWorkbook(file: string): void {
  if (!["xlsx", "xls", "ods", "numbers"].includes(endingOf(file))) return;
  throw new InputError("This is a spreadsheet's own format.", 'Save the sheet as "CSV UTF-8".', { file });
}

/** Reads JSON and JSONL by their endings, and any other file as text with separators. */
export async function readTable(file: string, options: TableOptions): Promise<Table> {
  refuseWorkbook(file);
  const text = await readText(file);
  if (!["json", "jsonl", "ndjson"].includes(endingOf(file))) return parseCsv(text, file, options);
  return tableOf(parseRecords(text, file, WRAPPERS), file, options);
}

function tableOf(records: JsonRecord[], file: string, options: TableOptions): Table {
  // Rows nearly always share their keys, so each list of keys is named once.
  const layouts = new Map<string, string[]>();
  const rows = records.map((record): Row => {
    const fields = fieldsOf(record);
    const keys = Object.keys(fields);
    const layout = JSON.stringify(keys);
    let names = layouts.get(layout);
    if (names === undefined) {
      names = columnNames(keys, options.aliases);
      requireDistinct(names, record.place);
      layouts.set(layout, names);
    }
    const values: Row["values"] = {};
    for (const [index, name] of names.entries()) values[name] = fields[keys[index] as string];
    return { values, place: record.place };
  });
  const columns = [...new Set([...layouts.values()].flat())].filter((column) => column !== "");
  requireColumns(columns, options.required, { file });
  return { columns, rows };
}
