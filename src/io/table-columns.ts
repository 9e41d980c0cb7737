import type { Place } from "../domain/case.js";
import { InputError } from "../text/errors.js";
import { list } from "../text/phrases.js";
import { cut } from "../text/safe.js";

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
