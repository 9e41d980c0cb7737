import { SingleBar } from "cli-progress";
import { Command, CommanderError } from "commander";
import type { Progress } from "../domain/run.js";
import { createHost, type Environment, type Host, packageVersion } from "../io/host.js";
import { interruption } from "../io/interruption.js";
import { progressLines } from "../report/progress.js";
import type { Style } from "../report/terminal.js";
import { wordNotice } from "../report/wording/notices.js";
import { commandsFor } from "../text/commands.js";
import { describeError, InputError, messageOf, withCommands } from "../text/errors.js";
import { maskResult } from "../text/mask.js";
import { printable, withoutCommands } from "../text/safe.js";
import type { Cli } from "./cli.js";
import { addGatingCommands, showFlagError } from "./gating.js";
import { addJudgeCommands } from "./judge.js";
import { addLabelCommands } from "./labels.js";
import { programOf } from "./program.js";
import { addSetupCommands } from "./setup.js";

type Stream = NodeJS.WritableStream & { isTTY?: boolean; columns?: number };

interface Terminal {
  /** The words that start Tiergate in the user's shell. */
  program: string[];
  cwd: string;
  env: Environment;
  stdout: Stream;
  stderr: Stream;
  signal?: AbortSignal;
  now?: () => Date;
}

const BAD_INPUT = 2;
const INTERRUPTED = 130;

/** These commands print only the first screen of their report, unless given `--verbose`. */
const GIVE_A_VERDICT = ["run", "merge", "report", "compare"];

/** For the other commands, `--out` names a file. */
const WRITE_A_FOLDER = ["run", "merge", "pin"];

function usesColor({ env, stdout }: Terminal): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : stdout.isTTY === true && env.TERM !== "dumb";
}

function errorText(error: unknown, host: Host): string {
  return `${error instanceof InputError ? "Error: " : ""}${describeError(error, host)}`;
}

function addOutputFlags(command: Command, style: Style): void {
  if (GIVE_A_VERDICT.includes(command.name())) {
    command.option("--verbose", "also print every table, case and note").hook("preAction", () => {
      style.verbose = command.opts().verbose === true;
    });
  }
  command.option("--json", "print the result as JSON, and nothing else");
}

/** Runs one command line and returns its exit code. */
export async function main(args: string[], terminal: Terminal): Promise<number> {
  const { cwd, env, signal, now, stdout, stderr } = terminal;
  const json = args.includes("--json");
  const progress = progressDisplay(stderr, stderr.isTTY === true && !env.CI);
  const host: Host = createHost({
    cwd,
    env,
    signal,
    now,
    invocation: { program: terminal.program },
    onProgress: progress.update,
    say: (notice) => cli.say(wordNotice(notice, commandsFor(host.invocation))),
  });
  const print = (stream: Stream, text: string): void => {
    progress.clear();
    stream.write(`${withoutCommands(text)}\n`);
  };
  // The escape keeps a runner from reading `##[` as a command, and parses back to the same text.
  const printJson = (value: unknown): void =>
    print(stdout, JSON.stringify(maskResult(value, host), null, 2).replaceAll("##", "#\\u0023"));
  const program = new Command("tiergate")
    .description("Tells whether a change made an LLM agent worse, and how sure that is.")
    .version(packageVersion())
    .exitOverride()
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) });
  const style = { color: usesColor(terminal), width: stdout.columns || 110, verbose: true };
  let exitCode = 0;
  program.hook("preAction", (_, command) => {
    const { config, traces, baseline, recordings, out } = command.opts();
    const folder = WRITE_A_FOLDER.includes(command.name()) ? out : undefined;
    host.invocation = { program: terminal.program, config, traces, baseline, recordings, out: folder };
  });
  const cli: Cli = {
    host,
    bareCommand: (name, summary) => program.command(name).description(summary),
    command: (name, summary) =>
      cli.bareCommand(name, summary).option("--config <file>", "the config file (default: tiergate.yml)"),
    say: (line) => print(stderr, printable(host.maskKeepingWords(line))),
    finish: (result, render, code = 0) => {
      if (json) printJson(result);
      else print(stdout, host.maskKeepingWords(render(result, style)));
      exitCode = code;
    },
  };
  // This is the order of `--help`.
  for (const add of [addSetupCommands, addGatingCommands, addJudgeCommands, addLabelCommands]) add(cli);
  for (const each of program.commands) addOutputFlags(each, style);

  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    progress.clear();
    if (host.signal.aborted) {
      cli.say("Interrupted. To reuse the conversations that the agent has finished, add --resume.");
      return INTERRUPTED;
    }
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    // Commander has already printed its own errors.
    if (error instanceof CommanderError) await showFlagError(cli, args, error);
    else cli.say(errorText(error, host));
    const said = error instanceof InputError ? withCommands(error, host.invocation) : error;
    if (json) printJson({ verdict: "error", reasons: [messageOf(said)] });
    return BAD_INPUT;
  }
}

/** Runs the CLI as this process. A signal ends the agents and requests first, and then the process. */
export async function runProcess(program?: string[]): Promise<void> {
  // A reader that has gone, as in `tiergate run | head`, must not change the exit code.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const { env, stdout, stderr } = process;
  const cwd = process.cwd();
  const started = program ?? programOf(process.argv[1] ?? "", cwd, env);
  const terminal = { program: started, cwd, env, stdout, stderr, signal: interruption() };
  process.exitCode = await main(process.argv.slice(2), terminal);
}

interface ProgressDisplay {
  update: (progress: Progress) => void;
  /** Takes the bar off the screen, before anything else is printed. */
  clear: () => void;
}

/** A progress bar in a terminal, and plain lines anywhere else. */
function progressDisplay(stream: NodeJS.WritableStream, interactive: boolean): ProgressDisplay {
  if (!interactive) return { update: progressLines((line) => stream.write(`${line}\n`)), clear: () => {} };
  let shown: { bar: SingleBar; phase: string } | undefined;
  const clear = (): void => {
    shown?.bar.stop();
    shown = undefined;
  };
  const update = ({ phase, done, total }: Progress): void => {
    if (shown?.phase !== phase) clear();
    if (!shown) {
      const format =
        total === undefined ? `${phase}: {value} conversations` : `${phase} {bar} {value}/{total}`;
      const look = { format, barsize: 30, barCompleteChar: "█", barIncompleteChar: "░" };
      shown = { phase, bar: new SingleBar({ ...look, stream, clearOnComplete: true, linewrap: true }) };
      shown.bar.start(total ?? Number.MAX_SAFE_INTEGER, done);
    }
    shown.bar.update(done);
  };
  return { update, clear };
}
