import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readCompletion } from "../../src/llm/outcome.js";
import { readJudgeReply } from "../../src/tiers/judge/ask.js";
import { reply } from "../support/judge.js";

const seeded = { seed: 3, numRuns: Number(process.env.TIERGATE_FUZZ_RUNS ?? 1000) };
const timeout = 60_000 + 20 * seeded.numRuns;

describe("the reply reader", { timeout }, () => {
  const names = ["need_satisfaction", "information_faithfulness"];
  const prose = fc.string({ unit: fc.constantFrom(...'ab {}[]":,\\5\n天', "<think>", "</think>", "```") });
  const answer = (scores) =>
    fc.tuple(prose, scores).map(([quote, score]) => reply({ dimensions: names, quote }, { scores: score }));
  const [passing, failing] = [answer(fc.integer({ min: 3, max: 5 })), answer(fc.integer({ min: 1, max: 2 }))];
  const passes = (text) => {
    const reading = readJudgeReply(text, names);
    return "reply" in reading && Object.values(reading.reply.dimensions).every(({ score }) => score >= 3);
  };

  it("reads back any whole reply", () => {
    const readsBack = (value) =>
      void expect(readJudgeReply(JSON.stringify(value, null, 1), names)).toEqual({ reply: value });
    fc.assert(fc.property(passing, readsBack), seeded);
  });

  it("finds no pass in a passing reply that lost its start or its end", () => {
    const property = fc.property(passing, fc.nat(), fc.boolean(), (value, n, start) => {
      const text = JSON.stringify(value);
      const at = 1 + (n % (text.length - 1));
      return !passes(start ? text.slice(at) : text.slice(0, at));
    });
    fc.assert(property, seeded);
  });

  it("finds no pass in a passing reply with a score that is missing or is no score", () => {
    const noScore = fc
      .oneof(fc.constant(undefined), fc.double(), fc.integer(), fc.jsonValue())
      .filter((value) => ![1, 2, 3, 4, 5].includes(value));
    const property = fc.property(passing, fc.constantFrom(...names), noScore, (value, name, score) => {
      const dimensions = { ...value.dimensions, [name]: { ...value.dimensions[name], score } };
      return !passes(JSON.stringify({ ...value, dimensions }));
    });
    fc.assert(property, seeded);
  });

  it("finds no pass in a damaged failing reply, even after a passing draft", () => {
    const edit = fc.tuple(fc.nat(), fc.nat(12), prose);
    const property = fc.property(
      failing,
      passing,
      fc.boolean(),
      edit,
      (value, draft, tagged, [n, length, noise]) => {
        const text = JSON.stringify(value);
        const at = n % text.length;
        const damaged = text.slice(0, at) + noise + text.slice(at + length);
        return !passes(
          tagged
            ? `<think>${JSON.stringify(draft)}</think>${damaged}`
            : `${JSON.stringify(draft)}\n${damaged}`,
        );
      },
    );
    fc.assert(property, seeded);
  });

  it("gives a reply or a problem for any text", () => {
    fc.assert(
      fc.property(prose, (text) => "problem" in readJudgeReply(text, names)),
      seeded,
    );
  });
});

describe("an HTTP response", { timeout }, () => {
  const key = fc.constantFrom(
    ..."error message code type choices content refusal finish_reason usage prompt_tokens toString".split(
      " ",
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, 0, -1, 402, 429, "", "quota", "retry in 3s"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const choice = fc.record({ message: fc.record({ content: fc.oneof(fc.string(), value) }) });
  const completion = fc.record(
    { choices: fc.tuple(choice), usage: value, error: value },
    { requiredKeys: ["choices"] },
  );
  const body = fc.oneof(fc.string(), value.map(JSON.stringify), completion.map(JSON.stringify));

  it("is a named fault, or a completion if it has status 200 and no error", () => {
    const property = fc.property(fc.constantFrom(200, 302, 400, 401, 429, 500), body, (status, text) => {
      const outcome = readCompletion({ status, headers: new Headers(), body: text });
      if (outcome.kind !== "completion") return outcome.cause.startsWith("judge_") && outcome.said !== "";
      return status === 200 && !JSON.parse(text).error && typeof outcome.text === "string";
    });
    fc.assert(property, seeded);
  });
});
