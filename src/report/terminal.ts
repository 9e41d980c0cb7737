import stringWidth from "fast-string-width";
import picocolors from "picocolors";
import type { GateResult } from "../domain/result.js";
import type { RunRecord } from "../domain/run.js";
import { cut, oneLine, withoutCommands } from "../text/safe.js";
import { clip, columns, type Style, wrap } from "./columns.js";
import {
  type Block,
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
const SCREEN_LINES = 24;

const ICONS: Record<Tone, string> = { good: "✓", bad: "✗", warn: "!", quiet: "" };

type Paint = (text: string) => string;

interface Pen {
  width: number;
  bold: Paint;
  tones: Record<Tone, Paint>;
}

function penFor({ color, width }: Style): Pen {
  const { bold, green, red, yellow, dim } = picocolors.createColors(color);
  return { width, bold, tones: { good: green, bad: red, warn: yellow, quiet: dim } };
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
  const head = content.head.map((text) => text.replace(" (95% interval)", " (95%)"));
  const draw = (room: number): string[] => {
    const rows = content.rows.map((row) =>
      row.map((span, at) => cell(span, pen, at === 0 ? room : undefined)),
    );
    return columns([head.map(pen.tones.quiet), ...rows], content.align).map((line) => `  ${line}`);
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
  }
}

function section({ title, blocks, brief = blocks }: Section, pen: Pen): string[] {
  const heading = title === undefined ? [] : wrap(title, pen.width).map(pen.bold);
  return ["", ...heading, ...brief.flatMap((content) => block(content, pen))];
}

export function renderOutline({ tone, headline, lead, sections }: Outline, style: Style): string {
  const pen = penFor(style);
  const verdict = wrap(plain([headline]), pen.width, `${ICONS[tone]} `, "  ")
    .map(pen.tones[tone])
    .map(pen.bold);
  const lines = [
    ...verdict,
    ...lead.flatMap((line) => wrap(plain(line), pen.width, "  ")),
    ...sections.flatMap((part) => section(part, pen)),
  ];
  return withoutCommands([...lines, ...(lines.length > SCREEN_LINES ? ["", ...verdict] : [])].join("\n"));
}

export function renderTerminal(record: RunRecord, style: Style): string {
  return renderOutline(runOutline(record, CASES_SHOWN), style);
}

/** The verdict on two tables, for `compare`. */
export function renderGate(result: GateResult, style: Style): string {
  return renderOutline(gateOutline(result, CASES_SHOWN), style);
}
