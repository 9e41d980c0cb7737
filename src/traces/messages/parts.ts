import type { Call, CallResult, Step, Unread } from "../../domain/trace.js";
import { InputError, messageOf } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { asName, asText, describeShape, type Fields, isFields, parseExact } from "../../text/json.js";
import { LIMITS } from "../../text/limits.js";
import { attachedText, isMedia, placeholder } from "./attachments.js";
import { showsFailure } from "./failure.js";

export interface CallPart {
  kind: "call";
  id: string | undefined;
  call: Call;
}

export interface ResultPart {
  kind: "result";
  id: string | undefined;
  name: string | undefined;
  result: CallResult;
}

/** `break` ends a turn inside a message that holds several. */
export type Part =
  { kind: "text"; text: string; unread?: Unread } | CallPart | ResultPart | { kind: "break" };

/** What every format's messages are read into, before results are paired with their calls. */
export interface Message {
  role: Step["role"];
  parts: Part[];
  agent?: string;
  /** Whether it belongs to the assistant's turn just before it, as the Responses API's calls do. */
  continues?: boolean;
  unsent?: boolean;
}

/** Reads the parts of a message's content, by their `type`. */
export type PartReaders = Record<string, (part: Fields) => Part[]>;

export function textPart(text: unknown): Part {
  return { kind: "text", text: asText(text) };
}

/** What stands for content of an unknown kind. */
export function unknownPart(name: string): Part {
  return { kind: "text", text: `[${name}]`, unread: { kind: "content", name } };
}

export function callPart(id: unknown, name: unknown, args: unknown): CallPart {
  if (typeof name !== "string") {
    const problem = `A tool call has no name: found ${describeShape(name)} in its place.`;
    throw new InputError(problem, "Record each call with its tool's name and its arguments.");
  }
  return { kind: "call", id: asName(id), call: parseCall(name, args) };
}

const TOO_DEEP = `they nest over ${LIMITS.nesting} levels deep`;

/** Arguments that do not parse are the agent's fault, which L1 reports, and not a fault of the file. */
function parseCall(name: string, args: unknown): Call {
  if (typeof args !== "string") return { name, args: args ?? {} };
  if (args.trim() === "") return { name, args: {} };
  try {
    const parsed = parseExact(args);
    return parsed === undefined ? { name, args, args_error: TOO_DEEP } : { name, args: parsed };
  } catch (error) {
    // V8's wording differs between versions and quotes the text, so only the position is kept.
    const position = /at position \d+/.exec(messageOf(error));
    return { name, args, args_error: position ? `not valid JSON ${position[0]}` : "not valid JSON" };
  }
}

export function resultPart(id: unknown, name: unknown, content: unknown, isError: boolean): ResultPart {
  return { kind: "result", id: asName(id), name: asName(name), result: callResult(content, isError) };
}

/** A call whose result is recorded with it. */
export function answeredCall(part: CallPart, content: unknown, isError: boolean): CallPart {
  part.call.result = callResult(content, isError);
  return part;
}

function callResult(content: unknown, isError: boolean): CallResult {
  const text = resultText(content);
  return { text, is_error: isError || showsFailure(text) };
}

const TEXT_TYPES = new Set<unknown>(["text", "input_text", "output_text"]);
/** A result is text, a list of content parts, or the tool's own data, which is kept whole as JSON. */
function resultText(content: unknown): string {
  if (!Array.isArray(content) || content.length === 0) return asText(content);
  const texts = content.map((part) => (isFields(part) ? contentText(part) : undefined));
  return texts.includes(undefined) ? asText(content) : texts.join("\n");
}

function contentText(part: Fields): string | undefined {
  if (TEXT_TYPES.has(part.type) && typeof part.text === "string") return part.text;
  return isMedia(part) ? (attachedText(part) ?? placeholder(part.type as string)) : undefined;
}

export function callParts({ parts }: Message): CallPart[] {
  return parts.filter((part) => part.kind === "call");
}

export function signature({ call }: CallPart): string {
  return fingerprint([call.name, call.args]);
}
