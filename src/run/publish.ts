import { join, resolve } from "node:path";
import { appendHistory, historyLine, readHistory, trendOf } from "../flywheel/history.js";
import { type QueueItem, ReviewQueue } from "../flywheel/review/queue.js";
import { removeQueue, writeQueue } from "../flywheel/review/queue-file.js";
import type { RunRecord, RunResult } from "../record/record.js";
import { writeReports } from "../store/reports.js";
import { RUN_FILES, writeRunFolder } from "../store/run-folder.js";
import type { RunContext } from "./context.js";
import type { Gathered } from "./gather.js";

export function historyFile({ setup: { project }, out }: RunContext): string {
  const { history } = project.config;
  return history === undefined ? join(out, RUN_FILES.history) : resolve(project.dir, history);
}

/** Writes the run's folder and its line of history. A shard has no verdict, and so no history. */
export async function publish(
  context: RunContext,
  gathered: Gathered,
  record: RunRecord,
): Promise<RunRecord> {
  context.setup.host.signal.throwIfAborted();
  const file = historyFile(context);
  const line = record.result.shard ? undefined : historyLine(record);
  const trend = line && trendOf([...(await readHistory(file)), line]);
  const written = await writeRunFolder(context.out, { ...record, trend });
  await writeReports(context.out, written);
  await publishQueue(context, gathered.review, written.result);
  if (line) await appendHistory(file, line);
  return written;
}

/** An earlier run's queue is taken away, or it would pass for this run's. */
function publishQueue(
  context: RunContext,
  candidates: QueueItem[] | undefined,
  result: RunResult,
): Promise<void> {
  if (!candidates) return removeQueue(context.out);
  const queue = new ReviewQueue(context.setup.project.config.review, context.ledger.policy.seed);
  for (const { decided, transcript } of candidates) queue.offer(decided, () => transcript);
  return writeQueue(context.out, queue.items(), result);
}
