import { dirname, resolve } from "node:path";
import type { Config } from "../config/schema.js";
import { pathMatcher } from "../text/glob.js";
import { describeFailure } from "./github.js";
import type { Job } from "./job.js";
import { barPatterns, pathsIn } from "./pull/bar-files.js";
import { fromRoot } from "./repository/checkout.js";
import { openCommit, openHead } from "./repository/commits.js";
import {
  besideConfig,
  type Commit,
  changedPaths,
  globBesideConfig,
  type TreeEntry,
} from "./repository/tree.js";

export interface Reach {
  /** The change leaves alone all that `paths` names, and Tiergate's own files. In doubt, it does not. */
  untouched: boolean;
  warnings: string[];
}

export async function reachOf(
  job: Job,
  config: Config,
  base: Commit | undefined,
  traces: string[] = [],
): Promise<Reach> {
  if (!config.paths?.length) return { untouched: false, warnings: [] };
  try {
    const before = (await queueTarget(job)) ?? base ?? (await beforePush(job));
    const head = await openHead(job);
    const [changed, entries] = [before ? await changedPaths(before, head) : [], await head.entries()];
    const warnings = idlePatterns(job.checkout.config, config.paths, entries);
    if (!before || warnings.length > 0) return { untouched: false, warnings };
    const folder = resolve(job.checkout.root, dirname(job.checkout.config));
    const given = traces.map((pattern) => fromRoot(folder, resolve(job.host.cwd, pattern)));
    const watched = watcher(job.checkout.config, config, config.paths, given);
    // A submodule's files are not listed, so any of them may be the agent's.
    return { untouched: !changed.some((path) => watched(path) || entries.get(path)?.submodule), warnings };
  } catch (error) {
    job.log.warning(
      `The changed files could not be listed (${describeFailure(error)}), so all is evaluated.`,
    );
    return { untouched: false, warnings: [] };
  }
}

/** A pattern that matches nothing was meant for files that now go unwatched. */
function idlePatterns(file: string, paths: string[], entries: Map<string, TreeEntry>): string[] {
  const files = [...entries.keys()];
  const submodules = files.filter((path) => entries.get(path)?.submodule);
  const folder = file.includes("/") ? `\`${dirname(file)}\`` : "the repository's root";
  return paths
    .filter((pattern) => !pattern.startsWith("!") && !files.some(matcher(file, [pattern])))
    .filter((pattern) => !submodules.some((path) => besideConfig(file, pattern).startsWith(`${path}/`)))
    .map(
      (pattern) =>
        `\`${pattern}\` in \`paths\` matches no file that git tracks, so every change is evaluated. Patterns start from the config's folder, which is ${folder}.`,
    );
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

function matcher(file: string, patterns: string[]): (path: string) => boolean {
  const globs = patterns.map((pattern) => globBesideConfig(file, pattern).replace(/\/$/, ""));
  const matches = pathMatcher(globs.flatMap((glob) => [glob, glob === "." ? "**" : `${glob}/**`]));
  const literals = patterns.map((pattern) => besideConfig(file, pattern));
  return (path) => literals.includes(path) || matches(path);
}

function watcher(file: string, config: Config, paths: string[], traces: string[]): (path: string) => boolean {
  const wanted = paths.filter((pattern) => !pattern.startsWith("!"));
  const included = wanted.length > 0 ? matcher(file, wanted) : (): boolean => true;
  const excluded = matcher(
    file,
    paths.filter((pattern) => pattern.startsWith("!")).map((not) => not.slice(1)),
  );
  const { agent } = config;
  const inputs = [agent.module, ...pathsIn(agent.command), ...(agent.traces ?? []), ...traces];
  const own = matcher(file, [
    ...Object.values(barPatterns(config)).flat(),
    ...inputs.filter((path) => path !== undefined),
  ]);
  return (path) => path === file || own(path) || (included(path) && !excluded(path));
}
