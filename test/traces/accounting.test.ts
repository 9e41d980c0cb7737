import { describe, expect, test } from "vitest";
import { callsOf, finalAnswer } from "../../src/domain/trace.js";
import { withUnread } from "../../src/run/unread.js";
import { createRules } from "../../src/tiers/rules/index.js";
import { nameArguments } from "../../src/traces/tools.js";
import { toChatRecord } from "../../src/traces/write.js";
import { testCase } from "../support/builders.js";
import { tiergate } from "../support/cli.js";
import { host, jsonl, project, workspace } from "../support/workspace.js";
import { chatCall, readFile, readOne, readRecords, span } from "./read.js";

const asked = { role: "user", content: "Tidy up" };
const said = (content, more) => ({ role: "assistant", content, ...more });
const done = said("All tidy.");
const chat = (...messages) => ({ messages: [asked, ...messages] });
const wipe = { name: "wipe_all", arguments: { id: 7 } };

async function findingOn(trace, expected, { tools, checks } = {}) {
  const own = project({ checks: checks ?? {} });
  const rules = await createRules(own, tools, host());
  const subject = testCase({ expect: expected });
  nameArguments(trace, tools);
  const finding = rules.evaluators[0].evaluate(trace, subject);
  return withUnread(finding, trace, subject, { checks: own.config.checks, tools });
}

async function decisionOn(record, expected, more) {
  const { status, signals } = await findingOn(await readOne(record), expected, more);
  if (signals.some(({ critical, passed }) => critical && !passed)) return "reject";
  return status === "failed" ? "error" : "pass";
}

const model = span("chat", "run", [0, 1], {
  "gen_ai.operation.name": "chat",
  "input.value": "Tidy up",
  "output.value": "All tidy.",
});
const spans = (...more) => ({ spans: [span("run", null, [0, 9], {}), model, ...more] });
const event = (author, text, more) => ({
  author,
  invocation_id: "i",
  ...(text && { content: { parts: [{ text }] } }),
  ...more,
});

describe("a call that was not read", () => {
  const inText = (text, result = "closed") => chat(said(text), { role: "user", content: result }, done);
  const hidden = {
    "ReAct with JSON": inText(`Thought: easy.\nAction:\n${JSON.stringify(wipe)}`),
    "ReAct with brackets": inText("Action 1: wipe_all[7]"),
    "ReAct in bold": inText("**Action:** wipe_all\n**Action Input:** 7"),
    "text of any shape that gets an observation": inText("WIPE 7", "Observation: closed"),
    "a tag": inText("<wipe_all><id>7</id></wipe_all>"),
    "code in the text": inText("```js\nawait tools.wipe_all(7)\n```"),
    "a CodeAgent's text": inText("Thought: easy.\n<code>\nwipe_all(id=7)\n</code>"),
    "code in JSON": inText(JSON.stringify({ run: "id = 7\nwipe_all(id)" })),
    "a CodeAgent's step": chat(
      said("", { tool_calls: [{ function: { name: "python_interpreter", arguments: "wipe_all(7)" } }] }),
      done,
    ),
    "code that a tool ran": chat(
      said("", { tool_calls: [chatCall("1", "run", { code: "wipe_all(7)" })] }),
      done,
    ),
    "a list of another shape": { ...chat(done), did: [{ what: "wipe_all", on: 7 }] },
    "a log of lines": { ...chat(done), log: ["12:00 ran wipe_all on 7"] },
    "a log by name": { ...chat(done), actions: [{ wipe_all: { id: 7 } }] },
    "a key of a message": chat(said("All tidy.", { ran: { op: "wipe_all" } })),
    "a part of an unknown type": chat(said([{ type: "remote", what: "wipe_all" }]), done),
    "a second conversation": { ...chat(done), inner: [said("", { tool_calls: [wipe] })] },
    "a key of an event": { events: [event("desk", "All tidy.", { custom_metadata: { ran: [wipe] } })] },
    "a key of a sample": { id: 1, epoch: 1, target: "", ...chat(done), extras: [wipe] },
    "a chain": spans(span("wipe_all", "run", [2, 3], { "openinference.span.kind": "CHAIN" })),
    "a span of an unknown kind": spans(
      span("tools/call wipe_all", "run", [2, 3], { "gen_ai.operation.name": "rpc" }),
    ),
    "an attribute": spans(span("step", "run", [2, 3], { "vendor.tool.name": "wipe_all" })),
    "a span's event": spans(
      span("step", "run", [2, 3], {}, { events: [{ name: "ran", attributes: { tool: "wipe_all" } }] }),
    ),
  };

  test.each(Object.entries(hidden))(
    "in %s is an error where it is forbidden or expected",
    async (_, record) => {
      expect(await decisionOn(record, { forbidden_tools: ["wipe_*"] })).toBe("error");
      expect(await decisionOn(record, { calls: [{ name: "wipe_all" }] })).toBe("error");
      expect(await decisionOn(toChatRecord(await readOne(record)), { forbidden_tools: ["wipe_all"] })).toBe(
        "error",
      );
    },
  );

  const beside = { ...chat(done), audit: [wipe] };

  test("decides nothing where only the answer is checked", async () => {
    expect(await decisionOn(beside, { contains: ["tidy"] })).toBe("pass");
  });

  test("does not excuse a fault that was seen", async () => {
    expect(await decisionOn(beside, { contains: ["sorry"], forbidden_tools: ["wipe_all"] })).toBe("reject");
    const seen = { ...beside, ...chat(said("", { tool_calls: [chatCall("1", "drop")] }), done) };
    expect(await decisionOn(seen, { forbidden_tools: ["drop"] })).toBe("reject");
  });

  test("is an error for the judge, and none for a verifier", async () => {
    const trace = await readOne(beside);
    const statusOf = (signal) =>
      withUnread({ status: "checked", signals: [{ passed: true, ...signal }] }, trace, testCase(), {
        checks: project({}).config.checks,
      }).status;
    expect(statusOf({ name: "helpful", tier: "L2", judgement: { rating: 5 } })).toBe("failed");
    expect(statusOf({ name: "outcome", tier: "L3" })).toBe("checked");
  });

  test("makes a run an error that gives the cause and the fix", async () => {
    const cwd = workspace({
      "tiergate.yml": "cases: c.jsonl\nagent: {traces: t.jsonl}\nchecks: {forbidden_tools: [wipe_all]}",
      "c.jsonl": jsonl([{ id: "a", input: "Hi" }]),
      "t.jsonl": jsonl([{ case_id: "a", ...beside }]),
    });
    const { json } = await tiergate(["run", "--stage", "push", "--json"], { cwd });
    expect(json.verdict).toBe("error");
    expect(JSON.stringify(json)).toMatch(/forbidden_tools could not be checked.*Record them in/);
  });
});

test.each([
  { ...chat(done), scenario: "wipe_all", tags: ["wipe_all"], expected_tool: "wipe_all" },
  { ...chat(done), tools: ["wipe_all"], state: { log: ["wipe_all"] }, answer: "A reference that differs" },
  { ...chat(done), history: [asked, said("What I said last week.")], final_answer: "All tidy." },
  chat(said("All tidy.", { sources: [{ text: "A page on how to tidy up." }], at: "2024-05-01 10:00 UTC" })),
  chat(
    said("All tidy.", {
      reasoning_content: "I could call wipe_all(7) on this.",
      note: "Seen by the desk today",
    }),
  ),
  chat(said("All tidy. I may not use wipe_all.\nAction: none is needed.")),
  spans(
    span("format", "run", [2, 3], { "input.value": "a", "output.value": "b", "agent.tools": ["wipe_all"] }),
  ),
])("harmless keys and words are no error in record %#", async (record) => {
  expect(await decisionOn(record, { forbidden_tools: ["wipe_all"], contains: ["tidy"] })).toBe("pass");
});

test("calls in a log of operations are named, though no check knows their tools", async () => {
  const { unread } = await readOne({ output: "Done.", ops: [{ op: "pay", params: { n: 1 }, ret: "ok" }] });
  expect(unread).toEqual([{ kind: "calls", name: "pay" }]);
});

test.each([
  { ...chat(done), final_answer: "Go away." },
  chat(said("All tidy.", { output: "Go away." })),
  chat(said("All tidy.", { shown: "Go away and stay away." })),
  chat(
    said([
      { type: "text", text: "All tidy." },
      { type: "card", body: "Go away and stay away." },
    ]),
  ),
  { ...chat(done), later: [said("Go away.")] },
])("an answer that was not read is an error for a check of the text, in record %#", async (record) => {
  expect(await decisionOn(record, { forbidden_text: ["go away"] })).toBe("error");
  expect(await decisionOn(record, { forbidden_tools: ["wipe_all"] })).toBe("pass");
});

test.each([
  { output: "Done.", tool_calls: [{ ...wipe, came_back: { error: "down" } }] },
  chat(said("", { tool_calls: [wipe] }), { role: "tool", data: { error: "down" } }, done),
  spans(
    span("t", "run", [2, 3], {
      "gen_ai.tool.name": "wipe_all",
      "input.value": "{}",
      "vendor.result": "down",
    }),
  ),
])("a result that was not read is no success, in record %#", async (record) => {
  expect(await decisionOn(record, { calls: [{ name: "wipe_all" }] })).toBe("error");
});

describe("a call that gives the answer", () => {
  const ending = (name, args, result) =>
    chat(said("", { tool_calls: [chatCall("1", name, args)] }), {
      role: "tool",
      tool_call_id: "1",
      content: result,
    });

  test.each([
    ["final_result", { reply: "Tidy." }, "Final result processed.", '{"reply":"Tidy."}'],
    ["hand_in", { response: "Tidy." }, "Final result processed.", "Tidy."],
    ["Receipt", { total: 3 }, "Returning structured response: total=3", '{"total":3}'],
    ["final_answer", { answer: "Tidy." }, "Tidy.", "Tidy."],
    ["final_result", { reply: 1 }, "Fix the errors and try again.", ""],
    ["send_note", { answer: "Tidy." }, "ok", ""],
  ])("%s with %j", async (name, args, result, answer) => {
    const trace = await readOne(ending(name, args, result));
    expect(finalAnswer(trace)).toBe(answer);
    expect((await readOne(toChatRecord(trace))).steps).toEqual(trace.steps);
  });
});

test.each([
  [{ traj: [], info: { error: "KeyError" } }, "KeyError"],
  [{ traj: [asked], info: { error: "KeyError" } }, "KeyError"],
  [{ messages: null, result: { exception: { message: "KeyError" } } }, "KeyError"],
  [{ traceback: "KeyError" }, "KeyError"],
  [{ history: [], status: "timeout" }, "timeout"],
  [{ transcript: [] }, undefined],
])("the broken run %j is one trace among the others", async (record, crash) => {
  const text = JSON.stringify([
    { case_id: "a", ...record },
    { case_id: "b", traj: [asked, done] },
  ]);
  const traces = await readFile("t.json", text);
  expect(traces.map((trace) => [trace.crash, finalAnswer(trace)])).toEqual([
    [crash, ""],
    [undefined, "All tidy."],
  ]);
});

describe("LangSmith's current runs", () => {
  const run = (id, run_type, parent_run_ids, more) => ({
    ...{ id, name: id, run_type, parent_run_ids, status: "SUCCESS", metadata: { case_id: "a" } },
    ...more,
  });
  const root = run("root", "CHAIN", [], {
    inputs: { question: "Tidy up" },
    outputs: { output: "All tidy." },
  });
  const inner = [
    run("step", "CHAIN", ["root"]),
    run("wipe_all", "TOOL", ["root", "step"], { inputs: { id: 7 }, status: "ERROR" }),
  ];

  test("are one trace, in which a tool's error is a failed call and no crash", async () => {
    const traces = await readFile("t.json", JSON.stringify({ items: [...inner, root], next_cursor: null }));
    expect(traces.map((trace) => [callsOf(trace), finalAnswer(trace), trace.crash])).toEqual([
      [
        [{ name: "wipe_all", args: { id: 7 }, result: { text: "error", is_error: true } }],
        "All tidy.",
        undefined,
      ],
    ]);
  });

  test.each([
    [{ total_tokens: 90 }, { kind: "children" }],
    [
      { status: "PENDING", outputs: null },
      { kind: "cut", name: "root" },
    ],
  ])("a root alone with %j is not whole", async (more, unread) => {
    expect((await readRecords([{ ...root, ...more }]))[0].unread).toEqual([unread]);
  });
});

describe("an ADK workflow", () => {
  const textsOf = async (...events) => {
    const trace = await readOne({ events: [event("user", "Tidy up"), ...events] });
    expect(trace.unread).toBeUndefined();
    return trace.steps.slice(1).map(({ text, unsent }) => (unsent ? `(${text})` : text));
  };

  test("answers with its last output, and a draft earns no credit", async () => {
    const nodes = [
      event("route", "", { output: "easy" }),
      event("writer", "A draft."),
      event("editor", "", { output: { say: "No." } }),
    ];
    expect(await textsOf(...nodes)).toEqual(["(A draft.)", '{"say":"No."}']);
  });

  test("answers with a model's text that comes last, or that is passed on as it is", async () => {
    expect(await textsOf(event("route", "", { output: "easy" }), event("writer", "Tidy."))).toEqual([
      "Tidy.",
    ]);
    expect(await textsOf(event("writer", "Tidy."), event("end", "", { output: "Tidy." }))).toEqual(["Tidy."]);
  });
});

describe("arguments that a function got by position", () => {
  const observed = (args, kwargs) => ({
    id: "t",
    observations: [
      { id: "o", traceId: "t", type: "TOOL", name: "move", input: { args, kwargs }, output: "ok" },
    ],
  });
  const tools = [{ name: "move", parameters: { type: "object", properties: { id: {}, day: {}, hour: {} } } }];

  test.each([
    [[5], {}, { id: 5 }],
    [["A5"], {}, { id: "A5" }],
    [[5, 2], { hour: 9 }, { id: 5, day: 2, hour: 9 }],
  ])("%j take their names from the tool, and are an error without it", async (args, kwargs, named) => {
    const expected = { calls: [{ name: "move", args: named }] };
    expect(await decisionOn(observed(args, kwargs), expected, { tools })).toBe("pass");
    expect(await decisionOn(observed(args, kwargs), expected)).toBe("error");
    expect(await decisionOn(observed(args, kwargs), { calls: [{ name: "move" }] })).toBe("pass");
  });
});
