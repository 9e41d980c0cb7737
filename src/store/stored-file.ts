// Every stored file is checked when it is read: first its version, and then its shape.

import type * as z from "zod";
import type { Place } from "../domain/case.js";
import { parseJson, readLines, readText } from "../io/read.js";
import { validate } from "../io/validate.js";
import { type Fix, InputError } from "../text/errors.js";

export interface Format {
  /** What the file is called in a message. */
  name: string;
  /** The newest version that this release reads. */
  version: number;
  /** What to do about a damaged file. Nobody edits one, so that is to restore it or to write it again. */
  fix: Fix;
  /** What to do about a merge conflict in it, where there is a cheaper way. */
  conflictFix?: Fix;
  /** Turns a value of an earlier version into one of this version, and leaves any other as it is. */
  migrate?: (value: unknown) => unknown;
}

/** Refuses a stored file that a later release wrote, before its shape is mistaken for damage. */
export function checkVersion(value: unknown, newest: number, what: string, place: Place): void {
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version !== "number" || version <= newest) return;
  const problem = `This ${what} has format version ${version}, and this release reads up to ${newest}.`;
  throw new InputError(problem, "Upgrade Tiergate.", place);
}

/** Parses one JSON text of a stored file. The value is given back as it was written, with any fields that a later release added. */
export function parseStored<T>(schema: z.ZodType<T>, text: string, format: Format, place: Place): T {
  const value = orDamaged(() => parseJson(text, place), text, format);
  checkVersion(value, format.version, format.name, place);
  const migrated = format.migrate ? format.migrate(value) : value;
  orDamaged(() => validate(schema, migrated, place), text, format);
  return migrated as T;
}

function orDamaged<T>(read: () => T, text: string, { name, fix, conflictFix = fix }: Format): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (/^[<=>]{7}/.test(text))
      throw new InputError(`The ${name} holds a merge conflict.`, conflictFix, error.place);
    throw new InputError(`The ${name} is damaged. ${error.problem}`, fix, error.place);
  }
}

export async function readStored<T>(file: string, schema: z.ZodType<T>, format: Format): Promise<T> {
  return parseStored(schema, await readText(file), format, { file });
}

/** Reads a JSONL file whose first line says how many `traces` follow it. */
export async function readCounted<Header extends { traces: number }, Line>(
  file: string,
  schemas: { header: z.ZodType<Header>; line: z.ZodType<Line> },
  format: Format,
): Promise<{ header: Header; lines: Line[] }> {
  let header: Header | undefined;
  const lines: Line[] = [];
  for await (const { text, place } of readLines(file)) {
    if (header) lines.push(parseStored(schemas.line, text, format, place));
    else header = parseStored(schemas.header, text, format, place);
  }
  if (header?.traces === lines.length) return { header, lines };
  throw new InputError(`The ${format.name} is not whole.`, format.fix, { file });
}
