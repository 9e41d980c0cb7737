import { fingerprint } from "../../text/fingerprint.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import {
  type Block,
  type Line,
  type Phrase,
  type Section,
  spansOf,
  type TableBlock,
  type Tone,
} from "../outline.js";

const IN_TEXT = Object.entries({ "&": "&amp;", "<": "&lt;", ">": "&gt;" });
const ANYWHERE = [...IN_TEXT, ...Object.entries({ '"': "&quot;", "'": "&#39;" })];

/** The characters that XML 1.0 forbids (such as lone surrogates), and the marks that reorder text. */
const UNSAFE = /[\uFFFE\uFFFF\u202A-\u202E\u2066-\u2069\p{Cs}]|[^\P{Cc}\t\n\r]/gu;
const NOT_PLAIN = /[^ -~]|[&<>"']/;
const NOT_ASCII = /[^ -~\n]/;

function escaped(text: string, entities: [string, string][]): string {
  let safe = NOT_ASCII.test(text) ? text.replace(UNSAFE, "\uFFFD") : text;
  for (const [character, entity] of entities)
    if (safe.includes(character)) safe = safe.replaceAll(character, entity);
  return safe;
}

/** Text that stays text in HTML or XML, between tags or in a quoted attribute. */
export function escapeMarkup(text: string): string {
  return NOT_PLAIN.test(text) ? escaped(text, ANYWHERE) : text;
}

/** Never for an attribute. A page is mostly JSON, whose quotation marks cost time and room to escape. */
export function betweenTags(text: string): Markup {
  return new Markup(escaped(text, IN_TEXT));
}

/** Markup that is safe as it stands. Make it with `html`, and construct it only from the package's own files. */
export class Markup {
  constructor(readonly source: string) {}
}

/** `false`, `null` and `undefined` leave nothing, for parts that are there only sometimes. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function toSource(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "string") return escapeMarkup(content);
  if (typeof content === "number") return String(content);
  let source = "";
  for (const part of content || []) source += toSource(part);
  return source;
}

/** A template whose every value is escaped, unless it is `Markup` itself. Attributes must be quoted. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  let source = parts[0] as string;
  for (let at = 0; at < values.length; at++) source += toSource(values[at]) + parts[at + 1];
  return new Markup(source);
}

const LONGEST_SPAN = 1000;
const LONGEST_COMMAND = 10_000;

/** Each tone has a shape too, so that nothing rests on colour. */
const GLYPHS: Record<Tone, string> = { good: "✓", bad: "✕", warn: "!", quiet: "" };

export function glyph(tone: Tone): Content {
  return tone !== "quiet" && html`<span class="glyph" aria-hidden="true">${GLYPHS[tone]}</span>`;
}

export function toned(tone: Tone, text: string): Markup {
  return html`<span class="tone ${tone}">${glyph(tone)}${cut(text, LONGEST_SPAN)}</span>`;
}

function spanHtml(span: Phrase): Content {
  if (typeof span === "string") return span;
  return "verbatim" in span
    ? html`<code>${cut(span.verbatim, LONGEST_SPAN)}</code>`
    : toned(span.tone, span.text);
}

export function lineHtml(line: Line): Content {
  return line
    .flatMap((span) => (typeof span === "string" ? spansOf(cut(span, LONGEST_SPAN)) : [span]))
    .map(spanHtml);
}

/** A wide table scrolls inside this, and takes the focus so that a keyboard can scroll it. */
export function scrolling(label: string, table: Markup): Markup {
  return html`<div class="scroll" role="group" aria-label="${label}" tabindex="0">${table}</div>`;
}

/** `chart` is a last column, with a drawing for each row. */
export function tableHtml(
  { head, align, rows }: TableBlock,
  chart?: { head: Content; rows: Content[] },
): Markup {
  const heads = head.map((text, at) => html`<th scope="col" class="${align[at]}">${text}</th>`);
  const body = rows.map(([name = "", ...cells], row) => {
    const data = cells.map(
      (span, at) => html`<td class="${align[at + 1]}" data-head="${head[at + 1]}">${lineHtml([span])}</td>`,
    );
    const drawing = chart && html`<td class="drawing">${chart.rows[row]}</td>`;
    return html`<tr><th scope="row">${lineHtml([name])}</th>${data}${drawing}</tr>`;
  });
  const chartHead = chart && html`<th scope="col" class="drawing">${chart.head}</th>`;
  return html`<table class="figures"><thead><tr>${heads}${chartHead}</tr></thead><tbody>${body}</tbody></table>`;
}

const MOST_DIFF_LINES = 20;

/** Lines that start with "- " for the baseline, "+ " for this run, or two spaces. */
function diffHtml(lines: string[]): Markup {
  const kind = (line: string): string =>
    line.startsWith("-") ? "removed" : line.startsWith("+") ? "added" : "aside";
  const drawn = lines
    .slice(0, MOST_DIFF_LINES)
    .map((line) => html`<span class="${kind(line)}">${cut(line, LONGEST_SPAN)}\n</span>`);
  return html`<pre class="diff">${drawn}</pre>`;
}

export function blockHtml(block: Block): Markup {
  switch (block.kind) {
    case "table":
      return tableHtml(block);
    case "paragraph":
      return html`<p>${lineHtml(block.line)}</p>`;
    case "warning":
      return html`<p class="warning"><strong>Warning:</strong> ${lineHtml(block.line)}</p>`;
    case "list":
      return html`<ul>${block.items.map(
        ({ line, details }) =>
          html`<li>${lineHtml(line)}${details.map((more) => html`<p>${lineHtml(more)}</p>`)}</li>`,
      )}</ul>`;
    case "diff":
      return diffHtml(block.text.split("\n"));
    case "command":
      return html`<pre class="command">${cut(block.text, LONGEST_COMMAND)}</pre>`;
  }
}

export function sectionHtml({ title, folded, blocks }: Section): Content {
  if (blocks.length === 0) return null;
  const body = blocks.map(blockHtml);
  if (folded) return html`<details><summary>${title}</summary>${body}</details>`;
  return [title !== undefined && html`<h2>${title}</h2>`, body];
}

export function card(title: string, content: Content): Markup {
  return html`<div class="card"><h3>${title}</h3>${content}</div>`;
}

export function aside(text: string): Markup {
  return html`<p class="aside">${lineHtml([text])}</p>`;
}

/** Stands where some of a list or a text was left out. */
export function gap(left: number, noun: string): Content {
  return left > 0 && html`<span class="gap">${count(left, noun)} left out</span>`;
}

const LONGEST_ANCHOR = 120;

/** A case's id on the page, which is the same in every run. A trial's adds `/trial`, and a step's `/step`. */
export function caseAnchor(id: string): string {
  const kept = cut(id, LONGEST_ANCHOR).replace(/\p{Cs}/gu, "");
  return `case-${encodeURIComponent(kept)}${kept === id ? "" : `~${fingerprint(id)}`}`;
}
