import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Project } from "../../config/load.js";
import { listFiles } from "../../io/globs.js";
import { writeWhole } from "../../io/write.js";
import { QUEUE_FILE, type Queue, queueFile, readQueue, writeQueueFile } from "../../store/review-queue.js";
import { DEFAULT_OUT, RUN_FILES, readRunFolder, writeRunFolder } from "../../store/run-folder.js";
import { fingerprint } from "../../text/fingerprint.js";

/** Beside the config. */
export const KEPT_FOLDER = ".tiergate/reviewed";

export function queueId({ run, items }: Queue): string {
  return fingerprint([run, items.map(({ trace_hash, picked }) => [trace_hash, picked])]).slice(0, 8);
}

/**
 * The next run replaces a run's folder, and a label holds only its trace's hash. This copy lets a sheet come back,
 * `promote` find the trace, and `agree` and `calibrate` weigh it among the run's other decisions, days later. It is
 * not redacted, so git must not see it. `from` is what the queue was named by: a run's folder, or a file in it.
 */
export async function keepQueue(queue: Queue, { dir }: Project, from: string): Promise<void> {
  const folder = resolve(dir, KEPT_FOLDER, queueId(queue));
  if (!existsSync(join(folder, QUEUE_FILE))) {
    await writeWhole(resolve(dir, KEPT_FOLDER, ".gitignore"), "*\n");
    await writeQueueFile(join(folder, QUEUE_FILE), queue);
  }
  const run = dirname(queueFile(from));
  if (existsSync(join(folder, RUN_FILES.result)) || !existsSync(join(run, RUN_FILES.result))) return;
  const { result, decisions } = await readRunFolder(run);
  if (result.provenance.time === queue.run.time) {
    await writeRunFolder(folder, { result, decisions, transcripts: [] });
  }
}

/** The runs that were kept in a folder. */
export async function keptRuns(folder: string): Promise<string[]> {
  const results = await listFiles(`*/${RUN_FILES.result}`, folder);
  return results.map((file) => dirname(file));
}

/** One at a time: the queues that are named or, with none, the last run's and every one that was kept. */
export async function* queuesAt(
  named: readonly string[],
  { dir }: Project,
  cwd: string,
): AsyncGenerator<Queue> {
  const usual = async (): Promise<string[]> => [
    ...[resolve(cwd, DEFAULT_OUT, QUEUE_FILE)].filter(existsSync),
    ...(await listFiles(`*/${QUEUE_FILE}`, resolve(dir, KEPT_FOLDER))),
  ];
  for (const path of named.length > 0 ? named : await usual()) yield await readQueue(resolve(cwd, path));
}
