import type * as z from "zod";
import { InputError } from "../errors.js";
import { parseJson, readText } from "../io/read.js";
import { validate } from "../io/validate.js";
import { checkVersion } from "../io/version.js";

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
