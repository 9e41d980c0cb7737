import { dirname, resolve } from "node:path";
import picomatch from "picomatch";
import type { Config } from "../config/schema.js";
import { describeFailure } from "./github.js";
import type { Job } from "./job.js";
import { barPatterns, pathsIn } from "./pull/bar-files.js";
import { fromRoot } from "./repository/checkout.js";
import { openCommit, openHead } from "./repository/commits.js";
import { besideConfig, type Commit, changedPaths, globBesideConfig } from "./repository/tree.js";

/** Whether a change leaves alone all that `paths` names, and Tiergate's own files. In doubt, it does not. */
export async function isUntouched(
  job: Job,
  config: Config,
  base: Commit | undefined,
  traces: string[] = [],
): Promise<boolean> {
  if (!config.paths?.length) return false;
  try {
    const before = (await queueTarget(job)) ?? base ?? (await beforePush(job));
    if (!before) return false;
    const head = await openHead(job);
    const [changed, entries] = [await changedPaths(before, head), await head.entries()];
    const folder = resolve(job.checkout.root, dirname(job.checkout.config));
    const given = traces.map((pattern) => fromRoot(folder, resolve(job.host.cwd, pattern)));
    const watched = watcher(job.checkout.config, config, config.paths, given);
    // A submodule's files are not listed, so any of them may be the agent's.
    return !changed.some((path) => watched(path) || entries.get(path)?.submodule);
  } catch (error) {
    job.log.warning(
      `The changed files could not be listed (${describeFailure(error)}), so all is evaluated.`,
    );
    return false;
  }
}

/** A group's base is the entry ahead of it, and a queue can be set to merge them all on the last one's check. */
async function queueTarget(job: Job): Promise<Commit | undefined> {
  const ref = job.event.payload.merge_group?.base_ref?.replace(/^refs\//, "");
  if (ref === undefined) return undefined;
  const { data } = await job.api.client.rest.repos.getCommit({ ...job.api.repo, ref, per_page: 1 });
  return openCommit(job, data.sha);
}

/** A new branch has a hash of zeros. */
async function beforePush(job: Job): Promise<Commit | undefined> {
  const { name, payload } = job.event;
  const sha = name === "push" ? payload.before : undefined;
  return sha && /^(?!0+$)[0-9a-f]+$/.test(sha) ? openCommit(job, sha) : undefined;
}

function watcher(file: string, config: Config, paths: string[], traces: string[]): (path: string) => boolean {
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
  const { agent } = config;
  const inputs = [agent.module, ...pathsIn(agent.command), ...(agent.traces ?? []), ...traces];
  const own = matcher([
    ...Object.values(barPatterns(config)).flat(),
    ...inputs.filter((path) => path !== undefined),
  ]);
  return (path) => path === file || own(path) || (included(path) && !excluded(path));
}
