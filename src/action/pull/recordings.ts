// The baseline has a hash of each recorded trial, so a file of another pin is never replayed. Where the base's own
// file cannot be had, the checkout's is therefore safe to try, and at worst that case runs live.

import { mkdir, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import pMap from "p-map";
import { recordingsChanged } from "../../report/wording/replay.js";
import { recordingFile } from "../../store/recordings.js";
import type { Job } from "../job.js";
import { besideConfig, type Commit } from "../repository/tree.js";
import type { GateSettings, SettingsChange } from "../settings/read.js";

const READS_AT_ONCE = 4;

/** The recordings of the base's pinned cases. */
export interface BaseRecordings {
  commit: Commit;
  paths: string[];
  /** What the pull request does to them. Those of new cases, or of a pin that is no worse, need no approval. */
  changes: SettingsChange[];
}

/** It reads only the two commits' lists of files. Undefined where the base was pinned without recordings. */
export async function findBaseRecordings(
  { path: configPath, config, baseline }: GateSettings,
  commit: Commit,
  head: Commit,
  freelyPinned: string[],
): Promise<BaseRecordings | undefined> {
  if (config.recordings === undefined || typeof baseline === "string" || !baseline.header.recorded)
    return undefined;
  const folder = besideConfig(configPath, config.recordings);
  const [before, now] = [await commit.entries(), await head.entries()];
  const files = [...baseline.cases.keys()].sort().map((caseId) => {
    const path = posix.join(folder, recordingFile(caseId));
    return { caseId, path, id: before.get(path)?.id };
  });
  const changed = files
    .filter(({ path, id }) => id !== undefined && id !== now.get(path)?.id)
    .filter(({ caseId, path }) => !(freelyPinned.includes(caseId) && now.has(path)));
  const change = {
    sentence: recordingsChanged(changed.map(({ caseId }) => caseId)),
    now: changed.map(({ path }) => [path, now.get(path)?.id ?? null]),
  };
  return { commit, paths: files.map(({ path }) => path), changes: changed.length > 0 ? [change] : [] };
}

export async function copyBaseRecordings(
  job: Job,
  { commit, paths }: BaseRecordings,
  folder: string,
): Promise<void> {
  await mkdir(folder);
  const copy = async (path: string): Promise<void> => {
    const committed = await commit.read(path).catch(() => undefined);
    const content = committed && !isLfsPointer(committed) ? committed : await job.checkout.read(path);
    if (content && !isLfsPointer(content)) await writeFile(join(folder, posix.basename(path)), content);
  };
  await pMap(paths, copy, { concurrency: READS_AT_ONCE });
}

function isLfsPointer(content: Buffer): boolean {
  return content.toString("latin1", 0, 32).startsWith("version https://git-lfs");
}
