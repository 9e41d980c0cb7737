import { RE2JS } from "re2js";
import { type PromoteConfig, REDACTION_KINDS, type RedactionKind } from "../../config/review.js";
import { snakeCase } from "../../io/table-cells.js";
import { isFields, unpacked } from "../../text/json.js";
import { keepDigits } from "../../text/long-integers.js";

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
    const steps = [...own, ...repeatedValues(namedValues(data, isNamed, false)), ...kinds.map(standingIn)];
    const inText = (text: string): string => steps.reduce((sofar, step) => step(sofar), text);
    return <T>(value: T): T => redacted(value, inText, isNamed) as T;
  };
}

type Rewrite = (text: string) => string;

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
      isNamed(key) ? REDACTED : again(inner),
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

function digitsIn(text: string): string {
  return text.replace(/\D/g, "");
}

function withDigits(shape: string, digits: string): string {
  let at = 0;
  return shape.replace(/\d/g, () => digits[at++] ?? "0");
}

function luhn(digits: string): number {
  const values = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return values.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10;
}

const CARDS = [/\d{4}(?:[ -]\d{4}){3}/, /\d{4}[ -]\d{6}[ -]\d{4,5}/, /\d{13,19}/];

const PHONES = [
  /\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,12}/,
  /(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}/,
  /0\d(?:[ .]\d\d){4}/,
  // Not the tail of a long number that is written in fours.
  /(?<!\d{4} )0\d{1,4}[ -]\d{3,4}[ -]?\d{3,4}/,
];

/** A figure that is part of a longer one, or of an id, is left alone. */
function standingAlone(forms: RegExp[]): RegExp {
  return new RegExp(
    String.raw`(?<!\w|\d[.-])(?:${forms.map(({ source }) => source).join("|")})(?!\w|[.:-]\d)`,
    "g",
  );
}

const KINDS: Record<RedactionKind, Kind> = {
  email: {
    pattern: /[\p{sc=Latin}\d][\p{sc=Latin}\d._%+'-]{0,63}@(?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[a-z]{2,24}/giu,
    identity: (found) => found.toLowerCase(),
    standIn: (_, n) => `person${n}@example.com`,
  },
  card: {
    pattern: standingAlone(CARDS),
    // A time in milliseconds starts with 1, and no card does.
    identity: (found) => (/^[2-6]/.test(found) && luhn(digitsIn(found)) === 0 ? digitsIn(found) : undefined),
    standIn: (found, n) => {
      const body = `4${String(n).padStart(digitsIn(found).length - 2, "0")}`;
      return withDigits(found, body + ((10 - luhn(`${body}0`)) % 10));
    },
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
