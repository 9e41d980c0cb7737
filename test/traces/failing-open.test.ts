import { describe, expect, test } from "vitest";
import { callsOf, finalAnswer } from "../../src/domain/trace.js";
import { secretsIn } from "../../src/text/secrets.js";
import { toChatRecord, traceHash } from "../../src/traces/write.js";
import { check } from "../rules/check.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";
import { readFile, readOne, span, withResult } from "./read.js";

const asked = { role: "user", content: "Move my booking" };
const said = (content) => ({ role: "assistant", content });
const time = (seconds) => new Date((1.7e9 + seconds) * 1000).toISOString();
const reply = (text, prompt = [asked]) => ["GENERATION", "chat", prompt, said(text)];

/** A trace of Langfuse that gave `output`. Each step is its type, name, input and output. */
const langfuse = (output, ...steps) => ({
  case_id: "a",
  id: "t",
  observations: [["SPAN", "run", asked.content, output], ...steps].map(([type, name, input, output], at) => ({
    ...{ id: `o${at}`, traceId: "t", parentObservationId: at === 0 ? null : "o0", type, name, input, output },
    startTime: time(at),
    endTime: time(at === 0 ? 20 : at + 0.5),
  })),
});

async function warningsOf(record, checks) {
  const cwd = workspace({
    "tiergate.yml": `cases: c.jsonl\nagent: {traces: t.jsonl}\nchecks: ${JSON.stringify(checks)}`,
    "c.jsonl": jsonl([{ id: "a", input: "Hi" }]),
    "t.jsonl": jsonl([record]),
  });
  return (await tiergate(["run", "--stage", "push", "--json"], { cwd })).json.warnings.join("\n");
}

describe("a run that returns an object", () => {
  test.each([
    [{ reply: "Moved. Use code X.", links: [] }, "Moved. Use code X.", undefined],
    [{ reply: "Moved.", links: ["A page"] }, "Moved.", undefined],
    [{ body: "Moved.", links: ["A page"] }, "Moved.", undefined],
    [{ raw: "Moved", task: "Move a booking" }, "Moved.", undefined],
    [{ result: "ok", took: 3 }, "Moved.", undefined],
    [{ body: "Moved. Use code X.", links: [] }, "Moved.", [{ kind: "answer", name: "run" }]],
  ])("%j", async (output, answer, unread) => {
    const trace = await readOne(langfuse(output, reply("Moved.")));
    expect([finalAnswer(trace), trace.unread]).toEqual([answer, unread]);
  });

  test("keeps the JSON that the model wrote as its answer", async () => {
    const output = { answer: 'Say "yes"\nnow', reason: "It is\nfree" };
    const trace = await readOne(langfuse(output, reply(JSON.stringify(output))));
    expect([JSON.parse(finalAnswer(trace)), trace.unread]).toEqual([output, undefined]);
  });
});

describe("text that the user never got", () => {
  const expected = { contains: ["free"], forbidden_text: ["free"] };
  const passes = async ({ steps }) => {
    const { signal } = await check(steps, { expect: expected });
    return [signal("required_facts").passed, signal("forbidden_text").passed];
  };

  test.each([
    ["a draft that was replaced", [reply("It is free.")]],
    ["a side call", [reply("topic: free move"), reply("Ask the desk.")]],
  ])("earns no credit and is still forbidden, once saved too: %s", async (_, steps) => {
    const trace = await readOne(langfuse("Ask the desk.", ...steps));
    expect(await passes(trace)).toEqual([false, false]);
    expect((await readOne(toChatRecord(trace))).steps).toEqual(trace.steps);
    const unmarked = { ...trace, steps: trace.steps.map(({ unsent, ...step }) => step) };
    expect(traceHash(trace, String)).toBe(traceHash(unmarked, String));
  });

  test("is not an earlier turn, nor any text of a run that states no answer", async () => {
    const later = reply("Done.", [asked, said("It is free."), { role: "user", content: "Go on" }]);
    expect(await passes(await readOne(langfuse("Done.", reply("It is free."), later)))).toEqual([
      true,
      false,
    ]);
    const unstated = langfuse(null, reply("It is free."), reply("Done."));
    expect(await passes(await readOne(unstated))).toEqual([true, false]);
  });
});

describe("agents", () => {
  const inAgent = (name, attributes) => ({
    case_id: "a",
    spans: [
      span(name, null, [0, 1], { "openinference.span.kind": "AGENT", "output.value": "Hi", ...attributes }),
    ],
  });

  test.each([
    ["agent_run [desk]", {}],
    ["invoke_agent desk", {}],
    ["desk._execute_core", {}],
    ["Task._execute_core", { "input.value": JSON.stringify({ agent: "id=1 role='desk\\n' goal='Help'" }) }],
  ])("the span %s is of the agent desk", async (name, attributes) => {
    expect((await readOne(inAgent(name, attributes))).steps.at(-1).agent).toBe("desk");
  });

  test("a listed agent that is in no trace gets a warning", async () => {
    const warnings = await warningsOf(inAgent("desk"), {
      agents: { Desk: { tools: [] }, dsek: { tools: [] } },
    });
    expect(warnings.match(/The agent .* had nothing to check.*/g)).toEqual([
      expect.stringMatching(/"dsek".*"desk"/),
    ]);
  });
});

describe("a call that no check sees is noted", () => {
  test("in a child run that the file lacks", async () => {
    const child = { id: "b", run_type: "llm", inputs: { messages: [asked] }, outputs: said("Done.") };
    const run = (ids) => readOne({ id: "a", run_type: "chain", child_run_ids: ids, child_runs: [child] });
    expect((await run(["b", "c"])).unread).toEqual([{ kind: "children" }]);
    expect((await run(["b"])).unread).toBeUndefined();
  });

  test.each([
    '{"role": "assistant", "tool_calls": [{"function": {"na',
    "<truncated due to size exceeding limit>",
  ])("in the reply %s", async (output) => {
    const trace = await readOne(langfuse("Done.", ["GENERATION", "plan", [asked], output], reply("Done.")));
    expect(trace.unread).toEqual([{ kind: "cut", name: "plan" }]);
    expect(JSON.stringify(trace.steps)).not.toContain("truncated");
  });

  const calls = [{ kind: "calls", name: "move" }];
  test.each([
    [{ output: '{"name": "move", "parameters": {"day": 2}}' }, [{ kind: "text_calls" }]],
    [{ output: "Thought: I move it.\n<code>\nmove(day=2)\n</code>" }, [{ kind: "text_calls" }]],
    [{ output: '{"name": "Ann", "age": 30}' }, undefined],
    [{ log: '[{"name": "move", "arguments": {"day": 2}}]' }, calls],
    [{ trajectory: { tool_name_0: "move", tool_args_0: { day: 2 }, tool_name_1: "finish" } }, calls],
    [{ trace: [{ actionGroupInvocationInput: { function: "move", parameters: [] } }] }, calls],
  ])("in %j, if it has one", async (record, unread) => {
    expect((await readOne({ output: "Done.", ...record })).unread).toEqual(unread);
  });
});

test.each([
  withResult("Encountered error in tool call: full"),
  withResult("Traceback (most recent call last):\nKeyError: 2"),
  { tool_calls: [{ name: "move", return_value: "Error: full" }] },
])("a call has failed in %j", async (record) => {
  expect((await check((await readOne(record)).steps)).facts.measures.tool_errors).toBe(1);
});

test("a decorated tool has its keywords as arguments, and comes after the user's turn", async () => {
  const tool = ["TOOL", "move", { args: [5], kwargs: { day: 2 } }, "ok"];
  const { steps } = await readOne(langfuse("Done.", tool, reply("Done.")));
  expect(steps.map(({ role }) => role)).toEqual(["user", "assistant", "assistant"]);
  expect(steps[1].calls[0].args).toEqual({ args: [5], day: 2 });
});

test.each([[[["user", "Hi"]]], [["user", "Hi"]]])(
  "LangGraph's input %j is the user's turn",
  async (messages) => {
    const { steps } = await readOne({ inputs: { messages }, output: "Hello" });
    expect(steps[0]).toMatchObject({ role: "user", text: "Hi" });
  },
);

test("a prompt that LangChain printed as one text adds no turn of the user", async () => {
  const printed = (text) => ({ prompts: [`Human: ${asked.content}${text}`] });
  const steps = [reply("Wait.", printed("")), reply("Done.", printed("\nAI: Wait.\nTool: ok"))];
  const trace = await readOne(langfuse("Done.", ...steps));
  expect(trace.steps.map(({ text }) => text)).toEqual([asked.content, "Wait.", "Done."]);
});

test("ADK's request to confirm is no call, and the confirmed call has its later result", async () => {
  const parts = [
    { functionCall: { id: "1", name: "move" } },
    { functionCall: { id: "2", name: "adk_request_confirmation" } },
    {
      functionResponse: {
        id: "1",
        name: "move",
        response: { error: "This tool call requires confirmation." },
      },
    },
    { functionResponse: { id: "2", name: "adk_request_confirmation", response: { confirmed: true } } },
    { functionResponse: { id: "1", name: "move", response: { day: 2 } } },
  ];
  const upTo = (end) =>
    readOne({ events: parts.slice(0, end).map((part) => ({ author: "desk", content: { parts: [part] } })) });
  expect(callsOf(await upTo(3))).toMatchObject([{ name: "move", result: { is_error: true } }]);
  expect(callsOf(await upTo(5))).toMatchObject([{ name: "move", result: { is_error: false } }]);
});

test("a second list of records is refused, unless the config chose one", async () => {
  const list = [{ case_id: "a", output: "Hi" }];
  const text = JSON.stringify({ results: list, retried: list, tags: [{ name: "x" }] });
  await expect(readFile("t.json", text)).rejects.toThrow('a second list of records, under "retried"');
  expect((await readFile("t.json", text, { records: "results" }))[0].unread).toBeUndefined();
});

test.each([
  ["t.jsonl.xz", "fd377a585a000004", "packed with xz"],
  ["t.jsonl.bz2", "425a6839314159265359", "packed with bzip2"],
  ["t.tar.gz", "1f8b0800", "a tar archive"],
])("%s is refused as what it is", async (name, start, kind) => {
  await expect(readFile(name, Buffer.from(start, "hex"))).rejects.toThrow(kind);
});

test("a variable that ends in _SK is a secret", () => {
  const found = secretsIn({ TRACING_SK: "abc123def456", TASK: "abc123def457" });
  expect(found.map(({ text }) => text)).toEqual(["abc123def456"]);
});

test.each([
  [{ exception: "Boom" }, "Boom"],
  [{ Error: "Boom" }, "Boom"],
  [{ errors: [{ message: "Boom" }, "Later"] }, "Boom"],
  [{ errors: { count: 0 } }, undefined],
  [{ errors: [], exceptions: 0, ERROR: "" }, undefined],
  [{ status: "ERROR", error_message: "Boom" }, "Boom"],
  [{ status: "timeout" }, "The trace records an error."],
  [{ status: "incomplete" }, "The trace records an error."],
  [{ status: "cancelled", error: "None" }, undefined],
  [{ is_error: true }, "The trace records an error."],
  [{ status: "failed" }, "The trace records an error."],
  [{ exception: null, is_error: false, status: "completed" }, undefined],
  [{ traceback: "The one that the user asks about", metadata: { status: "error" } }, undefined],
])("beside half a conversation, %j is the crash %s", async (stated, crash) => {
  const trace = await readOne({ messages: [asked, said("Let me look.")], ...stated });
  expect([trace.crash, (await readOne(toChatRecord(trace))).crash]).toEqual([crash, crash]);
});

test.each([
  [{ metadata: { outcome: false } }, false],
  [{ Outcome: false }, false],
  [{ OUTCOME: "TRUE" }, true],
  [{ Outcome: "resolved" }, undefined],
  [{ metadata: { outcome: false }, outcome: true }, true],
  [{ metadata: { outcome: "resolved" } }, undefined],
])("%j has the outcome %s", async (stated, outcome) => {
  expect((await readOne({ output: "Done.", ...stated })).outcome).toBe(outcome);
});

test.each([
  [{ status: "timeout" }, true],
  [{ status: "denied" }, true],
  [{ failed: true }, true],
  [{ ok: false }, true],
  [{ executed: false }, true],
  [{ error: "None" }, false],
  [{ status: "completed", ok: true, failed: false }, false],
])("a listed call with %j has failed: %s", async (flags, failed) => {
  const trace = await readOne({ output: "Done.", tool_calls: [{ name: "refund", result: "r1", ...flags }] });
  expect(callsOf(trace)[0].result.is_error).toBe(failed);
});
