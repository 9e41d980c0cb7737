import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { glob } from "tinyglobby";
import type { Project } from "../../config/load.js";

/** Where labels are kept, beside the config, unless `verify.labels` says otherwise. */
export const LABELS_FOLDER = "tiergate.labels";

/** The project's label files or, with no project, those in the usual folder of `cwd`. There may be none yet. */
export function labelFiles(project: Project | undefined, cwd: string): Promise<string[]> {
  return findLabelFiles(project?.config.verify?.labels ?? [LABELS_FOLDER], project?.dir ?? cwd);
}

export async function findLabelFiles(patterns: readonly string[], from: string): Promise<string[]> {
  const found = await Promise.all(patterns.map((pattern) => filesOf(pattern, from)));
  return [...new Set(found.flat())];
}

/** A folder stands for the JSONL files in it. */
async function filesOf(pattern: string, from: string): Promise<string[]> {
  const path = resolve(from, pattern);
  const literal = await stat(path).catch(() => undefined);
  if (literal?.isFile()) return [path];
  const [wanted, cwd] = literal ? ["*.jsonl", path] : [pattern, from];
  return (await glob(wanted, { cwd, absolute: true, dot: true, expandDirectories: false })).sort();
}
