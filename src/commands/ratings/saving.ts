import { InputError, placeFrom } from "../../text/errors.js";

/** What became of a command's file. `file` is its path from the working directory, if it is inside that. */
export type Saving =
  | { state: "written"; file: string }
  /** `skipped` was by design, and `failed` was not. `why` is a sentence or two. */
  | { state: "skipped" | "failed"; file: string; why: string };

export function skipped(file: string, cwd: string, why: string): Saving {
  return { state: "skipped", ...placeFrom(cwd, { file }), why };
}

/** A file that cannot be written must not take the result with it, so the failure is returned and not thrown. */
export async function save(
  file: string,
  cwd: string,
  write: (file: string) => Promise<void>,
): Promise<Saving> {
  try {
    await write(file);
    return { state: "written", ...placeFrom(cwd, { file }) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      state: "failed",
      ...placeFrom(cwd, { file }),
      why: `${error.problem} ${error.mend} Or name another with --out.`,
    };
  }
}
