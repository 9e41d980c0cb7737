// The cases that failed in a folder's last whole run. They have a file of their own, because a part or an error
// replaces that run's result, and `--failed` has to mean the same cases until the next whole run.

import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { RunRecord } from "../domain/run.js";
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

/** A block on a score or a limit can rest on cases that were never rejected. */
function failedIn({ decisions, result }: RunRecord): string[] {
  const blamed = result.grounds.flatMap(({ verdict, cases }) => (verdict === "block" ? cases : []));
  const failed = decisions.filter(({ decision }) => decision === "reject" || decision === "error");
  return [...new Set([...failed.map(({ case_id }) => case_id), ...blamed])];
}

export function writeFailedCases(dir: string, record: RunRecord): Promise<void> {
  const stored = { version: VERSION, cases: failedIn(record) };
  return writeWhole(join(dir, RUN_FILES.failed), `${JSON.stringify(stored)}\n`);
}

/** A folder of an earlier release, or one that has only had parts, gives those of its last run. Undefined if it has none. */
export async function readFailedCases(dir: string): Promise<string[] | undefined> {
  const file = join(dir, RUN_FILES.failed);
  if (existsSync(file)) return (await readStored(file, schema, FORMAT)).cases;
  if (!existsSync(join(dir, RUN_FILES.result)) || (await readStoppedRun(dir))) return undefined;
  return failedIn(await readRunFolder(dir));
}
