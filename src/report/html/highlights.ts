// What to mark in a conversation's texts: a judge's quote, once however often its words recur, and changed words.

import { diffArrays } from "diff";

/** A judge's evidence, and what it was given for. */
export interface Quote {
  text: string;
  label: string;
  /** It is the evidence for a veto, so an agent's step that holds it is a faulty one. */
  isVeto?: boolean;
}

/** A part of a text to mark. Of the pieces of one quote, only the last has its label. */
export interface TextRange {
  start: number;
  end: number;
  label: string;
}

interface Found {
  /** The index of the text. */
  at: number;
  start: number;
  end: number;
}

interface Skeleton {
  letters: string;
  starts: number[];
  ends: number[];
}

const ELLIPSIS = /\[?(?:\.{3}|…)\]?/;
const LETTER = /[\p{L}\p{N}]/u;
/** A shorter piece of a quote would be found all over a conversation. */
const SHORTEST_PIECE = 8;
const MOST_PIECES = 40;
/** Pieces this close together, with only a few words between them, are marked as one. */
const NEAR = 24;

/** The text's letters and digits in lower case, and where each came from. Judges change the rest when they quote. */
function skeleton(text: string): Skeleton {
  const found: Skeleton = { letters: "", starts: [], ends: [] };
  for (const { 0: character, index } of text.matchAll(/[\p{L}\p{N}]\p{M}*/gu)) {
    const folded = character.normalize("NFKD").toLowerCase();
    found.letters += folded;
    for (let unit = 0; unit < folded.length; unit++) {
      found.starts.push(index);
      found.ends.push(index + character.length);
    }
  }
  return found;
}

/** The texts of one conversation, in order. */
export class QuotedTexts {
  private readonly skeletons = new Map<number, Skeleton>();

  /** `order` has the texts' indexes in the order of search. */
  constructor(
    private readonly texts: string[],
    private readonly order: number[],
  ) {}

  /** The one place of a quote or, where it skips ahead, of each of its pieces. */
  locate(quote: string): Found[] {
    const whole = LETTER.test(quote) ? this.find(quote, this.order) : undefined;
    if (whole) return [whole];
    const pieces = quote
      .replaceAll("\\n", "\n")
      .split(ELLIPSIS)
      .map((piece) => piece.trim())
      .flatMap((piece) => (piece.includes("\n") && !this.find(piece, this.order) ? piece.split("\n") : piece))
      .map((piece) => piece.trim())
      .filter((piece) => piece.length >= SHORTEST_PIECE && LETTER.test(piece))
      .slice(0, MOST_PIECES);
    // The longest piece is the least likely to recur, so the others are looked for next to it.
    let anchor: Found | undefined;
    for (const piece of [...pieces].sort((a, b) => b.length - a.length))
      anchor ??= this.find(piece, this.order);
    if (!anchor) return [];
    const { at } = anchor;
    const nearest = [...this.texts.keys()].sort((a, b) => Math.abs(a - at) - Math.abs(b - at));
    return joined(pieces.flatMap((piece) => this.find(piece, nearest) ?? []));
  }

  private find(quote: string, order: number[]): Found | undefined {
    // The skeleton is costly, so it is made only of a text that holds the quote's longest word.
    const [word = ""] = (quote.toLowerCase().match(/[a-z]+/g) ?? []).sort((a, b) => b.length - a.length);
    const wanted = skeleton(quote).letters;
    for (const at of order) {
      const text = this.texts[at] as string;
      const start = text.indexOf(quote);
      if (start >= 0) return { at, start, end: start + quote.length };
      if (!text.toLowerCase().includes(word)) continue;
      const known = this.skeletons.get(at) ?? skeleton(text);
      this.skeletons.set(at, known);
      const from = known.letters.indexOf(wanted);
      if (from >= 0)
        return { at, start: known.starts[from] ?? 0, end: known.ends[from + wanted.length - 1] ?? 0 };
    }
    return undefined;
  }
}

function joined(pieces: Found[]): Found[] {
  const done: Found[] = [];
  for (const piece of pieces.sort((a, b) => a.at - b.at || a.start - b.start)) {
    const last = done.at(-1);
    if (last?.at === piece.at && piece.start <= last.end + NEAR) last.end = Math.max(last.end, piece.end);
    else done.push(piece);
  }
  return done;
}

/** The ranges of one text, in order. Any that overlap become one, with both labels. */
export function withoutOverlaps(ranges: TextRange[]): TextRange[] {
  const done: TextRange[] = [];
  for (const range of ranges.sort((a, b) => a.start - b.start)) {
    const last = done.at(-1);
    const label = [last?.label, range.label].filter(Boolean).join(", ");
    if (!last || range.start >= last.end) done.push({ ...range });
    else Object.assign(last, { end: Math.max(last.end, range.end), label });
  }
  return done;
}

const MOST_WORD_EDITS = 40;
const LONGEST_COMPARED = 100_000;

/** How many words two texts share at their start, and how many more at their end. */
function sharedEnds(a: string[], b: string[]): [head: number, tail: number] {
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [head, tail];
}

/** The words of a text that its counterpart lacks. There are none where the two have little in common. */
export function changedWords(text: string, other: string | undefined): TextRange[] {
  if (!other || other === text || text.length + other.length > LONGEST_COMPARED) return [];
  const [before = [], now = []] = [other, text].map((whole) => whole.match(/\w+|./gsu) ?? []);
  const [head, tail] = sharedEnds(before, now);
  const middle = (words: string[]): string[] => words.slice(head, words.length - tail);
  const rewritten =
    head + tail >= Math.min(before.length, now.length) / 2
      ? [{ value: middle(now), added: true, removed: false }]
      : [];
  const changes = diffArrays(middle(before), middle(now), { maxEditLength: MOST_WORD_EDITS }) ?? rewritten;
  const ranges: TextRange[] = [];
  let start = now.slice(0, head).join("").length;
  for (const { value, added, removed } of changes) {
    const end = removed ? start : start + value.join("").length;
    const last = ranges.at(-1);
    if (added && last && start - last.end <= 1) last.end = end;
    else if (added && end > start) ranges.push({ start, end, label: "" });
    start = end;
  }
  return ranges;
}
