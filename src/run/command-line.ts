import { relative } from "node:path";
import { CONFIG_FILE } from "../config/load.js";
import type { Setup } from "./setup.js";

export function configPath({ project, host }: Pick<Setup, "project" | "host">): string {
  return relative(host.cwd, project.file).replaceAll("\\", "/");
}

/** A command for this project that a user can paste into a shell. */
export function commandLine(
  name: string,
  setup: Pick<Setup, "project" | "host">,
  flags: string[] = [],
): string {
  const config = configPath(setup);
  const words = ["tiergate", name, ...(config === CONFIG_FILE ? [] : ["--config", config]), ...flags];
  return words
    .map((word) => (/^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}
