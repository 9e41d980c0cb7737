// Commits are read with git where it has them or can fetch them, and through GitHub's API otherwise.

import { buffer } from "node:stream/consumers";
import * as z from "zod";
import { type Api, httpStatus } from "../github.js";
import type { Job } from "../job.js";
import { blobId } from "./blobs.js";
import {
  type Checkout,
  type CommitHeader,
  type Git,
  headCommit,
  isShallow,
  succeeds,
  tryGit,
} from "./checkout.js";
import { type Commit, createCommit, type TreeEntry } from "./tree.js";

export function openCommit({ checkout, api }: Job, sha: string): Promise<Commit> {
  return gitCommit(checkout.git, sha).catch(() => apiCommit(api, checkout, sha));
}

/** The commit that is checked out. */
export async function openHead(job: Job): Promise<Commit> {
  return openCommit(job, (await checkedOut(job)).sha);
}

/** The commit that a pull request or a merge group would land on. */
export async function baseSha(job: Job): Promise<string> {
  const { merge_group: group, pull_request: pull } = job.event.payload;
  if (group) return group.base_sha;
  // The payload's base can be older than the test merge's, so it is used only if no test merge is checked out.
  const base = mergeSides(await checkedOut(job), pull?.head.sha)?.base ?? pull?.base.sha;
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

/** On a runner without git, `actions/checkout` unpacks an archive of the event's commit. */
export async function checkedOut({ checkout, api, event }: Job): Promise<CommitHeader> {
  return (await headCommit(checkout.git)) ?? describeCommit(api, event.sha ?? "");
}

export async function describeCommit({ client, repo }: Api, ref: string): Promise<CommitHeader> {
  const { data } = await client.rest.repos.getCommit({ ...repo, ref, per_page: 1 });
  return { sha: data.sha, parents: data.parents.map(({ sha }) => sha) };
}

/** The last commit that two commits share. */
export async function mergeBase({ client, repo }: Api, base: string, head: string): Promise<string> {
  const span = { ...repo, basehead: `${base}...${head}`, per_page: 1 };
  return (await client.rest.repos.compareCommitsWithBasehead(span)).data.merge_base_commit.sha;
}

/** Whether `commit` is `tip` or comes before it. Undefined if neither git, in a shallow clone, nor the API can tell. */
export async function hasInHistory(
  { checkout: { git }, api }: Job,
  tip: string,
  commit: string,
): Promise<boolean | undefined> {
  if (await succeeds(git, "merge-base", "--is-ancestor", commit, tip)) return true;
  const hasBoth = await succeeds(git, "rev-parse", `${commit}^{commit}`, `${tip}^{commit}`);
  if (hasBoth && !(await isShallow(git))) return false;
  return (await mergeBase(api, commit, tip).catch(() => undefined))?.startsWith(commit);
}

/** Where a branch is now or, if GitHub cannot be asked, where it was at the checkout. */
export async function branchTip(
  { checkout: { git }, api }: Job,
  branch: string,
): Promise<string | undefined> {
  const hashIn = (printed: string | undefined): string | undefined => /^\w+/.exec(printed ?? "")?.[0];
  return (
    hashIn(await tryGit(git, "ls-remote", "origin", `refs/heads/${branch}`)) ??
    (await describeCommit(api, `heads/${branch}`).catch(() => undefined))?.sha ??
    hashIn(await tryGit(git, "rev-parse", "--verify", `refs/remotes/origin/${branch}`))
  );
}

/** Whether git has a commit, after fetching it if need be. */
export async function hasCommit(git: Git, sha: string): Promise<boolean> {
  const isHere = (): Promise<boolean> => succeeds(git, "cat-file", "-e", `${sha}^{tree}`);
  if (await isHere()) return true;
  // A depth would cut the history of a full clone, which later steps may need.
  const depth = (await isShallow(git)) ? ["--depth=1"] : [];
  await tryGit(git, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...depth, "origin", sha);
  return isHere();
}

/** Git also calls a file missing when its whole commit is missing, so first make sure that the commit is here. */
async function gitCommit(git: Git, sha: string): Promise<Commit> {
  if (!(await hasCommit(git, sha))) throw new Error(`git does not have the commit ${sha}`);
  return createCommit(
    (path) => readByGit(git, sha, path),
    () => listByGit(git, sha),
  );
}

async function readByGit(git: Git, sha: string, path: string): Promise<Buffer | undefined> {
  const reply = await git(["cat-file", "--batch", "--follow-symlinks"], `${sha}:${path}\n`);
  const start = reply.indexOf("\n") + 1;
  return /^\w+ blob \d+\n$/.test(reply.toString("utf8", 0, start)) ? reply.subarray(start, -1) : undefined;
}

async function listByGit(git: Git, sha: string): Promise<Map<string, TreeEntry>> {
  const listing = String(await git(["ls-tree", "-r", "-z", "--full-tree", sha]));
  const rows = [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)];
  return new Map(rows.map(([, mode = "", id = "", path = ""]) => [path, treeEntry(mode, id)]));
}

function treeEntry(mode: string, id: string): TreeEntry {
  return { id, submodule: mode === "160000", link: mode === "120000" };
}

/** A token has about 1,000 requests an hour, so the API is asked only for files that the checkout lacks. */
function apiCommit(api: Api, checkout: Checkout, sha: string): Commit {
  let commitExists: Promise<unknown> | undefined;
  const read = async (path: string): Promise<Buffer | undefined> => {
    const entries = await commit.entries().catch(() => undefined);
    if (!entries || passesLink(entries, path)) return ask(path, entries);
    const entry = entries.get(path);
    if (!entry || entry.submodule) return undefined;
    return (await readFromCheckout(checkout, path, entry.id)) ?? ask(path, entries);
  };
  const ask = async (path: string, entries?: Map<string, TreeEntry>): Promise<Buffer | undefined> => {
    const found = await readByApi(api, sha, path).catch((error) => {
      if (httpStatus(error) !== 404) throw error;
    });
    if (Buffer.isBuffer(found)) return found;
    if (found === "symlink" || found === "submodule") return undefined;
    // The API also answers 404 for an unknown commit, and for a repository that the token cannot see. So check the
    // commit's file list, or at least that the commit exists, before calling the file missing.
    if (entries?.get(path)?.submodule === false)
      throw new Error(`the API lists ${path}, and does not give it`);
    if (!entries) {
      commitExists ??= describeCommit(api, sha);
      await commitExists;
    }
    return undefined;
  };
  const commit = createCommit(read, () => listByApi(api, sha));
  return commit;
}

function passesLink(entries: Map<string, TreeEntry>, path: string): boolean {
  return path.split("/").some((_, at, parts) => entries.get(parts.slice(0, at + 1).join("/"))?.link);
}

/** The content that has the hash `id`: the file itself or, if a checkout changed its line ends, git's copy. */
async function readFromCheckout(checkout: Checkout, path: string, id: string): Promise<Buffer | undefined> {
  const file = await checkout.read(path);
  if (file && blobId(file) === id) return file;
  return checkout.git(["cat-file", "blob", id]).catch(() => undefined);
}

const contentSchema = z.union([
  z.object({ type: z.literal("file"), encoding: z.enum(["base64", "none"]), content: z.string() }),
  z.object({ type: z.enum(["dir", "symlink", "submodule"]) }),
  z.array(z.unknown()).transform(() => ({ type: "dir" as const })),
]);

/** A file's content, or the kind of thing that is there instead of a file. */
async function readByApi(
  { client, repo }: Api,
  ref: string,
  path: string,
): Promise<Buffer | "dir" | "symlink" | "submodule"> {
  const file = { ...repo, path, ref };
  const answer = await client.rest.repos.getContent({ ...file, mediaType: { format: "object" } });
  const { data } = contentSchema.safeParse(answer.data);
  if (!data) throw new Error(`the API's answer for ${path} describes no file or folder`);
  if (data.type !== "file") return data.type;
  if (data.encoding === "base64") return Buffer.from(data.content, "base64");
  // Over 1 MB, a file comes only in the raw form.
  const asStream = { mediaType: { format: "raw" }, request: { parseSuccessResponseBody: false } };
  const raw = await client.rest.repos.getContent({ ...file, ...asStream });
  return buffer(raw.data as unknown as NodeJS.ReadableStream);
}

async function listByApi({ client, repo }: Api, sha: string): Promise<Map<string, TreeEntry>> {
  const { data } = await client.rest.git.getTree({ ...repo, tree_sha: sha, recursive: "1" });
  if (data.truncated) throw new Error("the repository has more files than the API lists");
  const files = data.tree.filter(({ type }) => type !== "tree");
  return new Map(files.map(({ path, sha: id, mode }) => [path, treeEntry(mode, id)]));
}
