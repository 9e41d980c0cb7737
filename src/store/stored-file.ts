import type * as z from "zod";
import type { Place } from "../domain/case.js";
import { parseJson, readText } from "../io/read.js";
import { validate } from "../io/validate.js";
import { InputError } from "../text/errors.js";

/** Refuses a stored file that a later release wrote, before its shape is mistaken for damage. */
export function checkVersion(value: unknown, newest: number, what: string, place: Place): void {
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version !== "number" || version <= newest) return;
  const problem = `This ${what} has format version ${version}, and this release reads up to ${newest}.`;
  throw new InputError(problem, "Upgrade Tiergate.", place);
}

export interface Format<T extends z.ZodType> {
  schema: T;
  version: number;
  /** What the file is called in a message. */
  what: string;
  /** The command that writes it. */
  command: string;
}

/** Reads a JSON file that Tiergate wrote. Nobody edits one, so the mend for a damaged one is to write it anew. */
export async function readVersioned<T extends z.ZodType>(
  file: string,
  format: Format<T>,
): Promise<z.output<T>> {
  const value = parseJson(await readText(file), { file });
  checkVersion(value, format.version, format.what, { file });
  try {
    return validate(format.schema, value, { file });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const mend = `Restore the file, or delete it and run \`tiergate ${format.command}\` again.`;
    throw new InputError(`This is no valid ${format.what}. ${error.problem}`, mend, { file });
  }
}
