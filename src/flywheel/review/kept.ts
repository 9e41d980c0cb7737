import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { glob } from "tinyglobby";
import type { Project } from "../../config/load.js";
import { writeWhole } from "../../io/write.js";
import { DEFAULT_OUT } from "../../store/run-folder.js";
import { fingerprint } from "../../text/fingerprint.js";
import { QUEUE_FILE, type Queue, readQueue, writeQueueFile } from "./queue-file.js";

/** Beside the config. */
export const KEPT_FOLDER = ".tiergate/reviewed";

export function queueId({ run, items }: Queue): string {
  return fingerprint([run, items.map(({ trace_hash, picked }) => [trace_hash, picked])]).slice(0, 8);
}

/**
 * The next run replaces a queue, and a label holds only its trace's hash. This copy lets a sheet come back, and
 * `promote` find the trace, days later. It is not redacted, so git must not see it.
 */
export async function keepQueue(queue: Queue, { dir }: Project): Promise<void> {
  const folder = resolve(dir, KEPT_FOLDER);
  const file = join(folder, `${queueId(queue)}.jsonl`);
  if (existsSync(file)) return;
  await writeWhole(join(folder, ".gitignore"), "*\n");
  await writeQueueFile(file, queue);
}

/** One at a time: the queues that are named or, with none, the last run's and every one that was kept. */
export async function* queuesAt(
  named: readonly string[],
  { dir }: Project,
  cwd: string,
): AsyncGenerator<Queue> {
  const usual = async (): Promise<string[]> => [
    ...[resolve(cwd, DEFAULT_OUT, QUEUE_FILE)].filter(existsSync),
    ...(await glob("*.jsonl", { cwd: resolve(dir, KEPT_FOLDER), absolute: true })).sort(),
  ];
  for (const path of named.length > 0 ? named : await usual()) yield await readQueue(resolve(cwd, path));
}
