import { execFile } from "node:child_process";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { promisify } from "node:util";
import { listFiles } from "../../io/globs.js";
import type { Environment, Host } from "../../io/host.js";
import { LIMITS } from "../../text/limits.js";
import { isInside, type Tree } from "./tree.js";

export type Git = (args: string[], input?: string) => Promise<Buffer>;

/** The files on the runner, which are what a run uses. */
export interface Checkout extends Tree {
  root: string;
  /** The config file, from the root. */
  config: string;
  git: Git;
}

export interface CommitHeader {
  sha: string;
  parents: string[];
}

const GIT_TIMEOUT_MS = 120_000;

/** The repository may be in a folder of the workspace. If git finds none, the workspace is the root. */
export async function openCheckout(configPath: string, host: Host): Promise<Checkout> {
  const file = resolve(host.cwd, configPath);
  const answer = await tryGit(
    gitIn(dirname(file), host.env),
    "rev-parse",
    "--show-toplevel",
    "--show-prefix",
  );
  const [top, prefix] = answer?.split("\n") ?? [];
  const root = top ?? host.cwd;
  return {
    root,
    config: top ? `${prefix}${basename(file)}` : fromRoot(root, file),
    git: gitIn(root, host.env),
    read: async (path) => {
      const found = isInside(path) && (await stat(join(root, path)).catch(() => undefined))?.isFile();
      return found ? readFile(join(root, path)) : undefined;
    },
    glob: async (pattern) => (await listFiles(pattern, root)).map((path) => fromRoot(root, path)),
  };
}

export function fromRoot(root: string, file: string): string {
  return relative(root, file).split(sep).join("/");
}

function gitIn(cwd: string, env: Environment): Git {
  const limits = { timeout: GIT_TIMEOUT_MS, maxBuffer: LIMITS.fileBytes };
  const options = { ...limits, cwd, env: { ...env, GIT_TERMINAL_PROMPT: "0" }, encoding: "buffer" } as const;
  return async (args, input = "") => {
    const running = promisify(execFile)("git", args, options);
    running.child.stdin?.on("error", () => {}).end(input);
    return (await running).stdout;
  };
}

/** What a git command prints, or undefined if it fails. */
export function tryGit(git: Git, ...args: string[]): Promise<string | undefined> {
  return git(args).then(String, () => undefined);
}

export async function succeeds(git: Git, ...args: string[]): Promise<boolean> {
  return (await tryGit(git, ...args)) !== undefined;
}

/** The checked-out commit, if git can tell. The parents come from its header, as `HEAD^1` fails in a shallow clone. */
export async function headCommit(git: Git): Promise<CommitHeader | undefined> {
  const [header = ""] = (await git(["cat-file", "--batch"], "HEAD\n").then(String, () => "")).split("\n\n");
  const sha = /^(\w+) commit /.exec(header)?.[1];
  return sha === undefined ? undefined : { sha, parents: header.match(/(?<=^parent )\w+$/gm) ?? [] };
}

export async function isShallow(git: Git): Promise<boolean> {
  return (await tryGit(git, "rev-parse", "--is-shallow-repository"))?.trim() === "true";
}
