import { posix } from "node:path";
import type { Config } from "../../config/schema.js";
import type { Job } from "../job.js";
import { openCommit, openHead } from "../repository/commits.js";
import { besideConfig, type Commit, type Tree } from "../repository/tree.js";
import type { Bar, BarFile, Change } from "../settings/bar.js";
import { barChanges, subjectOf } from "../settings/changes.js";
import { barNotices } from "../settings/notices.js";
import { barPatterns, configIn, readBar } from "./bar-files.js";
import type { Base } from "./base.js";

export interface MovedBar {
  changes: Change[];
  /** What a reviewer should know, and need not approve. */
  notices: string[];
  /** The base's baseline, if it has one that can be read. */
  baseline: Buffer | undefined;
}

/** What the checked-out pull request changes in the base's bar. */
export async function movedBar(job: Job, base: Base, config: Config): Promise<MovedBar> {
  const after = await readBar(job.checkout, { path: job.checkout.config, config });
  return compare(base, after, await openHead(job));
}

/** What an approval would have been for at an earlier head, against the commit that this head branched from. */
export async function subjectAt(job: Job, base: Base, sha: string): Promise<string> {
  const { client, repo } = job.api;
  const span = { ...repo, basehead: `${base.sha}...${sha}`, per_page: 1 };
  const fork = (await client.rest.repos.compareCommitsWithBasehead(span)).data.merge_base_commit.sha;
  const [commit, head] = [await openCommit(job, fork), await openCommit(job, sha)];
  const path = job.checkout.config;
  const config = await configIn(head, path);
  if (typeof config === "string") return config;
  const then = { ...base, commit, config: await configIn(commit, base.path) };
  return subjectOf((await compare(then, await readBar(head, { path, config }), head)).changes);
}

async function compare(base: Base, after: Bar, head: Commit): Promise<MovedBar> {
  const config = typeof base.config === "string" ? after.config : base.config;
  const before = await readBar(base.commit, { path: base.path, config });
  const notices = barNotices(before, after);
  if (base.config === "missing" && before.baseline === "missing")
    return { changes: [], notices, baseline: undefined };
  const mended = {
    sentence: "The base's config cannot be read, so any key may have changed.",
    now: after.config,
  };
  const changes = [
    ...(base.config === "unreadable" ? [mended] : []),
    ...barChanges(before, { ...after, files: await inGit(after.files, before, head) }),
    ...(await hiddenChanges(base.commit, head, after)),
  ];
  return { changes, notices, baseline: await baselineOf(base.commit, before) };
}

/** A file that is in neither commit, such as a build's output or an interpreter, would look new in every pull request. */
async function inGit(files: BarFile[], before: Bar, head: Commit): Promise<BarFile[]> {
  const known = new Set([...before.files.map(({ path }) => path), ...(await head.entries()).keys()]);
  const kept: BarFile[] = [];
  // A file behind a link to a folder is not listed, but can be read.
  for (const file of files) if (known.has(file.path) || (await head.read(file.path))) kept.push(file);
  return kept;
}

function baselineOf(tree: Tree, { baseline, path, config }: Bar): ReturnType<Tree["read"]> | undefined {
  return typeof baseline === "string" ? undefined : tree.read(besideConfig(path, config.baseline));
}

/** What the files on the runner do not show: a submodule that holds part of the bar, and judge's replies in git. */
async function hiddenChanges(base: Commit, head: Commit, { path: file, config }: Bar): Promise<Change[]> {
  const guarded = Object.values(barPatterns(config)).flatMap((all) =>
    all.map((one) => besideConfig(file, one)),
  );
  const cache = config.cache && besideConfig(file, config.cache);
  const changes: Change[] = [];
  for (const [path, { id, submodule }] of await head.entries()) {
    // An entry that the cache's folder is within is a link, which can lead anywhere.
    const counts = submodule
      ? [...guarded, cache].some((one) => one && isWithin(one, path))
      : cache && (isWithin(path, cache) || isWithin(cache, path));
    if (!counts || (await base.entries()).get(path)?.id === id) continue;
    const sentence = submodule
      ? `The submodule \`${path}\`, which holds part of the bar, moves to another commit.`
      : `The file \`${path}\` is committed to the judge's cache, where it would stand in for the judge.`;
    changes.push({ sentence, now: [path, id] });
  }
  return changes;
}

function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(posix.join(folder, "/"));
}
