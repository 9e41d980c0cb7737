import { describe, expect, test } from "vitest";
import { callsOf } from "../../src/domain/trace.js";
import { call, calls, says, user } from "../support/builders.js";
import { readOne, span, withParts, withResult } from "./read.js";

const refund = { name: "refund", arguments: { order: 7 } };

describe("a call has failed", () => {
  const mcp = (isError) => ({ content: [{ type: "text", text: "Declined" }], isError });
  const failed = async (record) => callsOf(await readOne(record))[0].result.is_error;

  test.each(
    [
      mcp(true),
      JSON.stringify(mcp(true)),
      JSON.stringify(JSON.stringify(mcp(true))),
      [{ type: "text", text: JSON.stringify(mcp(true)) }],
      { result: mcp(true) },
      { refund_response: mcp(true) },
      { content: [], is_error: true },
      { jsonrpc: "2.0", id: 1, error: { code: -32602 } },
      "meta=None content=[TextContent(type='text', text='Declined')] structuredContent=None isError=True",
      "CallToolResult(content=[], is_error=True)",
      "{'content': [], 'isError': True}",
      "An error occurred while running the tool. Please try again. Error: Declined",
      "Tool 'refund' timed out after 5 seconds.",
      "<tool_use_error>No such file</tool_use_error>",
      "MCP error -32602: Invalid arguments",
      "1 validation error\n\nFix the errors and try again.",
    ].map((each) => [each]),
  )("with the result %j", async (content) => {
    expect(await failed(withResult(content))).toBe(true);
  });

  test.each([{ status: "ERROR" }, { success: false }, { tool_call_error: true }])(
    "with the flag %j",
    async (flag) => {
      expect(await failed(withResult("Declined", flag))).toBe(true);
      expect(await failed({ tool_calls: [{ ...refund, ...flag }] })).toBe(true);
    },
  );

  test.each(
    [
      mcp(false),
      { content: [{ type: "text", text: JSON.stringify(mcp(true)) }], isError: false },
      { rows: [{ id: 1, isError: true }] },
      [{ id: 1, isError: true }],
      "The docs say to set isError=True",
      "The log says: An error occurred while running the tool.",
    ].map((each) => [each]),
  )("but not with the result %j", async (content) => {
    expect(await failed(withResult(content))).toBe(false);
  });

  test.each([
    [
      { "output.value": JSON.stringify({ type: "tool", content: "No", tool_call_id: "x" }) },
      { status: { code: 2 } },
    ],
    [{}, { events: [{ name: "exception", attributes: { "exception.message": "No" } }] }],
  ])("where its span says so: %j %j", async (attributes, more) => {
    const spans = [span("t", null, [0, 1], { "gen_ai.tool.name": "refund", ...attributes }, more)];
    expect(await failed({ spans })).toBe(true);
  });
});

describe("text that the agent saw is kept", () => {
  const text = "Returns take 30 days.";
  const base64 = Buffer.from(text).toString("base64");
  const typed = [
    { type: "resource", resource: { uri: "file:///a", text } },
    { type: "resource", resource: { mimeType: "text/plain", blob: base64 } },
    { type: "document", source: { type: "text", media_type: "text/plain", data: text } },
    { type: "document", source: { type: "content", content: [{ type: "text", text }] } },
    { type: "search_result", source: "a", title: "Policy", content: [{ type: "text", text }] },
    { type: "input_file", file_data: `data:text/plain;base64,${base64}` },
  ];
  test.each([
    ...typed,
    { guardContent: { text: { text } } },
    { citationsContent: { content: [{ text }], citations: [] } },
    { document: { format: "txt", name: "a", source: { bytes: base64 } } },
    { inlineData: { mimeType: "text/csv", data: base64 } },
  ])("in a message's %j", async (part) => {
    const { steps, unread } = await readOne(withParts("user", part));
    expect([steps[0].text, unread]).toEqual([expect.stringContaining(text), undefined]);
  });

  test.each(typed)("in a result's %j", async (part) => {
    expect(callsOf(await readOne(withResult([part])))[0].result.text).toContain(text);
  });

  test("and a PDF is a placeholder", async () => {
    const pdf = { type: "document", source: { type: "base64", media_type: "application/pdf", data: base64 } };
    expect((await readOne(withParts("user", pdf))).steps).toEqual([user("[document]")]);
  });
});

describe("a valid record is read", () => {
  test.each([
    { candidates: [{ content: { role: "model" }, finishReason: "MAX_TOKENS" }] },
    { candidates: [{ finishReason: "SAFETY" }] },
    { promptFeedback: { blockReason: "SAFETY" } },
    { choices: [{ message: { role: "assistant", annotations: [] }, finish_reason: "length" }] },
    { object: "response", status: "incomplete", output: [] },
  ])("with the empty reply %j", async (response) => {
    const { steps } = await readOne({ request: { contents: [{ parts: [{ text: "Hi" }] }] }, response });
    expect(steps).toEqual([user("Hi"), says("")]);
  });

  test.each([
    [
      "code_execution",
      { executableCode: { language: "PYTHON", code: "1" } },
      { codeExecutionResult: { outcome: "OUTCOME_OK", output: "ok" } },
    ],
    [
      "search",
      { type: "server_tool_call", id: "s", name: "search", args: {} },
      { type: "server_tool_result", tool_call_id: "s", output: "ok" },
    ],
    [
      "search",
      { type: "server_tool_use", id: "s", name: "search", input: {} },
      { type: "tool_search_tool_result", tool_use_id: "s", content: "ok" },
    ],
    [
      "search",
      { type: "new_tool_use", id: "s", name: "search", input: {} },
      { type: "new_tool_result", tool_use_id: "s", content: "ok" },
    ],
    [
      "tool_search",
      { type: "tool_search_call", id: "i", call_id: "s", arguments: {} },
      { type: "tool_search_output", call_id: "s", tools: "ok" },
    ],
  ])("with a call of %s that the provider ran: %j", async (name, ...parts) => {
    expect(callsOf(await readOne(withParts("assistant", ...parts)))).toMatchObject([
      { name, result: { text: "ok", is_error: false } },
    ]);
  });

  test.each(["params", "tool_input", "kwargs", "input_parameters"])(
    "with a call's arguments under %s",
    async (key) => {
      expect(callsOf(await readOne({ tool_calls: [{ name: "refund", [key]: { order: 7 } }] }))).toEqual([
        { name: "refund", args: { order: 7 } },
      ]);
    },
  );

  test("with Gemini's tool for code among its tools", async () => {
    const trace = await readOne({
      output: "2",
      tools: [{ codeExecution: {} }, { functionDeclarations: [{ name: "f" }] }],
    });
    expect(trace.tools).toEqual([{ name: "code_execution" }, { name: "f" }]);
  });

  test("with the result of AI SDK 7, whose response has only the last step", async () => {
    const content = [{ type: "text", text: "Done" }];
    const ran = ["tool-call", "tool-result"].map((type) => ({
      type,
      toolCallId: "x",
      toolName: "refund",
      input: {},
      output: "ok",
    }));
    const output = {
      steps: [{ content: ran }, { content }],
      response: { messages: [{ role: "assistant", content }] },
      text: "Done",
    };
    expect((await readOne({ output })).steps).toEqual([calls(call("refund")), says("Done")]);
  });

  test("with OpenInference's calls both in the content and beside it", async () => {
    const at = "llm.output_messages.0.message";
    const made = (prefix) => ({
      [`${prefix}.tool_call.function.name`]: "refund",
      [`${prefix}.tool_call.function.arguments`]: '{"order":7}',
    });
    const inContent = {
      "openinference.span.kind": "LLM",
      [`${at}.contents.0.message_content.type`]: "tool_use",
      ...made(`${at}.contents.0`),
    };
    for (const attributes of [inContent, { ...inContent, ...made(`${at}.tool_calls.0`) }]) {
      expect(callsOf(await readOne({ spans: [span("m", null, [0, 1], attributes)] }))).toEqual([
        { name: "refund", args: { order: 7 } },
      ]);
    }
  });
});
