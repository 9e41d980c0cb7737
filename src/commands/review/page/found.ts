import { CRITICAL_FAILURE } from "../../../cascade/ruling.js";
import type { Dimension } from "../../../config/rubric.js";
import type { Decision } from "../../../domain/decision.js";
import type { PickReason } from "../../../domain/run.js";
import type { Signal } from "../../../domain/signal.js";
import { toned } from "../../../report/html/blocks.js";
import { html, type Markup } from "../../../report/html/markup.js";
import type { Tone } from "../../../report/outline.js";
import { spaced } from "../../../report/wording/figures.js";
import { rating, reasonWords } from "../../../report/wording/findings.js";
import { list } from "../../../text/phrases.js";
import type { TraceView } from "../view.js";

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

/** What the run made of a trace, apart from the ratings that stand in the form. */
export function foundHtml({ decided, picked }: NonNullable<TraceView["found"]>, rated: Dimension[]): Markup {
  const { decision, reason, error, signals } = decided;
  const isInForm = ({ tier, name }: Signal): boolean =>
    tier === "L2" && rated.some((each) => each.name === name);
  const telling = signals.filter((signal) => !isInForm(signal) && !(signal.passed && signal.tier === "L1"));
  const failed = signals
    .filter(({ critical, passed }) => critical && !passed)
    .map(({ name }) => spaced(name));
  const vetoes = reason === CRITICAL_FAILURE && failed.length > 0 ? ` (${list(failed)})` : "";
  const chance = `${Number((picked.probability * 100).toPrecision(2))}%`;
  return html`<p class="found">${toned(TONES[decision], DECISIONS[decision])}: ${error ?? `${reasonWords(reason)}${vetoes}.`}
<span class="aside">Picked ${PICKED[picked.reason]}, with a chance of ${chance}.</span></p>
${telling.length > 0 && html`<ul class="signals">${telling.map(signalItem)}</ul>`}`;
}
