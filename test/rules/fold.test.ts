import fc from "fast-check";
import { expect, test } from "vitest";
import { fold } from "../../src/text/fold.js";
import { finderFor, surelySaid } from "../../src/tiers/rules/facts.js";

const holds = (text, phrase) => finderFor(phrase)(surelySaid(text));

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
  ["-40", "Your balance is -$40."],
  ["-$40", "It is $-40."],
  ["-40", "-USD 40"],
  ["-8", "气温为-8度"],
  ["5", "3天-5天"],
  ["5", "$3-$5"],
  ["20", "10%-20%"],
  ["5", "9 a.m.-5 p.m."],
  ["40", "- 40 bags"],
  ["40", 'The "fee"—40 dollars—is due'],
  ["-007", "ORD-007"],
  ["£70", "£ 70.00"],
  ["70 €", "70,00€"],
  ["5%", "5 %"],
  ["$70 refund", "a $70.00 refund"],
  ["70.5", "70,50 €"],
  ["70,50", "$70.50"],
  ["12.50", "12.5"],
  ["0.5", "It is .5 percent"],
  ["5", "Wait...5 days"],
  ["1234.5", "1.234,5"],
  ["1250", "€ 1.250"],
  ["1.250", "1.250 €"],
  ["1250.5", "1\u00A0250,50"],
  ["250", "订单7，250元"],
  ["7", "订单7，250元"],
  ["1250", "１，２５０円"],
  ["250", "Order 7\n250 dollars"],
  ["250", "On 2024-05-20 250 left"],
  ["250", "$250¹"],
  ["250", "٢٥٠ ريال"],
  ["250", '{"ids":[100,250]}'],
  ["4", "at [3,4]"],
  ["601 234 567", "+48 601 234 567"],
  ["30天", "请在 30 天内退货"],
  ["30 天", "30天"],
  ["退款成功", "退款 成功"],
  ["30일", "30 일 이내"],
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
  ["40", "-$40"],
  ["$40", "-$40"],
  ["40", "-US$ 40"],
  ["40", '{"balance":-40}'],
  ["40", "balance=-40"],
  ["40", "余额：-40元"],
  ["40", "**-40**"],
  ["-5", "3-5 days"],
  ["-8", "gate B-8"],
  ["5", "It is .5 percent"],
  ["70", "70,50 €"],
  ["50", "70,50 €"],
  ["70", "70.000"],
  ["£70", "£70,000"],
  ["250", "1 250 kr"],
  ["250", "1\u202F250"],
  ["7250", "订单7，250元"],
  ["7250", "7\n250"],
  ["52", "5²"],
  ["21", "2½"],
  ["100250", "[100,250]"],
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
