import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { type Git, gitIn, tryGit } from "../../io/git.js";
import { listFiles } from "../../io/globs.js";
import type { Environment, Host } from "../../io/host.js";
import { type CommitHeader, gitEnvironment, readHeader } from "./git.js";
import { type Commit, isInside, type Tree } from "./tree.js";

/** The files on the runner, which are what a run uses. */
export interface Checkout extends Tree {
  root: string;
  /** The config file, from the root. */
  config: string;
  git: Git;
  /** The commit that is checked out, if this is a repository. */
  head: CommitHeader | undefined;
  /** The commits that were read so far, by their hashes. */
  opened: Map<string, Commit>;
  /** What `git` runs in. It holds the token. */
  env: Environment;
  /** Where to fetch from, in order. The second serves a checkout whose `origin` needs an SSH key, or is a fork. */
  remotes: string[];
}

/** The repository may be in a folder of the workspace. If git finds none, the workspace is the root. */
export async function openCheckout(
  configPath: string,
  host: Host,
  token: string | undefined,
): Promise<Checkout> {
  const file = resolve(host.cwd, configPath);
  const env = gitEnvironment(host.env, token);
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = env;
  const answer = await tryGit(gitIn(dirname(file), env), "rev-parse", "--show-toplevel", "--show-prefix");
  const [top, prefix] = answer?.split("\n") ?? [];
  const root = top ?? host.cwd;
  const git = gitIn(root, env);
  return {
    root,
    config: top ? `${prefix}${basename(file)}` : fromRoot(root, file),
    git,
    head: await readHeader(git, "HEAD"),
    opened: new Map(),
    env,
    remotes: ["origin", ...(server ? [`${server}/${repository}`] : [])],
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
