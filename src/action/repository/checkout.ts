import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { listFiles } from "../../io/globs.js";
import type { Host } from "../../io/host.js";
import { type Git, gitIn } from "./git.js";
import { isInside, type Tree } from "./tree.js";

/** The files on the runner, which are what a run uses. */
export interface Checkout extends Tree {
  root: string;
  /** The config file, from the root. */
  config: string;
  git: Git;
}

/** The repository may stand in a folder of the workspace. Where git is of no use, it is the workspace. */
export async function openCheckout(configPath: string, host: Host): Promise<Checkout> {
  const file = resolve(host.cwd, configPath);
  const asked = gitIn(dirname(file), host.env)(["rev-parse", "--show-toplevel", "--show-prefix"]);
  const [top, prefix] = (await asked.then(String, () => undefined))?.split("\n") ?? [];
  const root = top ?? host.cwd;
  return {
    root,
    config: top ? `${prefix}${basename(file)}` : fromRoot(root, file),
    git: gitIn(root, host.env),
    read: async (path) => {
      const found = isInside(path) && (await stat(join(root, path)).catch(() => undefined))?.isFile();
      return found ? readFile(join(root, path)) : undefined;
    },
    glob: async (pattern) => (await listFiles(pattern, root)).map((file) => fromRoot(root, file)),
  };
}

export function fromRoot(root: string, file: string): string {
  return relative(root, file).split(sep).join("/");
}
