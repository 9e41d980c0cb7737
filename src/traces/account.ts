// Holds what a record has against what its trace has. Every trace passes here, in every format.

import stringify from "safe-stable-stringify";
import { type Call, callsOf, type Step, type Unread } from "../domain/trace.js";
import { asFields, asList, asText, type Fields, isFields, unpacked } from "../text/json.js";
import { groupBy } from "../text/keys.js";
import type { TraceBody } from "./format.js";
import { emptySurvey, OWN_ANSWER, type Survey, survey } from "./survey.js";
import { unreadTextCalls } from "./text-calls.js";
import { noteUnread } from "./unread.js";

/** Notes all that `record` holds and the trace lacks. `found` is what a survey of the trace's spans found. */
export function accountFor(body: TraceBody, record: Fields, found = emptySurvey()): TraceBody {
  const { steps } = body;
  for (const key in record) {
    const value = record[key];
    if (isAccountedFor(value, key)) continue;
    survey(value, key, found);
    found.texts.push(...answersIn(value, key, steps));
  }
  noteUnread(body, unreadTextCalls(steps));
  if (found.calls.length + found.results.length > 0) noteUnread(body, missingCalls(found, callsOf(body)));
  if (found.texts.length > 0) noteUnread(body, missingTexts(found, steps));
  if (found.names.length > 0) noteMentions(body, found.names);
  return body;
}

/** The usual keys, which need no survey. */
function isAccountedFor(value: unknown, key: string): boolean {
  if (key === "messages") return Array.isArray(value) && value.every(isPlainChat);
  // Definitions are long, and only a logger that lists what ran puts arguments in `tools`.
  if (key === "tools") return survey(asList(value)[0]).calls.length === 0;
  return !value || value === true || key === "case_id" || key === "trial";
}

function noteMentions(body: TraceBody, names: string[]): void {
  const called = new Set(callsOf(body).map(({ name }) => name));
  const mentions = new Set([...(body.mentions ?? []), ...names.filter((name) => !called.has(name))]);
  if (mentions.size > 0) body.mentions = [...mentions];
}

/** Beside a conversation that has its answer, a plain `answer` is the one that was wanted, and a single word a status. */
function answersIn(value: unknown, key: string, steps: Step[]): Survey["texts"] {
  if (!OWN_ANSWER.test(key) && !ANY_ANSWER.test(key)) return [];
  if (!endsInAnswer(steps)) return [{ key, text: asText(value) }];
  if (!OWN_ANSWER.test(key)) return [];
  return textsIn(value).flatMap((text) =>
    typeof value === "string" || text.includes(" ") ? [{ key, text }] : [],
  );
}

const ANY_ANSWER = /^(answer|completion|reply|result|submission)$/i;

export function endsInAnswer(steps: Step[]): boolean {
  const last = steps.findLast(({ role }) => role === "assistant");
  return last !== undefined && last.calls.length === 0 && last.text !== "";
}

/** Whether a message has only OpenAI's usual keys, which are always read. Most have, and that spares their survey. */
function isPlainChat(message: unknown): boolean {
  if (!isFields(message)) return false;
  for (const key in message) {
    const value = message[key];
    if (value === null || key === "role" || key === "name" || key === "tool_call_id") continue;
    if (key === "content" && typeof value === "string") continue;
    if (key !== "tool_calls" || message.role !== "assistant" || !Array.isArray(value)) return false;
    if (!value.every(isPlainCall)) return false;
  }
  return true;
}

function isPlainCall(call: unknown): boolean {
  for (const key in asFields(call)) if (key !== "id" && key !== "type" && key !== "function") return false;
  return asFields(asFields(call).function).arguments !== undefined;
}

/** The tools that a record shows more different calls of than were read, and the calls that were read in part. */
function missingCalls({ calls, results }: Survey, made: Call[]): Unread[] {
  const read = groupBy(made, ({ name }) => name);
  const unread = [...groupBy(calls, ({ name }) => name)].flatMap(([name, shown]): Unread[] => {
    const own = read.get(name) ?? [];
    const different = (): number =>
      new Set(shown.flatMap(({ args }) => stringify(unpacked(args)) ?? [])).size;
    if (own.length === 0 || (shown.length > own.length && different() > own.length))
      return [{ kind: "calls", name }];
    return own.some(lacksAPart) ? shown.flatMap(({ holder = {} }) => unusedKeys(holder, own)) : [];
  });
  return [...unread, ...results.flatMap((result) => unusedKeys(result, made))];
}

function lacksAPart({ args, result }: Call): boolean {
  return !result?.text || (isFields(args) && Object.keys(args).length === 0);
}

/** Keys of a call or a result that say which it is, when it ran and why. */
const ABOUT_A_CALL =
  /(id|name|type|kind|role|index|agent|state|status|time\w*|_at|_ms|date|duration|signature|metadata|options|details|description|label|title|thought|reason\w*|cache_control|log|caller)$|^(tool|function|custom)$/i;

/** The keys whose data or text is in none of these calls. */
function unusedKeys(holder: Fields, calls: Call[]): Unread[] {
  const isUsed = (value: unknown): boolean => {
    const texts = textsIn(value);
    const holdsAll = ({ args, result }: Call): boolean => {
      const own = textsIn([args, result?.text]).join("\n");
      return texts.every((text) => own.includes(text));
    };
    return texts.length === 0 || calls.some(holdsAll);
  };
  return Object.keys(holder)
    .filter((key) => !ABOUT_A_CALL.test(key) && !isUsed(holder[key]))
    .map((name) => ({ kind: "call_part", name }));
}

/** The texts in a value, at any depth and in JSON too, with their spaces made alike. */
function textsIn(given: unknown): string[] {
  const value = unpacked(given);
  if (typeof value === "string") return value.trim() === "" ? [] : [value.replace(/\s+/g, " ").trim()];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return Object.entries(asFields(value)).flatMap(([key, inner]) => (key === "type" ? [] : textsIn(inner)));
}

function missingTexts({ texts }: Survey, steps: Step[]): Unread[] {
  const whole = new Set(steps.map(({ text }) => text));
  const others = texts.filter(({ text }) => !whole.has(text));
  if (others.length === 0) return [];
  const parts = steps.map(({ text, calls }) => [text, calls.map(({ args, result }) => [args, result?.text])]);
  const all = textsIn(parts).join("\n");
  return others
    .filter(({ text }) => !textsIn(text).every((each) => all.includes(each)))
    .map(({ key }) => ({ kind: "answer", name: key }));
}
