import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Project } from "../config/load.js";
import type { RunRecord } from "../domain/run.js";
import type { RunRequest } from "../run/context.js";
import { messageOf } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import type { Job } from "./job.js";

type CacheLibrary = typeof import("@actions/cache");

/** Restores the judge's cached replies, calls `run`, and saves the replies again, even if `run` fails. */
export async function withCache(
  job: Job,
  { config, dir }: Project,
  { stage, shard }: RunRequest,
  run: () => Promise<RunRecord>,
): Promise<RunRecord> {
  // Production traces never recur, and their quotes should not reach a cache that pull requests can read.
  if (config.cache === false || stage === "patrol") return run();
  const folder = resolve(dir, config.cache);
  // The path is part of an entry's identity, so it must not depend on where a runner keeps its workspace.
  const paths = [relative(job.host.cwd, folder)];
  const anyPart = `tiergate-${fingerprint(job.checkout.config)}-`;
  const thisPart = `${anyPart}${shard ? `${shard.index}of${shard.count}` : "whole"}-`;
  // An entry cannot be replaced, so each run saves under a key of its own, and a prefix finds the newest.
  const key = `${thisPart}${randomUUID()}`;

  if (stage !== "release") {
    await attempt(job, "restored", (cache) => cache.restoreCache(paths, key, [thisPart, anyPart]));
  }
  let record: RunRecord | undefined;
  try {
    record = await run();
    return record;
  } finally {
    const cost = record?.result.cost;
    const asked = !cost || [cost.L2, cost.L3].some((spend) => spend && spend.requests > 0);
    if (asked && existsSync(folder)) await attempt(job, "saved", (cache) => cache.saveCache(paths, key));
  }
}

async function attempt(
  job: Job,
  done: string,
  use: (cache: CacheLibrary) => Promise<unknown>,
): Promise<void> {
  try {
    const cache = await import("@actions/cache");
    if (cache.isFeatureAvailable()) await use(cache);
  } catch (error) {
    job.log.warning(`The judge's cache could not be ${done}: ${messageOf(error)}`);
  }
}
