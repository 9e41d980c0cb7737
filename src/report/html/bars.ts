import { type FunnelRow, type RunResult, TRUSTED_OVER, USABLE_FROM } from "../../domain/run.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { bullets } from "../outline.js";
import { spaced } from "../wording/figures.js";
import { DECISION_WORDS } from "../wording/findings.js";
import { confirming, spending, standingBlocks, TIER_NAMES } from "../wording/run.js";
import { aside, blockHtml, card } from "./blocks.js";
import { type Content, html, type Markup } from "./markup.js";
import { across, gridLine, legend } from "./svg.js";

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

const LONGEST_NAME = 80;

/** The judge's agreement with people on each dimension, against the bounds that set its standing. */
export function judgeAgainstPeople(result: RunResult): Content {
  const standing = result.judge_standing;
  if (standing === null) return null;
  const bars = ("dimensions" in standing ? standing.dimensions : []).map(({ name, kappa, items }) => {
    const figure = kappa === null ? "no kappa" : `kappa ${fixed(kappa, 2)}`;
    const bar = html`<rect class="track" y="3" width="100%" height="12"/><rect class="level" y="3" width="${across(kappa ?? 0)}" height="12"/>`;
    return html`<p class="bar"><strong>${cut(spaced(name), LONGEST_NAME)}</strong> ${figure} on ${count(items, "label")}<svg height="18" aria-hidden="true">${bar}${gridLine(USABLE_FROM, "threshold")}${gridLine(TRUSTED_OVER, "threshold")}</svg></p>`;
  });
  return card("The judge against people", [
    standingBlocks(result).map(blockHtml),
    bars,
    bars.length > 0 && aside(`Dashed lines: unusable under ${USABLE_FROM}, trusted over ${TRUSTED_OVER}.`),
  ]);
}
