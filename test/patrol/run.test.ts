import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { daysLike } from "../../src/commands/patrol/patrol.js";
import { allocate } from "../../src/commands/patrol/sample.js";
import { readHistory } from "../../src/store/history.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

const FIXTURE = join(import.meta.dirname, "../fixtures/formats/history-1.jsonl");

function team(config = {}) {
  const cwd = workspace();
  const configure = (more = {}) =>
    writeFiles(cwd, {
      "tiergate.yml": stringify({
        cases: "cases.jsonl",
        agent: { traces: "traces.jsonl" },
        history: "history.jsonl",
        patrol: { traces: "day.jsonl", sample: 100 },
        ...config,
        ...more,
      }),
    });
  configure();
  let day = 0;
  const again = (...flags) => tiergate(["run", "--stage", "patrol", ...flags], { cwd });
  /** A day of 400 traces, of which the first `silent` in each 100 have no output. */
  const night = (silent, more = () => ({})) => {
    day++;
    const traces = Array.from({ length: 400 }, (_, n) => ({
      scenario: n < 300 ? "chat" : "refunds",
      output: n % 100 < silent ? "" : `Done ${day}-${n}.`,
      ...more(n),
    }));
    writeFiles(cwd, { "day.jsonl": jsonl(traces) });
    return again("--json");
  };
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  return { cwd, configure, night, again, read, history: () => readHistory(join(cwd, "history.jsonl")) };
}

test("patrol is inconclusive for three nights, passes on the fourth, and blocks on a fall", async () => {
  const { night, read, history } = team();
  const verdicts = [];
  for (const silent of [2, 2, 2, 2, 40]) verdicts.push((await night(silent)).json.verdict);
  expect(verdicts).toEqual(["inconclusive", "inconclusive", "inconclusive", "pass", "block"]);
  expect(read(".tiergate/run/comment.md")).toMatch(
    /Blocked: \d+% of conversations passed, down.*400 conversations of 4 earlier runs/s,
  );
  expect(read(".tiergate/run/junit.xml")).toContain('<failure type="significant_drop"');
  expect((await history()).at(-1).patrol.scenarios).toMatchObject([
    { scenario: "chat", traces: 75 },
    { scenario: "refunds", traces: 25 },
  ]);
});

test("running again on the same export adds no evidence", async () => {
  const { night, again } = team();
  await night(2);
  for (const _ of [1, 2, 3]) await again();
  expect((await night(2)).json.reasons).toEqual([expect.stringContaining("1 of the 3 earlier runs")]);
});

test("the history starts again when the checks change", async () => {
  const { night, configure } = team();
  for (const _ of [1, 2, 3]) await night(2);
  configure({ checks: { read_only_tools: ["get_*"] } });
  expect((await night(40)).json.reasons).toEqual([
    expect.stringMatching(/0 of the 3 earlier runs.*the checks changed, which rules out 3 older runs/),
  ]);
});

test("the regression set's baseline is neither compared nor evidence of risk", async () => {
  const { cwd, night } = team({ verify: { outcome: true } });
  writeFiles(cwd, {
    "cases.jsonl": jsonl([{ id: "a", input: "Hello" }]),
    "traces.jsonl": jsonl([{ case_id: "a", output: "Hello.", outcome: true }]),
  });
  expect((await tiergate(["pin"], { cwd })).code).toBe(0);
  expect((await night(2)).json).toMatchObject({
    false_pass: { state: "unknown" },
    provenance: { baseline: null },
  });
});

test("traces that share an id each count, in their own scenario", async () => {
  const { json } = await team().night(0, () => ({ case_id: "conversation-1" }));
  expect(json).toMatchObject({ cases_used: 100, trials: 1, patrol: { population: 400 } });
  expect(json.metrics.filter(({ kind }) => kind === "scenario").map(({ cases }) => cases)).toEqual([75, 25]);
});

test.each([
  ["is cut short", '{"version":1,"ti', /history\.jsonl:2/],
  ["is from a later version", '{"version":3}', /history\.jsonl:2.*version/s],
])("a history with a line that %s is refused, and left as it is", async (_, line, message) => {
  const { cwd, night, again, read } = team();
  await night(2);
  appendFileSync(join(cwd, "history.jsonl"), line);
  const before = read("history.jsonl");
  expect(await again()).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(read("history.jsonl")).toBe(before);
});

test("an empty export exits 2, and leaves no line of history", async () => {
  const { cwd, again } = team();
  writeFiles(cwd, { "day.jsonl": "\n" });
  expect(await again()).toMatchObject({ code: 2, stderr: expect.stringContaining("no production traces") });
  expect(existsSync(join(cwd, "history.jsonl"))).toBe(false);
});

test("the sample follows traffic, gives a rare scenario a place, and never exceeds what there is", () => {
  const shares = (traffic, size) => Object.fromEntries(allocate(new Map(Object.entries(traffic)), size));
  expect(shares({ a: 6000, b: 3000, rare: 2 }, 10)).toEqual({ a: 6, b: 3, rare: 1 });
  expect(shares({ a: 4, b: 2 }, 200)).toEqual({ a: 4, b: 2 });
});

test("version 1 of the history opens whole", async () => {
  const written = readFileSync(FIXTURE, "utf8").trim().split("\n");
  expect(await readHistory(FIXTURE)).toEqual(
    written.map((line) => ({ ...JSON.parse(line), version: 2, rules: null })),
  );
});

test.each([
  { config: "other/tiergate.yml" },
  { judge_fingerprint: "other" },
  { judge_advisory: true },
  { rules: 3 },
  { checks_fingerprint: "other" },
  { thresholds: { accept: 0.9, reject: 0.4 } },
  { tiers: ["L1", "L2", "L3"] },
])("a run with %j is not compared with the others", async (change) => {
  const lines = await readHistory(FIXTURE);
  const today = lines.at(-1);
  expect([daysLike(today, lines).length, daysLike({ ...today, ...change }, lines).length]).toEqual([1, 0]);
});

test.each([
  ["within a string", Buffer.from('{"output": "Do')],
  ["within a character", Buffer.from('{"output": "订').subarray(0, -1)],
  ["before a newline", Buffer.from('{"output": "Do\n')],
])("a last line that is cut %s is left out with a warning, and no other line is", async (_, half) => {
  const { cwd, night, again } = team();
  await night(2);
  appendFileSync(join(cwd, "day.jsonl"), half);
  expect((await again("--json")).json).toMatchObject({
    patrol: { population: 400 },
    warnings: [expect.stringContaining("day.jsonl:401 is left out")],
  });
  appendFileSync(join(cwd, "day.jsonl"), '\n{"output": "Done."}\n');
  expect(await again()).toMatchObject({ code: 2, stderr: expect.stringContaining("day.jsonl:401") });
});

test("a scenario_field that no trace has is named, with the fields that they have", async () => {
  const { night } = team({ patrol: { traces: "day.jsonl", scenario_field: "intnet" } });
  expect((await night(2, () => ({ intent: "chat" }))).json.warnings).toEqual([
    expect.stringMatching(/"intnet", which is patrol.scenario_field.*intent/),
  ]);
  expect((await night(2, () => ({ intnet: "chat" }))).json.warnings).toEqual([]);
});
