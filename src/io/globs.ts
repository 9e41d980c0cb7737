import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { glob } from "tinyglobby";
import { InputError } from "../text/errors.js";
import { isGlob, withAnyCaseEnding } from "../text/glob.js";

/** The files that paths or globs name, each once, in a fixed order. One that names no file is an error. */
export async function findFiles(patterns: readonly string[], from: string, what: string): Promise<string[]> {
  const files: string[] = [];
  for (const pattern of patterns) {
    const found = await filesAt(pattern, from);
    if (found.length === 0) {
      const problem = `No file of ${what} matches "${pattern}" in ${from}.`;
      throw new InputError(problem, `Check the path, or write the ${what} there first.`);
    }
    files.push(...found);
  }
  return [...new Set(files)];
}

async function filesAt(pattern: string, from: string): Promise<string[]> {
  const literal = resolve(from, pattern);
  if (existsSync(literal)) return [literal];
  return isGlob(pattern) ? listFiles(pattern, from) : [];
}

/** The files that match a glob, hidden ones too, as absolute paths in a fixed order. There may be none. */
export async function listFiles(pattern: string, from: string): Promise<string[]> {
  return (
    await glob(withAnyCaseEnding(pattern), { cwd: from, absolute: true, dot: true, expandDirectories: false })
  ).sort();
}
