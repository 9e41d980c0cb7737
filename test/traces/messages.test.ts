import { describe, expect, test } from "vitest";
import { callsOf, finalAnswer } from "../../src/domain/trace.js";
import { call, calls, says, user } from "../support/builders.js";
import { chatCall, readOne, stepsIn } from "./read.js";

const asks = (...tool_calls) => ({ role: "assistant", content: null, tool_calls });
const answers = (tool_call_id, content) => ({ role: "tool", tool_call_id, content });
const question = { role: "user", content: "Hi" };

describe("a result", () => {
  test("goes to its own call when an id is used in two turns", async () => {
    const steps = await stepsIn(
      asks(chatCall("x", "a")),
      answers("x", "1"),
      asks(chatCall("x", "b")),
      answers("x", "2"),
    );
    expect(steps).toEqual([calls(call("a", {}, "1")), calls(call("b", {}, "2"))]);
  });

  test("goes to its own call when an id is used twice in one turn", async () => {
    const steps = await stepsIn(
      asks(chatCall("x", "a"), chatCall("x", "b")),
      answers("x", "1"),
      answers("x", "2"),
    );
    expect(steps).toEqual([calls(call("a", {}, "1"), call("b", {}, "2"))]);
  });

  test("does not go to an earlier call of its id that was never answered", async () => {
    const steps = await stepsIn(asks(chatCall("x", "a")), asks(chatCall("x", "b")), answers("x", "2"));
    expect(steps).toEqual([calls({ name: "a", args: {} }), calls(call("b", {}, "2"))]);
  });

  test("without an id goes by name, and then by order", async () => {
    const made = asks({ name: "a" }, { name: "b" }, { name: "c" });
    const steps = await stepsIn(
      made,
      { ...answers(null, "2"), name: "b" },
      answers(null, "1"),
      answers("", "3"),
    );
    expect(steps).toEqual([calls(call("a", {}, "1"), call("b", {}, "2"), call("c", {}, "3"))]);
  });

  test("that answers no call is kept as a step", async () => {
    expect(await stepsIn(answers("x", "1"))).toEqual([{ role: "tool", text: "1", calls: [] }]);
  });

  test.each([
    ["", ""],
    [null, ""],
    [0, "0"],
    [[], "[]"],
    [[{ type: "row", n: 1 }], '[{"type":"row","n":1}]'],
    [
      [
        { type: "text", text: "See" },
        { type: "image", data: "AAAA" },
      ],
      "See\n[image]",
    ],
  ])("of %j reads as %j, and may end the trace", async (content, text) => {
    expect(await stepsIn(asks(chatCall("x", "a")), answers("x", content))).toEqual([
      calls(call("a", {}, text)),
    ]);
  });
});

describe("a call is not lost", () => {
  const args = { order: 7 };
  const refund = chatCall("x", "refund", args);
  const invocation = { toolCallId: "x", toolName: "refund", args, state: "result", result: "ok" };
  const block = { type: "tool_use", id: "x", name: "refund", input: args };

  test.each([
    ["as the older function_call", { function_call: refund.function }],
    ["with its arguments as an object", { tool_calls: [{ function: { name: "refund", arguments: args } }] }],
    ["in a list that is JSON text", { tool_calls: JSON.stringify([refund]) }],
    ["in camel case", { toolCalls: [{ toolName: "refund", args }] }],
    ["under tool_call", { tool_call: refund }],
    ["in additional_kwargs", { additional_kwargs: { tool_calls: [refund] } }],
    ["in toolInvocations", { toolInvocations: [invocation] }],
    [
      "nor doubled, in toolInvocations and parts",
      { toolInvocations: [invocation], parts: [{ type: "tool-invocation", toolInvocation: invocation }] },
    ],
    ["nor doubled, in the content and beside it", { content: [block], tool_calls: [refund] }],
  ])("%s", async (_, fields) => {
    const steps = await stepsIn({ role: "assistant", content: "", ...fields });
    expect(callsOf({ steps })).toMatchObject([{ name: "refund", args }]);
  });

  test.each([
    ["beside a plain output", { output: "Done", tool_calls: [{ name: "refund", args }] }],
    ["in an output that is a reply's content", { output: [{ type: "text", text: "Wait" }, block] }],
    ["in an output of items without ids", { output: [{ type: "function_call", ...refund.function }] }],
    [
      "in LangChain's intermediate steps",
      { output: "Done", intermediate_steps: [[{ tool: "refund", tool_input: args }, "ok"]] },
    ],
    [
      "in a Gemini response",
      { candidates: [{ content: { role: "model", parts: [{ functionCall: { name: "refund", args } }] } }] },
    ],
  ])("%s", async (_, record) => {
    expect(callsOf(await readOne(record))).toMatchObject([{ name: "refund", args }]);
  });

  test("when the provider ran it, and others are listed beside the content", async () => {
    const content = [{ type: "server_tool_use", id: "s", name: "web_search", input: {} }, block];
    const steps = await stepsIn({ role: "assistant", content, tool_calls: [refund] });
    expect(callsOf({ steps }).map(({ name }) => name)).toEqual(["web_search", "refund"]);
  });

  test("nor is a failure that is recorded inside it", async () => {
    expect(await stepsIn(asks({ ...refund, error: "Denied" }))).toEqual([
      calls(call("refund", args, "Denied", true)),
    ]);
  });

  test("when its arguments do not parse", async () => {
    const [step] = await stepsIn(asks({ function: { name: "refund", arguments: '{"order": ' } }));
    expect(step.calls).toEqual([
      { name: "refund", args: '{"order": ', args_error: expect.stringContaining("not valid JSON") },
    ]);
  });
});

test("media become placeholders, reasoning is left out, and a trace may end on the user's turn", async () => {
  const steps = await stepsIn(
    {
      role: "Assistant",
      content: [
        { type: "thinking", thinking: "Hm" },
        { type: "text", text: "你好" },
      ],
    },
    {
      role: "human",
      content: [{ type: "image_url", image_url: { url: "data:AAAA" } }, { type: "input_audio" }],
    },
  );
  expect(steps).toEqual([says("你好"), user("[image]\n[audio]")]);
});

test("each step keeps its agent", async () => {
  const steps = await stepsIn(
    { role: "user", name: "Ann", content: "Hi" },
    { role: "assistant", agent: "triage", content: "Wait" },
    { role: "assistant", sender: "billing", content: "Paid" },
    { type: "ai", name: "closer", content: "Bye" },
  );
  expect(steps.map(({ agent }) => agent)).toEqual([undefined, "triage", "billing", "closer"]);
});

test.each([
  [{ output: { total: 5 } }, '{"total":5}'],
  [{ output: 0 }, "0"],
  [{ messages: [question], output: "Yes" }, "Yes"],
  [{ messages: [question, asks(chatCall("x", "a"))], response: "Yes" }, "Yes"],
  [{ messages: [question, { role: "assistant", content: null, refusal: "No" }] }, "No"],
  [{ messages: [question, { role: "assistant", content: "", refusal: "No" }] }, "No"],
  [{ messages: [question, { role: "assistant", content: "Well.", refusal: "No" }] }, "Well.\nNo"],
  [{ traj: [{ role: "assistant", content: "Yes" }, question], outputs: [] }, "Yes"],
  [{ inputs: { messages: [question] }, outputs: { output: "Yes" } }, "Yes"],
  [{ inputs: { messages: [question] }, outputs: { answer: "Yes" } }, '{"answer":"Yes"}'],
])("the final answer of %j is %j", async (record, answer) => {
  expect(finalAnswer(await readOne(record))).toBe(answer);
});

test("an output that repeats the last message is not said twice", async () => {
  const { steps } = await readOne({
    messages: [question, { role: "assistant", content: "Yes" }],
    output: "Yes",
  });
  expect(steps).toEqual([user("Hi"), says("Yes")]);
});

test.each([
  [
    { events: [], note: "" },
    'not a trace in a known format: found an object with "case_id", "events" and "note"',
  ],
  [{ input: "Hi" }, 'found an object with "case_id" and "input"'],
  [{ messages: "Hi" }, '"messages" is not a list: found text'],
  [
    { messages: [question, { role: "narrator", content: "" }] },
    'Message 2: Its shape is not understood: found the role "narrator"',
  ],
  [{ messages: [{ from: "gpt", value: "Hi" }] }, 'found an object with "from" and "value"'],
  [
    { messages: [{ role: "assistant", body: "Hi" }] },
    'It has no content: found an object with "role" and "body"',
  ],
  [
    { messages: [{ role: "assistant", content: [{ type: "new_tool_use" }] }] },
    'A part of type "new_tool_use" is not understood',
  ],
  [{ messages: [{ role: "user", content: [{ type: "tool_use", name: "a" }] }] }, 'whose role is "user"'],
  [{ messages: [asks({ id: "x" })] }, "A tool call has no name"],
  [
    { request: { messages: [question] }, response: { result: "Yes" } },
    'The response is not understood: found an object with "result"',
  ],
  [
    { messages: [question], response: { choices: [] } },
    'The response is not understood: found an object with "choices"',
  ],
  [{ output: "Yes", outcome: 0.5 }, '"outcome" is neither true nor false'],
])("%j is an error that says what was found", async (record, problem) => {
  await expect(readOne(record)).rejects.toMatchObject({
    name: "InputError",
    problem: expect.stringContaining(problem),
    place: { line: 1 },
  });
});
