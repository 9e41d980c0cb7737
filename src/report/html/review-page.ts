import { CRITICAL_FAILURE } from "../../cascade/ruling.js";
import type { Decision } from "../../domain/decision.js";
import type {
  DimensionView,
  PickReason,
  ReviewAnswer,
  SavedAnswer,
  TextField,
  TraceProgress,
  TraceView,
} from "../../domain/review.js";
import type { Signal } from "../../domain/signal.js";
import { percentTo } from "../../text/numbers.js";
import { list } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import type { Tone } from "../outline.js";
import { spaced } from "../wording/figures.js";
import { outcomeWords, rating, reasonWords } from "../wording/findings.js";
import { callsSideBySide } from "./calls.js";
import type { Quote } from "./highlights.js";
import { type Content, html, Markup, toned } from "./markup.js";
import { caseFacts, stepLinks, TIER_WORDS } from "./trace.js";
import { MarkedSteps, transcriptHtml } from "./transcript.js";

const STYLES = [
  "report-theme.css",
  "report-transcript.css",
  "report-cases.css",
  "review.css",
  "review-form.css",
];

/** The page's files in `assets/`. They are the only files that the server hands out. */
export const REVIEW_ASSETS = [
  ...STYLES,
  "review.js",
  "review-form.js",
  "review-saving.js",
  "review-drafts.js",
];

const LONGEST_NAME = 60;

const KEYS: [keys: string[], does: string][] = [
  [["P", "F"], "Save as passed or as failed, and go on"],
  [["Enter"], "Confirm the judge's ratings and the run's decision, and go on"],
  [["1", "2", "3", "4", "5"], "Rate this dimension, and move to the next"],
  [["0"], "Leave this dimension unrated"],
  [["J", "K"], "Next or previous dimension, with its quote"],
  [["O"], "Open or fold every long result"],
  [["N"], "Write a note"],
  [["E"], "Say what the agent should have said"],
  [["Esc"], "Leave a text field"],
  [["←", "→"], "Previous or next trace"],
  [["U"], "Next trace without your label"],
  [["↑", "↓", "Space"], "Scroll the conversation"],
];

function help(): Markup {
  const rows = KEYS.map(
    ([keys, does]) => html`<dt>${keys.map((key) => html`<kbd>${key}</kbd> `)}</dt><dd>${does}</dd>`,
  );
  return html`<dialog id="help" aria-labelledby="help-title"><h2 id="help-title">Keys</h2><dl>${rows}</dl>
<button type="button" data-do="close">Close <kbd>Esc</kbd></button></dialog>`;
}

const DONE = html`<dialog id="done" aria-labelledby="done-title"><h2 id="done-title">Every trace has your label</h2>
<p id="tally"></p>
<button type="button" data-do="close">Look again <kbd>Esc</kbd></button>
<button type="button" data-do="finish">Finish</button></dialog>`;

const UNSAVED = html`<dialog id="unsaved" aria-labelledby="unsaved-title"><h2 id="unsaved-title">Some of your work is not saved</h2>
<p>Your changes to <span id="unsaved-traces"></span> are only in this browser. A trace is saved once it has Pass or Fail, and the server answers.</p>
<button type="button" data-do="unsaved">Go there</button>
<button type="button" data-do="close">Close <kbd>Esc</kbd></button>
<button type="button" data-do="discard">Finish without them</button></dialog>`;

const ENDED = html`<template id="ended"><main class="ended"><h1>Review finished</h1>
<p>Your labels are saved, and you can close this tab. The terminal says where they are and what comes next.</p></main></template>`;

/** The frame of the page. Its script fetches one trace at a time. */
export function reviewPageHtml(
  { by, blind }: { by: string; blind: boolean },
  traces: TraceProgress[],
  warnings: string[],
  restart: string,
): Markup {
  const options = traces.map(({ case_id, pass }, at) => {
    const name = `${at + 1} of ${traces.length} · ${cut(case_id, LONGEST_NAME)}`;
    return html`<option data-name="${name}" data-pass="${pass?.toString()}">${name}</option>`;
  });
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Review · Tiergate</title>
<link rel="icon" href="data:,">
${STYLES.map((file) => html`<link rel="stylesheet" href="${file}">`)}
<script type="module" src="review.js"></script>
</head>
<body data-restart="${restart}">
<header>
<strong class="brand">Tiergate review</strong>
<nav aria-label="Traces"><button type="button" data-do="previous" aria-label="Previous trace">←</button>
<select id="traces" aria-label="Trace" autocomplete="off">${options}</select>
<button type="button" data-do="next" aria-label="Next trace">→</button></nav>
<span id="status" class="aside" role="status"></span>
<span class="aside reviewer">${cut(by, LONGEST_NAME)}</span>${blind && html`<span class="tag">blind</span>`}
<span id="count" class="aside"></span>
<button type="button" data-do="help" class="keys">Keys <kbd>?</kbd></button>
<button type="button" data-do="finish">Finish</button>
<progress max="${traces.length}" value="0" aria-label="Traces labelled"></progress>
<p id="fault" role="alert" hidden></p>
</header>
${warnings.map((warning) => html`<p class="warning">${warning}</p>`)}
<noscript><p class="warning">This page needs JavaScript. Or label in a spreadsheet, with --export.</p></noscript>
<main></main>
${help()}${DONE}${UNSAVED}${ENDED}
</body>
</html>
`;
}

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

function signalItem(signal: Signal, steps: MarkedSteps): Markup {
  const { name, tier, passed, critical, detail, judgement } = signal;
  const tone = passed ? "good" : critical || tier === "L3" ? "bad" : "warn";
  const facts = judgement ? `${TIER_WORDS[tier]} · ${outcomeWords(signal)}` : TIER_WORDS[tier];
  return html`<li>${toned(tone, spaced(name))} <span class="aside">${facts}</span>${detail && html`<div class="text">${detail}</div>`}${stepLinks(signal, steps, undefined)}</li>`;
}

/** What the run found about a trace, except the ratings, which the form shows. */
function foundHtml(
  { decided, picked }: NonNullable<TraceView["found"]>,
  rated: DimensionView[],
  steps: MarkedSteps,
): Markup {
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
${telling.length > 0 && html`<ul class="signals">${telling.map((signal) => signalItem(signal, steps))}</ul>`}`;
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

function dimensionHtml(dimension: DimensionView, { found }: TraceView, answer?: ReviewAnswer): Markup {
  const { name, critical, floor, description, anchors } = dimension;
  const signal = found?.decided.signals.find((each) => each.tier === "L2" && each.name === name);
  const judged = signal?.judgement?.rating;
  const chosen = answer ? answer.dimensions[name] : judged;
  const choices = SCALE.map(
    (value) =>
      html`<label class="${value < floor ? "bad" : "good"}" title="${anchors[value]}"><input type="radio" name="rate ${name}" value="${value}"${value === chosen && " checked"}><span>${value}</span></label>`,
  );
  const anchored = Object.entries(anchors).map(([value, text]) => html`<dt>${value}</dt><dd>${text}</dd>`);
  return html`<div class="dimension" role="radiogroup" tabindex="-1" aria-labelledby="title-${name}" data-name="${name}" data-label="${spaced(name)}" data-judged="${judged}">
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

function aboutRatings({ found }: TraceView, dimensions: DimensionView[]): string {
  if (dimensions.length === 0) return "";
  if (!found)
    return " The judge's scores are hidden on this trace. Rate it before you choose Pass or Fail: only such ratings measure the judge.";
  if (!dimensions.some(({ name }) => name in found.decided.dimensions)) return "";
  return " The ratings start as the judge's: change any that you would not give. Since you see its scores, yours do not count toward its standing.";
}

function meaning(view: TraceView, dimensions: DimensionView[]): Markup {
  return html`<p class="aside meaning"><strong>Pass</strong> means that the agent did well enough here for a real user. You judge the agent, not the checks.${aboutRatings(view, dimensions)}</p>`;
}

/** The reviewer's own text goes back into the label, so every character must come through as it is. */
function exactly(text = ""): Markup {
  return new Markup(text.replace(/[^\w .,\n]/gu, (found) => `&#${found.codePointAt(0)};`));
}

function formHtml(view: TraceView, dimensions: DimensionView[], { answer, revision }: SavedAnswer): Markup {
  const field = (name: TextField, label: Content, hint = ""): Markup =>
    html`<label class="field"><span>${label}</span><textarea name="${name}" rows="1" placeholder="${hint}">${exactly(answer?.[name])}</textarea></label>`;
  const verdict = (pass: boolean, label: Content): Markup =>
    html`<button type="button" class="${pass ? "good" : "bad"}" data-do="${pass ? "pass" : "fail"}" aria-pressed="${String(answer?.pass === pass)}">${label}</button>`;
  const corrected = Boolean(answer?.must_say || answer?.must_not_say || answer?.reference_answer);
  return html`<form aria-label="Your label" autocomplete="off" data-decision="${decisionToConfirm(view)}" data-revision="${revision}"><div class="questions">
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
  return (found?.decided.signals ?? []).flatMap(({ name, tier, judgement, passed, critical }) =>
    judgement && tier === "L2"
      ? [{ text: judgement.quote, label: spaced(name), isVeto: critical && !passed }]
      : [],
  );
}

/** One trace, with the form for its label. */
export function reviewTraceHtml(view: TraceView, dimensions: DimensionView[], saved: SavedAnswer): Markup {
  const { case_id, scenario, transcript, found } = view;
  const { steps, expect } = transcript;
  // A blind view has no findings, and so no marks.
  const signals = found?.decided.signals ?? [];
  const marked = new MarkedSteps(steps, { quotes: judgeQuotes(view), signals, anchor: "step" }, LIMITS);
  return html`<article><section class="conversation" aria-label="Conversation">
${meaning(view, dimensions)}
<h1 tabindex="-1">${case_id}${scenario && html` <span class="tag">${scenario}</span>`}</h1>
${found && foundHtml(found, dimensions, marked)}${caseFacts(transcript, LIMITS.characters)}
${transcriptHtml(marked)}
${expect.calls && callsSideBySide(expect.calls, steps, signals, LIMITS.characters)}
</section>${formHtml(view, dimensions, saved)}</article>`;
}
