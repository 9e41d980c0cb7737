import { type Command, InvalidArgumentError } from "commander";
import type { Host } from "../io/host.js";
import type { Style } from "../report/terminal.js";

/** What a command is given. Each loads its own code with `import()` when it runs, so that the others start fast. */
export interface Cli {
  host: Host;
  /** Adds a command that works on a project. It takes `--config` and `--json`. */
  command: (name: string, summary: string) => Command;
  /** Adds a command that reads no config. It takes `--json`. */
  bareCommand: (name: string, summary: string) => Command;
  /** Prints the result with secrets masked, as JSON under `--json` and otherwise through `render`. */
  finish: <T>(result: T, render: (result: T, style: Style) => string, exitCode?: number) => void;
  /** A line for a person to read while the command works. It goes to standard error. */
  say: (line: string) => void;
}

export function wholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError("Give a whole number.");
  return Number(value);
}

export function oneOrMore(value: string): number {
  if (wholeNumber(value) === 0) throw new InvalidArgumentError("Give a whole number of 1 or more.");
  return Number(value);
}

/** A share, typed as `0.1` or `10%`. */
export function share(value: string): number {
  const number = value.endsWith("%") ? Number(value.slice(0, -1)) / 100 : Number(value);
  if (value.trim() === "" || !(number >= 0 && number <= 1)) {
    throw new InvalidArgumentError("Give a share from 0 to 1, such as 0.1 or 10%.");
  }
  return number;
}
