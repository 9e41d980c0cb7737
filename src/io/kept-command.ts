import { type CommandRequest, type CommandResult, RunningCommand } from "./command.js";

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

  private waiting: ((result: LineResult) => void) | undefined;
  private isAnswer: IsAnswer = () => false;
  private unfinished = "";
  private logged = "";

  static async start(request: CommandRequest): Promise<KeptCommand> {
    return new KeptCommand(await RunningCommand.start(request));
  }

  private constructor(private readonly command: RunningCommand) {
    command.onOutput((text) => this.read(text));
    void command.whenEnded.then((result) => {
      if (result.status === "exited" && result.code === 0) this.take(this.unfinished);
      this.settle(result);
    });
  }

  /** How it ended, once it has. */
  get ended(): CommandResult | undefined {
    return this.command.ended;
  }

  /** Sends the request's input, which is one line. A time-out or an abort ends the process. */
  async ask(request: CommandRequest, isAnswer: IsAnswer): Promise<LineResult> {
    if (this.ended) return this.ended;
    [this.hasPrinted, this.logged, this.isAnswer] = [false, "", isAnswer];
    const answer = new Promise<LineResult>((settle) => {
      this.waiting = settle;
    });
    this.command.write(request.input);
    return this.command.waitFor(answer, request);
  }

  /** Of what it has printed since the latest request, the line that was most likely meant as the answer. */
  ignored(): { line: string; isWhole: boolean } | undefined {
    const line = likelierAnswer(this.logged, this.unfinished.trimEnd());
    return line === "" ? undefined : { line, isWhole: line === this.logged };
  }

  kill(): void {
    this.command.stop();
  }

  /** Closes its input, so that it can clean up, and ends it if it stays. */
  async close(): Promise<void> {
    this.command.closeInput();
    const timer = setTimeout(() => this.kill(), GRACE_MS);
    await this.command.whenEnded;
    clearTimeout(timer);
  }

  private read(text: string): void {
    this.hasPrinted = true;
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
    this.command.stderr = "";
    this.settle({ status: "answered", line });
  }

  private settle(result: LineResult): void {
    this.waiting?.(result);
    this.waiting = undefined;
  }
}
