import { cut, oneLine, withoutCommands } from "../text/safe.js";
import {
  type Block,
  diffLines,
  type Line,
  type Phrase,
  type Section,
  spansOf,
  type TableBlock,
  type Tone,
} from "./outline.js";

const LONGEST_PROSE = 1000;
const LONGEST_VERBATIM = 300;
const LONGEST_COMMAND = 2000;

const MARKS: Record<Tone, string> = { bad: "🔻 ", warn: "🔸 ", good: "🟢 ", quiet: "" };

/**
 * Words that GitHub does nothing with. This allows rather than forbids, because what it links keeps growing:
 * mentions, `#12`, `GH-12`, commit hashes, bare hosts, `:emoji:`, and each repository's own autolinks.
 */
const HARMLESS = new RegExp(
  `^(?:${[
    String.raw`(?![0-9a-f]{7,}$)[\p{L}\p{M}\p{N}]+(?:['’，。、-]\p{L}[\p{L}\p{M}]*)*`,
    String.raw`[+−$-]?\d{1,6}(?:[,.:/-]\d{1,6})*%?`,
    String.raw`pass\^[\dk]+|e\.g|i\.e`,
    "[+×·→–=]?",
  ].join("|")})$`,
  "iu",
);

/** A word, between the punctuation that may stand around it. */
const WORD = /^([("'“]{0,3})(.*?)([)"'”.,;:?!…。]{0,4})$/su;

/** Also harmless in the raw body, where our marker is looked for, and in a log that prints it. */
function defused(text: string): string {
  return withoutCommands(text).replaceAll("<!--", "<! --");
}

function backticksFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

function shortLine(text: string, longest = LONGEST_VERBATIM): string {
  return cut(oneLine(cut(text, longest * 4)), longest);
}

/** Text as a code span. It is cut first, because cutting afterwards could take the closing fence. */
export function inertCode(text: string, longest = LONGEST_VERBATIM): string {
  const content = defused(shortLine(text, longest)) || " ";
  const fence = backticksFor(content, 1);
  const room = fence.length > 1 ? " " : "";
  return fence + room + content + room + fence;
}

function inertWord(word: string): Phrase[] {
  const [, before = "", core = "", after = ""] = WORD.exec(word) ?? [];
  if (word === "<" || (HARMLESS.test(core) && !word.includes("::"))) return [word];
  if (core === "") return [{ verbatim: word }];
  // A code span sets a name apart as its quotation marks did.
  const quoted = before.endsWith('"') && after.startsWith('"');
  return [quoted ? before.slice(0, -1) : before, { verbatim: core }, quoted ? after.slice(1) : after];
}

/** Prose and code, with code spans that touch made into one: their fences would run together. */
function fenced(spans: Phrase[]): string {
  let done = "";
  let code: string | undefined;
  for (const span of spans) {
    if (typeof span !== "string") code = (code ?? "") + ("verbatim" in span ? span.verbatim : span.text);
    else if (span !== "") {
      done += (code === undefined ? "" : inertCode(code, LONGEST_PROSE)) + span;
      code = undefined;
    }
  }
  return done + (code === undefined ? "" : inertCode(code, LONGEST_PROSE));
}

function wordsOf(prose: string): Phrase[] {
  return spansOf(cut(prose, LONGEST_PROSE)).flatMap((span) =>
    typeof span === "string"
      ? span.split(/(\s+)/).flatMap((word, at) => (at % 2 === 1 ? [" "] : inertWord(word)))
      : [span],
  );
}

export function inertLine(line: Line): string {
  const spans = line.flatMap((span): Phrase[] => {
    if (typeof span === "string") return wordsOf(span);
    return "verbatim" in span
      ? [{ verbatim: shortLine(span.verbatim) }]
      : [MARKS[span.tone], ...wordsOf(span.text)];
  });
  const text = fenced(spans).trim() || inertCode("");
  // At the start of a line, "1." and "+" would open a list, and "=" or an empty item would make a heading.
  return text.replace(/^(\d+(?=[.)](?: |$))|(?=[+=](?: |$)))/, "$1\\");
}

/** A sentence that may hold users' text, with every word that could act on GitHub in a code span. */
export function inertProse(text: string): string {
  return inertLine([text]);
}

/** A table is split at its pipes before code spans are read, and parsers differ on a backslash before one. */
function cell(span: Phrase): string {
  return inertLine([span]).replace(/(\\?)\|/g, (_, slash) => (slash ? "\\ \\|" : "\\|"));
}

/** A change and its interval may part, but neither is broken up: on a phone, each word would get a line. */
function unbroken(figures: string): string {
  return figures.replace(/(?<=\d) (?=points?\b|to\b)|(?<=\d to) (?=[+−\d])/g, "\u00A0");
}

/** The mark of a row's reading goes before its name, where the eye starts. */
function tableRow(row: Phrase[]): string[] {
  const mark = row
    .map((span) => (typeof span === "object" && "tone" in span ? MARKS[span.tone] : ""))
    .join("");
  return row.map((span, at) => {
    const text = cell(typeof span === "object" && "tone" in span ? span.text : span);
    return at === 0 ? mark + text : typeof span === "string" ? unbroken(text) : text;
  });
}

function table({ head, align, rows }: TableBlock): string {
  const rule = [...align].map((side) => (side === "r" ? "--:" : "---"));
  return [head, rule, ...rows.map(tableRow)].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function block(content: Block): string {
  switch (content.kind) {
    case "table":
      return table(content);
    case "paragraph":
      return inertLine(content.line);
    case "warning":
      return `> [!WARNING]\n> ${inertLine(content.line)}`;
    case "list":
      return content.items
        .flatMap(({ line, details }) => [
          `- ${inertLine(line)}`,
          ...details.map((more) => `  - ${inertLine(more)}`),
        ])
        .join("\n");
    case "command":
      return codeBlock("sh", oneLine(cut(content.text, LONGEST_COMMAND)));
    case "diff": {
      const lines = diffLines(cut(content.text, LONGEST_COMMAND));
      return codeBlock("diff", lines.map(([mark, text]) => mark + oneLine(text)).join("\n"));
    }
  }
}

function codeBlock(language: string, text: string): string {
  const code = defused(text);
  const fence = backticksFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** Several sections in one fold. */
export function markdownFold(title: string, sections: Section[]): string {
  const body = sections.map((section) => markdownSection({ ...section, folded: false })).join("\n\n");
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

export function markdownSection({ title, folded, blocks }: Section): string {
  if (folded && title !== undefined) return markdownFold(title, [{ blocks }]);
  const body = blocks.map(block).join("\n\n");
  return title === undefined ? body : `#### ${title}\n\n${body}`;
}
