// A conversation beside the pinned trial that it is read against.

import type { DecidedTrace } from "../../domain/decision.js";
import type { Signal } from "../../domain/signal.js";
import { callsOf, hasFailed, type Step } from "../../domain/trace.js";
import type { PinnedTrial, Transcript } from "../../domain/transcript.js";
import { cut } from "../../text/safe.js";
import { alignSteps, firstDifference, type StepPair } from "../alignment.js";
import { spaced } from "../wording/figures.js";
import { DECISION_WORDS, outcomeWords } from "../wording/findings.js";
import { aside, type Content, gap, html, type Markup, toned } from "./markup.js";
import { callLine, type MarkedSteps, rowsHtml, type StepFault, type TranscriptRow } from "./transcript.js";

const MOST_NAMES = 40;
const LONGEST_NAME = 120;

function title({ trial, decision }: PinnedTrial): string {
  return `Baseline, trial ${trial}: ${decision === "defer" ? "not rejected" : DECISION_WORDS[decision]}`;
}

function explanation({ twin, decision }: PinnedTrial, first: StepPair | undefined): string {
  if (!first) return "The conversation is the same as this pinned one.";
  if (twin)
    return "This trial was replayed from the pinned one, so the first difference is where the change took effect.";
  if (first.differs === "prompt")
    return "The system prompt has changed. These are separate runs, so the rest may also differ by chance.";
  const which = decision === "reject" ? "The baseline has no good trial of this case. " : "";
  return `${which}These are separate runs, so their words and lookups may differ by chance.`;
}

/** A call that was never made has no step to mark, so it is marked where the pinned trial made it. */
export function skippedCalls({ before, steps }: Transcript, signals: Signal[]): StepFault[] {
  const faults = signals.flatMap(({ faults: own = [] }) => own);
  const tools = new Set(
    faults.flatMap(({ kind, tool }) => (kind === "missing_call" || kind === "dropped_call" ? tool : [])),
  );
  if (!before?.steps || tools.size === 0) return [];
  const made = new Set(callsOf({ steps }).map(callLine));
  return before.steps.flatMap(({ calls }, step) =>
    calls.flatMap((each, call) =>
      tools.has(each.name) && !hasFailed(each) && !made.has(callLine(each))
        ? [{ step, call, words: "missing in this run", critical: true }]
        : [],
    ),
  );
}

/** The two conversations, step against step. What is the same is folded, unless it is marked or leads to a difference. */
export function sideBySide(
  before: PinnedTrial,
  pinned: MarkedSteps,
  now: MarkedSteps,
  anchor: string,
): Markup {
  const { steps } = pinned;
  const pairs = alignSteps(steps, now.steps);
  const first = firstDifference(pairs, before.twin);
  const request = now.steps.findIndex(({ role }) => role === "user");
  const draw = (pair: StepPair): Markup => {
    const { before: left = -1, after: right = -1, differs } = pair;
    if (!differs) return now.stepHtml(right);
    // Between separate runs nearly every word differs, so there only the calls of a telling step are compared.
    const isTelling = differs === "calls" && (pair === first || now.isMarked(right));
    const isWhole = before.twin || (pair === first && differs !== "calls");
    const compared = (step: Step | undefined): Step | undefined =>
      isWhole || !step ? step : isTelling ? { ...step, text: "" } : undefined;
    // Findings name this run's steps, so only those have numbers.
    const side = (name: string, view: MarkedSteps, at: number, other: Step | undefined): Markup =>
      at < 0
        ? html`<div class="side ${name} none"></div>`
        : html`<ol class="side ${name}">${view.stepHtml(at, compared(other), view === now)}</ol>`;
    const sides = [side("before", pinned, left, now.steps[right]), side("after", now, right, steps[left])];
    if (pair !== first) return html`<li class="pair">${sides}</li>`;
    const label = before.twin || differs !== "calls" ? "First difference" : "First difference in the calls";
    return html`<li class="pair first" id="${anchor}/first"><h5>${label}</h5>${sides}</li>`;
  };
  const rows = pairs.map((pair, at): TranscriptRow => {
    const { before: left = -1, after = -1, differs } = pair;
    const isNews = differs !== false && (before.twin || differs !== "wording");
    const isNeeded = pairs[at + 1] === first || after === request || (after >= 0 && now.isNearMark(after));
    return {
      draw: () => draw(pair),
      isMarked: pair === first || now.isMarked(after) || pinned.isMarked(left),
      mayFold: !isNews && !isNeeded,
    };
  });
  const foldTitle = (many: string): string =>
    `${many} ${before.twin || !first ? "the same" : "with no difference in calls"}`;
  const link = first && html` <a href="#${anchor}/first">Go to the first difference.</a>`;
  const heads = first && html`<div class="pair heads"><h5>${title(before)}</h5><h5>This run</h5></div>`;
  return html`<h4>Before and after</h4><p class="aside unsearched">${explanation(before, first)}${link}</p><div class="compared">${heads}${rowsHtml(rows, now.limits.steps, foldTitle)}</div>`;
}

/** A tool that the other side did not call stands out. */
function toolNames(own: string[], other: string[]): Content {
  if (own.length === 0) return "none";
  const others = new Set(other);
  const sorted = [...own].sort((a, b) => Number(others.has(a)) - Number(others.has(b)));
  const names = sorted.slice(0, MOST_NAMES).map((name) => {
    const shown = cut(name, LONGEST_NAME);
    return others.has(name)
      ? html`<code>${shown}</code> `
      : html`<code><b class="changed">${shown}</b></code> `;
  });
  return [names, gap(own.length - names.length, "tool")];
}

function outcomeHtml(signal: Signal | undefined): Markup {
  return signal ? toned(signal.passed ? "good" : "bad", outcomeWords(signal)) : toned("quiet", "not checked");
}

/** Without recordings, the baseline has the names of the tools that were called, and what each check found. */
export function baselineSummary(before: PinnedTrial, { signals, tools = [] }: DecidedTrace): Markup {
  const byName = (all: Signal[]): Map<string, Signal> =>
    new Map(all.map((one) => [`${one.tier} ${one.name}`, one]));
  const [pinned, now] = [byName(before.signals), byName(signals)];
  const rows = [...new Map([...pinned, ...now])].flatMap(([key, { name }]) => {
    const [left, right] = [pinned.get(key), now.get(key)];
    const isTelling =
      left?.passed === false ||
      right?.passed === false ||
      (left && right && outcomeWords(left) !== outcomeWords(right));
    if (!isTelling) return [];
    return html`<tr><th scope="row">${cut(spaced(name), LONGEST_NAME)}</th><td>${outcomeHtml(left)}</td><td>${outcomeHtml(right)}</td></tr>`;
  });
  const called = html`<tr><th scope="row">tools called</th><td>${toolNames(before.tools, tools)}</td><td>${toolNames(tools, before.tools)}</td></tr>`;
  return html`<h4>Before and after</h4><div class="unsearched"><table class="baseline"><thead><tr><td></td><th scope="col">${title(before)}</th><th scope="col">This run</th></tr></thead><tbody>${rows.slice(0, MOST_NAMES)}${called}</tbody></table>${aside("Pin with `recordings` to see the baseline's conversation too.")}</div>`;
}
