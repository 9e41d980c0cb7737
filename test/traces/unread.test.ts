import { describe, expect, test } from "vitest";
import { namesWritten } from "../../src/traces/text-calls.js";
import { toChatRecord } from "../../src/traces/write.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";
import { FORMATS } from "./conversation.js";
import { readOne, readRecords, span, withParts, withResult } from "./read.js";

const question = { role: "user", content: "Hi" };
const done = { role: "assistant", content: "Done" };
const refund = { name: "refund", arguments: { order: 7 } };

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

test("a call inside multi_tool_use.parallel is named, so that a check of it is not passed over", () => {
  const args = { tool_uses: [{ recipient_name: "functions.delete_user", parameters: {} }] };
  const step = { role: "assistant", text: "", calls: [{ name: "multi_tool_use.parallel", args }] };
  expect(namesWritten([step])).toEqual(["delete_user"]);
});
