import { expect, test } from "vitest";
import { call, calls, says, user } from "../support/builders.js";
import { FORMATS, STEPS } from "./conversation.js";
import { chatCall, readFile, readOne, readRecords, span } from "./read.js";

const model = (asked, reply, more = {}) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.input.messages": JSON.stringify(asked.map((content) => ({ role: "user", content }))),
  "gen_ai.output.messages": JSON.stringify([
    typeof reply === "string" ? { content: reply } : { tool_calls: [reply] },
  ]),
  ...more,
});
const tool = (name, result) => ({ "gen_ai.tool.name": name, "gen_ai.tool.call.result": result });
const agent = (name) => ({ "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name });

const ofCase = (id) =>
  FORMATS["GenAI spans"].spans.map((each) => ({
    ...each,
    trace_id: id,
    attributes: each.span_id === "run" ? { case_id: id } : each.attributes,
  }));

test("spans join their trace in any order, each once, and other work is left out", async () => {
  const health = { ...span("health", null, [0, 1], { "http.route": "/health" }), trace_id: "other" };
  const spans = [...ofCase("a"), health, ...ofCase("b").reverse(), ...ofCase("a")];
  for (const traces of [await readRecords(spans), await readFile("t.json", JSON.stringify(spans))]) {
    expect(traces).toMatchObject(
      ["a", "b"].map((case_id) => ({ case_id, steps: STEPS, usage: { seconds: 8 } })),
    );
  }
});

test("each step has its agent, and what one agent asks of another is not the user's", async () => {
  const { steps } = await readOne({
    spans: [
      span("triage", null, [0, 20], agent("triage")),
      span("m1", "triage", [1, 2], model(["Refund me"], chatCall("a", "ask_billing"))),
      span("ask", "triage", [3, 12], tool("ask_billing", "Paid")),
      span("billing", "ask", [4, 11], agent("billing")),
      span("m2", "billing", [5, 6], model(["Refund order 7"], chatCall("b", "refund"))),
      span("refund", "billing", [7, 8], tool("refund", "ok")),
      span("m3", "triage", [13, 14], model(["Refund me"], "Done")),
    ],
  });
  expect(steps).toEqual([
    user("Refund me"),
    { ...calls(call("ask_billing", {}, "Paid")), agent: "triage" },
    { ...calls(call("refund")), agent: "billing" },
    { ...says("Done"), agent: "triage" },
  ]);
});

test("a request that two layers recorded counts once", async () => {
  const attributes = model(["Hi"], "Yes", {
    "gen_ai.usage.input_tokens": 5,
    "gen_ai.usage.output_tokens": "2",
  });
  const trace = await readOne({
    spans: [span("outer", null, [0, 3], attributes), span("inner", "outer", [1, 2], attributes)],
  });
  expect(trace).toMatchObject({ steps: [user("Hi"), says("Yes")], usage: { tokens: 7 } });
});

test("a user who says the same thing twice is heard twice", async () => {
  const spans = [
    span("a", null, [0, 1], model(["Yes"], "Sure?")),
    span("b", null, [2, 3], model(["Yes", "Yes"], "Done")),
  ];
  expect((await readOne({ spans })).steps).toEqual([user("Yes"), says("Sure?"), user("Yes"), says("Done")]);
});

test("messages may be events of the span", async () => {
  const events = [
    { name: "gen_ai.user.message", attributes: { content: "Hi" } },
    { name: "gen_ai.choice", attributes: { message: '[{"text": "Yes"}]' } },
  ];
  const spans = [span("a", null, [0, 1], { "gen_ai.operation.name": "chat" }, { events })];
  expect((await readOne({ spans })).steps).toEqual([user("Hi"), says("Yes")]);
});

test("an error of the outermost span is a crash", async () => {
  const spans = [span("run", null, [0, 1], agent("a"), { status: { code: 2, message: "Out of memory" } })];
  expect((await readOne({ spans })).crash).toBe("Out of memory");
});

test.each([
  ["of no agent", [span("GET /", null, [0, 1], {})], 'Found 1 span ("GET /")'],
  [
    "with the capture of content off",
    [
      span("chat", null, [0, 1], { "gen_ai.operation.name": "chat" }),
      span("run", null, [2, 3], tool("refund")),
    ],
    "capture of content",
  ],
  ["in a loop", [span("a", "b", [0, 1], {}), span("b", "a", [0, 1], {})], "form a loop"],
])("spans %s are an error, and no empty trace", async (_, spans, message) => {
  await expect(readRecords(spans)).rejects.toThrow(message);
});
