import { Command, CommanderError } from "commander";
import { createHost, type Environment, packageVersion } from "../io/host.js";
import { InputError, messageOf } from "../text/errors.js";
import { maskDeep } from "../text/mask.js";
import { printable, withoutCommands } from "../text/safe.js";
import type { Cli } from "./cli.js";
import { COMMANDS } from "./commands.js";
import { progressDisplay } from "./progress.js";

type Stream = NodeJS.WritableStream & { isTTY?: boolean; columns?: number };

export interface Terminal {
  cwd: string;
  env: Environment;
  stdout: Stream;
  stderr: Stream;
  signal?: AbortSignal;
  now?: () => Date;
}

const BAD_INPUT = 2;
const INTERRUPTED = 130;

function usesColor({ env, stdout }: Terminal): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : stdout.isTTY === true && env.TERM !== "dumb";
}

/** Runs one command line and returns its exit code. */
export async function main(args: string[], terminal: Terminal): Promise<number> {
  const { cwd, env, signal, now, stdout, stderr } = terminal;
  const json = args.includes("--json");
  const progress = progressDisplay(stderr, stderr.isTTY === true && !env.CI);
  const host = createHost({ cwd, env, signal, now, onProgress: progress.update });
  const print = (stream: Stream, text: string): void => {
    progress.clear();
    stream.write(`${withoutCommands(host.mask(text))}\n`);
  };
  // The escape keeps a runner from reading `##[` as a command, and parses back to the same text.
  const printJson = (value: unknown): void =>
    print(stdout, JSON.stringify(maskDeep(value, host.mask), null, 2).replaceAll("##", "#\\u0023"));
  const program = new Command("tiergate")
    .description("Tells whether a change made an LLM agent worse, and how sure that is.")
    .version(packageVersion())
    .exitOverride()
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) });
  let exitCode = 0;
  const cli: Cli = {
    host,
    style: { color: usesColor(terminal), width: stdout.columns || 110 },
    command: (name, summary) => program.command(name).description(summary),
    say: (line) => print(stderr, printable(line)),
    finish: (outcome) => {
      if (json) printJson(outcome.json);
      else print(stdout, outcome.text());
      exitCode = outcome.exitCode ?? 0;
    },
  };
  for (const define of COMMANDS) define(cli);
  for (const command of program.commands)
    command.option("--json", "print the result as JSON, and nothing else");

  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    progress.clear();
    if (host.signal.aborted) {
      cli.say("Interrupted. To reuse the traces that the agent has finished, add --resume.");
      return INTERRUPTED;
    }
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    if (!(error instanceof CommanderError)) cli.say(describeError(error, cwd));
    if (json) printJson({ verdict: "error", reasons: [messageOf(error)] });
    return BAD_INPUT;
  }
}

function describeError(error: unknown, cwd: string): string {
  if (error instanceof InputError) return `Error: ${error.describeFrom(cwd)}`;
  return `This is a bug in Tiergate. Please report it.\n${error instanceof Error ? error.stack : String(error)}`;
}
