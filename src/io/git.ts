import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { promisify } from "node:util";
import { LIMITS } from "../text/limits.js";
import { type Environment, repositoryRoot } from "./host.js";

/** The git repository that a project is in. Paths that it takes and gives are from `root`. */
export interface Repository {
  root: string;
  /** What a git command prints, or undefined if it fails. */
  ask: (args: string[], input?: string) => Promise<string | undefined>;
}

/** Undefined outside a repository, which is found without starting git. */
export async function repositoryOf(folder: string, env: Environment): Promise<Repository | undefined> {
  const root = repositoryRoot(await realpath(folder));
  if (root === undefined) return undefined;
  const ask = async (args: string[], input = ""): Promise<string | undefined> => {
    const running = promisify(execFile)("git", args, { cwd: root, env, maxBuffer: LIMITS.fileBytes });
    running.child.stdin?.on("error", () => {}).end(input);
    return (await running.catch(() => undefined))?.stdout;
  };
  return { root, ask };
}

/** The ids of files, by path, in what `ls-files --stage -z` or `ls-tree -r -z` printed. */
export function idsIn(listing: string): Map<string, string> {
  const entries = listing.matchAll(/\d+ (?:\w+ )?([0-9a-f]{40,})(?: \d)?\t([^\0]+)\0/g);
  return new Map([...entries].map(([, id, path]) => [path as string, id as string]));
}
