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
