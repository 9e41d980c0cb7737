/** What a report says, apart from how it is drawn. The comment, the terminal and the page each draw this. */

export type Tone = "good" | "bad" | "warn" | "quiet";

/**
 * A plain string is prose, in which `backticks` mark code. Sentences made elsewhere hold users' text, so
 * every renderer treats all three forms as untrusted.
 */
export type Phrase = string | { verbatim: string } | { tone: Tone; text: string };

export type Line = Phrase[];

export interface TableBlock {
  kind: "table";
  head: string[];
  /** An `l` or an `r` for each column. */
  align: string;
  rows: Phrase[][];
}

export interface Item {
  line: Line;
  details: Line[];
}

export type Block =
  | TableBlock
  | { kind: "paragraph"; line: Line }
  | { kind: "list"; items: Item[] }
  | { kind: "warning"; line: Line }
  | { kind: "command"; text: string }
  /** Each line of its text starts with "- ", "+ " or two spaces. */
  | { kind: "diff"; text: string };

export interface Section {
  /** Our own words, never a user's: Markdown has no way to fence text in a fold's title. */
  title?: string;
  folded?: boolean;
  blocks: Block[];
  /** What a terminal shows of a folded section without `--verbose`. Without this, it shows nothing. */
  brief?: Block[];
  /** A comment gives it a fold of its own, as it does a section with a `brief`. All the others share one. */
  isApart?: boolean;
}

export interface Outline {
  tone: Tone;
  headline: string;
  /** The lines right under the headline. */
  lead: Line[];
  sections: Section[];
}

export function verbatim(text: string): Phrase {
  return { verbatim: text };
}

export function paragraph(...line: Line): Block {
  return { kind: "paragraph", line };
}

export function table(head: string[], align: string, rows: Phrase[][]): TableBlock {
  return { kind: "table", head, align, rows };
}

export function warning(text: string): Block {
  return { kind: "warning", line: [text] };
}

export function bullets(lines: Line[]): Block[] {
  return lines.length === 0 ? [] : [{ kind: "list", items: lines.map((line) => ({ line, details: [] })) }];
}

export function joined(lines: Line[], separator: string): Line {
  return lines.flatMap((line, at) => (at === 0 ? line : [separator, ...line]));
}

/** A diff's lines, each split into its two-character mark and its text. */
export function diffLines(text: string): [mark: string, text: string][] {
  return text
    .split("\n")
    .map((line) => (/^[-+] /.test(line) ? [line.slice(0, 2), line.slice(2)] : ["  ", line]));
}

export function phraseText(span: Phrase): string {
  if (typeof span === "string") return span;
  return "verbatim" in span ? span.verbatim : span.text;
}

/** Prose, split so that what stood in backticks is verbatim. */
export function spansOf(prose: string): Phrase[] {
  return prose.split(/(?<!`)`([^`]+)`(?!`)/).map((part, at) => (at % 2 === 1 ? verbatim(part) : part));
}
