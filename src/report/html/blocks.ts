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
import { type Content, html, type Markup } from "./markup.js";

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

export function blockHtml(block: Block): Markup {
  switch (block.kind) {
    case "table":
      return tableHtml(block);
    case "paragraph":
      return html`<p>${lineHtml(block.line)}</p>`;
    case "warning":
      return html`<p class="warning"><strong>Warning:</strong> ${lineHtml(block.line)}</p>`;
    case "command":
      return html`<pre class="command">${cut(block.text, LONGEST_COMMAND)}</pre>`;
    case "list":
      return html`<ul>${block.items.map(
        ({ line, details }) =>
          html`<li>${lineHtml(line)}${details.map((more) => html`<p>${lineHtml(more)}</p>`)}</li>`,
      )}</ul>`;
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
