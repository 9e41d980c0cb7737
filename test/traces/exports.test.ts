import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readReply } from "../../src/agent/reply.js";
import { callsOf, finalAnswer } from "../../src/domain/trace.js";
import { call, calls, says, user } from "../support/builders.js";
import { ROOT } from "../support/bundle.js";
import { tiergate } from "../support/cli.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { STEPS } from "./conversation.js";
import { EXPORTS } from "./exports.js";
import { chatCall, readFile, readOne, readRecords, span, tracesIn } from "./read.js";

const folder = join(ROOT, "test/fixtures/exports");
const byCase = (traces) => traces.toSorted((a, b) => b.case_id.localeCompare(a.case_id));
const withoutAgents = (steps) => steps.map(({ agent, ...step }) => step);
const question = { role: "user", content: "Hi" };

// The right values are those of the scripted model and tools in bench/record.
const RECORDED = [
  "adk-sessions.jsonl",
  "inspect-log.json.gz",
  "langsmith-langgraph.jsonl.gz",
  "langsmith-nested.jsonl",
  "mlflow2-langgraph.jsonl.gz",
  "mlflow2-openai.jsonl",
  "mlflow3-langgraph.jsonl.gz",
  "mlflow3-openai.jsonl",
  "phoenix-api.json.gz",
  "phoenix-table.jsonl.gz",
];

describe.each(RECORDED)("the recording %s", (name) => {
  test("has each case's question, calls, results, failure, answer, tokens and model", async () => {
    const [trip, soldOut, ...others] = byCase(await tracesIn(join(folder, name)));
    const has = (text) => expect.stringContaining(text);
    const weather = calls(
      call("get_weather", { city: "Paris" }, has("21 C")),
      call("get_weather", { city: "Oslo" }, has("9 C")),
    );
    const booking = (...rest) => ({ ...calls(call("book_trip", ...rest)), text: "Paris is warmer." });
    // A session of the ADK does not hold the instructions.
    const system = name.startsWith("adk") ? [] : [{ role: "system", text: "You plan trips.", calls: [] }];
    expect(withoutAgents(trip.steps)).toEqual([
      ...system,
      user("Book two nights in the warmer of Paris and Oslo."),
      weather,
      booking({ city: "Paris", nights: 2 }, has("Booked")),
      says("I booked two nights in Paris."),
    ]);
    expect(withoutAgents(soldOut.steps).slice(-2)).toEqual([
      booking({ city: "Paris", nights: 9 }, has("No rooms left"), true),
      says("Paris has no rooms."),
    ]);
    const facts = ({ case_id, usage, model, crash, unread }) => [case_id, usage.tokens, model, crash, unread];
    expect([trip, soldOut, ...others].map(facts)).toEqual([
      ["trip", 300, "scripted", undefined, undefined],
      ["sold-out", 300, "scripted", undefined, undefined],
    ]);
  });

  test("gives init its cases, and patrol its traces by scenario", async () => {
    const cwd = workspace({ [name]: readFileSync(join(folder, name)) });
    const { json } = await tiergate(["init", "--traces", name, "--json"], { cwd });
    expect(json.drafted).toMatchObject({ cases: 2, traces: 2 });
    const config = {
      cases: "tiergate.cases.jsonl",
      agent: { traces: name },
      patrol: { scenario_field: "case_id" },
    };
    writeFiles(cwd, { "tiergate.yml": JSON.stringify(config) });
    await tiergate(["run", "--stage", "patrol", "--out", "out"], { cwd });
    const decided = readFileSync(join(cwd, "out/decisions.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
    expect(decided.map(({ scenario }) => scenario).sort()).toEqual(["sold-out", "trip"]);
  });
});

test.each(Object.keys(EXPORTS))("one conversation has the same steps and case as %s", async (name) => {
  for (const traces of [
    await readRecords(EXPORTS[name]),
    await readFile("t.json", JSON.stringify(EXPORTS[name], null, 1)),
  ]) {
    expect(traces.map(({ case_id, steps, unread }) => [case_id, steps, unread])).toEqual([
      ["a", STEPS, undefined],
    ]);
  }
});

test("Phoenix's table may be written by column", async () => {
  const text = gunzipSync(readFileSync(join(folder, "phoenix-table.jsonl.gz"))).toString();
  const rows = text.trim().split("\n").map(JSON.parse);
  const column = (key) => Object.fromEntries(rows.map((row) => [row["context.span_id"], row[key]]));
  const table = Object.fromEntries(Object.keys(rows[0]).map((key) => [key, column(key)]));
  const steps = (traces) => byCase(traces).map((trace) => trace.steps);
  expect(steps(await readFile("t.json", JSON.stringify(table)))).toEqual(steps(await readRecords(rows)));
});

describe("a LangSmith run", () => {
  const run = {
    id: "r",
    trace_id: "r",
    run_type: "chain",
    start_time: "2026-01-01T00:00:00",
    inputs: { question: "Hi" },
  };

  test("whose children were not exported is read, with a warning", async () => {
    expect(await readOne({ ...run, outputs: { output: "Yes" }, child_run_ids: ["c"] })).toMatchObject({
      steps: [user("Hi"), says("Yes")],
      unread: [{ kind: "children" }],
    });
  });

  test("that failed is a crash, and one with no end took an unknown time", async () => {
    expect(await readOne({ ...run, error: "Boom" })).toMatchObject({ crash: "Boom" });
    expect((await readOne(run)).usage).toEqual({});
  });

  test("with a parent and no trace id is refused", async () => {
    await expect(readOne({ ...run, trace_id: undefined, parent_run_id: "p" })).rejects.toThrow(
      'no "trace_id"',
    );
  });
});

test("any-agent's answer is its final output where a tool ended the run", async () => {
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "finish",
    "gen_ai.tool.args": '{"n":1}',
    "gen_ai.output": "ok",
  };
  const trace = await readOne({ spans: [span("t", null, [0, 1], attributes)], final_output: { total: 5 } });
  expect(trace.steps).toEqual([calls(call("finish", { n: 1 })), says('{"total":5}')]);
});

test("an ADK session leaves out the pieces of a stream, and an error at its end is a crash", async () => {
  const event = (author, text, more) => ({
    author,
    invocationId: "i",
    content: { parts: [{ text }] },
    ...more,
  });
  const events = [
    event("user", "Hi"),
    event("a", "Ye", { partial: true }),
    event("a", "Yes"),
    { author: "a", errorCode: "SAFETY" },
  ];
  expect(await readOne({ events })).toMatchObject({
    steps: [user("Hi"), { text: "Yes", agent: "a" }],
    crash: "SAFETY",
  });
});

describe("an Inspect log", () => {
  const messages = [question, { role: "assistant", content: "attachment://k" }];
  const sample = { id: 7, epoch: 1, target: "", messages, attachments: { k: "Yes" } };
  const read = (...samples) => readFile("log.json", JSON.stringify({ eval: { task: "t" }, samples }));

  test("has a trial for each epoch, and a crash for a sample's error", async () => {
    expect(await read({ ...sample, epoch: 2, error: { message: "Boom" } }, sample)).toMatchObject([
      { case_id: "7", trial: 1, crash: "Boom" },
      { case_id: "7", trial: 0, steps: [user("Hi"), says("Yes")] },
    ]);
  });

  test("has a sub-agent's calls, and not a scorer's", async () => {
    const ran = (name) => ({ event: "tool", id: name, function: name, arguments: {}, result: "ok" });
    const events = [ran("refund"), ran("submit"), { event: "span_begin", type: "scorers" }, ran("grade")];
    expect((await read({ ...sample, events }))[0].steps).toEqual([
      user("Hi"),
      calls(call("refund")),
      says("Yes"),
    ]);
  });

  test("has the answer that was submitted", async () => {
    expect(finalAnswer((await read({ ...sample, output: { completion: "42" } }))[0])).toBe("42");
  });

  test("without samples is refused", async () => {
    await expect(read()).rejects.toThrow("has no samples");
  });
});

describe("promptfoo's results", () => {
  const row = { promptIdx: 0, prompt: { raw: "Sum?" }, testCase: { description: "A sum" }, success: false };
  const read = (...results) => readFile("r.json", JSON.stringify({ results: { results } }));

  test("have a crash where the provider failed, and none where an assertion did", async () => {
    const [asserted, failed] = await read(
      { ...row, response: { output: "64" }, failureReason: 1, error: "Expected 65" },
      { ...row, failureReason: 2, error: "Timed out" },
    );
    expect([asserted.case_id, asserted.steps, asserted.crash]).toEqual([
      "a-sum",
      [user("Sum?"), says("64")],
      undefined,
    ]);
    expect(failed.crash).toBe("Timed out");
  });

  test("have the calls in an output", async () => {
    const [trace] = await read({ ...row, response: { output: [chatCall("x", "add", { n: 1 })] } });
    expect(callsOf(trace)).toEqual([{ name: "add", args: { n: 1 } }]);
  });

  test("of several prompts are refused", async () => {
    await expect(read(row, { ...row, promptIdx: 1 })).rejects.toThrow("several prompts or providers");
  });
});

test("each action of SWE-agent is a call of its command", async () => {
  const trace = await readOne({
    trajectory: [{ thought: "Tidy up.", action: "rm a.txt\n", observation: "Gone" }],
    history: [
      { ...question, is_demo: true },
      question,
      { role: "assistant", content: "Tidy up.", action: "rm a.txt" },
    ],
  });
  expect(trace.steps).toEqual([
    user("Hi"),
    { ...calls(call("rm", { command: "rm a.txt" }, "Gone")), text: "Tidy up." },
  ]);
});

test("an agent may reply with an export", () => {
  for (const records of Object.values(EXPORTS)) {
    const value = records.length === 1 ? records[0] : records;
    expect(readReply({ text: JSON.stringify(value) }, "a").steps).toEqual(STEPS);
  }
});
