// Text in the form in which facts are looked for. Each number becomes one token, so that it matches however it is
// written and never as a part of another: "$1,250.00" and "$1250" have the same form.

import { fold } from "./fold.js";

/** They enclose a number. Folding leaves no tab and no line break, so the text itself cannot hold them. */
export const NUMBER_OPENS = "\t";
export const NUMBER_CLOSES = "\n";

export interface Comparable {
  /** Folded, with its numbers as they were written. */
  words: string;
  /** With each number as a reader most likely takes it. */
  likely: () => string;
  /** With "1 250" and "3,4" as two numbers each, and "1.250 €" as a decimal. */
  literal: () => string;
}

export function comparable(text: string): Comparable {
  const marked = NOT_ASCII.test(text) ? closeGaps(fold(markUnicode(markGaps(text)))) : fold(markGaps(text));
  const folded = marked.replace(SPACE_IN_AMOUNT, "");
  let likely: string | undefined;
  let literal: string | undefined;
  return {
    words: folded.replaceAll(APART, ""),
    likely: () => (likely ??= withTokens(folded, true)),
    literal: () => (literal ??= withTokens(folded, false)),
  };
}

const NOT_ASCII = /[^\p{ASCII}]/u;

/** Stands between digits that folding would otherwise join into one number. */
const APART = "\0";

/** A line break or a wide gap never groups digits. */
function markGaps(text: string): string {
  return text.replace(/(\d)(?=(?:\s{2,}|[\t\n\r])\d)/g, `$1${APART}`);
}

function markUnicode(text: string): string {
  return (
    text
      // A full-width comma between ordinary digits is punctuation. A raised or circled digit stands by itself.
      .replace(/(?<=\d)(?=[，﹐]|[²³¹⁰-⁹₀-₉①-⒇])|(?<=[²³¹⁰-⁹₀-₉①-⒇])(?=\d)/g, APART)
      .replace(/(?<=\d)[\u00A0\u2009\u202F\u066C](?=\d{3}(?!\d))/g, `${APART}${APART} `)
      .replace(/(?<=\S)—(?=\p{Sc}?\d)/gu, `-${APART}`)
      .replace(/(?![0-9０-９])\p{Nd}/gu, digitValue)
      .replaceAll("\u066B", ".")
      .replaceAll("\u066C", ",")
  );
}

/** Unicode keeps the digits of each script in a row, from zero to nine. */
export function digitValue(digit: string): string {
  const code = digit.codePointAt(0) as number;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}

/** Scripts that put no spaces between words. */
export const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

/** Korean has spaces between its words, but writes a number and its unit both ways. */
const OPTIONAL_SPACE = new RegExp(
  String.raw` (?:(?=[${UNSPACED}])|(?<=[${UNSPACED}] )|(?<=\d )(?=\p{sc=Hangul}))`,
  "gu",
);
const SPACE_IN_AMOUNT = / (?:(?<=\p{Sc} )(?=-?\d)|(?<=\d )(?=[\p{Sc}%]))/gu;

function closeGaps(folded: string): string {
  return folded.replace(OPTIONAL_SPACE, "");
}

const CURRENCY = String.raw`[a-z]{0,2}\p{Sc}|(?:usd|eur|gbp|chf|jpy|cny|inr|cad|aud) ?`;

/** Digits and the marks between them, after a hyphen and a currency that may give them a sign. */
const RUN = new RegExp(
  String.raw`(?:-(${CURRENCY})?)?((?:(?<![\p{L}\d.)])\.)?\d+(?:(?:[.,' ⁄]|\0\0 )\d+)*)`,
  "gu",
);

/** What stands before a minus sign. After anything else a hyphen joins a range or an id, as in "3-5" or "A-7". */
const BEFORE_SIGN = new RegExp(
  String.raw`(?:^|[ ([{<>=:;,*_|~≈→\x60]|(?<!\d)['\p{Sc}]|(?<!\d[${UNSPACED}]{0,2})[${UNSPACED}]|[。、])$`,
  "u",
);

function withTokens(folded: string, isLikely: boolean): string {
  const tokens = (found: string, currency: string | undefined, run: string, at: number): string => {
    const before = folded.slice(Math.max(0, at - 6), at);
    const after = folded.slice(at + found.length, at + found.length + 4);
    const lead = found.slice(0, -run.length);
    // "-007" is the end of an id, and "-05:00" is no negative five.
    const isNegative = lead !== "" && BEFORE_SIGN.test(before) && !/^0\d/.test(run);
    const numbers = /^\d+$/.test(run)
      ? token(run)
      : numbersIn(run, { before: before + lead, after, isLikely });
    return isNegative ? `${currency ?? ""}${NUMBER_OPENS}-${numbers.slice(1)}` : lead + numbers;
  };
  return folded.replace(RUN, tokens).replaceAll(APART, "");
}

interface Surroundings {
  before: string;
  after: string;
  isLikely: boolean;
}

const SPACED = /^[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?$/;
/** The end of a word, a time, a date or a country code, whose digits do not begin an amount. */
const NOT_AN_AMOUNT = /(?:[a-z#]|\d[:/]|-\d\d-)$/;

function numbersIn(run: string, around: Surroundings): string {
  // A space that does not break is put between digits only to group them.
  const isGrouped =
    SPACED.test(run.replaceAll(APART, "")) &&
    (run.includes(APART) || (around.isLikely && !NOT_AN_AMOUNT.test(around.before)));
  const parts = isGrouped ? [run.replaceAll(" ", "'")] : run.replaceAll(`${APART}${APART} `, "'").split(" ");
  return parts.map((part) => numberIn(part.replaceAll(APART, ""), around)).join(" ");
}

const POINT_DECIMAL = /^(\d*|[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:'\d{3})+))(?:\.(\d+))?$/;
const COMMA_DECIMAL = /^([1-9]\d{0,2}(?:(?:\.\d{3})+|(?:'\d{3})+))(?:,(\d+))?$/;
const PLAIN_COMMA_DECIMAL = /^(\d+),(\d\d?|(?<=^0,)\d+)$/;

/** Digits without a space: one number, a list of them such as "3,4,5", or a code such as "1.2.3". */
function numberIn(written: string, { before, after, isLikely }: Surroundings): string {
  // One dot before three digits is a decimal point, unless the amount is in euros.
  const isEuros = isLikely && (before.endsWith("€") || /^(€| eur)/.test(after));
  const grouped = COMMA_DECIMAL.exec(written);
  const isAmount = /\p{Sc}$/u.test(before) || /^[\p{Sc}%]/u.test(after);
  const isInList =
    (/[[({]$/.test(before) && /^[\])}]/.test(after)) || /,$/.test(before) || /^,\S/.test(after);
  const [, whole, fraction] =
    (isEuros ? grouped : null) ??
    POINT_DECIMAL.exec(written) ??
    grouped ??
    (isAmount || (isLikely && !isInList) ? PLAIN_COMMA_DECIMAL.exec(written) : null) ??
    [];
  if (whole !== undefined) return token(plainNumber(whole.replace(/\D/g, "") || "0", fraction));
  return written.replace(/[^,']+/g, (item) => {
    const [, units, decimals] = POINT_DECIMAL.exec(item) ?? [];
    return token(units === undefined ? item : plainNumber(units || "0", decimals));
  });
}

/** Zeros at the end of a fraction say nothing, except in "70.000", which may be seventy thousand. */
function plainNumber(whole: string, fraction = ""): string {
  const mayGroup = fraction.length === 3 && whole.length <= 3 && whole !== "0";
  const digits = mayGroup ? fraction : fraction.replace(/(?<!0)0+$/, "");
  return digits === "" ? whole : `${whole}.${digits}`;
}

function token(number: string): string {
  return NUMBER_OPENS + number + NUMBER_CLOSES;
}
