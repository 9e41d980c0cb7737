// What to say of the parts of a record that were not read.

import type { Unread } from "../domain/trace.js";
import { groupBy } from "./keys.js";
import { list, named } from "./phrases.js";

/** For each kind: what such traces have, and what to do. */
export const UNREAD_WORDS: Record<Unread["kind"], [has: string, fix: string]> = {
  calls: [
    "what looks like tool calls that were not read",
    'No check sees those calls. Record them in "tool_calls", or in another format that docs/traces.md lists.',
  ],
  text_calls: [
    "what looks like a tool call written in the agent's text",
    'No check sees it as a call. Record the calls that ran in "tool_calls".',
  ],
  call_part: [
    "a key of a call or of its result that was not read",
    'No check sees what it holds. Record a call\'s arguments in "arguments", and its result in "result".',
  ],
  positions: [
    "arguments that a function got by position, with no names",
    "Pass them by keyword, or define the tool in the `tools` file, whose order of parameters names them.",
  ],
  arguments: [
    "a tool's span with no arguments that could be read",
    "The call counts as having none. Switch on the capture of content.",
  ],
  result: [
    "a tool's result whose call is missing",
    "No check sees that call. Record each call before its result.",
  ],
  answer: [
    "what may be an answer that was not read",
    'Record the answer in "output", or as the last message of the assistant.',
  ],
  content: ["content of an unknown kind", "The checks and the judge see a placeholder in its place."],
  mention: [
    "a tool's name in a span, a log or a text that was not read as a call",
    'If the tool ran there, record the call in "tool_calls", or give its span the kind of a tool. If not, rename that step.',
  ],
  span: [
    "a span that may be a tool's, and is not marked as one",
    "No check sees it as a call. Give the span its kind: that of a tool if it is one, or else another.",
  ],
  children: [
    "inner steps that the export left out",
    "No check sees the calls in those. Export traces with all their observations or child runs.",
  ],
  cut: [
    "an input or an output that was cut off when it was recorded",
    "No check sees the calls or the text that were lost. Raise your tracing tool's limit on size.",
  ],
};

/** Why a trace is an error: these checks need what was not read. */
export function notRead(unread: Unread[], checks: string[]): string {
  const sentences = [...groupBy(unread, ({ kind }) => kind)].map(([kind, found]) => {
    const [has, fix] = UNREAD_WORDS[kind];
    const names = found.flatMap(({ name }) => name ?? []);
    return `It has ${has}${names.length > 0 ? ` (${named(names)})` : ""}. ${fix}`;
  });
  return `The trace was not read whole, so ${list(checks)} could not be checked. ${sentences.join(" ")}`;
}

export const NO_CALLS_SEEN =
  "No model call of the agent came through Tiergate, so none can be replayed. If its client ignores HTTPS_PROXY, or its host is in NO_PROXY, name the variable that holds its base URL in agent.record.variables. Bedrock's Node SDK needs `requestHandler: new NodeHttpHandler()`.";
