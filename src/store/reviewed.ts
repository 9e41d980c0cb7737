import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { listFiles } from "../io/globs.js";
import { fingerprint } from "../text/fingerprint.js";
import { ignoreFolder } from "./git-ignore.js";
import { QUEUE_FILE, type Queue, queueFile, readQueue, writeQueueFile } from "./review-queue.js";
import { DEFAULT_OUT, RUN_FILES, readRunFolder, readStoppedRun, writeRunFolder } from "./run-folder.js";

/** Where `review` keeps copies of the runs that it opened, beside the config. */
export const KEPT_FOLDER = ".tiergate/reviewed";

export function queueId({ run, items }: Queue): string {
  return fingerprint([run, items.map(({ trace_hash, picked }) => [trace_hash, picked])]).slice(0, 8);
}

/**
 * Copies a queue and its run, because the next run replaces them and a label holds only its trace's hash. Days
 * later, `review --import`, `promote`, `agree` and `calibrate` find the trace here. The copy is not redacted, so
 * git must ignore it. `dir` is the config's folder, and `from` is the run's folder or the queue's file.
 */
export async function keepQueue(queue: Queue, dir: string, from: string): Promise<void> {
  const folder = resolve(dir, KEPT_FOLDER, queueId(queue));
  if (!existsSync(join(folder, QUEUE_FILE))) {
    await ignoreFolder(resolve(dir, KEPT_FOLDER));
    await writeQueueFile(join(folder, QUEUE_FILE), queue);
  }
  const run = dirname(queueFile(from));
  if (existsSync(join(folder, RUN_FILES.result)) || !existsSync(join(run, RUN_FILES.result))) return;
  if (await readStoppedRun(run)) return;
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

/** Reads the named queues one at a time. With no name, reads the last run's queue and every kept one. */
export async function* readQueues(named: readonly string[], dir: string, cwd: string): AsyncGenerator<Queue> {
  const usual = async (): Promise<string[]> => [
    ...[resolve(cwd, DEFAULT_OUT, QUEUE_FILE)].filter(existsSync),
    ...(await listFiles(`*/${QUEUE_FILE}`, resolve(dir, KEPT_FOLDER))),
  ];
  for (const path of named.length > 0 ? named : await usual()) yield await readQueue(resolve(cwd, path));
}
