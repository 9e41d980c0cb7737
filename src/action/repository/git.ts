import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Environment } from "../../io/host.js";
import { LIMITS } from "../../text/limits.js";
import { type Commit, commitOf, type TreeEntry } from "./tree.js";

export type Git = (args: string[], input?: string) => Promise<Buffer>;

const TIMEOUT_MS = 120_000;

export function gitIn(cwd: string, env: Environment): Git {
  const options = { cwd, env: { ...env, GIT_TERMINAL_PROMPT: "0" }, timeout: TIMEOUT_MS };
  return async (args, input = "") => {
    const running = promisify(execFile)("git", args, {
      ...options,
      encoding: "buffer",
      maxBuffer: LIMITS.fileBytes,
    });
    running.child.stdin?.on("error", () => {}).end(input);
    return (await running).stdout;
  };
}

/** Read from the commit itself, since `HEAD^1` does not resolve in a shallow clone. */
export async function headOf(git: Git): Promise<{ sha: string; parents: string[] }> {
  const [header = ""] = String(await git(["cat-file", "--batch"], "HEAD\n")).split("\n\n");
  const sha = /^(\w+) commit /.exec(header)?.[1];
  if (sha === undefined) throw new Error("no commit is checked out");
  return { sha, parents: header.match(/(?<=^parent )\w+$/gm) ?? [] };
}

export async function isShallow(git: Git): Promise<boolean> {
  return String(await git(["rev-parse", "--is-shallow-repository"])).trim() === "true";
}

/** Git calls a file missing when its commit is, so the commit is first proved to be here, or fetched. */
export async function gitCommit(git: Git, sha: string): Promise<Commit> {
  const prove = (): Promise<unknown> => git(["cat-file", "-e", `${sha}^{tree}`]);
  await prove().catch(() => fetchCommit(git, sha).then(prove));
  return commitOf(
    (path) => readBlob(git, `${sha}:${path}`),
    async () => parseEntries(String(await git(["ls-tree", "-r", "-z", "--full-tree", sha]))),
  );
}

/** A depth would cut the history of a full clone, which later steps may need. */
async function fetchCommit(git: Git, sha: string): Promise<void> {
  const depth = (await isShallow(git)) ? ["--depth=1"] : [];
  await git(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...depth, "origin", sha]);
}

async function readBlob(git: Git, name: string): Promise<Buffer | undefined> {
  const reply = await git(["cat-file", "--batch", "--follow-symlinks"], `${name}\n`);
  const start = reply.indexOf("\n") + 1;
  return /^\w+ blob \d+\n$/.test(reply.toString("utf8", 0, start)) ? reply.subarray(start, -1) : undefined;
}

function parseEntries(listing: string): Map<string, TreeEntry> {
  const rows = [...listing.matchAll(/\d+ (\w+) (\w+)\t([^\0]+)\0/g)];
  return new Map(rows.map(([, type, id = "", path = ""]) => [path, { id, submodule: type === "commit" }]));
}
