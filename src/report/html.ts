import { createHash } from "node:crypto";
import type { RunRecord, RunResult, StoppedRun } from "../domain/run.js";
import { sum } from "../stats/paired.js";
import { cut } from "../text/safe.js";
import { caseList } from "./html/case-list.js";
import { causesHtml } from "./html/causes.js";
import { deltas, funnel, judgeAgainstPeople, trend } from "./html/charts.js";
import { heatMaps } from "./html/heat.js";
import { histogram } from "./html/histogram.js";
import { blockHtml, type Content, card, glyph, html, lineHtml, Markup, sectionHtml } from "./html/markup.js";
import { plantedMap } from "./html/planted.js";
import { PATTERNS } from "./html/svg.js";
import { mainCause } from "./wording/main-cause.js";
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
  "report-compared.css",
  "report-print.css",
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

/** A browser hashes an element's text after turning CRLF into LF, and a checkout may have done the reverse. */
function hashSource(source: string): string {
  return `'sha256-${createHash("sha256").update(source.replaceAll("\r\n", "\n")).digest("base64")}'`;
}

/** A second defence behind escaping: the page loads nothing, and runs only our own style and script. */
function securityPolicy({ css, script }: PageAssets): string {
  return `default-src 'none'; style-src ${hashSource(css)}; script-src ${hashSource(script)}; base-uri 'none'; form-action 'none'`;
}

function banner(result: RunResult, causes: Content, shortcuts: Content, reportOnly: boolean): Markup {
  const {
    tone,
    headline: verdict,
    lead,
    sections,
  } = summaryOutline(result, MOST_SENTENCES, { causes: [], reportOnly });
  const hasMain = mainCause(result) !== undefined;
  return html`<header class="card verdict ${tone}"><h1>${glyph(tone)} ${lineHtml([verdict])}</h1>
${lead.map((line) => html`<p>${lineHtml(line)}</p>`)}
${hasMain && causes}${sections.map(sectionHtml)}${shortcuts}${!hasMain && causes}${sectionHtml(notes(result, MOST_SENTENCES))}</header>`;
}

/** The page's first two sections, by their titles. */
function figures(record: RunRecord): Record<string, Markup> {
  const { result } = record;
  const risk = riskDetail(result).blocks;
  const charts = [funnel(result), histogram(record), trend(record), judgeAgainstPeople(result)];
  const evidence = [
    html`<div class="pairs">${charts}</div>`,
    risk.length > 0 && card("False-pass risk", risk.map(blockHtml)),
    plantedMap(result.false_pass),
    card("Provenance", provenance(result).map(blockHtml)),
  ];
  return { Changes: html`${deltas(result)}${heatMaps(record.decisions)}`, Evidence: html`${evidence}` };
}

/** `report.html`: one file that loads nothing, and can be read without JavaScript. */
export function renderHtml(record: RunRecord, assets: PageAssets, reportOnly = false): string {
  const above = figures(record);
  const used = sum(Object.values(above).map(({ source }) => Buffer.byteLength(source)));
  const { list, shortcuts, has } = caseList(record, BODY_BYTES - used);
  const body = Object.entries({ ...above, Cases: list });
  const content = html`<nav aria-label="Sections"><strong>Tiergate</strong>${body.map(([title]) => html`<a href="#${title.toLowerCase()}">${title}</a>`)}</nav>
<main>
${PATTERNS}
${banner(record.result, causesHtml(record, has), shortcuts, reportOnly)}
${body.map(([title, content]) => html`<section id="${title.toLowerCase()}"><h2>${title}</h2>\n${content}</section>\n`)}
</main>
<script>${new Markup(assets.script)}</script>`;
  return page(cut(headline(record.result), LONGEST_TITLE), content, assets);
}

/** `report.html` of a run that stopped on an error. */
export function renderErrorPage({ error }: StoppedRun, assets: PageAssets): string {
  const title = "Error: nothing was evaluated";
  const lines = error.split("\n").map((line) => html`<p>${line}</p>`);
  return page(
    title,
    html`<main><header class="card verdict warn"><h1>${glyph("warn")} ${title}</h1>${lines}</header></main>`,
    assets,
  );
}

function page(title: string, content: Markup, assets: PageAssets): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(securityPolicy(assets))}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Tiergate</title>
<style>${new Markup(assets.css)}</style>
</head>
<body>
${content}
</body>
</html>
`.source;
}
