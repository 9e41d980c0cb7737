import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { promisify } from "node:util";
import { messageOf } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { type Environment, repositoryRoot } from "./host.js";

/** Gives what a git command prints. If it fails, the error has git's own words. */
export type Git = (args: string[], input?: string) => Promise<Buffer>;

const TIMEOUT_MS = 120_000;

export function gitIn(cwd: string, env: Environment): Git {
  const options = { cwd, env, timeout: TIMEOUT_MS, maxBuffer: LIMITS.fileBytes, encoding: "buffer" } as const;
  return async (args, input = "") => {
    const running = promisify(execFile)("git", args, options);
    running.child.stdin?.on("error", () => {}).end(input);
    try {
      return (await running).stdout;
    } catch (error) {
      throw new Error(String((error as { stderr?: Buffer }).stderr ?? "").trim() || messageOf(error));
    }
  };
}

/** What a git command prints, or undefined if it fails. */
export function tryGit(git: Git, ...args: string[]): Promise<string | undefined> {
  return git(args).then(String, () => undefined);
}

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
  const git = gitIn(root, env);
  return { root, ask: (args, input) => git(args, input).then(String, () => undefined) };
}

/** The ids of files, by path, in what `ls-files --stage -z` or `ls-tree -r -z` printed. */
export function idsIn(listing: string): Map<string, string> {
  const entries = listing.matchAll(/\d+ (?:\w+ )?([0-9a-f]{40,})(?: \d)?\t([^\0]+)\0/g);
  return new Map([...entries].map(([, id, path]) => [path as string, id as string]));
}
