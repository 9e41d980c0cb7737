import type { Step } from "../domain/trace.js";
import type { Environment } from "../io/host.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { asFields, asList, asText, type Fields, unpacked } from "../text/json.js";
import { LIMITS } from "../text/limits.js";
import { accountFor } from "../traces/account.js";
import type { TraceBody } from "../traces/format.js";
import { isMessage } from "../traces/messages/read.js";
import { readOneRun } from "../traces/read.js";
import { isTraceLike } from "../traces/records.js";
import type { Seat } from "./keep-alive.js";
import type { Crash } from "./outage.js";

/** What one run of the agent gave: text to read, a value that a module returned, or why it did not finish. */
export type AgentReply = { text: string } | { value: unknown } | Crash;

/** What the agent is asked, once a user turn. It never holds the case's `expect`. */
export interface AgentRequest extends Fields {
  id: string;
  input: unknown;
  trial: number;
  /** The conversation so far, as OpenAI chat messages, in a case of several turns. */
  messages?: Fields[];
}

/** A fault that may pass, with what to report if it does not, and the wait that the agent asked for. */
export interface PassingFault {
  ifItLasts: Error | Crash;
  waitMs?: number;
}

/** With `agent.record`: what a runner gives the agent, so that its model calls come to the proxy. */
export interface Wiring {
  /** The address for each base-URL variable that Tiergate gives out. */
  urls: Record<string, string>;
  /** Those addresses, the proxy's, and what else a process needs. */
  env: Environment;
}

/** Runs the agent once. It throws an InputError where the set-up is at fault, which is no regression. */
export type Runner = (
  request: AgentRequest,
  wiring?: Wiring,
  seat?: Seat,
) => Promise<AgentReply | PassingFault>;

const STARTS_A_TRACE =
  /(^|\n)\{\s*["'](case_id|messages|spans|resourceSpans)["']\s*:|^\{\s*["']output["']\s*:|^\[\s*\{\s*["']role["']\s*:/;

/** What the agent did: the trace that it gave, in any format, or else all that it gave as its answer. */
export function readReply(reply: AgentReply, id: string): TraceBody {
  if ("crash" in reply) return crashed(reply.crash);
  const text = "text" in reply ? reply.text.trim() : asText(reply.value);
  const values = "text" in reply ? tracesPrinted(text) : [reply.value].filter(isTraceLike);
  if (values.length > 0) return traceIn(values, id);
  // A trace that was cut short must not be read as an answer, which would pass any check that only forbids.
  if (STARTS_A_TRACE.test(text) && unpacked(text) === text) {
    return crashed(
      `The agent printed a trace that is not valid JSON, or nests over ${LIMITS.nesting} levels deep.`,
    );
  }
  const steps: Step[] = text === "" ? [] : [{ role: "assistant", text, calls: [] }];
  return accountFor({ steps, usage: {}, metadata: {} }, { output: text });
}

/**
 * Whether a line from a process that stays up is its answer: a trace, even a broken one, or a JSON string. Any other
 * line is logging, and so is a copy of the request.
 */
export function isAnswerTo(request: AgentRequest, line: string): boolean {
  if (line.startsWith('"')) return textInQuotes(line) !== undefined;
  if (!/^(\[\s*)?\{\s*"/.test(line)) return false;
  const value = unpacked(line);
  if (value === line) return STARTS_A_TRACE.test(line);
  const isCopy = asFields(value).id === request.id && fingerprint(value) === fingerprint(request);
  return !isCopy && isTraceLike(value);
}

/** The text of a line that is one JSON string. */
export function textInQuotes(line: string): string | undefined {
  const [text, ...more] = asList(unpacked(`[${line}]`));
  return typeof text === "string" && more.length === 0 ? text : undefined;
}

export function crashed(crash: string): TraceBody {
  return { steps: [], crash, usage: {}, metadata: {} };
}

/** The whole text if it is JSON, or else the JSON among lines of logging: on one line each, or indented. */
function tracesPrinted(text: string): unknown[] {
  const whole = unpacked(text);
  if (whole !== text) return [whole].filter(isTraceLike);
  const values: unknown[] = [];
  let block: string[] = [];
  for (const line of text.split(/\r?\n/)) {
    if (line === "{" || line === "[") block = [];
    block.push(line);
    if (line === "}" || line === "]") values.push(unpacked(block.splice(0).join("\n")));
    else if (/^(\[\s*)?\{\s*"/.test(line)) values.push(unpacked(line));
  }
  // An object with only `output` may be an example or a line of a log, so it counts only at the very end.
  const traces = values.filter((value) => !isMessage(value) && isTraceLike(value) && !isBareOutput(value));
  if (traces.length > 0) return traces;
  const messages = values.filter(isMessage);
  if (messages.some(isTraceLike) || messages.length > 1) return [messages];
  return text.endsWith("}") ? values.slice(-1).filter(isTraceLike) : [];
}

function isBareOutput(value: unknown): boolean {
  return "output" in asFields(value) && !isTraceLike({ ...asFields(value), output: undefined });
}

function traceIn(values: unknown[], id: string): TraceBody {
  const place = { file: `The agent's reply to case ${JSON.stringify(id)}` };
  const found = readOneRun(values, place);
  if (found.length === 1) return found[0] as TraceBody;
  const fix = "Print one trace, and send logging to standard error.";
  throw new InputError(`It holds ${found.length} traces.`, fix, place);
}
