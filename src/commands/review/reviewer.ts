import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import type { Project } from "../../config/load.js";
import type { Host } from "../../io/host.js";
import { snakeCase } from "../../io/table-cells.js";
import { LABELS_FOLDER } from "../../run/labels.js";
import { InputError } from "../../text/errors.js";
import { isGlob, pathMatcher, splitGlob } from "../../text/glob.js";
import { head, oneLine } from "../../text/safe.js";

const LONGEST_FILE_NAME = 60;

/** The name that was given, else git's, else the account's. */
export async function reviewerName(
  given: string | undefined,
  { dir }: Project,
  { env }: Host,
): Promise<string> {
  const fromGit = (): Promise<string> =>
    promisify(execFile)("git", ["config", "user.name"], { cwd: dir, env }).then(
      ({ stdout }) => stdout,
      () => "",
    );
  const name = oneLine(given ?? ((await fromGit()) || env.USER || env.USERNAME || ""));
  if (name !== "") return name;
  throw new InputError("A label says who gave it, and no name is known.", "Give yours with --by.");
}

/**
 * Where a reviewer's labels go: always a file that the project reads back. Each reviewer has one of their own,
 * unless the config names a single file, so that two branches never conflict.
 */
export function reviewerFile(by: string, { config, dir, file }: Project): string {
  const own = `${head(snakeCase(by), LONGEST_FILE_NAME).replaceAll("_", "-") || "reviewer"}.jsonl`;
  const places = config.verify?.labels ?? [LABELS_FOLDER];
  const found = places.flatMap((place) => fileAt(place, own, dir) ?? []);
  const chosen = found.find((path) => path.endsWith(own)) ?? found[0];
  if (chosen !== undefined) return chosen;
  const mend = `Add a folder to it, such as ${LABELS_FOLDER}.`;
  throw new InputError("verify.labels names no place for a new file of labels.", mend, { file });
}

function fileAt(place: string, own: string, dir: string): string | undefined {
  const path = resolve(dir, place);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing) return existing.isDirectory() ? join(path, own) : path;
  const { base, glob } = splitGlob(place);
  if (isGlob(place)) return pathMatcher(glob)(own) ? resolve(dir, base, own) : undefined;
  return /\.jsonl$/i.test(place) ? path : join(path, own);
}
