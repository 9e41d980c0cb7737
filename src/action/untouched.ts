import picomatch from "picomatch";
import type { Config } from "../config/schema.js";
import { describeFailure } from "./github.js";
import type { Job } from "./job.js";
import { barPatterns } from "./pull/bar-files.js";
import { openCommit, openHead } from "./repository/commits.js";
import { besideConfig, type Commit, changedPaths, globBesideConfig } from "./repository/tree.js";

/** Whether a change leaves alone all that `paths` names, and Tiergate's own files. In doubt, it does not. */
export async function isUntouched(job: Job, config: Config, base: Commit | undefined): Promise<boolean> {
  if (!config.paths?.length) return false;
  try {
    const before = base ?? (await beforePush(job));
    if (!before) return false;
    const head = await openHead(job);
    const [changed, entries] = [await changedPaths(before, head), await head.entries()];
    const watched = watcher(job.checkout.config, config, config.paths);
    // A submodule's files are not listed, so any of them may be the agent's.
    return !changed.some((path) => watched(path) || entries.get(path)?.submodule);
  } catch (error) {
    job.log.warning(
      `The changed files could not be listed (${describeFailure(error)}), so all is evaluated.`,
    );
    return false;
  }
}

/** A new branch has a hash of zeros. */
async function beforePush(job: Job): Promise<Commit | undefined> {
  const { name, payload } = job.event;
  const sha = name === "push" ? payload.before : undefined;
  return sha && /^(?!0+$)[0-9a-f]+$/.test(sha) ? openCommit(job, sha) : undefined;
}

function watcher(file: string, config: Config, paths: string[]): (path: string) => boolean {
  const matcher = (patterns: string[]): ((path: string) => boolean) => {
    const globs = patterns.map((pattern) => globBesideConfig(file, pattern).replace(/\/$/, ""));
    const matches = picomatch(
      globs.flatMap((glob) => [glob, glob === "." ? "**" : `${glob}/**`]),
      { dot: true },
    );
    const literals = patterns.map((pattern) => besideConfig(file, pattern));
    return (path) => literals.includes(path) || matches(path);
  };
  const wanted = paths.filter((pattern) => !pattern.startsWith("!"));
  const included = wanted.length > 0 ? matcher(wanted) : (): boolean => true;
  const excluded = matcher(paths.filter((pattern) => pattern.startsWith("!")).map((not) => not.slice(1)));
  const inputs = [config.tools, config.agent.module, ...(config.agent.traces ?? [])];
  const own = matcher([
    ...Object.values(barPatterns(config)).flat(),
    ...inputs.filter((path) => path !== undefined),
  ]);
  return (path) => path === file || own(path) || (included(path) && !excluded(path));
}
