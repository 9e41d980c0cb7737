import type { Dimension } from "../../../config/rubric.js";
import type { Signal } from "../../../domain/signal.js";
import { type Content, html, type Markup } from "../../../report/html/markup.js";
import { spaced } from "../../../report/wording/figures.js";
import { rating } from "../../../report/wording/findings.js";
import type { ReviewAnswer, TextField } from "../answer.js";
import type { TraceView } from "../view.js";

const SCALE = [1, 2, 3, 4, 5];

function judgedHtml({ detail, judgement, passed }: Signal): Content {
  if (!judgement) return null;
  const votes = judgement.votes && ` (votes ${judgement.votes.join(", ")})`;
  const unfound =
    !judgement.quote_found &&
    html` <span class="fault">Its quote is not in the trace: “${judgement.quote}”</span>`;
  return html`<p class="judged ${passed ? "quiet" : "bad"}" data-quote="${judgement.quote}"><strong class="tone">Judge: ${rating(judgement.rating)}${votes}.</strong> ${detail}${unfound}</p>`;
}

function dimensionHtml(dimension: Dimension, { found }: TraceView, answer: ReviewAnswer | undefined): Markup {
  const { name, critical, floor, description, anchors } = dimension;
  const signal = found?.decided.signals.find((each) => each.tier === "L2" && each.name === name);
  const judged = signal?.judgement?.rating;
  const chosen = answer ? answer.dimensions[name] : judged;
  const choices = SCALE.map(
    (value) =>
      html`<label class="${value < floor ? "bad" : "good"}" title="${anchors[value as keyof typeof anchors]}"><input type="radio" name="rate ${name}" value="${value}"${value === chosen && " checked"}><span>${value}</span></label>`,
  );
  const anchored = Object.entries(anchors).map(([value, text]) => html`<dt>${value}</dt><dd>${text}</dd>`);
  return html`<div class="dimension" role="radiogroup" aria-labelledby="title-${name}" data-name="${name}" data-label="${spaced(name)}" data-judged="${judged}">
<h2 id="title-${name}">${spaced(name)}${critical && html` <span class="tag" title="Under ${floor} is a veto">critical</span>`}</h2>
<div class="scale">${choices}</div>${signal && judgedHtml(signal)}
<div class="anchors"><p>${description}</p><dl>${anchored}</dl></div></div>`;
}

/** The decision that Enter confirms. A trace that was rejected only for want of one has none. */
function decisionOf({ found }: TraceView): string | undefined {
  if (!found || found.decided.reason === "all_tiers_exhausted") return undefined;
  const { decision } = found.decided;
  return decision === "pass" || decision === "reject" ? String(decision === "pass") : undefined;
}

export function formHtml(view: TraceView, dimensions: Dimension[], answer: ReviewAnswer | undefined): Markup {
  const field = (name: TextField, label: Content, hint = ""): Markup =>
    html`<label class="field"><span>${label}</span><textarea name="${name}" rows="1" placeholder="${hint}">${answer?.[name]}</textarea></label>`;
  const verdict = (pass: boolean, label: Content): Markup =>
    html`<button type="button" class="${pass ? "good" : "bad"}" data-do="${pass ? "pass" : "fail"}" aria-pressed="${String(answer?.pass === pass)}">${label}</button>`;
  const corrected = Boolean(answer?.must_say || answer?.must_not_say || answer?.reference_answer);
  return html`<form aria-label="Your label" autocomplete="off" data-decision="${decisionOf(view)}"><div class="questions">
${dimensions.map((dimension) => dimensionHtml(dimension, view, answer))}
${field("note", html`Note <kbd>N</kbd>`)}
<details${corrected && " open"}><summary>What it should have said <kbd>E</kbd></summary>
<p class="aside">If the trace becomes a case, the case expects this.</p>
${field("must_say", "Must say", "One phrase a line")}
${field("must_not_say", "Must not say", "One phrase a line")}
${field("reference_answer", "Reference answer")}</details></div>
<div class="verdicts">${verdict(true, html`✓ Pass <kbd>P</kbd>`)}${verdict(false, html`✕ Fail <kbd>F</kbd>`)}
<p class="aside hint"></p></div></form>`;
}
