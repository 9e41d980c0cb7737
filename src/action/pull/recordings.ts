// The baseline has a hash of each recorded trial, so a file of another pin is never replayed. Where the base's own
// file cannot be had, the checkout's is therefore safe to try, and at worst that case runs live.

import { mkdir, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { recordingsChanged } from "../../report/wording/replay.js";
import { recordingFile } from "../../store/recordings.js";
import type { Job } from "../job.js";
import { blobId, readBlobs } from "../repository/blobs.js";
import { besideConfig, type Commit, type TreeEntry } from "../repository/tree.js";
import type { GateSettings, SettingsChange } from "../settings/read.js";

/** The most files that are asked for one by one, where they could not be had together. */
const SINGLE_READS = 20;

/** The recordings of the base's pinned cases. */
export interface BaseRecordings {
  commit: Commit;
  /** `id` is git's hash of the file, where the base has it. */
  files: { caseId: string; path: string; id: string | undefined }[];
  /** What the pull request does to them. Recordings of new cases need no approval. */
  changes: SettingsChange[];
}

/** It reads only the two commits' lists of files. Undefined where the base was pinned without recordings. */
export async function findBaseRecordings(
  { path: configPath, config, baseline }: GateSettings,
  commit: Commit,
  head: Commit,
): Promise<BaseRecordings | undefined> {
  if (config.recordings === undefined || typeof baseline === "string" || !baseline.header.recorded)
    return undefined;
  const folder = besideConfig(configPath, config.recordings);
  const [before, now] = [
    await commit.entries().catch(() => new Map<string, TreeEntry>()),
    await head.entries(),
  ];
  const files = [...baseline.cases.keys()].sort().map((caseId) => {
    const path = posix.join(folder, recordingFile(caseId));
    return { caseId, path, id: before.get(path)?.id };
  });
  const changed = files.filter(({ path, id }) => id !== undefined && id !== now.get(path)?.id);
  const change = {
    sentence: recordingsChanged(changed.map(({ caseId }) => caseId)),
    now: changed.map(({ path }) => [path, now.get(path)?.id ?? null]),
  };
  return { commit, files, changes: changed.length > 0 ? [change] : [] };
}

/** Writes them to `folder`. Only the files that differ from the checkout's are fetched. */
export async function copyBaseRecordings(
  job: Job,
  { commit, files }: BaseRecordings,
  folder: string,
): Promise<void> {
  await mkdir(folder);
  const write = async (path: string, content: Buffer | undefined): Promise<void> => {
    if (content && !isLfsPointer(content)) await writeFile(join(folder, posix.basename(path)), content);
  };
  const wanted = new Map<string, string>();
  for (const { path, id } of files) {
    const own = await job.checkout.read(path);
    await write(path, own);
    if (id !== undefined && !(own && blobId(own) === id)) wanted.set(id, path);
  }
  for await (const [id, content] of readBlobs(job, [...wanted.keys()])) {
    await write(wanted.get(id) as string, content);
    wanted.delete(id);
  }
  for (const path of [...wanted.values()].slice(0, SINGLE_READS))
    await write(path, await commit.read(path).catch(() => undefined));
}

function isLfsPointer(content: Buffer): boolean {
  return content.toString("latin1", 0, 32).startsWith("version https://git-lfs");
}
