// Secrets that their shape gives away, wherever they stand. Every search here takes linear time.

import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { memoize } from "./keys.js";

/** A secret in a text. `value` is what stands from `start` to `end`, without JSON's escapes. */
export interface Stretch {
  start: number;
  end: number;
  value: string;
}

const spanAt = (start: number, value: string): Stretch => ({ start, end: start + value.length, value });

export function secretsByShape(text: string): Stretch[] {
  return [...tokensIn(text), ...cardsIn(text), ...matchesIn(text, LED_UP_TO)];
}

function matchesIn(text: string, patterns: RegExp[]): Stretch[] {
  const spans: Stretch[] = [];
  for (const pattern of patterns) {
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      const [all, secret = all] = found;
      spans.push(spanAt(found.index + all.length - secret.length, secret));
    }
  }
  return spans;
}

/** The password in a URL, after the part that leads up to it. */
export const URL_PASSWORD = /:\/\/[^\s:/?#"\\]{0,200}:([^\s/?#"\\]{1,500})(?=@)/g;

/** Each ends in its secret. A private key may have been cut short, so its last line is not required. */
const LED_UP_TO = [
  URL_PASSWORD,
  /curl [^\n]{0,300}?(?<= )(?:-u|--user) (?:\\{0,7}["'])?[\w.@-]{1,100}:(?![$<{*])([^\s"'`\\]{3,500})/g,
  /(?:\b(?:mysql\w{0,6}|mariadb) [^\n]{0,200}?(?<= )-p|\bsshpass -p ?)(?:\\{0,7}["'])?(?![$<{*])([^\s"'`\\]{4,500})/g,
  /api\.telegram\.org\/bot(\d{6,12}:[\w-]{30,50})/g,
  /(?:discord(?:app)?\.com\/api\/webhooks\/\d{6,25}|hooks\.zapier\.com\/hooks\/catch\/\d{1,12})\/([\w-]{6,100})/g,
  /[?&](?:appid|code)=(?=[A-Za-z_-]{0,40}\d)([\w%+/=-]{32,500})/g,
  /\b00D\w{12,15}!([\w.]{20,200})/g,
  /Bearer (?=[\w.~+/-]{0,100}\d)([\w.~+/-]{15,4000}[\w=])/g,
  /PRIVATE KEY(?: BLOCK)?-----(?:\s|\\{1,4}[nr]){0,8}((?:[A-Za-z\d+/=]{16,}(?:\s|\\{1,4}[nr]){0,8}){1,200}(?:[A-Za-z\d+/=]{1,15}(?=(?:\s|\\{1,4}[nr]){0,8}-----))?)/g,
];

/** Keys that secretlint lacks, or knows only at one exact length. */
const OTHER_TOKENS = [
  /(?<![A-Za-z\d])[sr]k[-_](?:live|test|prod|proj|ant|or|svcacct)[-_](?=[\w-]{0,100}[\dA-Z])[\w-]{8,}/g,
  /(?<![A-Za-z\d])(?:sk-|xai-|pplx-|tvly-|ntn_|pcsk_|whsec_|gh[pousr]_|github_pat_)(?=[\w-]{0,100}[A-Za-z\d]{16})[\w-]+/g,
  /(?<![A-Za-z\d])(?:AIza|ya29\.|hf_(?=[A-Za-z\d]{30}))[\w-]{30,}/g,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
];

/** These read whole files or URLs, and not tokens. */
const UNUSED_RULES = /-(gcp|basicauth|database-connection-string|privatekey|filter-comments)$/;

interface Scanner {
  file: (source: { content: string }) => void;
}

/** Secretlint's engine is asynchronous and a mask is not, so its rules are called directly. */
function secretlint(): (token: string) => Stretch[] {
  let ranges: [number, number][] = [];
  const context = {
    createTranslator: () => () => "",
    report: ({ range }: { range: [number, number] }) => ranges.push(range),
  };
  const scanners = rules
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => rule.create(context as never, { enableIDScanRule: true }) as unknown as Scanner);
  return (content) => {
    ranges = [];
    for (const scanner of scanners) scanner.file({ content });
    return ranges.map(([start, end]) => spanAt(start, content.slice(start, end)));
  };
}

let knownTokens: ReturnType<typeof secretlint> | undefined;

/** A token has a random part, which `get_reservation_details` and a date lack. */
const RANDOM_PART = /[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]|[A-Za-z\d]{16}/;

const secretsInWord = memoize((word): Stretch[] => {
  if (!RANDOM_PART.test(word)) return [];
  knownTokens ??= secretlint();
  return [...knownTokens(word), ...matchesIn(word, OTHER_TOKENS)];
});

/** A longer run of letters and digits is a file in base64. */
const LONGEST_WORD = 8000;
/** In the middle of a longer word, such as a model's encrypted reasoning, a token's first letters occur by chance. */
const LONGEST_LINK = 300;
const SHORTEST_TOKEN = 16;
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.+/=:-]/.test(String.fromCharCode(code))),
);

/** Few words are long enough to hold a token. Looking at every 16th character finds them all, and quickly. */
function tokensIn(text: string): Stretch[] {
  const isInWord = (at: number): boolean => IN_WORD[text.charCodeAt(at)] === 1;
  const spans: Stretch[] = [];
  for (let at = SHORTEST_TOKEN - 1; at < text.length; at += SHORTEST_TOKEN) {
    let start = at + 1;
    while (start > 0 && isInWord(start - 1)) start--;
    while (at < text.length && isInWord(at)) at++;
    if (at - start >= SHORTEST_TOKEN) spans.push(...tokensInWord(text, start, at));
  }
  return spans;
}

function tokensInWord(text: string, start: number, end: number): Stretch[] {
  // The letter of an escape such as \n is no part of the word after it.
  const from = text[start - 1] === "\\" ? start + 1 : start;
  const word = text.slice(from, end);
  if (word.length > LONGEST_WORD) return [];
  const isByChance = (span: Stretch): boolean =>
    word.length > LONGEST_LINK && /[\w+-]/.test(word[span.start - 1] ?? "");
  return secretsInWord(word)
    .filter((span) => !isByChance(span))
    .map((span) => spanAt(from + span.start, span.value));
}

export function digitsIn(text: string): string {
  return text.replace(/\D/g, "");
}

/** Zero for a card's number. */
export function luhn(digits: string): number {
  const values = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return values.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10;
}

/** The `n`th made-up card number, written like `card`. It reveals nothing, and passes a check of its format. */
export function madeUpCard(card: string, n: number): string {
  const body = `4${String(n).padStart(digitsIn(card).length - 2, "0")}`;
  return withDigits(card, body + ((10 - luhn(`${body}0`)) % 10));
}

export function withDigits(shape: string, digits: string): string {
  let at = 0;
  return shape.replace(/\d/g, () => digits[at++] ?? "0");
}

export const CARD_FORMS = [/\d{4}(?:[ -]\d{4}){3}/, /\d{4}[ -]\d{6}[ -]\d{4,5}/, /\d{13,19}/];

/** A figure that is part of a longer one, or of an id, is left alone. */
export function standingAlone(forms: RegExp[]): RegExp {
  const any = forms.map(({ source }) => source).join("|");
  return new RegExp(String.raw`(?:(?<!\w|\d[.-])|(?<=\\[nrt]))(?:${any})(?!\w|[.:-]\d)`, "g");
}

const CARD = standingAlone(CARD_FORMS);
const MANY_DIGITS = /\d{4}[ -]?\d{4}[\d -]{5}/;
/** One long number in ten has a right check digit, so it must also start and be as long as some issuer's. */
const ISSUED = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12})$/;
/** Words such as `"order_id": ` say that the number after them is no card. */
const NAMES_AN_ID =
  /(?:(?:\b|_)(?:ids?|IDs?)|[a-z]I[dD]s?|(?:[Oo]rder|[Ii]nvoice|[Tt]racking|[Tt]icket|[Rr]eference|[Ss]erial)s?(?:[ _]?(?:[Nn]umber|[Nn]o))?)\W{1,8}$/;

export function cardsIn(text: string): Stretch[] {
  if (!MANY_DIGITS.test(text)) return [];
  return matchesIn(text, [CARD]).filter(({ start, value }) => {
    const digits = digitsIn(value);
    return (
      ISSUED.test(digits) &&
      luhn(digits) === 0 &&
      !NAMES_AN_ID.test(text.slice(Math.max(0, start - 30), start))
    );
  });
}
