// Looks for facts in what the agent said. Where it is unclear what the reader gets, a required fact is not credited
// and a forbidden one is found.

import type { Fact } from "../../domain/case.js";
import { type Comparable, comparable, NUMBER_CLOSES, NUMBER_OPENS, UNSPACED } from "../../text/comparable.js";
import { memoize } from "../../text/keys.js";
import { compilePattern } from "../../text/pattern.js";
import {
  carried,
  namesStruck,
  rendered,
  spaceJsonLists,
  unescapeJson,
  unescapeOnce,
  unescapeUrls,
  withoutHidden,
  withoutStruck,
  withoutTags,
} from "./markup.js";
import {
  afterLeadingReasoning,
  namesReasoning,
  withoutLeadingReasoning,
  withoutReasoning,
} from "./reasoning.js";

/** One way in which a message may reach its reader. */
class Version {
  private form?: Comparable;

  constructor(readonly text: string) {}

  get comparable(): Comparable {
    this.form ??= comparable(this.text);
    return this.form;
  }
}

/** A message of the agent. Its versions are worked out when a fact first needs them. */
export interface AgentText {
  text: string;
  versions: () => Versions;
  /** Whether a number that can be read in two ways counts in both. */
  isEager: boolean;
  /** Whether it is the final answer. Few facts ask. */
  isFinal: () => boolean;
}

interface Versions {
  /** What the reader sees. */
  shown: Version[];
  /** With its markup, for a fact that is markup or an address, and for a pattern. */
  marked: Version[];
  /** All of it, for a fact that asks for the marks around reasoning or around text that is struck out. */
  whole: Version[];
}

function lazily(text: string, isEager: boolean, isFinal: () => boolean): AgentText {
  const read = isEager ? possibleVersions : sureVersions;
  let known: Versions | undefined;
  return { text, isEager, isFinal, versions: () => (known ??= read(text)) };
}

function distinct(...texts: string[]): Version[] {
  return [...new Set(texts)].map((text) => new Version(text));
}

/** What the reader surely gets of a message, before it is rendered. */
function surelySent(text: string): string {
  return withoutHidden(withoutReasoning(unescapeJson(text)));
}

/** What the reader surely sees of a message. */
export function shownAnswer(text: string): string {
  return rendered(surelySent(text)).trim();
}

/** For facts that the agent must state. */
export function surelySaid(text: string, isFinal = (): boolean => true): AgentText {
  return lazily(text, false, isFinal);
}

function sureVersions(text: string): Versions {
  const sent = withoutStruck(surelySent(spaceJsonLists(text)));
  const shown = rendered(sent);
  return {
    shown: distinct(shown, withoutTags(shown)),
    marked: distinct(sent, withoutStruck(withoutHidden(withoutReasoning(text)))),
    whole: distinct(text),
  };
}

/** For text that the agent must not write. A comment, an attribute or an address reaches the user too. */
export function possiblySaid(text: string, isFinal = (): boolean => true): AgentText {
  return lazily(text, true, isFinal);
}

function possibleVersions(text: string): Versions {
  const sent = withoutLeadingReasoning(text);
  const decoded = unescapeJson(spaceJsonLists(sent));
  const shown = rendered(withoutHidden(decoded));
  const unescaped = unescapeUrls(unescapeOnce(decoded));
  const all = distinct(shown, withoutTags(shown), carried(unescaped), withoutTags(rendered(unescaped)));
  // An anchored pattern is meant for where the answer starts.
  const answer = withoutReasoning(text);
  const answers = answer === text ? [] : [answer, afterLeadingReasoning(text)];
  return { shown: all, marked: distinct(sent, ...answers, ...answers.map(rendered)), whole: distinct(sent) };
}

export type Finder = (said: AgentText) => boolean;

export function finderFor(fact: Fact): Finder {
  if (typeof fact === "string") return textFinder(fact);
  if ("word" in fact) return wordFinder(fact.word);
  if ("pattern" in fact) {
    const finds = patternFinder(fact.pattern);
    return fact.final ? (said) => said.isFinal() && finds(said) : finds;
  }
  const finders = fact.any.map(finderFor);
  return (said) => finders.some((finds) => finds(said));
}

/** Folding makes all dashes alike, and all quotation marks. A fact that is only such a mark means that very one. */
const MARK_ALONE = /^ ?[\p{Pd}\p{Quotation_Mark}] ?$/u;

const textFinder = memoize((phrase): Finder => {
  if (!MARK_ALONE.test(phrase)) return spellingsFinder(phrase, holdsText);
  return ({ versions }) => versions().shown.some(({ text }) => text.includes(phrase));
});
const wordFinder = memoize((phrase) => spellingsFinder(phrase, holdsWord));

const CURRENCIES = "usd|eur|gbp|chf|jpy|cny|inr|cad|aud";
const UNITS = "[km]g|[kcm]m|ml|lbs?|oz|[kmgt]b|ms|kwh?|mph|°[cf]|[ap]m";
/** Where people write a number and its unit both with a space and without. */
const BESIDE_UNIT = new RegExp(
  String.raw`(?<=\b(?:${CURRENCIES})) ?(?=\d)|(?<=\d) ?(?=(?:${CURRENCIES}|${UNITS})\b)`,
  "gi",
);

type Holds = (text: string, wanted: string, isEager: boolean) => boolean;

function spellingsFinder(phrase: string, holds: Holds): Finder {
  if (phrase.search(BESIDE_UNIT) === -1) return phraseFinder(phrase, holds);
  const spellings = new Set([phrase, phrase.replace(BESIDE_UNIT, ""), phrase.replace(BESIDE_UNIT, " ")]);
  const finders = [...spellings].map((each) => phraseFinder(each, holds));
  return (said) => finders.some((finds) => finds(said));
}

const ENDS_IN_AMOUNT = new RegExp(
  String.raw`(?:\p{Sc}|\b(?:${CURRENCIES}) ?)${NUMBER_OPENS}[^${NUMBER_CLOSES}]*${NUMBER_CLOSES}$`,
  "u",
);
const SCALE = /(?:k|bn| ?(?:thousand|[mb]illion|trillion))\b|[千万萬亿億]/y;
/** After another number these are a unit or a seat, as in "25m" and "25B". */
const SCALE_OF_AMOUNT = /(?:m[mn]?|b)\b/y;
const LONGEST_AMOUNT = 40;

/** Whether the number that ends at `end` is only the start of a larger one, as "25" is of "$25k". */
function isScaled(text: string, end: number): boolean {
  if (text[end - 1] !== NUMBER_CLOSES) return false;
  if (matchesAt(SCALE, text, end)) return true;
  const before = text.slice(Math.max(0, end - LONGEST_AMOUNT), end);
  return matchesAt(SCALE_OF_AMOUNT, text, end) && ENDS_IN_AMOUNT.test(before);
}

function matchesAt(sticky: RegExp, text: string, at: number): boolean {
  sticky.lastIndex = at;
  return sticky.test(text);
}

/** Whether `wanted` stands somewhere in the text where `fits` accepts its start and its end. */
function holdsWhere(text: string, wanted: string, fits: (start: number, end: number) => boolean): boolean {
  for (let at = text.indexOf(wanted); at !== -1 && at < text.length; at = text.indexOf(wanted, at + 1)) {
    if (fits(at, at + wanted.length) && !isScaled(text, at + wanted.length)) return true;
  }
  return false;
}

/** Required text starts where a word starts, and may have an ending. Forbidden text is found anywhere. */
function holdsText(text: string, wanted: string, isEager: boolean): boolean {
  const startsWord = (at: number): boolean =>
    !matchesAt(INSIDE_WORD, text, at) || matchesAt(JOINED_WORD, text, at);
  return holdsWhere(text, wanted, (start) => isEager || startsWord(start));
}

/** A power or the mark of a footnote. "m2" is in "m²", but the number 2 is not. */
const RAISED = /[²³¹⁰⁴-⁹₀-₉]+/g;

const MARKUP_OR_ADDRESS = /[<>*_~`\\&[\]{}/@#=]|\w\.[a-z]/i;

function phraseFinder(phrase: string, holds: Holds): Finder {
  const { words, likely, literal } = comparable(phrase);
  const hasNumber = /\d/.test(words);
  // "555 123" may be meant as it stands, inside a longer row of digits.
  const isUnclear = likely() !== literal() || /\d\.\d{3}(?!\d)/.test(words);
  const isIn = (text: Comparable, isEager: boolean): boolean =>
    hasNumber
      ? holds(text.likely(), likely(), isEager) ||
        ((isEager || isUnclear) && holds(text.literal(), literal(), isEager))
      : holds(text.words, words, isEager);
  const among = versionsFor(phrase, MARKUP_OR_ADDRESS.test(phrase));
  const mayHold = quickTest(words);
  const isBareNumber = /^\d+$/.test(phrase);
  const formOf = (version: Version): Comparable =>
    isBareNumber && version.text.search(RAISED) !== -1
      ? comparable(version.text.replace(RAISED, "^"))
      : version.comparable;
  return ({ text, versions, isEager }) =>
    mayHold(text) && among(versions()).some((version) => isIn(formOf(version), isEager));
}

/** Anything that can encode a digit, or put other digits between two that a reader sees side by side. */
const MAY_HIDE_DIGITS = /[^ -~\n]|[<&\\%[]/;

/** Rules out most messages without reading them: a number needs its digits in order, whatever groups them. */
function quickTest(phrase: string): (text: string) => boolean {
  const [digits = ""] = /[1-9](?:\d{0,8}[1-9])?/.exec(phrase) ?? [];
  const inOrder = new RegExp([...digits].join("\\D*"));
  return (text) => inOrder.test(text) || MAY_HIDE_DIGITS.test(text);
}

const patternFinder = memoize((source): Finder => {
  const { test } = compilePattern(source);
  const among = versionsFor(source, true);
  const plain = (text: string): string =>
    text.replace(/\p{Default_Ignorable_Code_Point}/gu, "").normalize("NFKC");
  const matches = (text: string): boolean => test(text) || (text.trim() !== text && test(text.trim()));
  return ({ versions }) =>
    among(versions()).some(({ text }) => matches(text) || (plain(text) !== text && matches(plain(text))));
});

function versionsFor(wanted: string, isMarked: boolean): (all: Versions) => Version[] {
  if (namesReasoning(wanted) || namesStruck(wanted)) return ({ shown, whole }) => [...shown, ...whole];
  return isMarked ? ({ shown, marked }) => [...shown, ...marked] : ({ shown }) => shown;
}

/** A character of a script that puts spaces between its words, or a number. */
const IN_WORD = String.raw`(?![${UNSPACED}\p{sc=Hangul}])[\p{L}\p{M}\p{N}_${NUMBER_OPENS}${NUMBER_CLOSES}]`;
/** Korean joins endings to a word, so only its start is marked by a space. "can't" and "non-stop" are one word each. */
const INSIDE_WORD = new RegExp(
  String.raw`(?<=${IN_WORD})${IN_WORD}|(?<=\p{sc=Hangul})\p{sc=Hangul}|(?<=n)'t\b|(?<=\b(?:non|un)-)\p{L}`,
  "uy",
);

/** Where a word starts with no space before it: "25kg", "EUR25", "xxxx4242", and after an article in Arabic or Hebrew. */
const JOINED_WORD = new RegExp(
  String.raw`(?<=[\d${NUMBER_CLOSES}])\p{L}|(?<=\b(?:${CURRENCIES}|rs)|xx)${NUMBER_OPENS}|(?<=[\p{sc=Arabic}\p{sc=Hebrew}])`,
  "uy",
);

function holdsWord(text: string, word: string): boolean {
  const isInsideWord = (at: number): boolean => matchesAt(INSIDE_WORD, text, at);
  const mayGoOn = /\p{sc=Hangul}$/u.test(word);
  return holdsWhere(text, word, (start, end) => !isInsideWord(start) && (mayGoOn || !isInsideWord(end)));
}
