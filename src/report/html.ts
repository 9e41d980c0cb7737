import type { RunRecord } from "../record/record.js";
import { lineHtml, sectionHtml } from "./html/blocks.js";
import { html } from "./html/markup.js";
import { runOutline } from "./wording/outlines.js";

export const STYLE_FILES = ["report-theme.css", "report-transcript.css", "report.css"];
export const SCRIPT_FILE = "report.js";

export function renderHtml(record: RunRecord, _assets: { css: string; script: string }): string {
  const { headline, lead, sections } = runOutline(record, 100);
  return html`<!doctype html><meta charset="utf-8"><h1>${headline}</h1>${lead.map((line) => html`<p>${lineHtml(line)}</p>`)}${sections.map(sectionHtml)}`
    .source;
}
