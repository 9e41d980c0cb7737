import type { ResultPromise } from "execa";
import { describeBytes, LIMITS } from "../text/limits.js";
import { tail } from "../text/safe.js";
import type { Environment } from "./host.js";

export interface CommandRequest {
  /** A line for the shell, or a program and its arguments. Data goes in `input`, never in here. */
  command: string | readonly string[];
  cwd: string;
  env: Environment;
  input: string;
  timeoutSeconds: number;
  signal: AbortSignal;
}

/** `stderr` is the end of what the command wrote there. It is neither masked nor passed on to the log. */
export type CommandResult =
  | { status: "exited"; code: number; stdout: string; stderr: string }
  | { status: "timed_out" | "too_large" | "killed" | "not_started"; cause: string; stderr: string };

/** What would let a child act as the workflow: its tokens, the Action's inputs and the runner's command files. */
const RUNNER_ONLY = /^(INPUT_|STATE_|ACTIONS_|GH_TOKEN$|GITHUB_(TOKEN|OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)$)/i;
const STDERR_KEPT = 64 * 1024;
/** What a command wrote before it exited is in its pipes already, so this is ample time to read it. */
const DRAIN_MS = 50;

type Child = ResultPromise<{ buffer: false; reject: false }>;

/** Runs a user's command to its end. Whatever it started ends with it, and on a time-out or an abort too. */
export async function runCommand(request: CommandRequest): Promise<CommandResult> {
  const command = await RunningCommand.start(request);
  const printed: string[] = [];
  command.onOutput((text) => printed.push(text));
  command.write(request.input);
  command.closeInput();
  const result = await command.waitFor(command.whenEnded, request);
  return result.status === "exited" ? { ...result, stdout: printed.join("").replace(/^\uFEFF/, "") } : result;
}

/**
 * A user's command, in a process group of its own. execa's own time-out and limit on output would end only the first
 * process, and so leave behind what a shell started.
 */
export class RunningCommand {
  /** The end of what it has written there. */
  stderr = "";
  /** How it ended, once it has. Its `stdout` is empty: that goes to `onOutput`. */
  ended: CommandResult | undefined;
  readonly whenEnded: Promise<CommandResult>;
  private printedBytes = 0;
  private timer: NodeJS.Timeout | undefined;

  static async start({ command, cwd, env, signal }: CommandRequest): Promise<RunningCommand> {
    const { execa } = await import("execa");
    signal.throwIfAborted();
    const [program = "", ...args] = typeof command === "string" ? [command] : command;
    const child = execa(program, args, {
      cwd,
      env: Object.fromEntries(Object.entries(env).filter(([name]) => !RUNNER_ONLY.test(name))),
      extendEnv: false,
      shell: typeof command === "string",
      detached: process.platform !== "win32",
      buffer: false,
      reject: false,
    });
    return new RunningCommand(child);
  }

  private constructor(private readonly child: Child) {
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = tail(this.stderr + text, STDERR_KEPT);
    });
    // A process that has left the group can hold the pipes open for ever. They are read once more between a timer
    // and an immediate, however busy this process was.
    child.on("exit", () => {
      clearTimeout(this.timer);
      this.endGroup();
      setTimeout(() => setImmediate(() => this.closePipes()), DRAIN_MS).unref();
    });
    this.whenEnded = child.then(({ exitCode: code, signal, originalMessage }) => {
      const { stderr } = this;
      if (code !== undefined) this.ended ??= { status: "exited", code, stdout: "", stderr };
      else if (signal) this.ended ??= { status: "killed", cause: `was ended by ${signal}`, stderr };
      else
        this.ended ??= { status: "not_started", cause: `could not be started (${originalMessage})`, stderr };
      return this.ended;
    });
  }

  onOutput(read: (text: string) => void): void {
    this.child.stdout.setEncoding("utf8").on("data", (text: string) => {
      this.printedBytes += Buffer.byteLength(text);
      if (this.printedBytes <= LIMITS.traceBytes) read(text);
      else this.stop("too_large", `printed over ${describeBytes(LIMITS.traceBytes)}`);
    });
  }

  /** The limit on its output counts from here. It need not read what it is sent. */
  write(input: string): void {
    this.printedBytes = 0;
    this.child.stdin.write(input);
  }

  closeInput(): void {
    this.child.stdin.end();
  }

  /** Ends the command if `work` outlasts the request's time, or on an abort. `work` must settle when it has ended. */
  async waitFor<T>(work: Promise<T>, { timeoutSeconds, signal }: CommandRequest): Promise<T> {
    const timeOut = (): void => this.stop("timed_out", `timed out after ${timeoutSeconds} s`);
    const abort = (): void => this.stop();
    this.timer = setTimeout(timeOut, timeoutSeconds * 1000);
    signal.addEventListener("abort", abort);
    if (signal.aborted) abort();
    const result = await work;
    clearTimeout(this.timer);
    signal.removeEventListener("abort", abort);
    signal.throwIfAborted();
    return result;
  }

  stop(status: "timed_out" | "too_large" | "killed" = "killed", cause = "was ended by Tiergate"): void {
    if (this.ended) return;
    this.ended = { status, cause, stderr: this.stderr };
    this.endGroup();
    this.closePipes();
  }

  private endGroup(): void {
    if (this.child.pid === undefined) return;
    try {
      process.kill(-this.child.pid, "SIGKILL");
    } catch {
      // The group has ended already, or this is Windows, which has none.
      this.child.kill("SIGKILL");
    }
  }

  private closePipes(): void {
    for (const pipe of [this.child.stdin, this.child.stdout, this.child.stderr]) pipe.destroy();
  }
}
