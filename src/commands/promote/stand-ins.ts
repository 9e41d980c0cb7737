import type { RedactionKind } from "../../config/review.js";

interface Kind {
  /** Every repeat in it is bounded, so that matching takes linear time. */
  pattern: RegExp;
  /** What makes two spellings the same datum. Undefined where the match is something else after all. */
  identity: (found: string) => string | undefined;
  /** For the `n`th such datum in a trace, from 1. It reveals nothing, and still passes a check of its format. */
  standIn: (found: string, n: number) => string;
}

function digitsOf(text: string): string {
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

export const KINDS: Record<RedactionKind, Kind> = {
  email: {
    pattern: /[\p{sc=Latin}\d][\p{sc=Latin}\d._%+'-]{0,63}@(?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[a-z]{2,24}/giu,
    identity: (found) => found.toLowerCase(),
    standIn: (_, n) => `person${n}@example.com`,
  },
  card: {
    pattern: standingAlone(CARDS),
    // No card starts with 1, as times in milliseconds do.
    identity: (found) => (/^[2-6]/.test(found) && luhn(digitsOf(found)) === 0 ? digitsOf(found) : undefined),
    standIn: (found, n) => {
      const body = `4${String(n).padStart(digitsOf(found).length - 2, "0")}`;
      return withDigits(found, body + ((10 - luhn(`${body}0`)) % 10));
    },
  },
  phone: {
    pattern: standingAlone(PHONES),
    identity: (found) => (digitsOf(found).length >= 9 ? digitsOf(found).slice(-9) : undefined),
    // 555-0100 to 555-0199 are set aside for fiction.
    standIn: (found, n) => {
      const { length } = digitsOf(found);
      return withDigits(
        found,
        `120255501${String(n % 100).padStart(2, "0")}`.padStart(length, "1").slice(-length),
      );
    },
  },
};
