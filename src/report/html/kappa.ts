import { type RunResult, TRUSTED_OVER, USABLE_FROM } from "../../domain/run.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { spaced } from "../wording/figures.js";
import { standingBlocks } from "../wording/run.js";
import { aside, blockHtml, card } from "./blocks.js";
import { type Content, html } from "./markup.js";
import { across, gridLine } from "./svg.js";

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
