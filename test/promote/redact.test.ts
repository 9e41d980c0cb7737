import { expect, test } from "vitest";
import { redactorFor } from "../../src/commands/promote/redact.js";
import { promoteSchema } from "../../src/config/review.js";

const redacted = (value, redact = {}) => redactorFor(promoteSchema.parse({ redact }).redact)(value)(value);

test.each([
  ["Mail Jo.O'Doe+x@mail.shop.example.", "Mail person1@example.com."],
  ["'zoë@bücher.example'", "'person1@example.com'"],
  ["我的邮箱是jo@shop.example请回复", "我的邮箱是person1@example.com请回复"],
  ["a@x.example, b@x.example, A@X.example", "person1@example.com, person2@example.com, person1@example.com"],
  ["Card 5555 5555 5555 4444 12/29", "Card 4000 0000 0000 0010 12/29"],
  ["5555-5555-5555-4444 or 5555555555554444.", "4000-0000-0000-0010 or 4000000000000010."],
  ["3782 822463 10005", "4000 000000 00014"],
  ["Call (415) 867-5309 or +1 415.867.5309.", "Call (202) 555-0101 or +1 202.555.0101."],
  ["+44 20 7946 0958, 020 7946 0958", "+11 20 2555 0101, 120 2555 0101"],
  ["Pay DE89 3704 0044 0532 0130 00 NOW", "Pay DE15 9999 9999 9999 9999 01 NOW"],
  [
    "GB29NWBK60161331926819, GB29 NWBK 6016 1331 9268 19",
    "GB94999999999999999901, GB94 9999 9999 9999 9999 01",
  ],
  ["de89370400440532013000", "de15999999999999999901"],
  ["My SSN is 078-05-1120.", "My SSN is 000-00-0001."],
  ["My phone is 4158675310, order 4158675311.", "My phone is 2025550101, order 4158675311."],
  ["/u?mail=bob.ray%40shop.example", "/u?mail=person1@example.com"],
  ["5555.5555.5555.4444", "4000.0000.0000.0010"],
  ["My password is Tr0ub4dor&3x. My password is wrong.", "My password is [redacted]. My password is wrong."],
  ["06 39 98 12 34", "20 25 55 01 01"],
])("%s is replaced by stand-ins of its shape", (text, wanted) => {
  expect(redacted(text)).toBe(wanted);
});

test.each([
  "On 2026-01-05 10:30, or 01-02-2026 10:30, or 05.01.2026",
  "Order 5555555555554445 at 1736500000004 cost $1,234,567.89 (+12.5%)",
  "Parcel DE89370400440532013001, part 1078-05-1120",
  "Pi is 3.5555555555554444; id ab-5555555555554444x; host 10.120.200.1",
  "550e8400-e29b-41d4-a716-446655440000, flight HAT170, @someone, react@18.2.0",
])("%s is left alone", (text) => {
  expect(redacted(text)).toBe(text);
});

test("a result in JSON stays JSON, and one with nothing to hide stays as it was written", () => {
  const result = '{"to": "Hi\\njo@shop.example", "card": 5555555555554444, "jo@shop.example": 1}';
  expect(JSON.parse(redacted(result))).toEqual({
    to: "Hi\nperson1@example.com",
    card: "[redacted]",
    "person1@example.com": 1,
  });
  expect(redacted('{ "total": 1.50 }')).toBe('{ "total": 1.50 }');
});

test("a named field is replaced in any spelling and depth, and so is its value in the conversation", () => {
  const data = [
    "I am ann (A+B), not Anna.",
    '{"user": {"firstName": "Ann", "Address": {"street": "(A+B)"}}}',
  ];
  expect(redacted(data, { fields: ["first_name", "address"] })).toEqual([
    "I am [redacted] [redacted], not Anna.",
    '{"user":{"firstName":"[redacted]","Address":"[redacted]"}}',
  ]);
});

test("a team's own patterns are replaced by text as written, and built-in kinds can be turned off", () => {
  const patterns = [{ pattern: "ACC-(\\d+)", with: "$1$&" }, "(?i)secret \\w+", "z*"];
  expect(redacted("ACC-12, Secret word, a@x.example", { patterns, kinds: [] })).toBe(
    "$1$&, [redacted], a@x.example",
  );
});
