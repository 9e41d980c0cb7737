import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { item, rated } from "../review/queues.js";
import { call, calls, says, user } from "../support/builders.js";
import { BAD, GOOD, labelled, reasonsOf } from "./labelled.js";

const EXPORT = ["--fine-tune", "train.jsonl"];

test("a good trace is exported as redacted chat messages with its tools, up to the agent's last turn", async () => {
  const system = { role: "system", text: "Be brief.", calls: [] };
  const mail = call("send", { to: "jo@shop.example" }, "No mailbox jo@shop.example", true);
  const steps = [
    system,
    user("Mail jo@shop.example."),
    calls(mail),
    { ...says("It bounced."), agent: "desk" },
    user("Bye"),
  ];
  const tool = { name: "send", description: "Sends mail.", parameters: { type: "object" } };
  const { read, lines, promote } = labelled([[item("a", { steps }), GOOD]], {
    config: { tools: "tools.json", promote: { redact: { fields: ["name", "text"] } } },
    files: { "tools.json": JSON.stringify([tool]) },
  });
  const cases = read();
  expect(await promote(...EXPORT)).toMatchObject({ code: 0, json: { exported: 1 } });
  const sent = {
    id: "call_2_0",
    type: "function",
    function: { name: "send", arguments: '{"to":"person1@example.com"}' },
  };
  expect(lines("train.jsonl")).toEqual([
    {
      messages: [
        { role: "system", content: "Be brief." },
        { role: "user", content: "Mail person1@example.com." },
        { role: "assistant", content: "", tool_calls: [sent] },
        { role: "tool", tool_call_id: "call_2_0", content: "No mailbox person1@example.com" },
        { role: "assistant", content: "It bounced." },
      ],
      tools: [{ type: "function", function: tool }],
    },
  ]);
  expect(read()).toBe(cases);
});

test("traces that were right by luck, that the gate tests on, or that are broken are left out", async () => {
  const brokenRule = {
    signals: [{ name: "valid_arguments", tier: "L1", critical: true, passed: false, score: 0, detail: "" }],
  };
  const verified = {
    signals: [{ name: "outcome", tier: "L3", passed: true, score: 1, critical: false, detail: "" }],
    truth: { good: true, probability: 1 },
  };
  const unanswered = [user("Go."), calls({ name: "go", args: {} }), says("Gone.")];
  const { lines, promote } = labelled([
    [item("good", { ratings: [4, 2, 4, 4] }), GOOD],
    [item("verified", verified)],
    [item("only-judged")],
    [item("overruled", verified), BAD],
    [item("disputed"), GOOD, { ...BAD, by: "reviewer-b" }],
    [item("vetoed", { ratings: [5, 5, 1, 5] }), GOOD],
    [item("vetoed-by-hand"), { ...GOOD, dimensions: rated(2) }],
    [item("broke-a-rule", brokenRule), GOOD],
    [item("pinned", { steps: [user("WHERE is order 7?"), says("Here.")] }), GOOD],
    [item("pinned-opening", { steps: [user("Where is order 7?"), says("Here."), user("Thanks!")] }), GOOD],
    [item("crashed", { crash: "exit 1" }), GOOD],
    [item("unanswered", { steps: unanswered }), GOOD],
    [item("again", { steps: [user("Ask good."), says("Done.")] }), GOOD],
  ]);
  expect(reasonsOf((await promote(...EXPORT)).json)).toEqual([
    ["overruled", "failed", undefined],
    ["disputed", "failed", undefined],
    ["vetoed", "lucky", "information_faithfulness"],
    ["vetoed-by-hand", "lucky", "need_satisfaction"],
    ["broke-a-rule", "lucky", "valid_arguments"],
    ["pinned", "in_regression_set", "old"],
    ["pinned-opening", "in_regression_set", "old"],
    ["crashed", "incomplete", undefined],
    ["unanswered", "incomplete", undefined],
    ["again", "duplicate", undefined],
  ]);
  expect(lines("train.jsonl").map(({ messages }) => messages[0].content)).toEqual([
    "Ask good.",
    "Ask verified.",
  ]);
});

test("once a trace is promoted it is no longer exported, and an empty export is an error", async () => {
  const { cwd, promote } = labelled([[item("a"), GOOD]]);
  await promote("--passed");
  expect(await promote(...EXPORT)).toMatchObject({ code: 2, json: { exported: 0, written: false } });
  expect(existsSync(join(cwd, "train.jsonl"))).toBe(false);
});

test("an export replaces an earlier one, and no other file", async () => {
  const { read, promote } = labelled([[item("a"), GOOD]]);
  const cases = read();
  await promote(...EXPORT);
  expect((await promote(...EXPORT)).code).toBe(0);
  expect((await promote("--fine-tune", "cases.jsonl")).stderr).toContain("other than an earlier export");
  expect(read()).toBe(cases);
});

test("with a file of cases missing, nothing is exported, since any trace could be one of them", async () => {
  const { promote } = labelled([[item("a"), GOOD]], { config: { cases: "mistyped.jsonl" } });
  expect(await promote(...EXPORT)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("mistyped.jsonl"),
  });
});
