import { posix } from "node:path";
import { globInside, pathMatcher } from "../../text/glob.js";

/** One version of the repository's files. Paths are from its root, with forward slashes. */
export interface Tree {
  /** Undefined means that there is no such file. A file that cannot be read is an error. */
  read: (path: string) => Promise<Buffer | undefined>;
  glob: (pattern: string) => Promise<string[]>;
}

export interface TreeEntry {
  /** The hash of the content, or of a submodule's commit. */
  id: string;
  submodule: boolean;
  link: boolean;
}

export interface Commit extends Tree {
  entries: () => Promise<Map<string, TreeEntry>>;
}

export function createCommit(read: Tree["read"], list: Commit["entries"]): Commit {
  let listed: ReturnType<typeof list> | undefined;
  const entries = (): ReturnType<typeof list> => {
    listed ??= list();
    return listed;
  };
  return {
    entries,
    read: async (path) => {
      const all = await entries();
      const entry = all.get(path);
      const isUnderLink = (): boolean => [...all].some(([at, { link }]) => link && path.startsWith(`${at}/`));
      if (!isInside(path) || !(entry || isUnderLink())) return undefined;
      const content = await read(path);
      // A partial clone fetches each file when it is read, and git calls it missing if that fails.
      if (!content && entry && !entry.link && !entry.submodule)
        throw new Error(`git lists ${path}, and does not give it`);
      return content;
    },
    glob: async (pattern) => [...(await entries()).keys()].filter(pathMatcher(pattern)),
  };
}

/** Whether a path from the repository's root stays inside the repository. */
export function isInside(path: string): boolean {
  return !posix.isAbsolute(path) && !/^\.\.(\/|$)|[\n\0]/.test(path);
}

/** A path that a config gives, from the repository's root. */
export function besideConfig(config: string, path: string): string {
  return posix.isAbsolute(path) ? path : posix.join(posix.dirname(config), path);
}

/** The same for a glob, which may start with `!`. */
export function globBesideConfig(config: string, pattern: string): string {
  const [, not = "", rest = ""] = /^(!?)(.*)$/s.exec(pattern) ?? [];
  return not + (posix.isAbsolute(rest) ? rest : globInside(posix.dirname(config), rest));
}

export async function changedPaths(before: Commit, after: Commit): Promise<string[]> {
  const [old, now] = await Promise.all([before.entries(), after.entries()]);
  const paths = [...new Set([...old.keys(), ...now.keys()])];
  return paths.filter((path) => old.get(path)?.id !== now.get(path)?.id);
}
