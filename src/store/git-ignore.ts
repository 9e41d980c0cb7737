// Runs hold whole conversations, so whatever writes one also keeps it out of `git add -A`.

import { appendFile, readdir, readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { unwritable, writeWhole } from "../io/write.js";

const FILE = ".gitignore";

/** Has git ignore all of a folder that only Tiergate writes to. */
export async function ignoreFolder(folder: string): Promise<void> {
  if ((await linesIn(folder)) === undefined) await writeWhole(join(folder, FILE), "*\n");
}

/** Has git ignore the files that Tiergate writes in `folder`. A user may have named it, and keep other files in it. */
export async function ignoreFiles(folder: string, names: string[]): Promise<void> {
  if (basename(dirname(folder)) === ".tiergate") return ignoreFolder(folder);
  const lines = await linesIn(folder);
  if (lines?.includes("*")) return;
  const missing = names.map((name) => `/${name}`).filter((line) => !lines?.includes(line));
  if (missing.length === 0) return;
  const file = join(folder, FILE);
  if (lines) {
    const added = `${lines.at(-1) === "" ? "" : "\n"}${missing.join("\n")}\n`;
    return appendFile(file, added).catch((error) => Promise.reject(unwritable(file, error)));
  }
  // Beside a user's files, the list may become theirs too, so there it does not hide itself.
  const present = await readdir(folder).catch(() => []);
  const isOwn = present.every((name) => name.startsWith(".tiergate") || names.includes(name));
  await writeWhole(file, `${[...(isOwn ? [`/${FILE}`] : []), ...missing].join("\n")}\n`);
}

async function linesIn(folder: string): Promise<string[] | undefined> {
  const text = await readFile(join(folder, FILE), "utf8").catch(() => undefined);
  return text?.split(/\r?\n/);
}
