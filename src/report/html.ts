import { createHash } from "node:crypto";
import type { RunRecord, RunResult } from "../domain/run.js";
import { cut } from "../text/safe.js";
import { caseList } from "./html/case-list.js";
import { deltas, funnel, judgeAgainstPeople, trend } from "./html/charts.js";
import { heatMaps } from "./html/heat.js";
import { histogram } from "./html/histogram.js";
import { blockHtml, type Content, card, glyph, html, lineHtml, Markup, sectionHtml } from "./html/markup.js";
import { PATTERNS } from "./html/svg.js";
import { summaryOutline } from "./wording/outlines.js";
import { riskDetail } from "./wording/risk.js";
import { provenance } from "./wording/run.js";
import { headline, notes } from "./wording/verdict.js";

/** In `assets/`. Joined in this order, the style files are `PageAssets.css`. */
export const STYLE_FILES = [
  "report-theme.css",
  "report-transcript.css",
  "report.css",
  "report-charts.css",
  "report-cases.css",
];
export const SCRIPT_FILE = "report.js";

export interface PageAssets {
  css: string;
  script: string;
}

/**
 * The page must stay under 10 MB. The figures and the cases share this many bytes, and the figures go first. The
 * banner and the filters have caps of their own, and fit in the rest.
 */
const BODY_BYTES = 8_500_000;
const MOST_SENTENCES = 20;
const LONGEST_TITLE = 120;

interface Part {
  id: string;
  title: string;
  content: Markup;
}

/** A browser hashes an element's text after turning CRLF into LF, and a checkout may have done the reverse. */
function hashSource(source: string): string {
  return `'sha256-${createHash("sha256").update(source.replaceAll("\r\n", "\n")).digest("base64")}'`;
}

/** A second defence behind escaping: the page loads nothing, and runs only our own style and script. */
function securityPolicy({ css, script }: PageAssets): string {
  return `default-src 'none'; style-src ${hashSource(css)}; script-src ${hashSource(script)}; base-uri 'none'; form-action 'none'`;
}

function banner(result: RunResult, shortcuts: Content): Markup {
  const { tone, headline: verdict, lead, sections } = summaryOutline(result, MOST_SENTENCES);
  return html`<header class="card verdict ${tone}"><h1>${glyph(tone)} ${lineHtml([verdict])}</h1>
${lead.map((line) => html`<p>${lineHtml(line)}</p>`)}
${sections.map(sectionHtml)}${shortcuts}${sectionHtml(notes(result, MOST_SENTENCES))}</header>`;
}

function figures(record: RunRecord): Part[] {
  const { result } = record;
  const risk = riskDetail(result).blocks;
  const charts = [funnel(result), histogram(record), trend(record), judgeAgainstPeople(result)];
  const evidence = [
    html`<div class="pairs">${charts}</div>`,
    risk.length > 0 && card("False-pass risk", risk.map(blockHtml)),
    card("Provenance", provenance(result).map(blockHtml)),
  ];
  return [
    { id: "changes", title: "Changes", content: html`${deltas(result)}${heatMaps(record.decisions)}` },
    { id: "evidence", title: "Evidence", content: html`${evidence}` },
  ];
}

/** `report.html`: one file that loads nothing, and can be read without JavaScript. */
export function renderHtml(record: RunRecord, assets: PageAssets): string {
  const above = figures(record);
  const used = above.reduce((sum, { content }) => sum + Buffer.byteLength(content.source), 0);
  const { list, shortcuts } = caseList(record, BODY_BYTES - used);
  const body = [...above, { id: "cases", title: "Cases", content: html`${list}` }];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(securityPolicy(assets))}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${cut(headline(record.result), LONGEST_TITLE)} · Tiergate</title>
<style>${new Markup(assets.css)}</style>
</head>
<body>
<nav aria-label="Sections"><strong>Tiergate</strong>${body.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>
<main>
${PATTERNS}
${banner(record.result, shortcuts)}
${body.map(({ id, title, content }) => html`<section id="${id}"><h2>${title}</h2>\n${content}</section>\n`)}
</main>
<script>${new Markup(assets.script)}</script>
</body>
</html>
`.source;
}
