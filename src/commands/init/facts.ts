import { callsOf, finalAnswer, type Trace } from "../../domain/trace.js";
import { fold, phraseFinder } from "../../text/fold.js";

const MOST_FACTS = 3;
/** An answer of so few words is a label, such as "spam", and not a wording that may change. */
const LABEL_WORDS = 3;
const MOST_KEYWORDS = 2;

export function turnsOf({ steps }: Trace): string[] {
  return steps.filter(({ role }) => role === "user").map(({ text }) => text);
}

/**
 * Numbers that every good answer gives and the user did not. One trace cannot show that a number is steady, so
 * there it must come from a tool. What a long conversation ends on depends on the user, and is no fact.
 */
export function factsIn(good: Trace[]): string[] {
  const [first] = good;
  if (!first || good.some((trace) => turnsOf(trace).length > 1)) return [];
  const answer = finalAnswer(first).trim();
  const answers = good.map((trace) => fold(finalAnswer(trace)));
  const repeated = good.length > 1;
  const isLabel = answer !== "" && answer.length <= 40 && answer.split(/\s+/).length <= LABEL_WORDS;
  if (repeated && isLabel && answers.every((each) => each === answers[0])) return [answer];
  const asked = fold(turnsOf(first).join("\n"));
  const results = fold(
    callsOf(first)
      .map(({ result }) => result?.text)
      .join("\n"),
  );
  const numbers = new Set(answer.match(/(?<![\w.:/-])\d+(?:[.,]\d+)*(?![\w:/-]|[.,]\d)/g));
  return [...numbers]
    .filter((number) => {
      const isIn = phraseFinder(number);
      return answers.every(isIn) && !isIn(asked) && (repeated || isIn(results));
    })
    .slice(0, MOST_FACTS);
}

/** For want of any fact: words that repeated answers all use and the user did not. Names go first, then long words. */
export function keywordsIn(good: Trace[]): string[] {
  const [first] = good;
  if (!first || good.length < 2 || good.some((trace) => turnsOf(trace).length > 1)) return [];
  const answer = finalAnswer(first);
  const [asked, answers] = [fold(turnsOf(first).join("\n")), good.map((trace) => fold(finalAnswer(trace)))];
  const words = [...new Intl.Segmenter("en", { granularity: "word" }).segment(answer)]
    .filter(({ segment }) => /^(\p{L}{4,}|\p{Lo}{2,})$/u.test(segment))
    .filter(
      ({ segment }) =>
        !asked.includes(fold(segment)) && answers.every((each) => each.includes(fold(segment))),
    )
    .map(({ segment, index }) => ({
      word: segment,
      isName: /^\p{Lu}/u.test(segment) && /\p{L},? $/u.test(answer.slice(Math.max(0, index - 3), index)),
    }))
    .sort((a, b) => Number(b.isName) - Number(a.isName) || b.word.length - a.word.length);
  return [...new Set(words.map(({ word }) => word))].slice(0, MOST_KEYWORDS);
}
