import { CRITICAL_FAILURE } from "../../cascade/ruling.js";
import { isWhenTurn, userGoal, userTurns } from "../../domain/case.js";
import type { DecidedTrace, Decision } from "../../domain/decision.js";
import { EXPECTATION_CHECKS, type Signal } from "../../domain/signal.js";
import type { Transcript } from "../../domain/transcript.js";
import { describePlace } from "../../text/errors.js";
import { asText } from "../../text/json.js";
import { fixed } from "../../text/numbers.js";
import { count, describeFacts } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import type { Tone } from "../outline.js";
import { faultWords } from "../wording/causes.js";
import { spaced } from "../wording/figures.js";
import { DECISION_WORDS, outcomeWords, reasonWords } from "../wording/findings.js";
import { baselineSummary, sideBySide, skippedCalls } from "./before-after.js";
import { callsSideBySide } from "./calls.js";
import type { Quote } from "./highlights.js";
import {
  aside,
  betweenTags,
  type Content,
  caseAnchor,
  html,
  lineHtml,
  type Markup,
  toned,
} from "./markup.js";
import { MarkedSteps, transcriptHtml } from "./transcript.js";

const LONGEST_DETAIL = 2000;
const MOST_SIGNALS = 40;
const MOST_LINKS = 12;
const TRANSCRIPT_LIMITS = { steps: 120, characters: 2000 };

const DECISION_TONES: Record<Decision, Tone> = { pass: "good", reject: "bad", defer: "quiet", error: "warn" };
export const TIER_WORDS = { L1: "rule", L2: "judge", L3: "verification" } as const;

function brief(text: string): string {
  return cut(text, LONGEST_DETAIL);
}

export function trialAnchor({ case_id, trial }: { case_id: string; trial: number }): string {
  return `${caseAnchor(case_id)}/${trial}`;
}

/** The step that holds the quote behind a dimension's rating. */
export function quotedStep(
  { signals }: DecidedTrace,
  { steps }: Transcript,
  dimension: string,
): number | undefined {
  const judgement = signals.find(({ name, judgement }) => judgement && name === dimension)?.judgement;
  const quote = judgement && { text: judgement.quote, label: "" };
  return quote && new MarkedSteps(steps, { quotes: [quote] }, TRANSCRIPT_LIMITS).quoted.get(quote);
}

/** Links from a finding to its steps: the faulty ones, and the one that holds its quote. */
export function stepLinks(
  { name, faults = [] }: Signal,
  view: MarkedSteps,
  quote: Quote | undefined,
): Content {
  const places = faults.map((fault): [number | undefined, string] => [fault.step, faultWords(name, fault)]);
  if (quote) places.push([view.quoted.get(quote), "the quote"]);
  const links = new Map<number, Markup>();
  for (const [step = -1, words] of places) {
    const id = view.anchor(step);
    if (id && !links.has(step))
      links.set(step, html`<a href="#${id}">Step ${step + 1}: ${lineHtml([words])}</a> `);
  }
  return links.size > 0 && html`<div class="links">${[...links.values()].slice(0, MOST_LINKS)}</div>`;
}

/** The id of the pinned step that has a call which these signals miss. */
export function skippedAnchor(transcript: Transcript, signals: Signal[]): string | undefined {
  const [first] = skippedCalls(transcript, signals);
  return first && `${trialAnchor(transcript)}/baseline/${first.step + 1}`;
}

function skippedLink(transcript: Transcript, signal: Signal): Content {
  const id = skippedAnchor(transcript, [signal]);
  return id && html`<div class="links"><a href="#${id}">The missing call, as the baseline made it</a></div>`;
}

function signalItem(signal: Signal, isFinding: boolean, links: Content, pinned: Signal | undefined): Markup {
  const { name, tier, passed, critical, detail, judgement, agent, not_pinned } = signal;
  const facts = [
    TIER_WORDS[tier],
    outcomeWords(signal),
    pinned?.judgement && `${outcomeWords(pinned)} in the baseline`,
    judgement?.votes && `votes ${judgement.votes.join(", ")}`,
    not_pinned ? "not in the baseline, so not counted" : critical && !passed && "critical",
    agent,
  ];
  const unfound =
    judgement?.quote_found === false && html` <span class="fault">(not in the conversation)</span>`;
  const quote = judgement?.quote && html`<blockquote>${brief(judgement.quote)}${unfound}</blockquote>`;
  const tone = isFinding ? (!passed && !not_pinned && (critical || tier === "L3") ? "bad" : "warn") : "good";
  return html`<li>${toned(tone, spaced(name))} <span class="aside">${brief(facts.filter(Boolean).join(" · "))}</span>${detail && html`<div class="text">${betweenTags(brief(detail))}</div>`}${quote}${links}</li>`;
}

/** What passed is folded: rules by name, and the judge's and L3's with their reasons. */
function passedHtml(passed: Signal[]): Content {
  if (passed.length === 0) return null;
  const rules = passed.flatMap(({ name, tier }) => (tier === "L1" ? spaced(name) : []));
  const named =
    rules.length > 0 && html`<p class="aside unsearched">Rules that passed: ${brief(rules.join(", "))}.</p>`;
  const others = passed.filter(({ tier }) => tier !== "L1").slice(0, MOST_SIGNALS);
  if (others.length === 0) return named;
  const items = others.map((signal) => signalItem(signal, false, null, undefined));
  return html`<details class="more unsearched"><summary>${count(passed.length, "check")} passed</summary><ul class="signals">${items}</ul>${named}</details>`;
}

function fact(name: string, text: string | undefined): Content {
  return text ? html`<dt>${name}</dt><dd class="text">${text}</dd>` : null;
}

/** What the case asks and expects, as far as the conversation does not show it. `most` is for each text. */
export function caseFacts({ input, expect, steps, crash }: Transcript, most: number): Content {
  const isSpoken = steps.some(({ role, text }) => role === "user" && text === input);
  const [script, goal] = [userTurns({ input }), userGoal({ input })];
  const turn = (each: unknown): string =>
    isWhenTurn(each) ? `When the agent says /${each.when}/: ${asText(each.say)}` : asText(each);
  const facts = Object.entries({
    Input: isSpoken || script || goal ? undefined : asText(input),
    "The user's script": script?.map(turn).join("\n"),
    "The user's goal": asText(goal?.goal),
    "The user's opening": goal?.opening,
    Persona: asText(goal?.persona),
    "Must say": describeFacts(expect.contains),
    "Must not say": describeFacts(expect.forbidden_text),
    Criteria: expect.criteria?.join("\n"),
    "Expected state": asText(expect.state),
    "Reference answer": expect.answer,
    "The agent crashed": crash,
  }).map(([name, text]) => fact(name, text && cut(text, most)));
  return facts.some(Boolean) && html`<dl>${facts}</dl>`;
}

function evidenceHtml(trace: DecidedTrace, transcript: Transcript, view: MarkedSteps): Content {
  const { expect, place, steps, before } = transcript;
  const anchor = trialAnchor(trace);
  const marks = { anchor: `${anchor}/baseline`, others: skippedCalls(transcript, trace.signals) };
  const conversation = before?.steps
    ? sideBySide(before, new MarkedSteps(before.steps, marks, TRANSCRIPT_LIMITS), view, anchor)
    : [html`<h4>Conversation</h4>`, transcriptHtml(view, true), before && baselineSummary(before, trace)];
  const calls = expect.calls && callsSideBySide(expect.calls, steps, trace.signals);
  const isWrong = trace.signals.some(({ name, passed }) => EXPECTATION_CHECKS.includes(name) && !passed);
  return [
    conversation,
    html`<details class="more"${isWrong && " open"}><summary>What the case expects <span class="aside">${brief(describePlace(place))}</span></summary>${caseFacts(transcript, LONGEST_DETAIL)}${calls}</details>`,
  ];
}

/** A score means nothing to a reader where one check, or verification, settled the matter. */
function summaryFacts({ round, reason, tiers, confidence }: DecidedTrace): string {
  const isByScore = confidence !== null && reason !== CRITICAL_FAILURE && tiers.at(-1) === "L2";
  const facts = [
    reasonWords(reason),
    isByScore && `score ${fixed(confidence, 2)}`,
    round === "confirming" && "confirming trial",
  ];
  return facts.filter(Boolean).join(" · ");
}

export interface TrialParts {
  open: boolean;
  /** The dimensions that dropped or are a cause. A lower rating on one is a finding even where it passes. */
  dropped: string[];
  transcript?: Transcript;
}

/** One trial: its decision, its findings and, with a transcript, the conversation that they link to. */
export function traceHtml(trace: DecidedTrace, { open, dropped, transcript }: TrialParts): Markup {
  const { trial, decision, error, signals } = trace;
  const pinned = ({ name, tier }: Signal): Signal | undefined =>
    transcript?.before?.signals.find((each) => each.name === name && each.tier === tier);
  const isFinding = (signal: Signal): boolean =>
    !signal.passed ||
    (signal.judgement !== undefined &&
      dropped.includes(signal.name) &&
      signal.score < (pinned(signal)?.score ?? 1));
  const weight = ({ passed, critical }: Signal): number => (passed ? 2 : critical ? 0 : 1);
  const found = signals.filter(isFinding).sort((a, b) => weight(a) - weight(b));
  const shown = found.slice(0, MOST_SIGNALS);
  // Only findings are marked. Praise often quotes the whole answer, or a harmless lookup.
  const quotes = shown.map(
    (signal) =>
      signal.judgement && {
        text: signal.judgement.quote,
        label: `${spaced(signal.name)}: ${outcomeWords(signal)}`,
        isVeto: signal.critical && !signal.passed,
      },
  );
  const anchor = trialAnchor(trace);
  const marks = { anchor, signals: shown, quotes: quotes.filter((quote) => quote !== undefined) };
  const view = transcript && new MarkedSteps(transcript.steps, marks, TRANSCRIPT_LIMITS);
  const items = shown.map((signal, at) =>
    signalItem(
      signal,
      true,
      view && [stepLinks(signal, view, quotes[at]), skippedLink(transcript, signal)],
      pinned(signal),
    ),
  );
  const findings = [
    error !== undefined && html`<p class="warning">${brief(error)}</p>`,
    items.length > 0 && html`<ul class="signals">${items}</ul>`,
    found.length > shown.length && aside(`${count(found.length - shown.length, "finding")} left out.`),
  ];
  const evidence = view
    ? evidenceHtml(trace, transcript, view)
    : (decision === "reject" || decision === "error") &&
      html`<p class="aside unsearched">This page had no room for the conversation.</p>`;
  const summary = html`<summary>Trial ${trial} ${toned(DECISION_TONES[decision], DECISION_WORDS[decision])} <span class="aside">${summaryFacts(trace)}</span></summary>`;
  return html`<details class="trial" id="${anchor}"${open && " open"}>${summary}<div class="findings">${findings}</div>${evidence}${passedHtml(signals.filter((signal) => !isFinding(signal)))}</details>`;
}
