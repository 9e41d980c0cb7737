import { RE2JS } from "re2js";
import { type PromoteConfig, REDACTION_KINDS, type RedactionKind } from "../../config/review.js";
import { snakeCase } from "../../io/table-cells.js";
import { isFields, unpacked } from "../../text/json.js";
import { keepDigits } from "../../text/long-integers.js";
import { fieldSecretsIn, HIDDEN, secretsInText, withoutSpans } from "../../text/mask.js";
import { isSecretField } from "../../text/secret-fields.js";
import {
  CARD_FORMS,
  cardsIn,
  digitsIn,
  luhn,
  madeUpCard,
  standingAlone,
  withDigits,
} from "../../text/secret-shapes.js";
import { isLongEnough, isWord } from "../../text/secrets.js";

const REDACTED = "[redacted]";

/** A shorter value of a field, such as "no", would be found all over a trace. */
const SHORTEST_VALUE = 3;

/** A copy of JSON data without what is to be redacted. Texts that hold JSON stay valid JSON. */
export type Redact = <T>(value: T) => T;

/**
 * Takes a trace's `data`, finds the values of the configured fields in it, and gives the function that redacts that
 * trace. One address or number gets the same stand-in all through it, so that calls still match what the user said.
 */
export function redactorFor(config: PromoteConfig["redact"]): (data: unknown) => Redact {
  const fields = new Set(config.fields.map(snakeCase));
  const isNamed = (key: string): boolean => fields.size > 0 && fields.has(snakeCase(key));
  const own = config.patterns.map(({ pattern, with: text }) => replacer(pattern, text));
  const kinds = REDACTION_KINDS.filter((kind) => config.kinds.includes(kind));
  return (data) => {
    const secrets = fieldSecretsIn(data).filter((value) => isLongEnough(value) && !isWord(value));
    const repeated = repeatedValues([...namedValues(data, isNamed, false), ...secrets]);
    const steps = [...own, ...repeated, withoutSecrets, ...kinds.map(standingIn)];
    const inText = (text: string): string => steps.reduce((sofar, step) => step(sofar), text);
    return <T>(value: T): T => redacted(value, inText, isNamed) as T;
  };
}

type Rewrite = (text: string) => string;

/** As a user tells it in a sentence. It has a digit or a sign, which "my password is wrong" lacks. */
const TOLD_PASSWORD = /(?<=\bpassword (?:is|was) )(?=[^\s"\\]{0,60}[\d&%$#@*+=])[^\s"\\]{4,60}(?<![.,])/gi;

/** A value that was masked counts as redacted, so that no case comes to expect it. Cards get a stand-in instead. */
function withoutSecrets(given: string): string {
  if (given === HIDDEN) return REDACTED;
  const text = given.replace(TOLD_PASSWORD, REDACTED);
  return withoutSpans(
    text,
    secretsInText(text).filter(({ value }) => cardsIn(value).length === 0),
    REDACTED,
  );
}

function replacer(source: string, replacement: string): Rewrite {
  const pattern = RE2JS.compile(RE2JS.translateRegExp(source));
  return (text) => pattern.matcher(text).replaceAll((found: string) => (found === "" ? "" : replacement));
}

function standingIn(kind: RedactionKind): Rewrite {
  const { pattern, identity, standIn } = KINDS[kind];
  const numbers = new Map<string, number>();
  return (text) =>
    text.replace(pattern, (found) => {
      const value = identity(found);
      if (value === undefined) return found;
      if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
      return standIn(found, numbers.get(value) as number);
    });
}

function namedValues(value: unknown, isNamed: (key: string) => boolean, inside: boolean): string[] {
  const inner = unpacked(value);
  if (typeof inner === "string" || typeof inner === "number") return inside ? [String(inner).trim()] : [];
  if (typeof inner !== "object" || inner === null) return [];
  return Object.entries(inner).flatMap(([key, each]) => namedValues(each, isNamed, inside || isNamed(key)));
}

/** Hides a field's values wherever else they appear. A name that a tool returned is usually in the conversation too. */
function repeatedValues(values: string[]): Rewrite[] {
  const long = [...new Set(values)].filter(({ length }) => length >= SHORTEST_VALUE);
  if (long.length === 0) return [];
  const literals = long
    .sort((a, b) => b.length - a.length)
    .map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(?<![a-z\\d])(?:${literals.join("|")})(?![a-z\\d])`, "gi");
  return [(text) => text.replace(pattern, REDACTED)];
}

function redacted(value: unknown, inText: Rewrite, isNamed: (key: string) => boolean): unknown {
  const again = (inner: unknown): unknown => redacted(inner, inText, isNamed);
  if (Array.isArray(value)) return keepDigits(value.map(again), value);
  if (isFields(value)) {
    const entries = Object.entries(value).map(([key, inner]) => [
      inText(key),
      isNamed(key) || (typeof inner === "string" && isSecretField(key, inner)) ? REDACTED : again(inner),
    ]);
    return keepDigits(Object.fromEntries(entries), value);
  }
  if (typeof value === "number") return inText(String(value)) === String(value) ? value : REDACTED;
  if (typeof value !== "string") return value;
  const parsed = unpacked(value);
  if (typeof parsed === "string") return inText(value);
  const written = JSON.stringify(again(parsed));
  // Parsing rounds long numbers, such as a card's. If the parsed value had nothing to hide, search the raw text too.
  return written === JSON.stringify(parsed) ? inText(value) : written;
}

interface Kind {
  /** Every repeat in it is bounded, so that matching takes linear time. */
  pattern: RegExp;
  /** Equal for two spellings of one value. Undefined if the match is not of this kind after all. */
  identity: (found: string) => string | undefined;
  /** Replaces the `n`th such value in a trace, from 1. It reveals nothing, and still passes a check of its format. */
  standIn: (found: string, n: number) => string;
}

const PHONES = [
  /\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,12}/,
  /(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}/,
  /0\d(?:[ .]\d\d){4}/,
  // Bare digits may be an order's number, unless the words before them say otherwise.
  /\d(?<=(?:[Pp]hone|[Mm]obile|[Cc]ell|[Cc]all me)[^\d\n]{1,16}\d)\d{8,11}/,
  // Not the tail of a long number that is written in fours.
  /(?<!\d{4} )0\d{1,4}[ -]\d{3,4}[ -]?\d{3,4}/,
];

/** It is 1 for an IBAN: the first four characters go last, and a letter counts from 10. */
function ibanRemainder(iban: string): number {
  const digits = [...iban.slice(4), ...iban.slice(0, 4)].map((each) => Number.parseInt(each, 36));
  return Number(BigInt(digits.join("")) % 97n);
}

function madeUpIban(found: string, n: number): string {
  const [country, length] = [found.slice(0, 2), found.replaceAll(" ", "").length];
  // A run of zeros would be taken for a phone number.
  const account = String(n)
    .padStart(2, "0")
    .padStart(length - 4, "9");
  const check = String(98 - ibanRemainder(`${country}00${account}`)).padStart(2, "0");
  return country + withDigits(found.slice(2).replace(/\w/g, "0"), check + account);
}

const KINDS: Record<RedactionKind, Kind> = {
  email: {
    pattern:
      /[\p{sc=Latin}\d][\p{sc=Latin}\d._%+'-]{0,63}(?:@|%40)(?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[a-z]{2,24}/giu,
    identity: (found) => found.toLowerCase().replace("%40", "@"),
    standIn: (_, n) => `person${n}@example.com`,
  },
  iban: {
    // Each group after the first has a digit, so that a word after the number is not taken for its end.
    pattern: /\b[A-Z]{2}\d\d(?:[A-Z\d]{11,30}| [A-Z\d]{4}(?: (?=[A-Z]{0,3}\d)[A-Z\d]{1,4}){2,7})\b/gi,
    identity: (found) => {
      const iban = found.replaceAll(" ", "").toUpperCase();
      return ibanRemainder(iban) === 1 ? iban : undefined;
    },
    standIn: madeUpIban,
  },
  card: {
    pattern: standingAlone([...CARD_FORMS, /\d{4}(?:\.\d{4}){3}/]),
    // A time in milliseconds starts with 1, and no card does.
    identity: (found) => (/^[2-6]/.test(found) && luhn(digitsIn(found)) === 0 ? digitsIn(found) : undefined),
    standIn: madeUpCard,
  },
  ssn: {
    pattern: standingAlone([/\d{3}-\d\d-\d{4}/]),
    identity: (found) => found,
    // No social security number of the United States starts with 000.
    standIn: (_, n) => `000-00-${String(n).padStart(4, "0")}`,
  },
  phone: {
    pattern: standingAlone(PHONES),
    identity: (found) => (digitsIn(found).length >= 9 ? digitsIn(found).slice(-9) : undefined),
    // 555-0100 to 555-0199 are set aside for fiction.
    standIn: (found, n) => {
      const { length } = digitsIn(found);
      const digits = `120255501${String(n % 100).padStart(2, "0")}`;
      return withDigits(found, digits.padStart(length, "1").slice(-length));
    },
  },
};
