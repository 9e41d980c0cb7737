import type { DecidedTrace, Decision } from "../../domain/decision.js";
import type { Transcript } from "../../domain/run.js";
import type { Signal } from "../../domain/signal.js";
import { callsOf } from "../../domain/trace.js";
import { describePlace } from "../../text/errors.js";
import { fixed } from "../../text/numbers.js";
import { count, describeFacts } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import type { Tone } from "../outline.js";
import { spaced } from "../wording/figures.js";
import { DECISION_WORDS, rating, reasonWords } from "../wording/findings.js";
import { callsSideBySide } from "./calls.js";
import { aside, type Content, html, type Markup, toned } from "./markup.js";
import { type Quote, shownText, transcriptHtml } from "./transcript.js";

const LONGEST_DETAIL = 2000;
const MOST_SIGNALS = 40;
const TRANSCRIPT_LIMITS = { steps: 120, characters: 2000 };

const DECISION_TONES: Record<Decision, Tone> = { pass: "good", reject: "bad", defer: "quiet", error: "warn" };

function brief(text: string): string {
  return cut(text, LONGEST_DETAIL);
}

function signalItem({ name, tier, passed, critical, detail, judgement, agent }: Signal): Markup {
  const facts = [
    tier,
    judgement ? rating(judgement.rating) : passed ? "passed" : "failed",
    judgement?.votes && `votes ${judgement.votes.join(", ")}`,
    critical && !passed && "critical",
    agent,
  ];
  const unfound = judgement?.quote_found === false && html` <span class="fault">(not in the trace)</span>`;
  const quote = judgement?.quote && html`<blockquote>${brief(judgement.quote)}${unfound}</blockquote>`;
  const tone = passed ? "good" : critical ? "bad" : "warn";
  return html`<li>${toned(tone, spaced(name))} <span class="aside">${brief(facts.filter(Boolean).join(" · "))}</span>${detail && html`<div class="text">${brief(detail)}</div>`}${quote}</li>`;
}

/** Failed signals, then the judge's and L3's. Rules that passed are only named. */
function signalList(signals: Signal[]): Content {
  const isRoutine = ({ passed, tier }: Signal): boolean => passed && tier === "L1";
  const telling = signals
    .filter((signal) => !isRoutine(signal))
    .sort((a, b) => Number(a.passed) - Number(b.passed));
  const routine = signals.filter(isRoutine).map(({ name }) => spaced(name));
  return [
    telling.length > 0 && html`<ul class="signals">${telling.slice(0, MOST_SIGNALS).map(signalItem)}</ul>`,
    telling.length > MOST_SIGNALS && aside(`${count(telling.length - MOST_SIGNALS, "signal")} left out.`),
    routine.length > 0 && html`<p class="aside">Passed at L1: ${brief(routine.join(", "))}.</p>`,
  ];
}

/** If any dimension failed, only the failed ones' quotes are marked. Praise often quotes the whole answer. */
function quotesToMark({ signals }: DecidedTrace): Quote[] {
  const failed = signals.filter(({ passed, judgement }) => judgement && !passed);
  return (failed.length > 0 ? failed : signals).flatMap(({ name, judgement }) =>
    judgement ? [{ text: judgement.quote, label: `${spaced(name)}: ${rating(judgement.rating)}` }] : [],
  );
}

function fact(name: string, text: string | undefined): Content {
  return text ? html`<dt>${name}</dt><dd>${brief(text)}</dd>` : null;
}

/** The case, its expected calls against those made, and the conversation. */
export function evidenceHtml(
  trace: DecidedTrace,
  { input, expect, place, steps, crash }: Transcript,
): Markup {
  const facts = [
    fact("Case", describePlace(place)),
    fact("Input", shownText(input)),
    fact("Must say", describeFacts(expect.contains)),
    fact("Must not say", describeFacts(expect.forbidden_text)),
    fact("Reference answer", expect.answer),
    fact("The agent crashed", crash),
  ];
  const transcript = transcriptHtml(steps, quotesToMark(trace), TRANSCRIPT_LIMITS);
  return html`<dl>${facts}</dl>${expect.calls && callsSideBySide(expect.calls, callsOf({ steps }))}<h4>Transcript</h4>${transcript}`;
}

/** One trial: its decision and signals, and `evidence` where the page has it. */
export function traceHtml(trace: DecidedTrace, open: boolean, evidence: Content): Markup {
  const { trial, round, decision, reason, tiers, confidence, error, signals } = trace;
  const facts = [
    reasonWords(reason),
    tiers.join(" + "),
    confidence !== null && `confidence ${fixed(confidence, 2)}`,
    round !== "first" && `${round} trial`,
  ];
  const summary = html`<summary>Trial ${trial} ${toned(DECISION_TONES[decision], DECISION_WORDS[decision])} <span class="aside">${facts.filter(Boolean).join(" · ")}</span></summary>`;
  const fault = error !== undefined && html`<p class="warning">${brief(error)}</p>`;
  return html`<details class="trial"${open && " open"}>${summary}${fault}${signalList(signals)}${evidence}</details>`;
}
