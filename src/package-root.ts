import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The installed package's folder. Both this file and the bundle's files stand one level below it. */
const PACKAGE_ROOT: string = dirname(dirname(fileURLToPath(import.meta.url)));

/** A file that ships with the package. Built at run time, so that the bundler does not copy it. */
export function packagePath(...parts: string[]): string {
  return join(...[PACKAGE_ROOT, ...parts]);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string }).version;
}
