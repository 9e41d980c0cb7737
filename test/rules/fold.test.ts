import fc from "fast-check";
import { expect, test } from "vitest";
import { fold, phraseFinder } from "../../src/text/fold.js";

const holds = (text, phrase) => phraseFinder(phrase)(fold(text));

test.each([
  ["Straße", "STRASSE"],
  ["cafe\u0301", "CAFÉ"],
  ["ＡＢＣ１２", "abc12"],
  [" a \n\t b\u00A0c ", "a b c"],
  ["“it’s”", '"it\'s"'],
  ["ΟΔΟΣ", "οδοσ"],
  ["İstanbul", "istanbul"],
  ["e\u2011mail", "e-mail"],
  ["re\u00ADfund", "refund"],
])("%j folds like %j", (a, b) => {
  expect(fold(a)).toBe(fold(b));
});

test("folding keeps accents and digit grouping", () => {
  expect(fold("Año 1,250")).toBe("año 1,250");
});

test.each([
  ["23553", "It is $23,553."],
  ["23,553", "It is 23553"],
  ["23553", "23\u202F553 kr"],
  ["23553", "CHF 23’553"],
  ["23553", "23.553,00 €"],
  ["1250000", "1.250.000"],
  ["1250000", "₹12,50,000"],
  ["1250", "$1,250.00"],
  ["1250.00", "1,250"],
  ["12.5", "$12.50"],
  ["4", "You have 4."],
  ["4", "rows 3,4,5"],
  ["4", "between 2-4 days"],
  ["-4", "It is −4°C"],
  ["1250", "退款1,250元已到账"],
  ["退款", "您的退款已到账"],
  ["$1250 (net)", "We owe $1,250 (net)."],
  ["10:30", "at 10:30."],
  ["1.2.3", "version 1.2.3 is out"],
  ["2026-03-04", "on 2026-03-04"],
  ["refund", "Refunded."],
])("%j is found in %j", (phrase, text) => {
  expect(holds(text, phrase)).toBe(true);
});

test.each([
  ["4", "14"],
  ["4", "42"],
  ["4", "4.5"],
  ["4", "0.4"],
  ["4", "4,000"],
  ["4", "It is -4°C"],
  ["1250", "12500"],
  ["1250", "12,500"],
  ["1250", "11,250"],
  ["1250", "12.50"],
  ["1250", "1.250"],
  ["1250", "1,250.75"],
  ["250", "1,250"],
  ["345", "3,4,5"],
  ["HAT12", "HAT123"],
  ["4 bags", "14 bags"],
  ["a.c 1", "abc 1"],
])("%j is not found in %j", (phrase, text) => {
  expect(holds(text, phrase)).toBe(false);
});

test("any phrase is found in a text that holds it", () => {
  const phrase = fc.string({ unit: fc.constantFrom(..."0123456789,.' -$(\\[a"), maxLength: 14 });
  fc.assert(
    fc.property(phrase, (text) => holds(`x ${text} y`, text)),
    { seed: 1, numRuns: 2000 },
  );
});

test("a number is found in a grouped number only if they are equal", () => {
  const number = fc.oneof(
    fc.nat(30),
    fc.nat(30).map((n) => n * 1001),
    fc.nat(1e9),
  );
  fc.assert(
    fc.property(number, number, (a, b) => {
      expect(holds(`$${b.toLocaleString("en-US")}.`, String(a))).toBe(a === b);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
