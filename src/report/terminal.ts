import stringWidth from "fast-string-width";
import picocolors from "picocolors";
import type { CompareResult } from "../domain/result.js";
import type { RunRecord } from "../domain/run.js";
import { cut, oneLine, withoutCommands } from "../text/safe.js";
import {
  type Block,
  diffLines,
  type Line,
  type Outline,
  type Phrase,
  phraseText,
  type Section,
  type TableBlock,
  type Tone,
} from "./outline.js";
import { gateOutline, runOutline } from "./wording/outlines.js";

const CASES_SHOWN = 8;
const LONGEST_SPAN = 1000;
const NARROWEST_NAME = 14;

/** A report longer than a screen repeats its verdict at the end, where the reader is. */
const SCREEN_LINES = 40;

const DIFF_TONES: Record<string, Tone> = { "- ": "bad", "+ ": "good" };

const ICONS: Record<Tone, string> = { good: "✓", bad: "✗", warn: "!", quiet: "" };

type Paint = (text: string) => string;

interface Pen {
  width: number;
  bold: Paint;
  tones: Record<Tone, Paint>;
}

function plain(line: Line): string {
  return oneLine(line.map((span) => cut(phraseText(span), LONGEST_SPAN)).join(""));
}

function cell(span: Phrase, pen: Pen, room = Number.POSITIVE_INFINITY): string {
  const text = clip(plain([span]), room);
  return typeof span !== "string" && "tone" in span ? pen.tones[span.tone](text) : text;
}

/** Where no table fits: each row as its name, and then its cells with their headings. */
function stacked({ head, rows }: TableBlock, pen: Pen): string[] {
  return rows.flatMap(([name = "", ...cells]) => {
    const parts = cells.map((span, at) => `${head[at + 1]} ${plain([span])}`);
    return [...wrap(plain([name]), pen.width, "  "), ...wrap(parts.join(", "), pen.width, "    ")];
  });
}

function table(content: TableBlock, pen: Pen): string[] {
  const draw = (room: number): string[] => {
    const rows = content.rows.map((row) =>
      row.map((span, at) => cell(span, pen, at === 0 ? room : undefined)),
    );
    return columns([content.head.map(pen.tones.quiet), ...rows], content.align).map((line) => `  ${line}`);
  };
  const excess = (lines: string[]): number => Math.max(...lines.map((line) => stringWidth(line))) - pen.width;
  const full = draw(pen.width);
  if (excess(full) <= 0) return full;
  const names = Math.max(...content.rows.map(([name = ""]) => stringWidth(cell(name, pen, pen.width))));
  const narrow = draw(Math.max(NARROWEST_NAME, names - excess(full)));
  return excess(narrow) <= 0 ? narrow : stacked(content, pen);
}

function block(content: Block, pen: Pen): string[] {
  switch (content.kind) {
    case "table":
      return table(content, pen);
    case "paragraph":
      return wrap(plain(content.line), pen.width, "  ");
    case "warning":
      return wrap(`Warning: ${plain(content.line)}`, pen.width, "! ", "  ")
        .map(pen.tones.warn)
        .map(pen.bold);
    case "list":
      return content.items.flatMap(({ line, details }) => [
        ...wrap(plain(line), pen.width, "  - ", "    "),
        ...details.flatMap((more) => wrap(cut(plain(more), LONGEST_SPAN / 2), pen.width, "      ")),
      ]);
    case "command":
      // Left unwrapped, so that it can be copied.
      return [`    ${oneLine(content.text)}`];
    case "diff":
      return diffLines(content.text).flatMap(([mark, text]) =>
        wrap(plain([text]), pen.width, `    ${mark}`, "      ").map(pen.tones[DIFF_TONES[mark] ?? "quiet"]),
      );
  }
}

function withoutFolds(sections: Section[]): Section[] {
  return sections.flatMap((part) => {
    if (!part.folded) return [part];
    return part.brief ? [{ ...part, blocks: part.brief }] : [];
  });
}

function section({ title, blocks }: Section, pen: Pen): string[] {
  if (blocks.length === 0) return [];
  const heading = title === undefined ? [] : wrap(title, pen.width).map(pen.bold);
  return ["", ...heading, ...blocks.flatMap((content) => block(content, pen))];
}

export function renderOutline({ tone, headline, lead, sections }: Outline, style: Style): string {
  const { bold, green, red, yellow, dim } = picocolors.createColors(style.color);
  const pen: Pen = { width: style.width, bold, tones: { good: green, bad: red, warn: yellow, quiet: dim } };
  const isBrief = style.verbose === false;
  const verdict = wrap(plain([headline]), pen.width, `${ICONS[tone]} `, "  ")
    .map(pen.tones[tone])
    .map(pen.bold);
  const lines = [
    ...verdict,
    ...lead.flatMap((line) => wrap(plain(line), pen.width, "  ")),
    ...(isBrief ? withoutFolds(sections) : sections).flatMap((part) => section(part, pen)),
  ];
  if (isBrief && sections.some(({ folded }) => folded))
    lines.push("", ...wrap("Add --verbose for every table, case and note.", pen.width).map(dim));
  return withoutCommands([...lines, ...(lines.length > SCREEN_LINES ? ["", ...verdict] : [])].join("\n"));
}

export function renderTerminal(record: RunRecord, style: Style, reportOnly = false): string {
  return renderOutline(runOutline(record, CASES_SHOWN, reportOnly), style);
}

/** The verdict on two tables, for `compare`. */
export function renderGate(result: CompareResult, style: Style): string {
  return renderOutline(gateOutline(result, CASES_SHOWN), style);
}

/** How text is drawn on a terminal. */
export interface Style {
  color: boolean;
  width: number;
  /** False leaves out what a comment folds. */
  verbose?: boolean;
}

/** Lines of aligned cells, which may be coloured. `align` has an `l` or an `r` for each column. */
export function columns(rows: string[][], align: string): string[] {
  const widths = [...align].map((_, at) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[at] ?? "")), 0),
  );
  const pad = (cell: string, at: number): string => {
    const room = " ".repeat(Math.max(0, (widths[at] ?? 0) - stringWidth(cell)));
    return align[at] === "r" ? room + cell : cell + room;
  };
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** A word in pieces of at most `width` columns. Chinese has no spaces, so a whole sentence can be one word. */
function pieces(word: string, width: number): string[] {
  if (stringWidth(word) <= width) return [word];
  const done: string[] = [];
  let piece = "";
  let used = 0;
  for (const character of word) {
    const size = stringWidth(character);
    if (used + size > width && piece !== "") {
      done.push(piece);
      [piece, used] = ["", 0];
    }
    piece += character;
    used += size;
  }
  return [...done, piece];
}

/** A line of at most `width` columns, ending in "…" if it was cut. */
function clip(text: string, width: number): string {
  return stringWidth(text) <= width ? text : `${pieces(text, width - 1)[0]}…`;
}

/** Code with spaces in it may be a command. It is never broken, so that it can be copied. */
function words(text: string, room: number): string[] {
  const found = text.match(/(?:`[^`]*`|[^ ])+/g) ?? [""];
  return found.flatMap((word) => (word.includes(" ") ? word : pieces(word, room)));
}

/** One line of uncoloured text as lines of at most `width` columns. The two indents are equally wide. */
export function wrap(text: string, width: number, firstIndent = "", indent = firstIndent): string[] {
  const room = Math.max(1, width - indent.length);
  const lines: string[] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const word of words(text, room)) {
    const size = stringWidth(word);
    const fits = used + 1 + size <= room;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
    used = fits ? used + 1 + size : size;
  }
  return lines.map((line, at) => (at === 0 ? firstIndent : indent) + line);
}
