import { extname } from "node:path";
import { InputError } from "../text/errors.js";
import { withoutGz } from "./packed.js";
import { type JsonRecord, readText } from "./read.js";
import {
  columnNames,
  type Row,
  requireColumns,
  requireDistinct,
  type Table,
  type TableOptions,
} from "./table-cells.js";
import { parseCsv } from "./table-csv.js";
import { fieldsOf, parseRecords } from "./table-json.js";

const WRAPPERS = ["rows", "results", "data", "records"];

/** A file's ending in lower case, without the dot. That of `a.jsonl.gz` is `jsonl`. */
export function endingOf(file: string): string {
  return extname(withoutGz(file)).slice(1).toLowerCase();
}

export function refuseWorkbook(file: string): void {
  if (!["xlsx", "xls", "ods", "numbers"].includes(endingOf(file))) return;
  throw new InputError("This is a spreadsheet's own format.", 'Save the sheet as "CSV UTF-8".', { file });
}

/** Reads JSON and JSONL by their endings, and any other file as text with separators. */
export async function readTable(file: string, options: TableOptions): Promise<Table> {
  refuseWorkbook(file);
  return isJsonFile(file)
    ? recordsToTable(await readTableRecords(file), file, options)
    : parseCsv(await readText(file), file, options);
}

export function isJsonFile(file: string): boolean {
  return ["json", "jsonl", "ndjson"].includes(endingOf(file));
}

export async function readTableRecords(file: string): Promise<JsonRecord[]> {
  return parseRecords(await readText(file), file, WRAPPERS);
}

export function recordsToTable(records: JsonRecord[], file: string, options: TableOptions): Table {
  // Rows nearly always share their keys, so they are named again only when they change.
  let last: { keys: string[]; names: string[] } = { keys: [], names: [] };
  const named = new Set<string>();
  const rows = records.map((record): Row => {
    const fields = fieldsOf(record);
    const keys = Object.keys(fields);
    if (!isSameList(keys, last.keys)) {
      last = { keys, names: columnNames(keys, options.aliases) };
      requireDistinct(last.names, record.place);
      for (const name of last.names) named.add(name);
    }
    if (isSameList(keys, last.names)) return { values: fields, place: record.place };
    const values: Row["values"] = {};
    for (const [index, name] of last.names.entries()) values[name] = fields[keys[index] as string];
    return { values, place: record.place };
  });
  const columns = [...named].filter((column) => column !== "");
  requireColumns(columns, options.required, { file });
  return { columns, rows };
}

function isSameList(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
