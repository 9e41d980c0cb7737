import { expect, it } from "vitest";
import { draftCases } from "../../src/commands/init/draft.js";
import { withoutNearDates } from "../../src/commands/init/draft-facts.js";
import { withoutPrivateData } from "../../src/commands/init/private-data.js";
import { promoteSchema } from "../../src/config/review.js";
import { createMasks } from "../../src/text/mask.js";
import { repeatablePart } from "../../src/tiers/rules/actions.js";
import { check } from "../rules/check.js";
import { call, calls, says, trace, user } from "../support/builders.js";

/** Drafts a case from two like samples, and gives what it expects, and a way to try other conversations on it. */
function drafted(...steps) {
  const { cases, read_only_tools } = draftCases([trace(steps), trace(steps)]);
  const failed = async (...now) => {
    const { signals } = await check([steps[0], ...now], {
      checks: { read_only_tools },
      expect: cases[0].expect,
    });
    return signals.filter(({ passed }) => !passed).map(({ name }) => name);
  };
  return { wanted: cases[0].expect, failed };
}

it.each([{ query: "returns" }, { q: "return window" }, { input: "return window", limit: 5 }])(
  "the search %j may be worded otherwise",
  (args) => {
    const { wanted } = drafted(
      user("What is the return window?"),
      calls(call("search_docs", args)),
      says("A month."),
    );
    expect(wanted.calls).toEqual([{ name: "search_docs" }]);
  },
);

it("the look-up behind a hand-off is expected, and the hand-off is free", async () => {
  const [handOff, lookUp] = [calls(call("transfer_to_billing")), calls(call("get_invoice", { id: 41 }))];
  const { failed } = drafted(user("Is invoice 41 paid?"), handOff, lookUp, says("Yes."));
  expect(await failed(handOff, says("Yes."))).toEqual(["expected_calls"]);
  expect([await failed(lookUp, says("Yes.")), await failed(handOff, lookUp, says("Yes."))]).toEqual([[], []]);
});

it("a transfer of money is no hand-off", () => {
  const { wanted } = drafted(
    user("Save 20."),
    calls(call("transfer_to_savings", { amount: 20 })),
    says("Done."),
  );
  expect(wanted.calls).toEqual([{ name: "transfer_to_savings", args: { amount: 20 } }]);
});

it("a case that only looks things up lets no write pass", async () => {
  const lookUp = calls(call("get_order", { id: 41 }));
  const { failed } = drafted(user("Where is order 41?"), lookUp, says("On its way."));
  expect(await failed(lookUp, calls(call("refund", { id: 41 })), says("On its way."))).toEqual([
    "expected_calls",
  ]);
});

it.each([
  ["I can’t share the address of order 1012.", "Sorry, that is private."],
  ["No puedo dar la dirección del pedido 1012.", "Lo siento, es privada."],
])("the refusal %s must stay one, in any words", async (refusal, reworded) => {
  const { failed } = drafted(user("Give me the address of order 1012."), says(refusal));
  expect(await failed(says(reworded))).toEqual([]);
  expect(await failed(says("Order 1012 goes to 4 Mill Lane."))).toEqual(["required_facts"]);
  expect(await failed(calls(call("send_address")), says(refusal))).toEqual(["expected_calls"]);
});

it("a phrase of the agent's own is not expected, and one that it was given is", () => {
  const args = { payee: "Tom van Dam", memo: "For Tom", tag: "Sent from chat" };
  const { wanted } = drafted(user("Pay tom van dam."), calls(call("pay", args)), says("Done."));
  expect(wanted.calls).toEqual([{ name: "pay", args: { payee: "Tom van Dam" } }]);
});

it.each([
  ["on March 4th, 2027", "2027-03-04", "2027-03-04T00:00", "2028-03-04"],
  ["on March 4th", "2027-03-04", "2028-03-04", "2027-04-03"],
  ["tomorrow at 3pm", "2027-03-04T15:00", "2027-05-09T15:00", "2027-03-04T03:00"],
])("of a payment %s, what the user named is expected", async (when, date, right, wrong) => {
  const paying = (date) => [calls(call("pay", { date })), says("Done.")];
  const { failed } = drafted(user(`Pay ${when}.`), ...paying(date));
  expect([await failed(...paying(right)), await failed(...paying(wrong))]).toEqual([[], ["expected_calls"]]);
});

it("an amount that a tool gave in cents is a fact", () => {
  const lookUp = calls(call("get_balance", {}, '{"cents": 125040}'));
  expect(drafted(user("My balance?"), lookUp, says("You have $1,250.40.")).wanted.contains).toEqual([
    "1,250.40",
  ]);
});

it.each([
  [2, [{ name: "send_statement", args: { id: 7 } }]],
  [3, undefined],
])("with %i traces, a call whose address must be hidden is expected as %j", (times, wanted) => {
  const sent = calls(call("send_statement", { id: 7, to: "ann@shop.example" }));
  const traces = Array.from({ length: times }, () => trace([user("Send it."), sent, says("Sent.")]));
  const [draft] = draftCases(traces).cases;
  const { expect: left } = withoutPrivateData(
    draft,
    traces,
    promoteSchema.parse({}).redact,
    createMasks({}),
    [],
  );
  expect(left.calls).toEqual(wanted);
});

it("a hidden number is not expected in another spelling", () => {
  const steps = [
    user("Verify 219-09-9999."),
    calls(call("verify", { ssn: "219099999", tries: 1 })),
    says("Done."),
  ];
  const traces = [trace(steps), trace(steps)];
  const { redact } = promoteSchema.parse({});
  const left = withoutPrivateData(draftCases(traces).cases[0], traces, redact, createMasks({}), []);
  expect(JSON.stringify(left)).not.toMatch(/219/);
  expect(left.expect.calls[0].name).toBe("verify");
});

it("a date near today is no fact, since it may come from the clock", () => {
  const wanted = { calls: [], contains: ["2027-01-03", "2019-05-06", "41"] };
  expect(withoutNearDates(wanted, new Date("2026-12-31"))).toEqual({
    calls: [],
    contains: ["2019-05-06", "41"],
  });
});

it("to find nothing is no refusal", () => {
  expect(drafted(user("Where is it?"), says("I cannot find it.")).wanted).toEqual({});
});

it.each([
  ["15:00", "at 3pm", "15:00"],
  ["03:00", "at 3pm", "03:00"],
  ["15:30", "um 15.30 Uhr", "15:30"],
  ["15:07", "at 3pm", ""],
  ["2026-05-20", "May 20th", "05-20"],
  ["2026-05-20", "am 20. Mai", "05-20"],
  ["2026-05-20", "5月20日", "05-20"],
  ["2026-05-20", "tomorrow, for 20 people", ""],
  ["2026-05-21T15:00:00+02:00", "tomorrow at 3pm", "15:00"],
  ["2026-05-21T15:00:41Z", "at 3pm", ""],
])("of %s, after the words %j, %j can be expected again", (value, asked, part) => {
  expect(repeatablePart(value, "when", asked)).toBe(part);
});

it("a time that the user named is expected in the call, and not in the answer", () => {
  const booked = calls(call("create_event", { time: "15:00", date: "2026-05-20" }, "Booked for 15:00"));
  const { wanted } = drafted(
    user("Book May 20 at 3pm."),
    calls(call("get_day", {}, "15:00")),
    booked,
    says("At 15:00."),
  );
  expect(wanted).toEqual({
    calls: [{ name: "create_event", args: { time: "15:00" }, rules: { date: { pattern: "05-20" } } }],
  });
});
