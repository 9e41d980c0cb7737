import { type Command, InvalidArgumentError } from "commander";
import type { Host } from "../io/host.js";
import type { Style } from "../report/columns.js";

export interface CommandOutput {
  /** Printed with `--json`. */
  json: unknown;
  /** Printed without it. */
  text: () => string;
  exitCode?: number;
}

/** What a command's file is given. It loads the engine inside its action, so that other commands start fast. */
export interface Cli {
  host: Host;
  style: Style;
  /** Adds a command, which takes `--json`. */
  command: (name: string, summary: string) => Command;
  /** Prints the result, masked, and sets the exit code. */
  finish: (outcome: CommandOutput) => void;
  /** A line for a person to read while the command works. It goes to standard error. */
  say: (line: string) => void;
}

export const CONFIG_FLAG = ["--config <file>", "the config file (default: tiergate.yml)"] as const;

export function wholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError("Give a whole number.");
  return Number(value);
}

export function countOfOneOrMore(value: string): number {
  if (wholeNumber(value) === 0) throw new InvalidArgumentError("Give a whole number of 1 or more.");
  return Number(value);
}

/** A share, typed as `0.1` or `10%`. */
export function shareOfOne(value: string): number {
  const share = value.endsWith("%") ? Number(value.slice(0, -1)) / 100 : Number(value);
  if (value.trim() === "" || !(share >= 0 && share <= 1)) {
    throw new InvalidArgumentError("Give a share from 0 to 1, such as 0.1 or 10%.");
  }
  return share;
}
