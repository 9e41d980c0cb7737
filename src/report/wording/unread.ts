import { type Trace, UNREAD_KINDS, type Unread } from "../../domain/trace.js";
import { describePlace, placeFrom } from "../../text/errors.js";
import { groupBy } from "../../text/keys.js";
import { count, list, named, quoted } from "../../text/phrases.js";

const SHOW = "`tiergate doctor --show CASE` shows a trace as it was read.";

/** For each kind: what such traces have, and what to do. */
const WORDS: Record<Unread["kind"], [has: string, fix: string]> = {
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
    const [has, fix] = WORDS[kind];
    const names = found.flatMap(({ name }) => name ?? []);
    return `It has ${has}${names.length > 0 ? ` (${named(names)})` : ""}. ${fix}`;
  });
  return `The trace was not read whole, so ${list(checks)} could not be checked. ${sentences.join(" ")}`;
}

/** Counts what traces held that was not read, so that each kind is one warning. */
export class UnreadCounts {
  private readonly kinds = new Map<
    Unread["kind"],
    { traces: number; names: Set<string>; first: Pick<Trace, "case_id" | "place"> }
  >();

  add({ unread, case_id, place }: Trace): void {
    if (unread === undefined) return;
    for (const [kind, found] of groupBy(unread, (each) => each.kind)) {
      const seen = this.kinds.get(kind) ?? { traces: 0, names: new Set(), first: { case_id, place } };
      seen.traces++;
      for (const { name } of found) if (name !== undefined) seen.names.add(name);
      // Traces finish in any order, and the same run must give the same words.
      if (case_id < seen.first.case_id) seen.first = { case_id, place };
      this.kinds.set(kind, seen);
    }
  }

  /** Files are named from `folder`. */
  warnings(folder: string): string[] {
    return UNREAD_KINDS.flatMap((kind) => {
      const seen = this.kinds.get(kind);
      if (seen === undefined) return [];
      const { case_id, place } = seen.first;
      const [has, fix] = WORDS[kind];
      const names = seen.names.size > 0 ? ` (${named([...seen.names].sort())})` : "";
      const where = `case ${quoted(case_id)}${place ? ` at ${describePlace(placeFrom(folder, place))}` : ""}`;
      return [
        `${count(seen.traces, "trace has", "traces have")} ${has}${names}, such as ${where}. ${fix} ${SHOW}`,
      ];
    });
  }
}

export function copiedFiles(copies: { file: string; of: string }[], folder: string): string[] {
  const [first] = copies;
  if (first === undefined) return [];
  const name = (file: string): string => placeFrom(folder, { file }).file;
  return [
    `${count(copies.length, "file of traces is a copy", "files of traces are copies")} of another, and did not count again: ${name(first.file)} holds the same as ${name(first.of)}. If they are separate runs of the agent, give each run's traces their own "trial".`,
  ];
}
