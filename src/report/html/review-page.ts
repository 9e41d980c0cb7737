import type { TraceProgress } from "../../domain/review.js";
import { cut } from "../../text/safe.js";
import { html, type Markup } from "./markup.js";

const STYLES = [
  "report-theme.css",
  "report-transcript.css",
  "report-cases.css",
  "review.css",
  "review-form.css",
];

/** The page's files in `assets/`. They are the only files that the server hands out. */
export const REVIEW_ASSETS = [...STYLES, "review.js", "review-form.js"];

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

const ENDED = html`<template id="ended"><main class="ended"><h1>Review finished</h1>
<p>Your labels are saved, and you can close this tab. The terminal says where they are and what comes next.</p></main></template>`;

/** The frame of the page. Its script fetches one trace at a time. */
export function reviewPageHtml(
  { by, blind }: { by: string; blind: boolean },
  traces: TraceProgress[],
  warnings: string[],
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
<body>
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
${help()}${DONE}${ENDED}
</body>
</html>
`;
}
