/** The first `length` UTF-16 units of a text, or one fewer where that would split a character. */
export function head(text: string, length: number): string {
  return text.slice(0, Math.max(0, length)).replace(/[\uD800-\uDBFF]$/, "");
}

/** The last `length` UTF-16 units of a text, or one fewer where that would split a character. */
export function tail(text: string, length: number): string {
  return length <= 0 ? "" : text.slice(-length).replace(/^[\uDC00-\uDFFF]/, "");
}

/** A text of at most `length` units, ending in "…" if it was cut. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length - 1)}…`;
}

/** Control characters, which move a terminal's cursor or change its colours, and those that reorder text. */
const CONTROLS = /[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;
/** Most text is printable ASCII with single spaces, and one quick look settles it. */
const UNUSUAL = /[^ -~…]| {2}/;

/** A user's or an agent's text as one line that can do nothing to a terminal. */
export function oneLine(text: string): string {
  if (!UNUSUAL.test(text)) return text.trim();
  return text.replace(/\s+/g, " ").replace(CONTROLS, "\uFFFD").trim();
}

/** The same, keeping line breaks and indentation. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (found) => ("\n\t".includes(found) ? found : found === "\r" ? "" : "\uFFFD"));
}

/** Breaks up what a CI runner would obey in its log: `::x::` at the start of a line, and `##[x]` anywhere. */
export function withoutCommands(output: string): string {
  return output.replace(/^([^\S\n]*):(?=:)/gm, "$1: ").replace(/##(?=(vso)?\[)/g, "# #");
}

/** How many units two texts share at their start. */
export function sharedStart(text: string, other: string): number {
  let shared = 0;
  while (shared < text.length && text[shared] === other[shared]) shared++;
  return shared;
}

/** How much of a text an excerpt shows before the place that matters. */
const LEAD_UP = 30;

/** A text of at most `length` units. Where cutting its end would hide the place `at`, its start is cut too. */
export function excerpt(text: string, at: number, length: number): string {
  if (text.length <= length || at <= 2 * LEAD_UP) return cut(text, length);
  return cut(`…${tail(text, text.length - at + LEAD_UP)}`, length);
}
