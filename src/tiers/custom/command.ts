import { type CommandResult, runCommand } from "../../io/command.js";
import type { Host } from "../../io/host.js";
import type { Mask } from "../../text/mask.js";
import { cut, tail } from "../../text/safe.js";
import { exceptionIn } from "../../text/stack.js";
import { type CheckReply, readResult } from "./protocol.js";

/** How programs tell that they broke. Most exit with 1 then, which is also how a check says "failed". */
const CRASH = new RegExp(
  [
    /Traceback \(most recent call last\)|^ {1,8}File ".{1,500}", line \d|No module named/, // Python
    /^[ \t]{1,8}at \S.{0,500}:(line )?\d+|^Node\.js v\d|^npm (error|ERR!)|^Exception in thread/, // Node, Java, .NET
    /:\d+:in [`']|\((Load|Syntax)Error\)|^(PHP )?(Fatal|Parse) error/, // Ruby, PHP
    /^panic: |panicked at|\.go:\d+:\d+: |^go: /, // Go, Rust
    /command not found|: \d+: .{1,200}: not found|No such file or directory|unbound variable/, // shells
  ]
    .map(({ source }) => source)
    .join("|"),
  "m",
);

const WORDS = new Map([
  ...["true", "pass", "passed", "ok"].map((word) => [word, true] as const),
  ...["false", "fail", "failed"].map((word) => [word, false] as const),
]);

const PROTOCOL =
  'It must print {"pass": true} or {"pass": false, "detail": "..."}. If its exit code is the result, set `exit_code: true` beside its `command`.';
const BY_EXIT_CODE = "With `exit_code: true`, it must exit with 0 for a pass and 1 for a failure.";
const QUOTED = 300;

/** Runs a user's check or verifier on one input. */
export async function askCommand(
  { command, timeout, exit_code }: { command: string | string[]; timeout: number; exit_code: boolean },
  input: string,
  cwd: string,
  { env, signal, mask }: Host,
): Promise<CheckReply> {
  const result = await runCommand({
    command,
    cwd,
    env,
    input: `${input}\n`,
    timeoutSeconds: timeout,
    signal,
  });
  if (result.status === "exited") return exit_code ? readExitCode(result, mask) : readOutput(result, mask);
  const fix = result.status === "timed_out" ? "Raise its timeout, or make it faster." : "Check its command.";
  return { status: "broken", problem: result.cause, fix };
}

type Exited = Extract<CommandResult, { status: "exited" }>;

/** A test runner prints stack traces for its failures, so here they are no sign of a crash. */
function readExitCode({ code, stdout, stderr }: Exited, mask: Mask): CheckReply {
  const printed = stdout.trim();
  if (code === 0) {
    const stated = printed.endsWith("}") ? resultIn(printed) : undefined;
    const isContradicted = stated?.status === "found" && !stated.finding.pass;
    if (isContradicted)
      return broken(`exited with 0, but printed: ${tail(mask(printed), QUOTED)}`, BY_EXIT_CODE);
    return { status: "found", finding: { pass: true } };
  }
  if (code === 1)
    return { status: "found", finding: { pass: false, detail: lastWords(mask(printed || stderr)) } };
  const words = lastWords(mask(stderr.trim() || printed));
  return broken(`crashed with exit code ${code}${words && `: ${words}`}`, BY_EXIT_CODE);
}

/** Only a command that ended in order gives a finding: a crash must be neither a pass nor a regression. */
function readOutput({ code, stdout, stderr }: Exited, mask: Mask): CheckReply {
  const printed = stdout.trim();
  const stated = resultIn(printed);
  if (stated && code === 0) return stated;

  const crash = [stderr, printed].find((text) => CRASH.test(text));
  if (crash !== undefined || (code !== 0 && code !== 1)) {
    const words = lastWords(mask(crash ?? (stderr.trim() || printed)));
    return broken(`crashed with exit code ${code}${words && `: ${words}`}`);
  }
  if (code === 1) return readFailure(stated, mask(printed || stderr.trim()));
  const said = cut(mask(printed || stderr.trim()), QUOTED);
  return broken(`printed no result${said && `: ${said}`}`);
}

/** Exit code 1 with no sign of a crash is a failure, unless what the command said makes that doubtful. */
function readFailure(stated: CheckReply | undefined, said: string): CheckReply {
  if (stated?.status === "found" && !stated.finding.pass) return stated;
  if (stated || said.startsWith("{")) return broken(`exited with 1, but printed: ${cut(said, QUOTED)}`);
  return { status: "found", finding: { pass: false, detail: tail(said, QUOTED) } };
}

function broken(problem: string, fix = PROTOCOL): CheckReply {
  return { status: "broken", problem, fix };
}

/** All of the output, or its last line. */
function resultIn(printed: string): CheckReply | undefined {
  return readPrinted(printed) ?? readPrinted(printed.slice(printed.lastIndexOf("\n") + 1).trim());
}

function readPrinted(text: string): CheckReply | undefined {
  try {
    return readResult(WORDS.get(text.toLowerCase()) ?? JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The line of a stack trace that names the error, or else the end of the text. */
function lastWords(text: string): string {
  const named = exceptionIn(text);
  return named === undefined ? tail(text.trim(), QUOTED) : cut(named, QUOTED);
}
