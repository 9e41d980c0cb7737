import { describe, expect, test } from "vitest";
import { callsOf } from "../../src/domain/trace.js";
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

describe("only the agent's own work counts", () => {
  const asks = (id) => model(["Hi"], chatCall(id, "refund"), { "gen_ai.usage.total_tokens": 10 });
  const ran = (id, time, more) => span(id, "run", time, { ...tool("refund", "ok"), ...more });
  const answer = span("answer", "run", [8, 9], model(["Hi"], "Done"));
  const once = [user("Hi"), calls(call("refund")), says("Done")];

  test.each([
    ["inside it", [2, 3]],
    ["a little later", [2, 4.5]],
    ["at the same time", [1, 4]],
  ])("a request and its twin %s are one, with its tokens", async (_, time) => {
    const spans = [
      span("a", "run", [1, 4], asks("x")),
      span("b", "run", time, asks("x")),
      ran("t", [5, 6]),
      answer,
    ];
    expect(await readOne({ spans })).toMatchObject({ steps: once, usage: { tokens: 10 } });
  });

  test.each([
    ["one after the other", "x", [4, 5]],
    ["side by side with ids of their own", "y", [2, 3]],
  ])("equal requests %s are two", async (_, id, time) => {
    const spans = [span("a", "run", [1, 4], asks("x")), span("b", "run", time, asks(id))];
    expect(callsOf(await readOne({ spans }))).toHaveLength(2);
  });

  test("a call that two layers recorded is one, and equal calls that no model explains are two", async () => {
    const twins = [ran("t", [3, 6]), ran("u", [4, 5])];
    expect((await readOne({ spans: [span("m", "run", [1, 2], asks("x")), ...twins, answer] })).steps).toEqual(
      once,
    );
    expect(callsOf(await readOne({ spans: twins }))).toHaveLength(2);
  });

  test("a call that shows only in the next prompt is the one that its span ran", async () => {
    const history = [
      { role: "user", content: "Hi" },
      { role: "assistant", tool_calls: [chatCall("x", "refund")] },
    ];
    const next = {
      ...answer,
      attributes: { ...answer.attributes, "gen_ai.input.messages": JSON.stringify(history) },
    };
    expect((await readOne({ spans: [ran("t", [3, 4]), next] })).steps).toEqual(once);
  });

  const own = [span("m", "run", [1, 2], asks("x")), ran("t", [3, 6]), answer];
  const aside = (parent, time, more) => span("aside", parent, time, model(["Rate this"], "5 of 5", more));
  test.each([
    [
      "an evaluator",
      [span("e", "run", [10, 13], { "openinference.span.kind": "EVALUATOR" }), aside("e", [11, 12])],
    ],
    [
      "a guardrail",
      [span("g", "run", [0, 1], { "openinference.span.kind": "GUARDRAIL" }), aside("g", [0, 1])],
    ],
    ["a tool, for its own job", [aside("t", [4, 5])]],
    [
      "the program, after the answer",
      [span("run", null, [0, 13], { "output.value": "Done" }), aside("run", [11, 12])],
    ],
    [
      "embeddings",
      [
        span("e", "run", [0, 1], {
          "gen_ai.request.model": "text-embedding-3",
          "gen_ai.prompt.0.content": "Q",
        }),
      ],
    ],
  ])("a request of %s is left out", async (_, spans) => {
    expect((await readOne({ spans: [...own, ...spans] })).steps).toEqual(once);
  });

  test("a guardrail around the whole agent hides nothing", async () => {
    const spans = [span("run", null, [0, 9], { "openinference.span.kind": "GUARDRAIL" }), ...own];
    expect((await readOne({ spans })).steps).toEqual(once);
  });
});

test("text that a later system prompt adds is kept, and a clock in it is not", async () => {
  const asked = (id, time, system) =>
    span(id, null, time, model(["Hi"], id, { "gen_ai.system_instructions": system }));
  const spans = [
    asked("Wait", [0, 1], "It is 9:00."),
    asked("Yes", [2, 3], "It is 9:01.\nReturns are free."),
  ];
  const { steps } = await readOne({ spans });
  expect(steps.map(({ text }) => text)).toEqual(["It is 9:00.", "Hi", "Wait", "Returns are free.", "Yes"]);
});

test("in a large file, a trace is let go when its last span has been read", async () => {
  const filler = { ...span("filler", null, [0, 1], { note: "x".repeat(5 * 2 ** 20) }), trace_id: "other" };
  const [first, ...rest] = ofCase("b");
  const traces = await readRecords([first, ...ofCase("a"), filler, { case_id: "c", output: "Yes" }, ...rest]);
  expect(traces.map(({ case_id }) => case_id)).toEqual(["a", "c", "b"]);
  expect(traces[2].steps).toEqual(STEPS);
});
