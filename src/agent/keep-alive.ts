import type { Project } from "../config/load.js";
import type { CommandRequest, CommandResult } from "../io/command.js";
import { type IsAnswer, KeptCommand } from "../io/kept-command.js";
import { InputError } from "../text/errors.js";
import type { ProxyLine } from "./record/line.js";

/** A place for one trial at a time. It has a process, which is replaced when it ends. */
export class Seat {
  /** Whether the latest request had to start a process. */
  hasJustStarted = false;
  private line: ProxyLine | undefined;
  private process: KeptCommand | undefined;
  private isInConversation = false;

  constructor(private readonly project: Project) {}

  /** With `agent.record`: the line of the process that gets the next trial. A new process gets a new one. */
  lineOfProcess(open: () => ProxyLine): ProxyLine {
    if (!this.line || this.process?.ended) {
      this.line?.close();
      this.line = open();
    }
    return this.line;
  }

  /** The next request starts a conversation, so it may go to a new process. */
  begin(): void {
    this.isInConversation = false;
  }

  /**
   * Gives what `runCommand` would, had a command printed the answer alone. `explain` gives what to add to the
   * cause, where a process gave no answer.
   */
  async run(
    request: CommandRequest,
    isAnswer: IsAnswer,
    explain?: (process: KeptCommand) => string,
  ): Promise<CommandResult> {
    request.signal.throwIfAborted();
    this.refuseSecondAnswer();
    const isFirstTurn = !this.isInConversation;
    this.hasJustStarted = !this.process || (this.process.ended !== undefined && isFirstTurn);
    if (!this.process || this.hasJustStarted) {
      // Python holds back what it prints to a pipe.
      this.process = await KeptCommand.start({ ...request, env: { PYTHONUNBUFFERED: "1", ...request.env } });
    }
    const { process } = this;
    const result = await process.ask(request, isAnswer);
    this.refuseSecondAnswer();
    const hasLeft = result.status === "exited" && result.code === 0;
    // A process may leave after a trial, and still have been on its way out when this request was sent.
    if (hasLeft && isFirstTurn && process.answers > 0 && !process.hasPrinted)
      return this.run(request, isAnswer, explain);
    this.isInConversation = true;
    if (result.status === "answered") return { status: "exited", code: 0, stdout: result.line, stderr: "" };
    const advice = explain?.(process) ?? "";
    if (hasLeft) {
      const cause = `exited ${isFirstTurn ? "without answering" : "in the middle of a conversation"}${advice}`;
      return { status: "killed", cause, stderr: result.stderr };
    }
    return result.status === "timed_out" ? { ...result, cause: result.cause + advice } : result;
  }

  /** What a process has in memory after a crash cannot be trusted. */
  replaceProcess(): void {
    this.process?.kill();
  }

  async close(): Promise<void> {
    await this.process?.close();
  }

  /** A second answer could be taken for that to the next request, which may be of another case. */
  private refuseSecondAnswer(): void {
    if (!this.process?.hasAnsweredTwice) return;
    const fix =
      "With keep_alive, print one line of JSON for each line read, and send logging to standard error.";
    throw new InputError("The agent answered one request twice.", fix, { file: this.project.file });
  }
}

/** The agent's processes that stay up. There are never more than there have been trials at one time. */
export class Seats {
  private readonly all: Seat[] = [];
  private readonly free: Seat[] = [];

  constructor(private readonly project: Project) {}

  async lend<T>(use: (seat: Seat) => Promise<T>): Promise<T> {
    const seat = this.free.pop() ?? new Seat(this.project);
    if (!this.all.includes(seat)) this.all.push(seat);
    try {
      return await use(seat);
    } finally {
      this.free.push(seat);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((seat) => seat.close()));
  }
}
