import { describe, expect, test } from "vitest";
import { callsOf } from "../../src/domain/trace.js";
import { toChatRecord } from "../../src/traces/write.js";
import { call, calls, says, user } from "../support/builders.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";
import { FORMATS } from "./conversation.js";
import { chatCall, readOne, readRecords, span } from "./read.js";

const question = { role: "user", content: "Hi" };
const done = { role: "assistant", content: "Done" };
const refund = { name: "refund", arguments: { order: 7 } };
const withParts = (role, ...content) => ({ messages: [{ role, content }] });
const withResult = (content, more) => ({
  messages: [
    { role: "assistant", tool_calls: [chatCall("x", "refund")] },
    { role: "tool", tool_call_id: "x", content, ...more },
  ],
});

describe("what is not read is noted", () => {
  const calls = { kind: "calls", name: "refund" };
  test.each([
    [{ output: "Done", log: { events: [refund] } }, calls],
    [{ output: "Done", tools_called: ["refund"] }, calls],
    [{ output: "Done", tools: [{ tool_name: "refund", tool_args: {} }] }, calls],
    [{ output: "Done", metadata: JSON.stringify({ steps: [{ tool: "refund", input: {} }] }) }, calls],
    [{ output: { answer: "Done", tool_calls: [refund] } }, calls],
    [{ messages: [question, { ...done, tool_uses: [refund] }] }, calls],
    [{ ...withResult("ok"), audit: [refund, { ...refund, arguments: { order: 8 } }] }, calls],
    [{ output: '<tool_call>{"name": "refund"}</tool_call>' }, { kind: "text_calls" }],
    [{ output: "Action: refund\nAction Input: 7" }, { kind: "text_calls" }],
    [
      { messages: [question], final_answer: "Done" },
      { kind: "answer", name: "final_answer" },
    ],
    [{ messages: [{ role: "tool", name: "refund", content: "ok" }] }, { kind: "result", name: "refund" }],
    [withParts("user", { type: "hologram" }), { kind: "content", name: "hologram" }],
    [withParts("user", { hologram: {} }), { kind: "content", name: "hologram" }],
    [withParts("user", { type: "tool_reference" }), { kind: "content", name: "tool_reference" }],
    [withParts("user", { type: "`@all`" }), { kind: "content" }],
    [{ messages: [question, { type: "memo", id: "m" }, done] }, { kind: "content", name: "memo" }],
  ])("in %j", async (record, unread) => {
    expect((await readOne(record)).unread).toEqual([unread]);
  });

  const chat = (more) =>
    span("m", "run", [0, 1], { "gen_ai.operation.name": "chat", "input.value": "Hi", ...more });
  test.each([
    [[chat({ "output.value": "Done", "vendor.response": JSON.stringify([refund]) })], calls],
    [[chat({ "vendor.text": "Done" })], { kind: "answer", name: "m" }],
    [
      [span("t", null, [0, 1], { "gen_ai.tool.name": "refund", "output.value": "ok" })],
      { kind: "arguments", name: "refund" },
    ],
    [
      [
        chat({ "output.value": "Done" }),
        span("refund", "run", [2, 3], { "input.value": "7", "output.value": "ok" }),
      ],
      { kind: "span", name: "refund" },
    ],
    [
      [span("run", null, [0, 3], { "output.value": "Done. Call 555." }), chat({ "output.value": "Done" })],
      { kind: "answer", name: "run" },
    ],
  ])("in the spans %j", async (spans, unread) => {
    expect((await readOne({ spans })).unread).toEqual([unread]);
  });

  test.each([
    { output: "Done", expected_calls: [refund], info: { task: { actions: [refund] } } },
    { output: "Done", tools: [{ name: "refund", parameters: { type: "object", properties: {} } }] },
    { messages: [question, done], answer: "A reference" },
    { ...withResult([refund].map(JSON.stringify)), summary: [{ name: "refund", args: {} }] },
    withParts("user", { type: "image_url" }),
    ...Object.values(FORMATS),
  ])("and nothing is in record %#", async (record) => {
    expect((await readOne(record)).unread).toBeUndefined();
  });

  test("and a call in content of an unknown kind is refused", async () => {
    await expect(readOne(withParts("assistant", { act: refund }))).rejects.toThrow(
      "A part is not understood",
    );
  });

  test("and stays so in a saved trace", async () => {
    const trace = await readOne({ output: "Done", tools_called: ["refund"] });
    expect(await readRecords([toChatRecord(trace)])).toMatchObject([{ unread: [calls] }]);
  });
});

describe("the warning", () => {
  const cases = jsonl(["a", "b"].map((id) => ({ id, input: "Hi", expect: { contains: ["Done"] } })));
  const reply = { answer: "Done", tools_called: ["refund"] };
  const projects = {
    recorded: {
      "tiergate.yml": "cases: c.jsonl\nagent: {traces: t.jsonl}",
      "t.jsonl": jsonl(["a", "b"].map((case_id) => ({ case_id, output: reply }))),
    },
    live: {
      "tiergate.yml": "cases: c.jsonl\nagent: {module: a.mjs}\npin: {trials: 1}",
      "a.mjs": `export default () => (${JSON.stringify(reply)});`,
    },
  };
  const words = 'what looks like tool calls that were not read ("refund"), such as case "a"';

  test.each([
    ["recorded", "run --stage push", `2 traces have ${words} at t.jsonl:1.`],
    ["recorded", "pin", `2 traces have ${words} at t.jsonl:1.`],
    ["recorded", "run --stage patrol", `2 traces have ${words} at t.jsonl:1.`],
    ["recorded", "doctor", `2 traces have ${words} at t.jsonl:1.`],
    ["live", "run --stage push", `2 traces have ${words}.`],
    ["live", "pin", `2 traces have ${words}.`],
    ["live", "doctor", `1 trace has ${words}.`],
  ])("of a %s agent comes once from %s", async (agent, command, start) => {
    const cwd = workspace({ "c.jsonl": cases, ...projects[agent] });
    const { json } = await tiergate([...command.split(" "), "--json"], { cwd });
    const warnings = json.findings?.map(({ message }) => message) ?? json.warnings;
    expect(
      warnings.filter((text) => text.includes("not read")).map((text) => text.slice(0, start.length)),
    ).toEqual([start]);
  });

  test.each(["recorded", "live"])("leads to doctor, which shows a %s trace as it was read", async (agent) => {
    const cwd = workspace({ "c.jsonl": cases, ...projects[agent] });
    const shown = async (...flags) => (await tiergate(["doctor", "--json", ...flags], { cwd })).json;
    expect((await shown()).trace).toBeUndefined();
    expect((await shown("--show")).trace.case_id).toBe("a");
    expect((await shown("--show", "b")).trace).toMatchObject({ case_id: "b" });
    expect(await shown("--show", "c")).toMatchObject({ errors: 1 });
  });

  test("a shown trace has its calls and failures, and no secret", async () => {
    const secret = "hunter2-hunter2-hunter2";
    const traces = jsonl([{ case_id: "a", ...withResult(`Bad key ${secret}`, { is_error: true }) }]);
    const cwd = workspace({ "c.jsonl": cases, ...projects.recorded, "t.jsonl": traces });
    const { stdout } = await tiergate(["doctor", "--show"], { cwd, env: { SHOP_API_KEY: secret } });
    expect(stdout).toMatch(/from t\.jsonl:1[\s\S]*calls refund \{\}\s+which fails: Bad key/);
    expect(stdout).not.toContain(secret);
  });
});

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
