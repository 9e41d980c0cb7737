import { describe, expect, test } from "vitest";
import { callsOf, finalAnswer } from "../../src/domain/trace.js";
import { call, calls, says, user } from "../support/builders.js";
import { langfuseObservations } from "./exports.js";
import { chatCall, readFile, readOne, readRecords } from "./read.js";

const question = { role: "user", content: "Hi" };

describe("Langfuse", () => {
  const at = (second) => new Date(1.7e12 + second * 1000).toISOString();
  const seen = (id, type, second, more) => ({
    id,
    traceId: "t",
    name: id,
    type,
    startTime: at(second),
    endTime: at(second + 1),
    ...more,
  });
  const refund = chatCall("x", "refund", { order: 7 });

  test.each([
    ["a list of the AI SDK's calls", [{ toolCallId: "x", toolName: "refund", input: '{"order":7}' }]],
    ["a message without a role", { content: "", tool_calls: [refund] }],
    ["calls in the content", [{ role: "assistant", content: JSON.stringify([refund]) }]],
    ["a choice", { index: 0, message: { role: "assistant", tool_calls: [refund] } }],
    ["one item of the Responses API", { type: "function_call", call_id: "x", ...refund.function }],
  ])("a generation's output may be %s", async (_, output) => {
    const trace = await readOne({
      observations: [seen("m", "GENERATION", 0, { input: [question], output })],
    });
    expect(trace.steps).toEqual([user("Hi"), calls({ name: "refund", args: { order: 7 } })]);
  });

  test("LangChain's handler lists tools as messages, and names a result's role after its tool", async () => {
    const definition = {
      role: "tool",
      content: { type: "function", function: { name: "refund", parameters: {} } },
    };
    const asks = { role: "assistant", content: "", additional_kwargs: { tool_calls: [refund] } };
    const trace = await readOne({
      observations: [
        seen("m1", "GENERATION", 0, { input: [question, definition], output: asks }),
        seen("m2", "GENERATION", 2, {
          input: [question, asks, { role: "refund", content: "ok" }, definition],
          output: "Done",
        }),
      ],
    });
    expect(trace.steps).toEqual([user("Hi"), calls(call("refund", { order: 7 })), says("Done")]);
    expect(trace.tools).toMatchObject([{ name: "refund" }]);
  });

  test("a plain span that a model called is its tool, and may have failed", async () => {
    const trace = await readOne({
      observations: [
        seen("m", "GENERATION", 0, { input: [question], output: { tool_calls: [refund] } }),
        seen("refund", "SPAN", 2, {
          parentObservationId: "run",
          input: "{'order': 7}",
          level: "ERROR",
          statusMessage: "Declined",
        }),
      ],
    });
    expect(callsOf(trace)).toEqual([call("refund", { order: 7 }, "Declined", true)]);
  });

  test.each([
    [{ args: [], kwargs: { order: 7 } }, { order: 7 }],
    ["{'note': \"it's\", 'rush': True, 'by': None}", { note: "it's", rush: true, by: null }],
    [{ args: ["-l"] }, { args: ["-l"] }],
  ])("a tool's input %j is the arguments %j", async (input, args) => {
    const trace = await readOne({ observations: [seen("t", "TOOL", 0, { input, output: "ok" })] });
    expect(callsOf(trace)).toEqual([call("t", args)]);
  });

  test.each([
    [
      "is printed as one text",
      "system: Be kind.\nuser: Hi",
      [{ role: "system", text: "Be kind.", calls: [] }],
    ],
    ["is missing", null, []],
    ["is other data", { content: "role" }, []],
  ])("the user is heard where the prompt %s", async (_, input, system) => {
    const trace = await readOne({
      input: "Hi",
      observations: [seen("m", "GENERATION", 0, { input, output: "Yes" })],
    });
    expect(trace.steps).toEqual([...system, user("Hi"), says("Yes")]);
  });

  test("what the program made of the model's reply is the answer", async () => {
    const observations = [seen("m", "GENERATION", 0, { input: [question], output: "Yes" })];
    expect(finalAnswer(await readOne({ output: { answer: "Yes. Call 555." }, observations }))).toBe(
      "Yes. Call 555.",
    );
  });

  test.each(["sessionId", "name", "metadata.task"])("the case id may be the trace's %s", async (case_id) => {
    const trace = { id: "t", sessionId: "a", name: "a", metadata: '{"task": "a"}' };
    expect(await readRecords([{ trace, observations: langfuseObservations }], { case_id })).toMatchObject([
      { case_id: "a" },
    ]);
  });

  test.each([{ htmlPath: "/t", observations: ["o1"] }, { bookmarked: false }])(
    "a list of traces without their observations is read, with a warning: %j",
    async (fields) => {
      const data = [
        { id: "t", timestamp: at(0), input: '"Hi"', output: '"Yes"', metadata: { case_id: "a" }, ...fields },
      ];
      expect(await readFile("t.json", JSON.stringify({ data }))).toMatchObject([
        { case_id: "a", steps: [user("Hi"), says("Yes")], unread: [{ kind: "children" }] },
      ]);
    },
  );
});
