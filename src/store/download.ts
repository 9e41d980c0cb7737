// Finds a run's queue in whatever a user has: the run's folder, a folder that a download made, or a zip of either.

import { existsSync, statSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, posix } from "node:path";
import { listFiles } from "../io/globs.js";
import { InputError } from "../text/errors.js";
import { list } from "../text/phrases.js";
import { QUEUE_FILE } from "./review-queue.js";
import { DEFAULT_OUT, RUN_FILES } from "./run-folder.js";

const NEEDED: string[] = [QUEUE_FILE, RUN_FILES.result, RUN_FILES.decisions];
const MOST_MEGABYTES = 500;

/** Lends `use` the queue's file. The run's result and decisions are beside it, if `path` has them. */
export async function withQueueFile<T>(path: string, use: (file: string) => Promise<T>): Promise<T> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw noQueue(path);
  if (found.isDirectory()) return use(await queueInFolder(path));
  if (/\.jsonl(\.gz)?$/i.test(path)) return use(path);
  const files = await runInZip(path);
  const folder = await mkdtemp(join(tmpdir(), "tiergate-"));
  try {
    for (const [name, content] of files) await writeFile(join(folder, name), content);
    return await use(join(folder, QUEUE_FILE));
  } catch (error) {
    if (!(error instanceof InputError) || !error.place?.file.startsWith(folder)) throw error;
    const place = { ...error.place, file: join(path, basename(error.place.file)) };
    throw new InputError(error.problem, error.fix, place);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function queueInFolder(folder: string): Promise<string> {
  const own = join(folder, QUEUE_FILE);
  return existsSync(own)
    ? own
    : onlyQueue(await listFiles(`{*,${DEFAULT_OUT}}/${QUEUE_FILE}`, folder), folder);
}

/** The run's files, by names of Tiergate's own. So no name in the zip can lead a write elsewhere. */
async function runInZip(file: string): Promise<[string, Uint8Array][]> {
  const entries = await unzipNeeded(file);
  const queues = Object.keys(entries).filter((name) => posix.basename(name) === QUEUE_FILE);
  const prefix = onlyQueue(queues, file).slice(0, -QUEUE_FILE.length);
  return NEEDED.flatMap((name): [string, Uint8Array][] => {
    const content = entries[prefix + name];
    return content ? [[name, content]] : [];
  });
}

async function unzipNeeded(file: string): Promise<Record<string, Uint8Array>> {
  const { unzipSync } = await import("fflate");
  let bytes = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (!NEEDED.includes(posix.basename(name))) return false;
    bytes += originalSize;
    if (bytes <= MOST_MEGABYTES * 2 ** 20) return true;
    const problem = `The run in this zip is over ${MOST_MEGABYTES} MB.`;
    throw new InputError(problem, "Unpack it, and name the folder.", { file });
  };
  try {
    return unzipSync(await readFile(file), { filter });
  } catch (error) {
    if (error instanceof InputError) throw error;
    const fix = `Name a run's folder, its ${QUEUE_FILE}, or its zip. If this is the zip, download it again.`;
    throw new InputError("This file is not a zip that can be read.", fix, { file });
  }
}

function onlyQueue(queues: string[], file: string): string {
  const [first] = queues;
  if (first === undefined) throw noQueue(file);
  if (queues.length === 1) return first;
  const problem = `There is more than one review queue here: ${list(queues, 3)}.`;
  throw new InputError(problem, "Name the folder of one of them.", { file });
}

function noQueue(file: string): InputError {
  const fix = `A run at pr, release or patrol writes one, as ${QUEUE_FILE}. Name that run's folder or its download. If the download has only ${RUN_FILES.report}, have the workflow upload ${list(NEEDED)} too.`;
  return new InputError("There is no review queue here.", fix, { file });
}
