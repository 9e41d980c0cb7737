import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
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
export const STDERR_KEPT = 64 * 1024;
/** What a command wrote before it exited is in its pipes already, so this is ample time to read it. */
export const DRAIN_MS = 50;

function childEnvironment(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !RUNNER_ONLY.test(name)));
}

/** Starts a user's command in a process group of its own, which `endGroup` ends. */
export function startCommand({ command, cwd, env }: CommandRequest): ChildProcessWithoutNullStreams {
  const [program = "", ...args] = typeof command === "string" ? [command] : command;
  return spawn(program, args, {
    cwd,
    env: childEnvironment(env),
    shell: typeof command === "string",
    detached: process.platform !== "win32",
  });
}

/** Runs a user's command to its end. Whatever it started ends with it, and on a time-out or an abort too. */
export function runCommand(request: CommandRequest): Promise<CommandResult> {
  const { input, timeoutSeconds, signal } = request;
  signal.throwIfAborted();
  const child = startCommand(request);
  return new Promise((resolve, reject) => {
    const stdout: Buffer[] = [];
    let bytes = 0;
    let stderr = "";
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      endGroup(child);
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const fail = (status: Exclude<CommandResult["status"], "exited">, cause: string): void => {
      end();
      resolve({ status, cause, stderr });
    };
    const abort = (): void => {
      end();
      reject(signal.reason);
    };
    let timer = setTimeout(fail, timeoutSeconds * 1000, "timed_out", `timed out after ${timeoutSeconds} s`);
    signal.addEventListener("abort", abort);
    child.stdout.on("data", (chunk: Buffer) => {
      stdout.push(chunk);
      bytes += chunk.length;
      if (bytes > LIMITS.traceBytes) fail("too_large", `printed over ${describeBytes(LIMITS.traceBytes)}`);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = tail(stderr + text, STDERR_KEPT);
    });
    child.on("error", (error) => fail("not_started", `could not be started (${error.message})`));
    const finish = (): void => {
      const { exitCode: code, signalCode } = child;
      end();
      if (code === null) resolve({ status: "killed", cause: `was ended by ${signalCode}`, stderr });
      else
        resolve({ status: "exited", code, stdout: new TextDecoder().decode(Buffer.concat(stdout)), stderr });
    };
    // A process that has left the group can hold the pipes open for ever, and "close" would never come. The pipes
    // are read once more between a timer and an immediate, however busy this process was.
    child.on("exit", () => {
      endGroup(child);
      clearTimeout(timer);
      timer = setTimeout(() => setImmediate(finish), DRAIN_MS);
    });
    child.on("close", finish);
    // A command need not read its input.
    child.stdin.on("error", () => {}).end(input);
  });
}

export function endGroup(child: ChildProcess): void {
  if (child.pid === undefined) return;
  try {
    process.kill(-child.pid, "SIGKILL");
  } catch {
    // The group has ended already, or this is Windows, which has none.
    child.kill("SIGKILL");
  }
}
