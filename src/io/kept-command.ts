import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { describeBytes, LIMITS } from "../text/limits.js";
import { tail } from "../text/safe.js";
import {
  type CommandRequest,
  type CommandResult,
  DRAIN_MS,
  endGroup,
  STDERR_KEPT,
  startCommand,
} from "./command.js";

/** How long a process may take to end by itself, once its input is closed. */
const GRACE_MS = 1000;

/** A line that answers a request, or how the process ended without one. */
export type LineResult = { status: "answered"; line: string } | CommandResult;

export type IsAnswer = (line: string) => boolean;

/** The later line, unless it is empty or only the earlier one has an object in it. */
function likelierAnswer(earlier: string, later: string): string {
  return later === "" || (earlier.includes("{") && !later.includes("{")) ? earlier : later;
}

/** A user's command that stays up. It gets one line at a time, and answers each among whatever else it prints. */
export class KeptCommand {
  answers = 0;
  /** Whether it has printed anything since the latest request. */
  hasPrinted = false;
  /** Whether it has answered while no request was waiting. Its answers can then no longer be told apart. */
  hasAnsweredTwice = false;
  /** How it ended, once it has. */
  ended: CommandResult | undefined;

  private readonly child: ChildProcessWithoutNullStreams;
  private readonly whenEnded: Promise<void>;
  private markEnded = (): void => {};
  private waiting: ((result: LineResult) => void) | undefined;
  private isAnswer: IsAnswer = () => false;
  private unfinished = "";
  private logged = "";
  private bytes = 0;
  private stderr = "";

  constructor(request: CommandRequest) {
    this.whenEnded = new Promise((resolve) => {
      this.markEnded = resolve;
    });
    const child = startCommand(request);
    this.child = child;
    child.stdin.on("error", () => {});
    child.stdout.setEncoding("utf8").on("data", (text: string) => this.read(text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = tail(this.stderr + text, STDERR_KEPT);
    });
    child.on("error", (error) => this.fail("not_started", `could not be started (${error.message})`));
    // As in `runCommand`, a process that has left the group can hold the pipes open.
    child.on("exit", () => {
      endGroup(child);
      if (!this.ended) setTimeout(() => setImmediate(() => this.exited()), DRAIN_MS);
    });
    child.on("close", () => this.exited());
  }

  /** Sends the request's input, which is one line. A time-out or an abort ends the process. */
  async ask({ input, timeoutSeconds, signal }: CommandRequest, isAnswer: IsAnswer): Promise<LineResult> {
    if (this.ended) return this.ended;
    const timer = setTimeout(
      () => this.fail("timed_out", `timed out after ${timeoutSeconds} s`),
      timeoutSeconds * 1000,
    );
    const abort = (): void => this.kill();
    signal.addEventListener("abort", abort);
    [this.hasPrinted, this.bytes, this.logged, this.isAnswer] = [false, 0, "", isAnswer];
    const result = await new Promise<LineResult>((settle) => {
      this.waiting = settle;
      this.child.stdin.write(input);
    });
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
    signal.throwIfAborted();
    return result;
  }

  /** Of what it has printed since the latest request, the line that was most likely meant as the answer. */
  ignored(): { line: string; isWhole: boolean } | undefined {
    const line = likelierAnswer(this.logged, this.unfinished.trimEnd());
    return line === "" ? undefined : { line, isWhole: line === this.logged };
  }

  kill(): void {
    this.fail("killed", "was ended by Tiergate");
  }

  /** Closes its input, so that it can clean up, and ends it if it stays. */
  async close(): Promise<void> {
    this.child.stdin.end();
    const timer = setTimeout(() => this.kill(), GRACE_MS);
    await this.whenEnded;
    clearTimeout(timer);
  }

  private read(text: string): void {
    this.hasPrinted = true;
    this.bytes += Buffer.byteLength(text);
    if (this.bytes > LIMITS.traceBytes) {
      this.fail("too_large", `printed over ${describeBytes(LIMITS.traceBytes)}`);
      return;
    }
    const [first, ...rest] = text.split("\n");
    const lines = [this.unfinished + first, ...rest];
    this.unfinished = lines.pop() as string;
    for (const line of lines) this.take(line);
  }

  private take(printed: string): void {
    const line = printed.replace(/^\uFEFF/, "").trimEnd();
    if (!this.isAnswer(line)) {
      this.logged = likelierAnswer(this.logged, line);
      return;
    }
    if (!this.waiting) this.hasAnsweredTwice = true;
    this.answers++;
    this.stderr = "";
    this.settle({ status: "answered", line });
  }

  private exited(): void {
    if (this.ended) return;
    const { exitCode: code, signalCode } = this.child;
    if (code === 0) this.take(this.unfinished);
    if (code === null) this.fail("killed", `was ended by ${signalCode}`);
    else this.end({ status: "exited", code, stdout: "", stderr: this.stderr });
  }

  private fail(status: Exclude<CommandResult["status"], "exited">, cause: string): void {
    this.end({ status, cause, stderr: this.stderr });
  }

  private end(result: CommandResult): void {
    if (this.ended) return;
    this.ended = result;
    const { stdin, stdout, stderr } = this.child;
    endGroup(this.child);
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
    this.settle(result);
    this.markEnded();
  }

  private settle(result: LineResult): void {
    this.waiting?.(result);
    this.waiting = undefined;
  }
}
