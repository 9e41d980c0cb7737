import type { Place } from "../domain/case.js";
import { InputError } from "../text/errors.js";
import { list } from "../text/phrases.js";
import { cut } from "../text/safe.js";

export interface Row {
  /** By column. Read them with the functions below, because a CSV's cells are all text. */
  values: Record<string, unknown>;
  place: Place;
  /** Whether its file has numbers such as `4,5`, beside which `1.200` may be twelve hundred. */
  amidDecimalCommas?: boolean;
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
  /** For text with separators: its columns keep the spelling of their headings. */
  keepsHeadings?: boolean;
}

const TRUE = "true t yes y 1 1.0 1,0 x ✓ ✔ pass passed success succeeded ok wahr vrai verdadero ja oui";
const FALSE = "false f no n 0 0.0 0,0 ✗ ✘ fail failed failure falsch faux falso nein non";
const BOOLEANS = new Map<string, boolean>([
  ...TRUE.split(" ").map((word) => [word, true] as const),
  ...FALSE.split(" ").map((word) => [word, false] as const),
]);

/** How spreadsheets, R and pandas write a value that is not there. */
const NO_VALUE = /^(#?n\/?a|nan|null|none|[-–—])$/i;
const PLAIN_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** True or false, in any of the ways that people and spreadsheets write them. */
export function booleanOf(value: unknown): boolean | undefined {
  if (typeof value === "boolean") return value;
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  return BOOLEANS.get(String(value).trim().toLowerCase());
}

function unreadable(row: Row, column: string, fault: string, fix: string): InputError {
  const value = cut(JSON.stringify(row.values[column]), 60);
  return new InputError(`"${column}" is ${value}, which ${fault}.`, fix, row.place);
}

/** In one Unicode form, so that an id from macOS is the same id from anywhere else. */
export function cellText(row: Row, column: string): string | undefined {
  const value = Object.hasOwn(row.values, column) ? row.values[column] : undefined;
  if (value === undefined || value === null) return undefined;
  if (typeof value === "object") throw unreadable(row, column, "is not a single value", "Write one value.");
  return String(value).trim().normalize() || undefined;
}

export function cellBoolean(row: Row, column: string): boolean | undefined {
  const given = row.values[column];
  if (typeof given === "boolean") return given;
  const text = cellText(row, column);
  if (text === undefined) return undefined;
  const value = booleanOf(text);
  if (value !== undefined || NO_VALUE.test(text)) return value;
  throw unreadable(row, column, "is neither true nor false", "Write true or false, yes or no, or 1 or 0.");
}

export function cellNumber(row: Row, column: string): number | undefined {
  const given = row.values[column];
  if (Number.isFinite(given)) return given as number;
  const text = cellText(row, column);
  if (text === undefined) return undefined;
  if (row.amidDecimalCommas && /^[+-]?[1-9]\d{0,2}\.\d{3}$/.test(text)) {
    const fix = `Write ${text.replace(".", "")} or ${text}0: other cells have decimal commas.`;
    throw unreadable(row, column, "could be thousands or a decimal", fix);
  }
  if (PLAIN_NUMBER.test(text) && Number.isFinite(Number(text))) return Number(text);
  if (NO_VALUE.test(text)) return undefined;
  const digits = text.replace("−", "-").replace(/\s?%$/, "");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits)) {
    const fix = `Write ${digits.replace(",", "")} or ${digits.replace(",", ".")}.`;
    throw unreadable(row, column, "could be thousands or a decimal", fix);
  }
  const plain = withoutGroups(digits).replace(",", ".");
  if (!PLAIN_NUMBER.test(plain) || !Number.isFinite(Number(plain))) {
    throw unreadable(row, column, "is not a number", "Write a number such as 4 or 0.8, or leave it empty.");
  }
  return text.endsWith("%") ? Number((Number(plain) / 100).toPrecision(15)) : Number(plain);
}

/** Drops the marks between thousands, as in `1,234.5`, `1.234,5` and `1 234`. */
function withoutGroups(digits: string): string {
  const [, mark, point] = /^[+-]?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3})*(?:([.,])\d+)?$/.exec(digits) ?? [];
  const isDecimal = mark === "." && PLAIN_NUMBER.test(digits);
  return mark === undefined || mark === point || isDecimal ? digits : digits.replaceAll(mark, "");
}

/** `Case ID`, `caseId` and `case-id` are all `case_id`. The result never starts with `_`, so it is a safe key. */
export function snakeCase(name: string): string {
  return name
    .normalize("NFKC")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "");
}

/** Headings in snake_case. An alias takes its column's name only where no heading has that name already. */
export function columnNames(headings: string[], aliases?: ReadonlyMap<string, string>): string[] {
  const names = headings.map(snakeCase);
  return names.map((name) => {
    const meant = aliases?.get(name);
    return meant === undefined || names.includes(meant) ? name : meant;
  });
}

export function requireColumns(columns: string[], required: readonly string[], place: Place): void {
  const missing = required.find((name) => !columns.includes(name));
  if (missing === undefined) return;
  const found = columns.filter((column) => column !== "").map((column) => cut(column, 40));
  const problem = `There is no column "${missing}". Found: ${list(found, 10) || "none"}.`;
  throw new InputError(problem, `Name the columns; needed: ${list(required)}.`, place);
}

export function requireDistinct(columns: string[], place: Place): void {
  const seen = new Set<string>();
  for (const column of columns) {
    if (seen.has(column)) throw new InputError(`Two columns are named "${column}".`, "Rename one.", place);
    seen.add(column);
  }
}
