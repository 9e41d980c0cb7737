import type { Git } from "../../io/git.js";
import type { Job } from "../job.js";
import type { Checkout } from "./checkout.js";
import { type CommitHeader, isShallow, succeeds } from "./git.js";
import { type Commit, createCommit, type TreeEntry } from "./tree.js";

/** A commit's files, which are fetched if git lacks them. */
export async function openCommit({ checkout }: Job, sha: string): Promise<Commit> {
  const { git, head, opened } = checkout;
  let commit = opened.get(sha);
  if (!commit) {
    if (sha !== head?.sha) await fetchCommit(checkout, sha);
    commit = createCommit(
      (path) => readFile(git, sha, path),
      () => listFiles(git, sha),
    );
    opened.set(sha, commit);
  }
  return commit;
}

/** The commit that is checked out. */
export async function openHead(job: Job): Promise<Commit> {
  return openCommit(job, checkedOut(job).sha);
}

/** The commit that a pull request or a merge group would land on. */
export function baseSha(job: Job): string {
  const { merge_group: group, pull_request: pull } = job.event.payload;
  if (group) return group.base_sha;
  // The payload's base can be older than the test merge's, so it is used only if no test merge is checked out.
  const base = mergeSides(checkedOut(job), pull?.head.sha)?.base ?? pull?.base.sha;
  if (base === undefined) throw new Error("the event names no base commit");
  return base;
}

/** The two sides of a pull request's merge. GitHub puts the base first, and a job that merges for itself may not. */
export function mergeSides(
  { sha, parents: [first, second] }: CommitHeader,
  pullHead: string | undefined,
): { base: string; head: string } | undefined {
  if (!first || !second || sha === pullHead) return undefined;
  return first === pullHead ? { base: second, head: first } : { base: first, head: second };
}

/** On a runner without git, `actions/checkout` unpacks an archive, which has no commits. */
export function checkedOut({ checkout: { head } }: Job): CommitHeader {
  if (!head) throw new Error("the workspace is not a git repository");
  return head;
}

/** Fetches a commit, unless git has it. Throws if no remote gives it. */
export async function fetchCommit({ git, remotes }: Checkout, sha: string): Promise<void> {
  if (await succeeds(git, "cat-file", "-e", `${sha}^{tree}`)) return;
  // A depth would cut the history of a full clone, which later steps may need.
  const depth = (await isShallow(git)) ? ["--depth=1"] : [];
  let failure: unknown;
  for (const remote of remotes) {
    try {
      await git(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...depth, remote, sha]);
      return;
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

async function readFile(git: Git, sha: string, path: string): Promise<Buffer | undefined> {
  const reply = await git(["cat-file", "--batch", "--follow-symlinks"], `${sha}:${path}\n`);
  const start = reply.indexOf("\n") + 1;
  return /^\w+ blob \d+\n$/.test(reply.toString("utf8", 0, start)) ? reply.subarray(start, -1) : undefined;
}

async function listFiles(git: Git, sha: string): Promise<Map<string, TreeEntry>> {
  const listing = String(await git(["ls-tree", "-r", "-z", "--full-tree", sha]));
  const rows = [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)];
  return new Map(
    rows.map(([, mode, id = "", path = ""]) => [
      path,
      { id, submodule: mode === "160000", link: mode === "120000" },
    ]),
  );
}
