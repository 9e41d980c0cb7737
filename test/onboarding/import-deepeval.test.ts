import { expect, it } from "vitest";
import { jsonl } from "../support/workspace.js";
import { imported } from "./imported.js";

const TOOLS = [{ name: "refund", inputParameters: { order: 7 } }];
const GOLDEN = {
  input: "Refund 7",
  actual_output: null,
  expected_output: "Done.",
  context: ["Policy"],
  expected_tools: TOOLS,
};

it.each([
  ["g.json", JSON.stringify([GOLDEN])],
  ["g.jsonl", jsonl([GOLDEN])],
  [
    "g.json",
    JSON.stringify({
      goldens: [{ input: "Refund 7", expectedOutput: "Done.", context: ["Policy"], expectedTools: TOOLS }],
    }),
  ],
  [
    "g.csv",
    `input,actual_output,expected_output,context,expected_tools\nRefund 7,,Done.,Policy,"${JSON.stringify(TOOLS).replaceAll('"', '""')}"`,
  ],
])("DeepEval's goldens in %s become cases", async (name, text) => {
  const { cases, lost } = await imported({ [name]: text });
  const expected = { answer: "Done.", calls: [{ name: "refund", args: { order: 7 } }], match: "superset" };
  expect([cases, lost]).toEqual([
    [{ id: "refund-7", input: "Refund 7", expect: expected }],
    [expect.stringMatching(/^context: .*Policy/)],
  ]);
});

it("a golden of several turns keeps those of its user", async () => {
  const turns = ["Hi", "Hello", "Bye"].map((content, at) => ({
    role: at === 1 ? "assistant" : "user",
    content,
  }));
  const golden = {
    scenario: "Small talk",
    turns,
    expected_outcome: "Leaves",
    expectations: { must_not: ["Swear"] },
  };
  const { cases, lost } = await imported({ "g.json": JSON.stringify([golden]) });
  expect(cases[0]).toMatchObject({ id: "small-talk", input: { turns: ["Hi", "Bye"] } });
  expect(cases[0].expect.criteria).toEqual(["Leaves", "The agent does not do this: Swear"]);
  expect(lost).toEqual(["a turn of the assistant: Hello", "scenario: Small talk"]);
});

it("a conversational golden without turns is played by a simulated user", async () => {
  const golden = { scenario: "Wants a refund", user_description: "Angry", turns: null };
  const { cases, lost } = await imported({ "g.json": JSON.stringify([golden]) });
  expect([cases[0].input, lost]).toEqual([{ turns: { goal: "Wants a refund", persona: "Angry" } }, []]);
});

it("turns that were saved as one text are read, and one turn of the user opens the scenario", async () => {
  const golden = { scenario: "Books a table", turns: "user: For 2|3 people.|assistant: When?" };
  const { cases } = await imported({ "g.json": JSON.stringify([golden]) });
  expect(cases[0].input).toEqual({ turns: { goal: "Books a table", opening: "For 2|3 people." } });
});

it.each([
  [{ scenario: "Books", turns: "Ann said hello" }, "turns: Ann said hello"],
  [
    { scenario: "Books", persona: { characteristics: "Shy", speaks_first: false } },
    "persona.speaks_first: false",
  ],
  [{ input: "Hi", expected_tools: [{ name: "pay", params: { n: 1 } }] }, 'expected_tools.params: {"n":1}'],
  [{ input: "Hi", expected_tools: [{ tool: "pay" }] }, "expected_tools.tool: pay"],
  [{ input: "Hi", expected_tools: [] }, "expected_tools: []"],
  [{ input: "Hi", expectations: { must: "Greet" } }, "expectations.must: Greet"],
  [{ input: "Hi", additional_metadata: "urgent" }, "additional_metadata: urgent"],
])("what is not read of %j is listed", async (golden, what) => {
  expect((await imported({ "g.json": JSON.stringify([golden]) })).lost).toEqual([what]);
});
