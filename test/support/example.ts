import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./bundle.js";

/** What `pin` wrote in the weather example. */
export const PINNED = ["tiergate.baseline.jsonl", "tiergate.recordings"];

/** Copies the weather example to `dir` as a fresh clone has it, less the files named in `without`. */
export function copyExample(dir: string, without: string[] = []): string {
  const leftOut = [".tiergate", ...without];
  cpSync(join(ROOT, "examples/weather"), dir, {
    recursive: true,
    filter: (file) => !leftOut.includes(basename(file)),
  });
  return dir;
}
