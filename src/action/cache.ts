// What the Action keeps in the Actions cache. An entry cannot be replaced, so each run saves under a key of its own,
// and a prefix finds the newest.
import { createHash, randomUUID } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { relative, resolve } from "node:path";
import type { Project } from "../config/load.js";
import type { RunRecord } from "../domain/run.js";
import { unwritable } from "../io/write.js";
import type { RunRequest } from "../run/context.js";
import { RUN_FILES } from "../store/run-folder.js";
import { messageOf } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import type { Job } from "./job.js";

type CacheLibrary = typeof import("@actions/cache");

/** Restores the judge's cached replies, calls `run`, and saves the replies again, even if `run` fails. */
export async function withKeptReplies(
  job: Job,
  { config, dir }: Project,
  { stage, shard }: RunRequest,
  trialsKey: string | undefined,
  run: () => Promise<RunRecord>,
): Promise<RunRecord> {
  // Production traces never recur, and their quotes should not reach a cache that pull requests can read.
  if (config.cache === false || stage === "patrol") return run();
  const folder = resolve(dir, config.cache);
  const cache = cacheOf(job, "The judge's cache", folder);
  const anyPart = `tiergate-${fingerprint(job.checkout.config)}-`;
  const thisPart = `${anyPart}${shard ? `${shard.index}of${shard.count}` : "whole"}-`;
  // Kept trials need their own replies, and the newest entry may be that of another job of a matrix.
  const prefixes = [...(trialsKey ? [`${thisPart}${trialsKey}-`] : []), thisPart, anyPart];
  if (stage !== "release") await cache.restore(prefixes);
  let record: RunRecord | undefined;
  try {
    record = await run();
    return record;
  } finally {
    const cost = record?.result.cost;
    const asked = !cost || [cost.L2, cost.L3].some((spend) => spend && spend.requests > 0);
    if (asked && existsSync(folder)) await cache.save(prefixes[0] as string);
  }
}

/** Restores the finished trials, calls `run`, and saves them again if it added any, even if it fails or is cancelled. */
export async function withKeptTrials(
  job: Job,
  out: string,
  trialsKey: string,
  run: (resume: boolean) => Promise<RunRecord>,
): Promise<RunRecord> {
  const file = resolve(job.host.cwd, out, RUN_FILES.traces);
  const cache = cacheOf(job, "The finished trials", file);
  const prefix = `tiergate-trials-${trialsKey}-`;
  // A file that the pull request commits, or that an earlier step left, must not pass for this agent's trials.
  await rm(file, { force: true }).catch((error) => Promise.reject(unwritable(file, error)));
  const isRestored = await cache.restore([prefix]);
  const restored = await fileHash(file);
  try {
    return await run(isRestored);
  } finally {
    const now = await fileHash(file);
    if (now !== undefined && now !== restored) await cache.save(prefix);
  }
}

async function fileHash(file: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex");
}

interface Cache {
  /** Restores the newest entry of the first prefix that has any, and says whether there was one. */
  restore: (prefixes: string[]) => Promise<boolean>;
  save: (prefix: string) => Promise<unknown>;
}

/** The entries for one file or folder. A fault of the service is only a warning. */
function cacheOf(job: Job, what: string, path: string): Cache {
  // The path is part of an entry's identity, so it must not depend on where a runner keeps its workspace.
  const paths = [relative(job.host.cwd, path)];
  const attempt = async <T>(
    done: string,
    use: (cache: CacheLibrary) => Promise<T>,
  ): Promise<T | undefined> => {
    try {
      const cache = await import("@actions/cache");
      return cache.isFeatureAvailable() ? await use(cache) : undefined;
    } catch (error) {
      job.log.warning(`${what} could not be ${done}: ${messageOf(error)}`);
      return undefined;
    }
  };
  return {
    restore: async (prefixes) =>
      (await attempt("restored", (cache) =>
        cache.restoreCache(paths, `${prefixes[0]}${randomUUID()}`, prefixes),
      )) !== undefined,
    save: (prefix) => attempt("saved", (cache) => cache.saveCache(paths, `${prefix}${randomUUID()}`)),
  };
}
