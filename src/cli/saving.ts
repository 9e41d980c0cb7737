import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Saving } from "../commands/ratings/saving.js";
import type { Cli } from "./cli.js";

/**
 * Says that a command's file was not written, and gives the exit code. That is an error where the user asked for the
 * file, or where an older one stays in force. Otherwise the printed result may be all that was wanted.
 */
export function exitCodeOf(saved: Saving | null, wasAskedFor: boolean, cli: Cli): number {
  if (saved?.state !== "failed") return 0;
  const matters = wasAskedFor || existsSync(resolve(cli.host.cwd, saved.file));
  cli.say(`${matters ? "Error" : "Warning"}: ${saved.file} was not written. ${saved.why}`);
  return matters ? 2 : 0;
}
