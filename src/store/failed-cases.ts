// The cases that failed in a folder's last whole run. They have a file of their own, because a part or an error
// replaces that run's result, and `--failed` has to mean the same cases until the next whole run.

import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { DecidedTrace } from "../domain/decision.js";
import { writeWhole } from "../io/write.js";
import { RUN_FILES, readRunFolder, readStoppedRun } from "./run-folder.js";
import { type Format, readStored } from "./stored-file.js";

const VERSION = 1;
const FORMAT: Format = {
  name: "list of failed cases",
  version: VERSION,
  fix: "Run every case again, without --failed.",
};
const schema = z.object({ version: z.literal(VERSION), cases: z.array(z.string()) });

function failedIn(decisions: DecidedTrace[]): string[] {
  const failed = decisions.filter(({ decision }) => decision === "reject" || decision === "error");
  return [...new Set(failed.map(({ case_id }) => case_id))];
}

export function writeFailedCases(dir: string, decisions: DecidedTrace[]): Promise<void> {
  const stored = { version: VERSION, cases: failedIn(decisions) };
  return writeWhole(join(dir, RUN_FILES.failed), `${JSON.stringify(stored)}\n`);
}

/** A folder of an earlier release, or one that has only had parts, gives those of its last run. Undefined if it has none. */
export async function readFailedCases(dir: string): Promise<string[] | undefined> {
  const file = join(dir, RUN_FILES.failed);
  if (existsSync(file)) return (await readStored(file, schema, FORMAT)).cases;
  if (!existsSync(join(dir, RUN_FILES.result)) || (await readStoppedRun(dir))) return undefined;
  return failedIn((await readRunFolder(dir)).decisions);
}
