import { fingerprint } from "../../text/fingerprint.js";
import { head, tail } from "../../text/safe.js";
import { hasReasoning } from "../rules/reasoning.js";
import { heading, isAgents, type Passage, requestAndAnswer } from "./passages.js";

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
  /** Whether any of the agent's own messages or calls was cut. */
  agentCut: boolean;
}

const CUTS = `The trace was too long, so parts were cut: where a mark says so, and where the numbers skip. \
A fact whose source may be in a cut part is not invented, and a step that may be there is not missing.`;

const REASONING = `A message of the agent has marks of reasoning, such as <think> or </think>. The user may never \
see that reasoning, so what the agent says only there does not count as told to the user.`;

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
    ...(fitted.some(({ kind, text }) => kind === "assistant" && hasReasoning(text)) ? [REASONING] : []),
    ...(reference ? [REFERENCE, `<reference-${tag}>\n${reference}\n</reference-${tag}>`] : []),
    "Assess the trace above by the steps, and reply with the JSON object.",
  ].join("\n\n");
  const sourcesCut = lost.some(({ kind }) => kind !== "assistant");
  return { passages, tag, shown, message, cut: lost.length > 0, sourcesCut, agentCut: lost.some(isAgents) };
}

/** A passage is left out rather than cut shorter than this. */
const SHORTEST = 120;
/** The text kept on each side of a fact. */
const CONTEXT = 60;
const MOST_FACTS = 100;
/** The share of the remaining room that a group of passages may take, even if later groups then get too little. */
const SHARE = 0.7;

/**
 * The passages, cut so that they take at most `budget` characters with their headings. The request and the final
 * answer are served first, then the calls, then the rest. A passage that was not cut is the same object.
 */
function fitToBudget(passages: Passage[], budget: number, tag: string): Passage[] {
  const size = (group: Passage[], cap = Number.POSITIVE_INFINITY): number =>
    group.reduce(
      (sum, passage) => sum + heading(passage, tag).length + 2 + Math.min(cap, passage.text.length),
      0,
    );
  if (size(passages) <= budget) return passages;
  const ends = requestAndAnswer(passages);
  const others = passages.filter((passage) => !ends.includes(passage));
  const groups = [ends, others.filter(isCall), others.filter((passage) => !isCall(passage))];
  const facts = factsIn(passages);
  let left = budget;
  const fitted = groups.flatMap((group, at) => {
    const later = size(groups.slice(at + 1).flat());
    const room = Math.max(left * SHARE, left - later);
    const number = largest(group.length, (n) => size(outermost(group, n), SHORTEST) <= room);
    const kept = outermost(group, number);
    const cap = largest(budget, (length) => size(kept, length) <= room);
    const shortened = kept.map((passage) => shorten(passage, cap, facts, tag));
    left -= size(shortened);
    return shortened;
  });
  return fitted.sort((a, b) => a.number - b.number);
}

function isCall({ kind }: Passage): boolean {
  return kind === "call";
}

/** The largest whole number up to `most` that fits, where all smaller ones fit too. */
function largest(most: number, fits: (n: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** `n` passages, from the start and the end alike. */
function outermost(group: Passage[], n: number): Passage[] {
  return group.filter((_, at) => at < Math.floor(n / 2) || at >= group.length - Math.ceil(n / 2));
}

/** The figures and codes that the agent stated, its latest message first. */
function factsIn(passages: Passage[]): string[] {
  const said = passages.filter(({ kind }) => kind === "assistant").reverse();
  const words = said.flatMap(
    ({ text }) => text.replace(/(?<=\d),(?=\d{3})/g, "").match(/\w+(\.\d+)?/g) ?? [],
  );
  return [...new Set(words.filter((word) => word.length > 1 && /\d/.test(word)))].slice(0, MOST_FACTS);
}

/** Keeps a passage's start, its end, and what stands around the facts that the agent may have taken from it. */
function shorten(passage: Passage, cap: number, facts: string[], tag: string): Passage {
  const { text } = passage;
  if (text.length <= cap) return passage;
  const mark = (length: number): string => `[${tag} cut ${length} characters]`;
  const markLength = mark(text.length).length;
  const windowCost = 2 * CONTEXT + markLength;
  const edge = Math.floor((cap - markLength) / 4);
  const windows = factWindows(text, facts, edge, Math.floor((2 * edge) / windowCost));
  const start = cap - markLength - edge - windows.length * windowCost;
  let shown = head(text, start);
  let reached = shown.length;
  for (const [from, to] of [
    ...windows.map((at) => [at - CONTEXT, at + CONTEXT]),
    [text.length - edge, text.length],
  ] as [number, number][]) {
    if (to <= reached) continue;
    const piece = tail(head(text, to), to - Math.max(from, reached));
    shown += (from > reached ? mark(from - reached) : "") + piece;
    reached = to;
  }
  return { ...passage, text: shown };
}

/** Where up to `most` facts first stand between the text's edges, in order. */
function factWindows(text: string, facts: string[], edge: number, most: number): number[] {
  const places = facts.map((fact) => text.indexOf(fact)).filter((at) => at > edge && at < text.length - edge);
  return places.slice(0, most).sort((a, b) => a - b);
}
