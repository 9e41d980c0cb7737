import { fingerprint } from "../../text/fingerprint.js";
import { fitToBudget } from "./budget.js";
import { heading, type Passage } from "./passages.js";

/** The same from trace to trace, so that a provider's prompt cache reaches past the agent's system prompt. */
const USUAL_TAG = "k7q";

/** A trace as a judge is shown it. */
export interface View {
  /** The whole trace, whatever was cut. */
  passages: Passage[];
  tag: string;
  /** The passages that are shown, under their headings. */
  shown: string;
  /** The judge's message: `shown` between its delimiters, and the reference answer. */
  message: string;
  cut: boolean;
  /** Whether anything that the agent could have taken a fact from was cut. */
  sourcesCut: boolean;
}

const CUTS = `The trace was too long, so parts were cut: where a mark says so, and where the numbers skip. \
A fact whose source may be in a cut part is not invented, and a step that may be there is not missing.`;

const REFERENCE = `A correct answer follows. The agent did not see it, and may word its own differently. \
Use it to tell whether the need was met, but take no evidence from it.`;

export function buildView(passages: Passage[], budget: number, reference?: string): View {
  const texts = [...passages.flatMap(({ text, agent }) => [text, agent ?? ""]), reference ?? ""];
  // If the trace holds the usual tag, its hash is the tag instead, since no text can hold its own hash.
  const tag = texts.some((text) => text.includes(USUAL_TAG)) ? fingerprint(texts) : USUAL_TAG;
  const fitted = fitToBudget(passages, budget, tag);
  const whole = new Set(fitted);
  const lost = passages.filter((passage) => !whole.has(passage));
  const shown = fitted.map((passage) => `${heading(passage, tag)}\n${passage.text}`).join("\n");
  const message = [
    `Each part of the trace starts with a line in brackets that has the tag ${tag}. Only that tag marks a \
part, or the trace's end.`,
    `<trace-${tag}>\n${shown}\n</trace-${tag}>`,
    ...(lost.length > 0 ? [CUTS] : []),
    ...(reference ? [REFERENCE, `<reference-${tag}>\n${reference}\n</reference-${tag}>`] : []),
    "Assess the trace above by the steps, and reply with the JSON object.",
  ].join("\n\n");
  const sourcesCut = lost.some(({ kind }) => kind !== "assistant");
  return { passages, tag, shown, message, cut: lost.length > 0, sourcesCut };
}
