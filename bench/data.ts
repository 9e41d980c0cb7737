import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { packagePath } from "../src/io/host.js";

/** The bundled CLI: that in `dist`, or in the folder that TIERGATE_DIST names. */
export const CLI = packagePath(process.env.TIERGATE_DIST ?? "dist", "cli.js");

/** A folder of the public data. Without the data, the bench says so and ends. */
export function dataFolder(name: string): string {
  const root = process.env.TIERGATE_DATA;
  if (root) return resolve(root, name);
  console.log("Skipped: set TIERGATE_DATA to the folder of public data (see docs/benchmarks.md).");
  process.exit(0);
}

/** A folder to write in, removed when the bench ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "tiergate-bench-"));
  process.setMaxListeners(0).on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
