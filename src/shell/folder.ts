// The shells put all of a run inside `inRunFolder`, from reading the config on.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Reason } from "../domain/result.js";
import { RECORD_VERSION, type StoppedRun } from "../domain/run.js";
import type { Host } from "../io/host.js";
import { withFolderLock } from "../io/lock.js";
import { ignoreFiles } from "../store/git-ignore.js";
import { QUEUE_FILE } from "../store/review-queue.js";
import { DEFAULT_OUT, RUN_FILES, writeStoppedRun } from "../store/run-folder.js";
import { describeError } from "../text/errors.js";

export interface FolderRequest {
  out?: string;
  /** A merge may be given its own folder as one of the shards, so a failed one leaves that shard. */
  merges?: boolean;
}

interface RunInFolder extends FolderRequest {
  /** A part is run while the whole run's report is being read, and gives no verdict. So its error leaves that report. */
  isPart?: boolean;
}

/** Holds the run's folder during `work`. If that fails, an earlier run's reports there give way to the error. */
export function inRunFolder<T>(host: Host, request: RunInFolder, work: () => Promise<T>): Promise<T> {
  const dir = resolve(host.cwd, request.out ?? DEFAULT_OUT);
  return withFolderLock(dir, async () => {
    try {
      return await work();
    } catch (error) {
      // A folder that cannot be written must not hide the error that came first.
      if (!host.signal.aborted && !request.isPart)
        await replaceReports(dir, stoppedBy(error, host), request).catch(() => {});
      throw error;
    } finally {
      await ignoreRun(dir);
    }
  });
}

/** A `traces.jsonl` may be the user's own input, so only the code that saves one has it ignored. */
async function ignoreRun(dir: string): Promise<void> {
  const { traces, ...files } = RUN_FILES;
  const written = [...Object.values(files), QUEUE_FILE].filter((name) => existsSync(join(dir, name)));
  const isRun = [RUN_FILES.decisions, RUN_FILES.shard].some((name) => written.includes(name));
  if (isRun) await ignoreFiles(dir, written);
}

/** For an error that came before the run could begin. A folder that another run holds is left alone. */
export function showError(host: Host, request: RunInFolder, error: unknown): Promise<void> {
  return inRunFolder<void>(host, request, () => Promise.reject(error)).catch(() => {});
}

async function replaceReports(dir: string, stopped: StoppedRun, { merges }: FolderRequest): Promise<void> {
  // The folder may be any that the user named, and only files that a run wrote are Tiergate's to replace.
  const { result, report, junit, shard } = RUN_FILES;
  if ([result, report, junit].filter((name) => existsSync(join(dir, name))).length < 2) return;
  if (!merges) await rm(join(dir, shard), { force: true });
  await writeStoppedRun(dir, stopped);
  await (await import("./publish.js")).writeErrorReports(dir, stopped);
}

function stoppedBy(cause: unknown, host: Host): StoppedRun {
  const error = host.maskKeepingWords(describeError(cause, host));
  const [message = "", ...fix] = error.split("\n");
  const ground: Reason = { verdict: "error", code: "stopped", message, next: fix.join("\n"), cases: [] };
  return {
    version: RECORD_VERSION,
    verdict: "error",
    exit_code: 2,
    reasons: [message],
    grounds: [ground],
    error,
  };
}
