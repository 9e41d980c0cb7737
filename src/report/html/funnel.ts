import type { FunnelRow, RunResult } from "../../domain/run.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { bullets } from "../outline.js";
import { DECISION_WORDS } from "../wording/findings.js";
import { confirming, spending, TIER_NAMES } from "../wording/run.js";
import { blockHtml, card } from "./blocks.js";
import { html, type Markup } from "./markup.js";
import { across, legend } from "./svg.js";

const PARTS = [
  { decision: "pass", fill: "solid" },
  { decision: "reject", fill: "hatched" },
  { decision: "error", fill: "dotted" },
  { decision: "defer", fill: "hollow" },
] as const;

function tierBar(row: FunnelRow, widest: number): Markup {
  const parts = PARTS.filter(({ decision }) => row[decision] > 0);
  const bars = parts.map(({ decision, fill }, at) => {
    const before = parts.slice(0, at).reduce((sum, part) => sum + row[part.decision], 0);
    return html`<rect class="${fill}" x="${across(before / widest)}" width="${across(row[decision] / widest)}" height="18"/>`;
  });
  const words = parts.map(({ decision }) => `${fixed(row[decision])} ${DECISION_WORDS[decision]}`).join(", ");
  const bar = parts.length > 0 && html`<svg height="18" aria-hidden="true">${bars}</svg>`;
  return html`<p class="bar"><strong>${TIER_NAMES[row.tier]}</strong> ${count(row.entered, "trace")}${words && `: ${words}`}${bar}</p>`;
}

/** How many traces each tier saw and settled, and what that cost. */
export function funnel(result: RunResult): Markup {
  const widest = Math.max(1, ...result.funnel.map(({ entered }) => entered));
  const used = PARTS.filter(({ decision }) => result.funnel.some((row) => row[decision] > 0));
  return card("Through the tiers", [
    result.funnel.map((row) => tierBar(row, widest)),
    legend(used.map(({ decision, fill }) => ({ fill, label: DECISION_WORDS[decision] }))),
    [...confirming(result), ...bullets(spending(result))].map(blockHtml),
  ]);
}
