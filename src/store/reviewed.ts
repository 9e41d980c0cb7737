import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { listFiles } from "../io/globs.js";
import { fingerprint } from "../text/fingerprint.js";
import { withQueueFile } from "./download.js";
import { ignoreFolder } from "./git-ignore.js";
import { QUEUE_FILE, type Queue, readQueue, writeQueue } from "./review-queue.js";
import { DEFAULT_OUT, RUN_FILES, readRunFolder, readStoppedRun, writeRunFolder } from "./run-folder.js";

/** Where `review` copies the runs that it opened, beside the config. */
export const REVIEWED_FOLDER = ".tiergate/reviewed";

export function queueId({ run, items }: Queue): string {
  return fingerprint([run, items.map(({ trace_hash, picked }) => [trace_hash, picked])]).slice(0, 8);
}

/**
 * Reads a queue, and copies it and its run, because the next run replaces them and a label does not hold its trace.
 * The copy is not redacted, so git must ignore it. `dir` is the config's folder.
 */
export function copyRun(path: string, dir: string): Promise<{ queue: Queue; folder: string }> {
  return withQueueFile(path, async (file) => {
    const queue = await readQueue(file);
    const folder = resolve(dir, REVIEWED_FOLDER, queueId(queue));
    if (queue.items.length === 0) return { queue, folder };
    await ignoreFolder(resolve(dir, REVIEWED_FOLDER));
    if (!existsSync(join(folder, QUEUE_FILE))) await writeQueue(folder, queue);
    if (!existsSync(join(folder, RUN_FILES.result))) await copyDecisions(dirname(file), folder, queue);
    return { queue, folder };
  });
}

async function copyDecisions(from: string, to: string, { run }: Queue): Promise<void> {
  const hasRun = [RUN_FILES.result, RUN_FILES.decisions].every((name) => existsSync(join(from, name)));
  if (!hasRun || (await readStoppedRun(from))) return;
  const { result, decisions } = await readRunFolder(from);
  if (result.provenance.time === run.time) await writeRunFolder(to, { result, decisions, transcripts: [] });
}

/** The folders of the runs that were copied into `folder`. */
export async function reviewedRuns(folder: string): Promise<string[]> {
  const results = await listFiles(`*/${RUN_FILES.result}`, folder);
  return results.map((file) => dirname(file));
}

/** Reads the named queues one at a time. With no name, reads the last run's queue and every reviewed one. */
export async function* readQueues(
  named: readonly string[],
  dir: string,
  cwd: string,
): AsyncGenerator<Queue & { path: string }> {
  const usual = async (): Promise<string[]> => [
    ...[resolve(cwd, DEFAULT_OUT, QUEUE_FILE)].filter(existsSync),
    ...(await listFiles(`*/${QUEUE_FILE}`, resolve(dir, REVIEWED_FOLDER))),
  ];
  for (const path of named.length > 0 ? named.map((each) => resolve(cwd, each)) : await usual())
    yield { ...(await withQueueFile(path, readQueue)), path };
}
