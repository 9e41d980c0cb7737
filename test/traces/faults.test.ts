import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";
import { chatCall } from "./read.js";

/** The signals of one recorded trace, from its files through the CLI. */
async function signalsOf(wanted, messages, checks = {}) {
  const cwd = workspace({
    "tiergate.yml": JSON.stringify({ cases: "c.jsonl", agent: { traces: "t.jsonl" }, checks }),
    "c.jsonl": jsonl([{ id: 1, input: "", expect: wanted }]),
    "t.jsonl": jsonl([{ case_id: 1, messages }]),
  });
  await tiergate(["run", "--stage", "push", "--out", "out"], { cwd });
  return JSON.parse(readFileSync(join(cwd, "out/decisions.jsonl"), "utf8")).signals;
}

/** A turn of parallel calls that all have one id, and their results. */
const turn = (names, { args, result = "", agent } = {}) => [
  { role: "assistant", agent, tool_calls: names.map((name) => chatCall("x", name, args)) },
  ...names.map(() => ({ role: "tool", tool_call_id: "x", content: result })),
];
const byId = { calls: [{ name: "a", args: { id: 7 } }] };

test.each([
  ["a then b, and b and a in parallel", { calls: ["a", "b"], match: "in_order" }, turn(["b", "a"]), true],
  [
    "a then b, and b then a",
    { calls: ["a", "b"], match: "in_order" },
    [...turn(["b"]), ...turn(["a"])],
    false,
  ],
  ["s twice, and s once", { calls: ["s", "s"] }, turn(["s"]), false],
  ["read, and read and delete", { calls: ["read"] }, turn(["read", "delete"]), false],
  ["an id, and a note too", byId, turn(["a"], { args: { note: "x", id: 7 } }), true],
  ["a number, and text", byId, turn(["a"], { args: { id: "7" } }), false],
  [
    "a, and a failed try with the same id",
    { calls: ["a"] },
    [...turn(["a"], { result: "Error" }), ...turn(["a"])],
    true,
  ],
  [
    "Chinese words, and a sentence with them",
    { contains: ["退款"] },
    [{ role: "assistant", content: "已为您退款了。" }],
    true,
  ],
])("expected and done: %s", async (_, wanted, messages, passes) => {
  const name = wanted.calls ? "expected_calls" : "required_facts";
  expect((await signalsOf(wanted, messages)).find((signal) => signal.name === name).passed).toBe(passes);
});

test("of several agents, the one that left its own tools is named", async () => {
  const agents = { triage: { tools: ["transfer"] }, billing: { tools: ["refund"] } };
  const messages = [...turn(["refund"], { agent: "billing" }), ...turn(["refund"], { agent: "triage" })];
  expect(await signalsOf({}, messages, { agents })).toContainEqual(
    expect.objectContaining({ name: "allowed_tools", passed: false, agent: "triage" }),
  );
});
