import { join, resolve } from "node:path";
import { appendHistory, historyLine, readHistory, trendOf } from "../flywheel/history.js";
import type { RunRecord } from "../record/record.js";
import { writeReports } from "../store/reports.js";
import { RUN_FILES, writeRunFolder } from "../store/run-folder.js";
import type { RunContext } from "./context.js";

export function historyFile({ setup: { project }, out }: Pick<RunContext, "setup" | "out">): string {
  const { history } = project.config;
  return history === undefined ? join(out, RUN_FILES.history) : resolve(project.dir, history);
}

/** Writes the run's folder and its line of history. A shard has no verdict, and so no history. */
export async function publish(
  context: Pick<RunContext, "setup" | "out">,
  record: RunRecord,
): Promise<RunRecord> {
  context.setup.host.signal.throwIfAborted();
  const file = historyFile(context);
  const line = record.result.shard ? undefined : historyLine(record);
  const trend = line && trendOf([...(await readHistory(file)), line]);
  const written = await writeRunFolder(context.out, { ...record, trend });
  await writeReports(context.out, written);
  if (line) await appendHistory(file, line);
  return written;
}
