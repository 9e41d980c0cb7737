import type { Dimension } from "../../../config/rubric.js";
import { callsOf } from "../../../domain/trace.js";
import { callsSideBySide } from "../../../report/html/calls.js";
import { type Content, html, type Markup } from "../../../report/html/markup.js";
import type { Quote } from "../../../report/html/transcript.js";
import { transcriptHtml } from "../../../report/html/transcript.js";
import { spaced } from "../../../report/wording/figures.js";
import { asText } from "../../../text/json.js";
import type { ReviewAnswer } from "../answer.js";
import type { TraceView } from "../view.js";
import { formHtml } from "./form.js";
import { foundHtml } from "./found.js";

/** Far above the report's, since a label speaks for the whole trace. They only keep the tab alive. */
const LIMITS = { steps: 2000, characters: 100_000 };

function quotesOf({ found }: TraceView): Quote[] {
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
  dimensions: Dimension[],
  answer: ReviewAnswer | undefined,
): Markup {
  const { case_id, scenario, transcript, found } = view;
  const { steps, expect } = transcript;
  return html`<article><section class="conversation" aria-label="Conversation">
<h1 tabindex="-1">${case_id}${scenario && html` <span class="tag">${scenario}</span>`}</h1>
${found && foundHtml(found, dimensions)}${caseHtml(view)}
${steps.length > 0 ? transcriptHtml(steps, quotesOf(view), LIMITS) : html`<p class="aside">The trace has no steps.</p>`}
${expect.calls && callsSideBySide(expect.calls, callsOf({ steps }))}
</section>${formHtml(view, dimensions, answer)}</article>`;
}
