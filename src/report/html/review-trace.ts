import { CRITICAL_FAILURE } from "../../cascade/ruling.js";
import type { Decision } from "../../domain/decision.js";
import type { DimensionView, ReviewAnswer, TextField, TraceView } from "../../domain/review.js";
import type { PickReason } from "../../domain/run.js";
import type { Signal } from "../../domain/signal.js";
import { callsOf } from "../../domain/trace.js";
import { asText } from "../../text/json.js";
import { percentTo } from "../../text/numbers.js";
import { list } from "../../text/phrases.js";
import type { Tone } from "../outline.js";
import { spaced } from "../wording/figures.js";
import { rating, reasonWords } from "../wording/findings.js";
import { callsSideBySide } from "./calls.js";
import { type Content, html, type Markup, toned } from "./markup.js";
import { type Quote, transcriptHtml } from "./transcript.js";

const TONES: Record<Decision, Tone> = { pass: "good", reject: "bad", defer: "warn", error: "warn" };

const DECISIONS: Record<Decision, string> = {
  pass: "The run passed it",
  reject: "The run rejected it",
  defer: "The run left it undecided",
  error: "The run could not evaluate it",
};

const PICKED: Record<PickReason, string> = {
  undecided: "as undecided",
  low_score: "for a low score",
  judge_unsure: "for the judge's doubt",
  failed_rule: "for a failed rule",
  extreme_score: "for its top marks",
  random: "at random",
};

function signalItem({ name, tier, passed, critical, detail, judgement }: Signal): Markup {
  const tone = passed ? "good" : critical || tier === "L3" ? "bad" : "warn";
  const facts = judgement ? `${tier} · ${rating(judgement.rating)}` : tier;
  return html`<li>${toned(tone, spaced(name))} <span class="aside">${facts}</span>${detail && html`<div class="text">${detail}</div>`}</li>`;
}

/** What the run found about a trace, except the ratings, which the form shows. */
function foundHtml({ decided, picked }: NonNullable<TraceView["found"]>, rated: DimensionView[]): Markup {
  const { decision, reason, error, signals } = decided;
  const isInForm = ({ tier, name }: Signal): boolean =>
    tier === "L2" && rated.some((each) => each.name === name);
  const telling = signals.filter((signal) => !isInForm(signal) && !(signal.passed && signal.tier === "L1"));
  const failed = signals
    .filter(({ critical, passed }) => critical && !passed)
    .map(({ name }) => spaced(name));
  const vetoes = reason === CRITICAL_FAILURE && failed.length > 0 ? ` (${list(failed)})` : "";
  const chance = percentTo(picked.probability, 2);
  return html`<p class="found">${toned(TONES[decision], DECISIONS[decision])}: ${error ?? `${reasonWords(reason)}${vetoes}.`}
<span class="aside">Picked ${PICKED[picked.reason]}, with a chance of ${chance}.</span></p>
${telling.length > 0 && html`<ul class="signals">${telling.map(signalItem)}</ul>`}`;
}

const SCALE = [1, 2, 3, 4, 5];

function judgedHtml({ detail, judgement, passed }: Signal): Content {
  if (!judgement) return null;
  const votes = judgement.votes && ` (votes ${judgement.votes.join(", ")})`;
  const unfound =
    !judgement.quote_found &&
    html` <span class="fault">Its quote is not in the trace: “${judgement.quote}”</span>`;
  return html`<p class="judged ${passed ? "quiet" : "bad"}" data-quote="${judgement.quote}"><strong class="tone">Judge: ${rating(judgement.rating)}${votes}.</strong> ${detail}${unfound}</p>`;
}

function dimensionHtml(
  dimension: DimensionView,
  { found }: TraceView,
  answer: ReviewAnswer | undefined,
): Markup {
  const { name, critical, floor, description, anchors } = dimension;
  const signal = found?.decided.signals.find((each) => each.tier === "L2" && each.name === name);
  const judged = signal?.judgement?.rating;
  const chosen = answer ? answer.dimensions[name] : judged;
  const choices = SCALE.map(
    (value) =>
      html`<label class="${value < floor ? "bad" : "good"}" title="${anchors[value]}"><input type="radio" name="rate ${name}" value="${value}"${value === chosen && " checked"}><span>${value}</span></label>`,
  );
  const anchored = Object.entries(anchors).map(([value, text]) => html`<dt>${value}</dt><dd>${text}</dd>`);
  return html`<div class="dimension" role="radiogroup" aria-labelledby="title-${name}" data-name="${name}" data-label="${spaced(name)}" data-judged="${judged}">
<h2 id="title-${name}">${spaced(name)}${critical && html` <span class="tag" title="Under ${floor} is a veto">critical</span>`}</h2>
<div class="scale">${choices}</div>${signal && judgedHtml(signal)}
<div class="anchors"><p>${description}</p><dl>${anchored}</dl></div></div>`;
}

/** The decision that Enter confirms. There is none for a trace that was rejected only because no tier could decide. */
function decisionToConfirm({ found }: TraceView): string | undefined {
  if (!found || found.decided.reason === "all_tiers_exhausted") return undefined;
  const { decision } = found.decided;
  return decision === "pass" || decision === "reject" ? String(decision === "pass") : undefined;
}

function formHtml(view: TraceView, dimensions: DimensionView[], answer: ReviewAnswer | undefined): Markup {
  const field = (name: TextField, label: Content, hint = ""): Markup =>
    html`<label class="field"><span>${label}</span><textarea name="${name}" rows="1" placeholder="${hint}">${answer?.[name]}</textarea></label>`;
  const verdict = (pass: boolean, label: Content): Markup =>
    html`<button type="button" class="${pass ? "good" : "bad"}" data-do="${pass ? "pass" : "fail"}" aria-pressed="${String(answer?.pass === pass)}">${label}</button>`;
  const corrected = Boolean(answer?.must_say || answer?.must_not_say || answer?.reference_answer);
  return html`<form aria-label="Your label" autocomplete="off" data-decision="${decisionToConfirm(view)}"><div class="questions">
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

/** A reviewer must see the whole trace, so these are far above the report's. They only keep the tab from freezing. */
const LIMITS = { steps: 2000, characters: 100_000 };

function judgeQuotes({ found }: TraceView): Quote[] {
  return (found?.decided.signals ?? []).flatMap(({ name, tier, judgement }) =>
    judgement && tier === "L2" ? [{ text: judgement.quote, label: spaced(name) }] : [],
  );
}

function fact(name: string, text: string | undefined): Content {
  return text ? html`<dt>${name}</dt><dd class="text">${text}</dd>` : null;
}

function caseHtml({ transcript: { input, expect, steps, crash } }: TraceView): Content {
  const isSpoken = steps.some(({ role, text }) => role === "user" && text === input);
  const facts = [
    fact("Input", isSpoken ? undefined : asText(input)),
    fact("Must say", expect.contains?.join(" · ")),
    fact("Must not say", expect.forbidden_text?.join(" · ")),
    fact("Reference answer", expect.answer),
    fact("The agent crashed", crash),
  ];
  return facts.some(Boolean) && html`<dl>${facts}</dl>`;
}

/** One trace, with the form for its label. */
export function reviewTraceHtml(
  view: TraceView,
  dimensions: DimensionView[],
  answer: ReviewAnswer | undefined,
): Markup {
  const { case_id, scenario, transcript, found } = view;
  const { steps, expect } = transcript;
  return html`<article><section class="conversation" aria-label="Conversation">
<h1 tabindex="-1">${case_id}${scenario && html` <span class="tag">${scenario}</span>`}</h1>
${found && foundHtml(found, dimensions)}${caseHtml(view)}
${steps.length > 0 ? transcriptHtml(steps, judgeQuotes(view), LIMITS) : html`<p class="aside">The trace has no steps.</p>`}
${expect.calls && callsSideBySide(expect.calls, callsOf({ steps }))}
</section>${formHtml(view, dimensions, answer)}</article>`;
}
