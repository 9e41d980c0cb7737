import { type RunResult, TRUSTED_OVER, USABLE_FROM } from "../../record/record.js";
import { cut } from "../../text/cut.js";
import { count } from "../../text/phrases.js";
import { fixed, spaced } from "../wording/figures.js";
import { judgeStanding } from "../wording/run.js";
import { aside, blockHtml, card } from "./blocks.js";
import { type Content, html } from "./markup.js";
import { across, rule } from "./svg.js";

const LONGEST_NAME = 80;

/** The judge's agreement with people on each dimension, against the bounds that set its standing. */
export function judgeAgainstPeople(result: RunResult): Content {
  const standing = result.judge_standing;
  if (standing === null) return null;
  const bars = ("dimensions" in standing ? standing.dimensions : []).map(({ name, kappa, items }) => {
    const figure = kappa === null ? "no kappa" : `kappa ${fixed(kappa, 2)}`;
    const bar = html`<rect class="track" y="3" width="100%" height="12"/><rect class="level" y="3" width="${across(kappa ?? 0)}" height="12"/>`;
    return html`<p class="bar"><strong>${cut(spaced(name), LONGEST_NAME)}</strong> ${figure} on ${count(items, "label")}<svg height="18" aria-hidden="true">${bar}${rule(USABLE_FROM, "threshold")}${rule(TRUSTED_OVER, "threshold")}</svg></p>`;
  });
  return card("The judge against people", [
    judgeStanding(result).map(blockHtml),
    bars,
    bars.length > 0 && aside(`Dashed lines: unusable under ${USABLE_FROM}, trusted over ${TRUSTED_OVER}.`),
  ]);
}
