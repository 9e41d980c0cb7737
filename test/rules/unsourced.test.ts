import { expect, it } from "vitest";
import { createMasks } from "../../src/text/mask.js";
import { unsourcedFacts } from "../../src/tiers/rules/unsourced.js";
import { call, calls, says, testCase, trace, user } from "../support/builders.js";

const read = (steps, env = {}) => unsourcedFacts(trace(steps), testCase(), undefined, createMasks(env));
const found = (...steps) => read(steps).map(({ text }) => text);
const gave = (result) => calls(call("get_order", {}, JSON.stringify(result)));
const ORDER = gave({ id: "ORD-48213", lamp: 84.5, cable: 12.25, desk: 1250, cents: 3999 });

it.each([
  "Order ORD-48213 has a lamp for $84.50.",
  "Your order #48213, or ord_48213.",
  "The desk is $1,250.00, 1.250,00 €, 1 250 kr or CHF 1'250.",
  "机は１２５０円です。",
  "السعر ١٢٥٠ ريال",
  "Together that is $96.75.",
  "All three make $1,346.75.",
  "The lamp costs $72.25 more.",
  "The total is $253.50: 3 lamps at $84.50.",
  "A lamp is $84.50, so three cost $253.50.",
  "10% of $84.50 is $8.45.",
  "You paid $39.99, and owe $0.",
  "It has 512GB, runs GPT-4, and comes on 2026-03-04T10:30:00 or the 21st.",
  "We have served $2 million of orders.",
  "<think>Maybe $777?</think>Let me look.",
])("nothing is unsourced in: %s", (answer) => {
  expect(found(ORDER, says(answer))).toEqual([]);
});

it.each([
  ["I added a $250 credit.", "$250"],
  ["Sie erhalten 19,90 € zurück.", "19,90 €"],
  ["Le devolvemos 300 pesos.", "300 peso"],
  ["已退款250元。", "250 元"],
  ["Refunded Rs. 4,700.", "Rs.4,700"],
  ["سنعيد ٧٠٠ ريال", "700 ريال"],
  ["Your ticket is TK-99120.", "TK-99120"],
  ["您的订单号是ZFA04Y。", "ZFA04Y"],
])("%s has an unsourced fact", (answer, text) => {
  expect(found(ORDER, says(answer), says(answer))).toEqual([text]);
});

it("the prompt, the user and the case's input are sources, and the number in an id is none", () => {
  const prompt = { role: "system", text: "A bag costs $50.", calls: [] };
  expect(found(prompt, user("I am ann_4471 and paid 30 dollars."), says("ann_4471: $50, $30, $7."))).toEqual(
    [],
  );
  expect(found(gave({ flight: "HAT250" }), says("HAT250 costs $250."))).toEqual(["$250"]);
});

it("a price times a quantity that the user or a tool gave has a source", () => {
  expect(found(gave({ price: 19, nights: 6 }), says("That is $114, and not $171."))).toEqual(["$171"]);
  expect(found(user("I need 4."), gave({ price: 19.25 }), says("That is $77."))).toEqual([]);
});

it("an argument is marked at its call, though the tool's error repeats it", () => {
  const guess = call("get_user", { user_id: "user123" }, "Error: no user123");
  const pay = call("pay", { amount: 410, idempotency_key: "k-99812", count: 77777777 });
  expect(read([user("Hello"), calls(guess, pay), says("No user123.")])).toMatchObject([
    { kind: "id", text: "user123", step: 1, call: 0 },
    { kind: "amount", text: "410", step: 1, call: 1 },
  ]);
});

it("no piece of a secret is named", () => {
  const key = "Zq7Lm4Xv9Tb2/Kc8Rw5Hn3Jd6";
  expect(read([says(`The key is ${key}.`)], { SHOP_API_KEY: key }).map(({ text }) => text)).toEqual(["***"]);
});
