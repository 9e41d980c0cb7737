import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Environment } from "../io/host.js";
import { NPX } from "../text/commands.js";
import { placeFrom } from "../text/errors.js";

function realPath(path: string): string | undefined {
  return existsSync(path) ? realpathSync(path) : undefined;
}

function foldersUp(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

/**
 * The words that start this same `script` in the user's own shell. `npx` is named only where the project has installed
 * it, since anywhere else `npx` would download whatever the registry has under that name.
 */
export function programOf(script: string, cwd: string, env: Environment): string[] {
  const real = realPath(script) ?? script;
  const isAt = (...parts: string[]): boolean => realPath(join(...parts)) === real;
  const isInstalledIn = (folder: string): boolean => isAt(folder, "node_modules/tiergate/dist/cli.js");
  // npm puts these on the path only while it runs a script.
  const path = (env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  // On Windows a global install is a batch file, beside a folder of packages.
  if (
    path.some(
      (folder) =>
        isAt(folder, "tiergate") || (isInstalledIn(folder) && existsSync(join(folder, "tiergate.cmd"))),
    )
  )
    return ["tiergate"];
  if (foldersUp(cwd).some(isInstalledIn)) return NPX;
  return ["node", placeFrom(cwd, { file: real }).file];
}
