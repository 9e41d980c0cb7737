import { join, resolve } from "node:path";
import type { Gathered, QueueItem, RunRecord, RunResult } from "../domain/run.js";
import { packagePath } from "../io/host.js";
import { readText } from "../io/read.js";
import { writeWhole } from "../io/write.js";
import { renderComment } from "../report/comment.js";
import { renderHtml, SCRIPT_FILE, STYLE_FILES } from "../report/html.js";
import { renderJunit } from "../report/junit.js";
import { appendHistory, readHistory } from "../store/history.js";
import { removeQueue, writeQueue } from "../store/review-queue.js";
import { RUN_FILES, writeRunFolder } from "../store/run-folder.js";
import type { RunContext } from "./context.js";
import { historyLine, trendOf } from "./history.js";
import { ReviewQueue } from "./review-queue.js";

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
  const queue = new ReviewQueue(context.setup.project.config.review, context.results.policy.seed);
  for (const { decided, transcript } of candidates) queue.offer(decided, () => transcript);
  return writeQueue(context.out, queue.items(), result);
}

/** Renders a record's reports into `dir`, and returns their paths. */
export async function writeReports(dir: string, record: RunRecord): Promise<string[]> {
  const asset = (name: string): Promise<string> => readText(packagePath("assets", name));
  const css = (await Promise.all(STYLE_FILES.map(asset))).join("");
  const script = await asset(SCRIPT_FILE);
  const reports = [
    [join(dir, RUN_FILES.comment), renderComment(record)],
    [join(dir, RUN_FILES.report), renderHtml(record, { css, script })],
    [join(dir, RUN_FILES.junit), renderJunit(record)],
  ] as const;
  await Promise.all(reports.map(([file, text]) => writeWhole(file, text)));
  return reports.map(([file]) => file);
}
