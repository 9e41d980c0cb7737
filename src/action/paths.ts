import { dirname, posix, resolve } from "node:path";
import { agentEntries, namedBy, settingsPatterns, takenInBy } from "../config/files.js";
import type { Config } from "../config/schema.js";
import { commitBeforePush } from "./event.js";
import { describeFailure } from "./github.js";
import type { Job } from "./job.js";
import { fromRoot } from "./repository/checkout.js";
import { openCommit, openHead } from "./repository/commits.js";
import { branchTip } from "./repository/history.js";
import { besideConfig, type Commit, changedPaths, type TreeEntry } from "./repository/tree.js";

interface PathsCheck {
  /** True only if the change is known to touch neither the files that `paths` names nor Tiergate's own. */
  untouched: boolean;
  warnings: string[];
}

/** Compares the changed files with the config's `paths`, to see whether the evaluation can be skipped. */
export async function checkPaths(
  job: Job,
  config: Config,
  base: Commit | undefined,
  traces: string[] = [],
): Promise<PathsCheck> {
  if (!config.paths?.length) return { untouched: false, warnings: [] };
  try {
    const before = (await queueTarget(job)) ?? base ?? (await beforePush(job));
    const head = await openHead(job);
    const [changed, entries] = [before ? await changedPaths(before, head) : [], await head.entries()];
    const warnings = unmatchedPatterns(job.checkout.config, config.paths, entries);
    if (!before || warnings.length > 0) return { untouched: false, warnings };
    const folder = resolve(job.checkout.root, dirname(job.checkout.config));
    const given = traces.map((pattern) => fromRoot(folder, resolve(job.host.cwd, pattern)));
    const watched = watcher(job.checkout.config, config, given);
    // A submodule's files are not listed, so any of them may be the agent's.
    return { untouched: !changed.some((path) => watched(path) || entries.get(path)?.submodule), warnings };
  } catch (error) {
    job.log.warning(
      `The changed files could not be listed (${describeFailure(error)}), so all is evaluated.`,
    );
    return { untouched: false, warnings: [] };
  }
}

/** A pattern that matches nothing is probably a mistake, which leaves the files that it meant unwatched. */
function unmatchedPatterns(file: string, paths: string[], entries: Map<string, TreeEntry>): string[] {
  const files = [...entries.keys()];
  const named = files.map((path) => fromConfig(file, path));
  const submodules = files.filter((path) => entries.get(path)?.submodule);
  const folder = file.includes("/") ? `\`${dirname(file)}\`` : "the repository's root";
  return paths
    .filter((pattern) => !pattern.startsWith("!") && !named.some(namedBy([pattern])))
    .filter((pattern) => !submodules.some((path) => besideConfig(file, pattern).startsWith(`${path}/`)))
    .map(
      (pattern) =>
        `\`${pattern}\` in \`paths\` matches no file that git tracks, so every change is evaluated. Patterns start from the config's folder, which is ${folder}.`,
    );
}

/**
 * The branch that a merge queue merges into. A group's own base is only the entry ahead of it, and a queue can be set
 * to merge all its entries when the last one passes.
 */
async function queueTarget(job: Job): Promise<Commit | undefined> {
  const branch = job.event.payload.merge_group?.base_ref?.replace(/^refs\/heads\//, "");
  if (branch === undefined) return undefined;
  const tip = await branchTip(job.checkout, branch);
  if (!tip) throw new Error(`the branch ${branch} was not found`);
  return openCommit(job, tip);
}

async function beforePush(job: Job): Promise<Commit | undefined> {
  const sha = commitBeforePush(job.event);
  return sha === undefined ? undefined : openCommit(job, sha);
}

/** A path of the repository, as the config `file` would name it. */
function fromConfig(file: string, path: string): string {
  return posix.relative(posix.join("/", posix.dirname(file)), posix.join("/", path));
}

/** The config, the files of the gate's settings and the agent's own inputs are watched whatever `paths` says. */
function watcher(file: string, config: Config, traces: string[]): (path: string) => boolean {
  const inputs = [agentEntries(config), config.agent.traces ?? [], traces, config.recordings ?? []];
  const isOwn = namedBy([...Object.values(settingsPatterns(config)), ...inputs].flat());
  const isTakenIn = takenInBy(config.paths);
  return (path) => path === file || [isOwn, isTakenIn].some((is) => is(fromConfig(file, path)));
}
