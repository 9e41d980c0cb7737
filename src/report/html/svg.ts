import { type Content, html, type Markup } from "./markup.js";

/** The height of a chart's plot in pixels. Its width is in percent, so text keeps its size on any screen. */
export const PLOT = 150;

/** A position across a chart, from 0 to 1. */
export function across(share: number): string {
  return `${(Math.min(1, Math.max(0, share)) * 100).toFixed(2)}%`;
}

/** A position up a plot, from 0 to 1. */
export function up(share: number): number {
  return Math.round((1 - share) * PLOT * 10) / 10;
}

export function gridLine(at: number, kind: string, from = 0, to: number | string = "100%"): Markup {
  return html`<line class="${kind}" x1="${across(at)}" x2="${across(at)}" y1="${from}" y2="${to}"/>`;
}

export function axisLabel(at: number, text: string, y = PLOT + 18): Markup {
  const anchor = at < 0.03 ? "start" : at > 0.97 ? "end" : "middle";
  return html`<text x="${across(at)}" y="${y}" text-anchor="${anchor}">${text}</text>`;
}

/** A plot with a grid line and a label at each of `ticks`, which are evenly spaced from bottom to top. */
export function plot(description: string, ticks: string[], marks: Content): Markup {
  const grid = ticks.map((text, at) => {
    const y = up(at / (ticks.length - 1));
    return html`<line class="grid" x1="0" x2="100%" y1="${y}" y2="${y}"/><text x="-6" y="${y + 4}" text-anchor="end">${text}</text>`;
  });
  return html`<div class="plot"><svg role="img" aria-label="${description}" height="${PLOT + 24}">${grid}${marks}</svg></div>`;
}

/** Fills that differ in texture as well as colour: solid, hatched, hollow and dotted. */
export type Fill = "solid" | "hatched" | "hollow" | "dotted";

export const PATTERNS = html`<svg class="patterns" aria-hidden="true"><defs>
<pattern id="hatched" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="2.5" height="5"/></pattern>
<pattern id="dotted" width="4" height="4" patternUnits="userSpaceOnUse"><circle cx="2" cy="2" r="1.2"/></pattern>
</defs></svg>`;

export function legend(entries: { fill: Fill; label: string }[]): Markup {
  const items = entries.map(
    ({ fill, label }) =>
      html`<li><svg width="14" height="14" aria-hidden="true"><rect class="${fill}" width="14" height="14"/></svg>${label}</li>`,
  );
  return html`<ul class="legend">${items}</ul>`;
}

/** A chart's figures, for a reader who cannot see it or wants them exact. */
export function asTable(table: Markup): Markup {
  return html`<details class="figures-of"><summary>As a table</summary>${table}</details>`;
}
