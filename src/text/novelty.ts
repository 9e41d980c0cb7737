// Finds the answers that differ most from the pinned ones. A model words each answer anew, so what counts is the words
// that no pinned answer has, and most of all a figure that nobody gave the agent.

import type { ChangedAnswer } from "../domain/result.js";
import { excerpt, oneLine, sharedStart } from "./safe.js";

/** A currency's sign and a minus count as words, since they change what a figure means. */
const WORD = /\p{sc=Han}|\p{N}+(?:[.,]\p{N}+)*|\p{L}+|\p{Sc}|(?<![\p{L}\p{N}])[-−](?=\p{Sc}?\p{N})/gu;
const FIGURE = /\p{N}+(?:[.,]\p{N}+)*/gu;

/** What one differing word adds to an answer's distance. */
const WEIGHTS = { inventedFigure: 10, neverSaid: 3, newInThisCase: 1, lost: 1 };
const LONGEST_EXCERPT = 160;

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** The figures in a text, and the letters that stand between the digits of an id. */
export function figuresAndIds(text: string): string[] {
  return text
    .split(/[^\p{L}\p{N}-]+/u)
    .filter((token) => /\d/.test(token))
    .flatMap(wordsIn)
    .concat(text.match(FIGURE) ?? []);
}

/** One conversation's answers, with one for each of the user's turns. */
export interface ComparedAnswers {
  case_id: string;
  now: string[];
  /** Those of the case's pinned trials. The first is the one to show. */
  pinned: string[][];
  /** The figures and ids that the agent was given, such as a new ticket's number. To repeat one is no change. */
  given: ReadonlySet<string>;
}

interface Candidate {
  case_id: string;
  before: string;
  now: string;
  /** The words that differ, with their weights. */
  differing: Map<string, number>;
  /** A long answer has more new words by chance, so its weights are divided by this. */
  size: number;
}

function candidatesIn({ case_id, now, pinned, given }: ComparedAnswers, everSaid: Set<string>): Candidate[] {
  const saidHere = new Set(pinned.flat().flatMap(wordsIn));
  const saidNow = new Set(now.flatMap(wordsIn));
  const isFigure = (word: string): boolean => /^\p{N}/u.test(word);
  const weigh = (word: string): number => {
    if (isFigure(word)) return WEIGHTS.inventedFigure;
    return everSaid.has(word) ? WEIGHTS.newInThisCase : WEIGHTS.neverSaid;
  };
  return now.map((answer, turn) => {
    const earlier = pinned.map((answers) => answers[turn] ?? "");
    const [shown = [], ...others] = earlier.map(wordsIn);
    const words = wordsIn(answer);
    const added = words.filter((word) => !saidHere.has(word) && !given.has(word));
    const lost = shown.filter(
      (word) => !saidNow.has(word) && !isFigure(word) && others.every((other) => other.includes(word)),
    );
    const differing = new Map([
      ...lost.map((word) => [word, WEIGHTS.lost] as const),
      ...added.map((word) => [word, weigh(word)] as const),
    ]);
    return { case_id, before: earlier[0] ?? "", now: answer, differing, size: Math.sqrt(words.length + 10) };
  });
}

function excerpts(candidate: Candidate, weightOf: (word: string) => number): { before: string; now: string } {
  const [before, now] = [oneLine(candidate.before), oneLine(candidate.now)];
  let heaviest = { at: 0, weight: 0 };
  for (const { 0: word, index } of now.matchAll(WORD)) {
    const weight = weightOf(word.toLowerCase());
    if (weight > heaviest.weight) heaviest = { at: index, weight };
  }
  const shared = sharedStart(now, before);
  const at = heaviest.weight > 0 ? heaviest.at : shared;
  return {
    before: excerpt(before, Math.min(at, shared), LONGEST_EXCERPT),
    now: excerpt(now, at, LONGEST_EXCERPT),
  };
}

/** The most changed first. Words that one answer has shown count for no other, so each shows another change. */
export function mostChanged(conversations: ComparedAnswers[], most: number): ChangedAnswer[] {
  const everSaid = new Set(conversations.flatMap(({ pinned }) => pinned.flat().flatMap(wordsIn)));
  let candidates = conversations.flatMap((each) => candidatesIn(each, everSaid));
  const shownWords = new Set<string>();
  const weightIn = ({ differing }: Candidate, word: string): number =>
    shownWords.has(word) ? 0 : (differing.get(word) ?? 0);
  const distanceOf = (candidate: Candidate): number =>
    [...candidate.differing.keys()].reduce((sum, word) => sum + weightIn(candidate, word), 0) /
    candidate.size;
  const chosen: ChangedAnswer[] = [];
  while (chosen.length < most) {
    const measured = candidates.map((candidate) => ({ candidate, distance: distanceOf(candidate) }));
    const [best] = measured.sort((a, b) => b.distance - a.distance);
    if (!best?.distance) break;
    const { candidate, distance } = best;
    const { case_id } = candidate;
    chosen.push({ case_id, ...excerpts(candidate, (word) => weightIn(candidate, word)), distance });
    for (const word of candidate.differing.keys()) shownWords.add(word);
    candidates = candidates.filter((other) => other.case_id !== case_id);
  }
  return chosen;
}
