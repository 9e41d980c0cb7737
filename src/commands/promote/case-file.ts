import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { parseCases } from "../../cases/read.js";
import type { Project } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import { findFiles } from "../../io/globs.js";
import { readText } from "../../io/read.js";
import { endingOf } from "../../io/table.js";
import { writeWhole } from "../../io/write.js";
import { InputError } from "../../text/errors.js";
import { isGlob, pathMatcher } from "../../text/glob.js";

const SUGGESTED = "promoted.jsonl";

function isJsonLines(file: string): boolean {
  return ["jsonl", "ndjson"].includes(endingOf(file));
}

function covers(pattern: string, file: string, dir: string): boolean {
  const [path, glob] = [file, resolve(dir, pattern)].map((each) => relative(dir, each).replaceAll("\\", "/"));
  return path === glob || pathMatcher(glob as string)(path as string);
}

export interface RegressionSet {
  files: string[];
  cases: Case[];
}

/** The set may be empty, and `target` may be named in `cases` before it exists. */
export async function readRegressionSet({ config, dir }: Project, target?: string): Promise<RegressionSet> {
  const files = new Set<string>();
  for (const pattern of config.cases) {
    const found = await findFiles([pattern], dir, "cases").catch((error: unknown) => {
      if (target !== undefined && covers(pattern, target, dir)) return [];
      throw error;
    });
    for (const file of found) files.add(file);
  }
  const sets = await Promise.all([...files].map(async (file) => parseCases(await readText(file), file)));
  return { files: [...files], cases: sets.flat() };
}

/** The file that the flag or the config names, or else the last JSONL file that `cases` names outright. */
export function namedTarget(
  to: string | undefined,
  { config, dir }: Project,
  cwd: string,
): string | undefined {
  if (to !== undefined) return resolve(cwd, to);
  const named = config.promote.to ?? config.cases.findLast((each) => isJsonLines(each) && !isGlob(each));
  return named === undefined ? undefined : resolve(dir, named);
}

/** The file for new cases. One that `cases` does not name would gate nothing, so it is refused. */
export function checkedTarget(named: string | undefined, { files }: RegressionSet, project: Project): string {
  const file = named ?? files.findLast(isJsonLines);
  if (file === undefined) {
    const mend = `Add ${SUGGESTED} to "cases". It need not exist yet.`;
    throw new InputError("New cases go to a JSONL file, and the regression set has none.", mend, {
      file: project.file,
    });
  }
  if (!isJsonLines(file))
    throw new InputError("New cases are written as JSONL.", "Name a .jsonl file.", { file });
  if (project.config.cases.some((pattern) => covers(pattern, file, project.dir))) return file;
  throw new InputError("This file is not part of the regression set.", 'Add it to "cases" in the config.', {
    file,
  });
}

/** Adds lines to a file of cases. After a kill or a full disk it is the old file or the new one, whole. */
export async function addCases(file: string, cases: readonly object[]): Promise<void> {
  const exists = existsSync(file);
  const old = exists ? await readText(file) : "";
  const newline = old.includes("\r\n") ? "\r\n" : "\n";
  const lines = cases.map((each) => JSON.stringify(each) + newline).join("");
  const text = old + (old === "" || old.endsWith("\n") ? "" : newline) + lines;
  // Whatever the file held, it is replaced only by one that still reads.
  await parseCases(text, file);
  await writeWhole(exists ? await realpath(file) : file, text);
}
