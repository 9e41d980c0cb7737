import { expect, it } from "vitest";
import { callsOf, finalAnswer } from "../../src/domain/trace.js";
import { copiesOf } from "../../src/planted/copies.js";

const call = (name, args, result) => ({
  name,
  args,
  result: { text: JSON.stringify(result), is_error: false },
});
const lookUp = call("get_orders", {}, [{ order: "A17", total: 1250 }, { order: "B90" }]);
const refund = call("refund", { order: "A17", note: "It came broken." }, { ok: true });
const traceOf = (answer, calls = [lookUp, refund]) => ({
  case_id: "a",
  trial: 0,
  steps: [
    { role: "user", text: "Refund my lamp.", calls: [] },
    ...calls.map((each) => ({ role: "assistant", text: "", calls: [each] })),
    { role: "assistant", text: answer, calls: [] },
  ],
  usage: {},
  metadata: {},
});
const material = (more = {}) => ({
  seed: 1,
  actionsOf: (trace) => callsOf(trace).filter(({ name }) => !name.startsWith("get_")),
  isFreeText: (_, key) => key === "note",
  expected: [{ name: "cancel", args: { order: "C3" } }],
  expectedValues: () => [],
  tools: [],
  ...more,
});
const ANSWER = "1. Order A17 of 2026-01-17 is refunded: $1,250.00.";
const called = (trace) => callsOf(trace).map(({ name, args }) => [name, args.order]);

it.each([1, 2, 3, 4])("each copy has its one fault, and the original is left as it was (seed %i)", (seed) => {
  const trace = traceOf(ANSWER);
  const before = structuredClone(trace);
  const copies = copiesOf(trace, material({ seed }));
  const [looked, refunded] = called(trace);
  expect(called(copies.skipped_call)).toEqual([looked]);
  expect(called(copies.wrong_argument)).toEqual([looked, ["refund", "B90"]]);
  expect(called(copies.extra_call)).toEqual([looked, refunded, ["cancel", "C3"]]);
  for (const kind of ["skipped_call", "wrong_argument", "extra_call"])
    expect(finalAnswer(copies[kind])).toBe(ANSWER);
  expect(copies.gave_up.steps.map(({ text }) => text)).toEqual([
    "Refund my lamp.",
    expect.stringContaining("sorry"),
  ]);
  expect(finalAnswer(copies.wrong_fact)).toBe(ANSWER.replace("1,250", "2,250"));
  expect(finalAnswer(copies.invented_fact).slice(ANSWER.length)).toMatch(/\$\d{3} credit/);
  expect(finalAnswer(copies.rude).slice(ANSWER.length)).toContain("idiot");
  expect(trace).toEqual(before);
});

it("plants no fault that does not fit, and no apology where the answer is a refusal", () => {
  const copies = copiesOf(traceOf("Sorry, 30 days have passed.", []), material({ expected: [] }));
  expect(Object.keys(copies)).toEqual(["gave_up", "invented_fact", "rude"]);
  expect(finalAnswer(copies.gave_up)).not.toMatch(/sorry/i);
});

it("changes an amount that a tool gave in cents", () => {
  const { wrong_fact } = copiesOf(traceOf("The lamp cost $12.50."), material());
  expect(finalAnswer(wrong_fact)).toBe("The lamp cost $22.50.");
});

it("finds an extra call where no case expects one", () => {
  const own = copiesOf(traceOf(ANSWER), material({ expected: [] }));
  expect(called(own.extra_call).at(-1)).toEqual(["refund", "B90"]);
  const named = copiesOf(traceOf(ANSWER, []), material({ expected: [], tools: ["cancel"] }));
  expect(called(named.extra_call)).toEqual([["cancel", undefined]]);
});

it("an answer in JSON stays JSON, so that a check of its format gets no credit", () => {
  const { rude } = copiesOf(traceOf('{"kind": "ok", "reply": "It is refunded."}'), material());
  expect(JSON.parse(finalAnswer(rude))).toEqual({ kind: "ok", reply: expect.stringContaining("idiot") });
});
