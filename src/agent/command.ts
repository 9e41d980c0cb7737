import { basename } from "node:path";
import type { Project } from "../config/load.js";
import { type CommandRequest, type CommandResult, runCommand } from "../io/command.js";
import type { Host } from "../io/host.js";
import type { KeptCommand } from "../io/kept-command.js";
import { InputError } from "../text/errors.js";
import { exactJson } from "../text/long-integers.js";
import { cut } from "../text/safe.js";
import { exceptionFirst } from "../text/stack.js";
import {
  type AgentReply,
  isAnswerTo,
  type PassingFault,
  type Runner,
  textInQuotes,
  type Wiring,
} from "./reply.js";

/** `EX_TEMPFAIL` of sysexits.h. No other exit is retried, since that would hide an agent that crashes at times. */
const TRY_AGAIN = 75;
/** A shell's codes for a program that it cannot run or cannot find. */
const NOT_RUNNABLE = [126, 127];
const MISSING_SCRIPT = /(?:can't open file|Cannot find module) '([^']+)'/;
const STDERR_SHOWN = 1000;
const LINE_SHOWN = 100;
const HOW_TO_ANSWER =
  'With keep_alive, print and flush one line of JSON for each line read, such as {"output": "Hello"}';

export function commandRunner(command: string | string[], project: Project, host: Host): Runner {
  return async (request, wiring, seat) => {
    const asked = inProject(command, request, project, host, wiring);
    const result = await (seat
      ? seat.run(
          asked,
          (line) => isAnswerTo(request, line),
          (process) => whyNoAnswer(process, host),
        )
      : runCommand(asked));
    if (isMissing(result, command)) {
      const problem = `The agent's command cannot be run. ${lastWords(result, host)}`;
      const fix = "Check agent.command. It runs in the config file's folder.";
      throw new InputError(problem, fix, { file: project.file });
    }
    const reply = readCommandResult(result, host);
    const quoted =
      seat && "text" in reply && reply.text.startsWith('"') ? textInQuotes(reply.text) : undefined;
    return quoted === undefined ? reply : { text: quoted };
  };
}

function whyNoAnswer(process: KeptCommand, { mask }: Host): string {
  const ignored = process.ignored();
  if (!ignored) return process.answers === 0 ? `. ${HOW_TO_ANSWER}` : "";
  const why = ignored.isWhole ? "was taken for logging" : "has no line break at its end";
  return `. This line ${why}: \`${cut(mask(ignored.line), LINE_SHOWN)}\`. ${HOW_TO_ANSWER}`;
}

export function inProject(
  command: string | string[],
  input: unknown,
  { dir, config }: Project,
  { env: outer, signal }: Host,
  wiring: Wiring | undefined,
): CommandRequest {
  const env = { ...outer, ...wiring?.env };
  const timeoutSeconds = config.agent.timeout;
  // Some readers of lines, such as Node's, also split at these characters, which JSON leaves as they are.
  const line = exactJson(input).replace(/[\u0085\u2028\u2029]/g, escaped);
  return { command, cwd: dir, env, input: `${line}\n`, timeoutSeconds, signal };
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function isMissing(result: CommandResult, command: string | string[]): boolean {
  if (result.status !== "exited") return result.status === "not_started";
  if (result.code === 0 || result.stdout !== "") return false;
  const script = MISSING_SCRIPT.exec(result.stderr)?.[1];
  const named = [command].flat().flatMap((part) => part.split(/[\s"']+/).map((word) => basename(word)));
  return NOT_RUNNABLE.includes(result.code) || (script !== undefined && named.includes(basename(script)));
}

export function readCommandResult(result: CommandResult, host: Host): AgentReply | PassingFault {
  if (result.status === "exited" && result.code === 0) return { text: result.stdout };
  const crash = lastWords(result, host);
  if (result.status === "timed_out") return { crash, timedOut: true };
  // An agent that had to be ended did not die of whatever it last logged.
  if (result.status !== "exited") return { crash };
  if (result.code !== TRY_AGAIN) return { crash, said: result.stderr.trim() || result.stdout };
  const fix = "Fix what the agent depends on, or raise agent.retries.";
  return { ifItLasts: new InputError(`The agent kept asking to be tried again. ${crash}`, fix) };
}

function lastWords(result: CommandResult, host: Host): string {
  const cause = result.status === "exited" ? `exited with code ${result.code}` : host.mask(result.cause);
  const stderr = exceptionFirst(host.mask(result.stderr).trim(), STDERR_SHOWN);
  return stderr === "" ? `The agent ${cause}.` : `The agent ${cause}: ${stderr}`;
}
