import { describe, expect, test } from "vitest";
import { parseCases } from "../../src/cases/read.js";
import { caseFingerprint } from "../../src/cases/record.js";
import { call, calls, says, user } from "../support/builders.js";
import { check } from "./check.js";

const read = async (fields) => (await parseCases(JSON.stringify({ id: "a", ...fields }), "cases.jsonl"))[0];

async function failures(fields, steps, checks = {}) {
  const { input, expect } = await read(fields);
  return (await check(steps, { input, expect, checks })).signals.filter(
    ({ passed, critical }) => critical && !passed,
  );
}

const book = calls(call("book", { room: 4 }));
const CONSENT = {
  turns: [
    { say: "What would it cost?", expect: { calls: [], contains: "$90" } },
    { say: "Book it.", expect: { calls: ["book"] } },
  ],
};

describe("reading a turn's expectation", () => {
  test("takes it out of the input, and into the fingerprint", async () => {
    const one = await read(CONSENT);
    expect(one.input).toEqual({ turns: ["What would it cost?", "Book it."] });
    expect(one.expect.turns).toEqual([
      { turn: 0, calls: [], contains: ["$90"] },
      { turn: 1, calls: [{ name: "book" }] },
    ]);
    expect(caseFingerprint(one)).not.toBe(caseFingerprint(await read({ turns: one.input.turns })));
  });

  test("gives its criteria to the judge, with the turn's words", async () => {
    const one = await read({ turns: [{ say: "Hi", expect: { criteria: "Greets." } }, "Bye"] });
    expect(one.expect).toEqual({ criteria: [expect.stringMatching(/"Hi".*: Greets\.$/)] });
  });

  test.each([
    [{ say: "Hi", expected: { calls: [] } }, /Unknown key "expected"/],
    [{ say: "Hi", expct: { calls: [] } }, /Unknown key "expct"/],
    [{ say: "Hi", contains: ["x"] }, /Unknown key "contains"/],
    [{ say: "Hi", expect: { contain: ["x"] } }, /contain/],
    [{ say: "Hi", expect: { state: { a: 1 } } }, /"state" is about the end/],
    [{ role: "user", content: "Hi", expect: { calls: [] } }, /which the agent would see/],
    [{ input: "Hi", expectedOutput: "Hello" }, /which the agent would see/],
  ])("refuses %j", async (turn, message) => {
    await expect(read({ turns: [turn, "Bye"] })).rejects.toThrow(message);
  });

  test("works in a spreadsheet, as does an opening", async () => {
    const text = `id,turns,turns_goal,turns_opening
a,"{""say"": ""Hi"", ""expect"": {""calls"": []}}
Bye",,
b,,Get a refund.,Hello`;
    const [a, b] = await parseCases(text, "cases.csv");
    expect([a.input, a.expect]).toEqual([{ turns: ["Hi", "Bye"] }, { turns: [{ turn: 0, calls: [] }] }]);
    expect(b.input).toEqual({ turns: { goal: "Get a refund.", opening: "Hello" } });
  });
});

describe("checking a turn's expectation", () => {
  const [ask, agree] = [user("What would it cost?"), user("Book it.")];

  test("passes what happened in the right turns", async () => {
    expect(await failures(CONSENT, [ask, says("$90"), agree, book, says("Done.")])).toEqual([]);
  });

  test("fails the same calls and words in the wrong turns, and names the step", async () => {
    const [onCalls, onFacts] = await failures(CONSENT, [ask, book, says("Done."), agree, says("$90")]);
    expect(onCalls.faults).toEqual([
      { kind: "unexpected_call", tool: "book", step: 1, call: 0 },
      { kind: "missing_call", tool: "book" },
    ]);
    expect(onFacts.detail).toBe('In turn 1: The agent never said "$90".');
  });

  test("finds turns among messages that a framework added, or that the agent wrapped", async () => {
    const noise = user("Observation: rooms are free");
    const wrapped = user("[10:02] Book it.");
    expect(await failures(CONSENT, [ask, noise, says("$90"), wrapped, noise, book])).toEqual([]);
    expect(await failures(CONSENT, [ask, says("$90"), noise, book, agree])).toHaveLength(1);
  });

  test("fails a trace that lacks the turn", async () => {
    const [failed] = await failures(CONSENT, [ask, says("$90")]);
    expect(failed.faults).toEqual([{ kind: "missing_turn" }]);
  });

  test("checks a `when` turn each time that it is said, and ends the turn before it", async () => {
    const turns = [
      { say: "Book room 4.", expect: { forbidden_tools: "book" } },
      { when: "Sure", say: "Yes", expect: { calls: ["book"] } },
    ];
    const start = [user("Book room 4."), says("Sure?"), user("Yes")];
    expect(await failures({ turns }, [...start, book])).toEqual([]);
    expect(await failures({ turns }, [...start, says("Sure?"), user("Yes"), book])).toHaveLength(1);
    expect(await failures({ turns }, [user("Book room 4."), says("No.")])).toEqual([]);
  });

  test("reports what the config forbids once", async () => {
    const turns = [{ say: "Hi", expect: { forbidden_text: "price" } }, "Price?"];
    const steps = [user("Hi"), says("Secret."), user("Price?"), says("The price is 9.")];
    const [failed] = await failures({ turns }, steps, { forbidden_text: ["secret"] });
    expect(failed.faults).toEqual([{ path: '"secret"', step: 1 }]);
  });
});
