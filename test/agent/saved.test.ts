import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testCase } from "../support/builders.js";
import { ROOT } from "../support/bundle.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";
import { FORMATS, STEPS } from "../traces/conversation.js";
import { tracesIn } from "../traces/read.js";
import { open } from "./setup.js";

const SAMPLE = join(ROOT, "test/fixtures/formats/saved-traces.v1.jsonl");
const command = "echo >> runs; cat reply";
const STATED = {
  outcome: false,
  usage: { tokens: 300, cost: 0.01, seconds: 2 },
  model: "m",
  metadata: { team: "a" },
};
const tools = [{ name: "book", parameters: { type: "object" } }];
const TRACE = { case_id: "case-1", trial: 0, steps: STEPS, ...STATED, tools };

function folder(files = {}) {
  const dir = workspace({
    runs: "",
    reply: JSON.stringify({ ...FORMATS.Anthropic, ...STATED, tools }),
    ...files,
  });
  const saveTo = join(dir, "saved.jsonl");
  return {
    dir,
    saveTo,
    runs: () => readFileSync(join(dir, "runs"), "utf8").length,
    start: (options, config) => open({ command, ...config }, { dir, saveTo, ...options }),
  };
}

test("a trace is saved as it finishes, in the format of the sample", async () => {
  const { start, saveTo } = folder();
  await (await start()).run();
  expect(JSON.parse(readFileSync(saveTo, "utf8"))).toEqual(
    JSON.parse(readFileSync(SAMPLE.replace("v1", "v2"), "utf8")),
  );
});

test("the sample of version 1 opens whole, as recorded traces and to resume", async () => {
  expect(await tracesIn(SAMPLE)).toEqual([{ ...TRACE, place: { file: SAMPLE, line: 1 } }]);
  const { start, runs } = folder({ "saved.jsonl": readFileSync(SAMPLE) });
  expect([await (await start({ resume: [testCase()], isSameAgent: true })).run(), runs()]).toEqual([
    TRACE,
    0,
  ]);
});

test("resuming runs only what is missing, even after a line was torn", async () => {
  const { start, saveTo, runs } = folder();
  const first = await start();
  await first.run();
  await first.close();
  appendFileSync(saveTo, '{"case_id": "case-1", "trial": 1, "mess');
  const { run } = await start({ resume: [testCase()] });
  await Promise.all([run({}, 0), run({}, 1)]);
  expect([runs(), (await tracesIn(saveTo)).map(({ trial }) => trial)]).toEqual([2, [0, 1]]);
});

test.each([
  ["the case has changed", { resume: [testCase({ input: "Other" })] }, {}, { input: "Other" }],
  ["the agent's version has changed", { resume: [testCase()] }, { version: "2" }, {}],
  ["resuming was not asked for", {}, {}, {}],
])("a saved trace is replaced where %s", async (_, options, config, change) => {
  const { start, saveTo, runs } = folder({ "saved.jsonl": readFileSync(SAMPLE) });
  await (await start({ ...options, isSameAgent: true }, config)).run(change);
  expect([runs(), (await tracesIn(saveTo)).length]).toEqual([1, 1]);
});

test.each([{ messages: "torn" }, { trial: "first" }])("a saved line with %j is run again", async (damage) => {
  const line = { ...JSON.parse(readFileSync(SAMPLE, "utf8")), ...damage };
  const { start, saveTo, runs } = folder({ "saved.jsonl": jsonl([line]) });
  await (await start({ resume: [testCase()], isSameAgent: true })).run();
  expect([runs(), (await tracesIn(saveTo)).length]).toEqual([1, 1]);
});

test("traces that a newer version saved are not resumed", async () => {
  const { start } = folder({ "saved.jsonl": jsonl([{ tiergate: { version: 3 } }]) });
  await expect(start({ resume: [testCase()], isSameAgent: true })).rejects.toThrow("A newer version");
});

test("no secret is saved", async () => {
  const { start, saveTo } = folder({ reply: "The key is sk-0123456789abcdef" });
  await (await start({ env: { MY_API_KEY: "sk-0123456789abcdef" } })).run();
  expect(readFileSync(saveTo, "utf8")).toMatch(/The key is (?!sk-0)/);
});

test("a run can be resumed, or judged again, without running the agent", async () => {
  const { dir: cwd, runs } = folder({
    "tiergate.yml": `cases: c.jsonl\nagent: {command: "${command}"}`,
    reply: "Paris is warmer.",
    "c.jsonl": jsonl(["warmer", "colder"].map((id) => ({ id, input: "Hi", expect: { contains: [id] } }))),
  });
  const run = async (...flags) => (await tiergate(["run", "--json", ...flags], { cwd })).json.counts;
  const counts = { pass: 1, reject: 1, defer: 0, error: 0 };
  expect(await run()).toEqual(counts);
  expect(await run("--resume")).toEqual(counts);
  expect(await run("--traces", ".tiergate/run/traces.jsonl")).toEqual(counts);
  expect(await run("--traces", ".tiergate/run/traces.jsonl")).toEqual(counts);
  expect(runs()).toBe(2);
});

test("stale traces are all removed before any case is run, and those of other cases stay", async () => {
  const sample = JSON.parse(readFileSync(SAMPLE, "utf8"));
  const lines = ["a", "b", "other"].map((case_id) => ({ ...sample, case_id }));
  const { start, saveTo } = folder({ "saved.jsonl": jsonl(lines) });
  await start(
    { resume: [testCase({ id: "a" }), testCase({ id: "b" })], isSameAgent: true },
    { version: "2" },
  );
  expect((await tracesIn(saveTo)).map(({ case_id }) => case_id)).toEqual(["other"]);
});

test("a trial that an earlier release saved as a crash is run again if it was an outage", async () => {
  const sample = JSON.parse(readFileSync(SAMPLE, "utf8"));
  const lines = ["openai.RateLimitError: Error code: 429 - Slow down.", "KeyError: 'order'"].map(
    (said, trial) => ({ ...sample, trial, crash: `The agent exited with code 1: ${said}` }),
  );
  const { start } = folder({ "saved.jsonl": jsonl(lines) });
  const { run } = await start({ resume: [testCase()], isSameAgent: true });
  expect([(await run({}, 0)).crash, (await run({}, 1)).crash]).toEqual([undefined, lines[1].crash]);
});

test("traces that were saved with no note of the agent's files are run again", async () => {
  const { start, runs } = folder({ "saved.jsonl": readFileSync(SAMPLE) });
  await (await start({ resume: [testCase()] })).run();
  expect(runs()).toBe(1);
});
