import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readCases } from "../../src/cases/read.js";
import { readTable } from "../../src/io/table.js";
import { isLongAndTooDeep, LIMITS } from "../../src/text/limits.js";
import { says } from "../support/builders.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";
import { readFile, readOne, readRecords, tracesIn } from "./read.js";

const RECORDS = [
  { case_id: "a", output: "北京" },
  { case_id: "b", output: "Yes" },
];

test.each([
  ["t.jsonl", `\uFEFF${jsonl(RECORDS).replaceAll("\n", "\r\n\r\n")}`],
  ["t.log", jsonl(RECORDS).trim()],
  ["t.JSON", JSON.stringify(RECORDS, null, 2)],
  ["t.json", JSON.stringify({ traces: RECORDS })],
  ["t.json", RECORDS.map((record) => JSON.stringify(record, null, 2)).join("\n")],
])("%s may hold %j", async (name, text) => {
  expect(await readFile(name, text)).toMatchObject([
    { case_id: "a", trial: 0, steps: [says("北京")] },
    { case_id: "b", trial: 0, steps: [says("Yes")] },
  ]);
});

test("an error names the line of its trace, in JSON too", async () => {
  const text = `[\n${JSON.stringify(RECORDS[0])},\n{"case_id": "b"}\n]`;
  await expect(readFile("t.json", text)).rejects.toThrow("t.json:3: This is not a trace");
  await expect(readFile("t.jsonl", `${jsonl(RECORDS)}{"case_id"`)).rejects.toThrow(
    "t.jsonl:3: This is not valid JSON",
  );
});

test.each([
  ['"case_id": "007"', "case_id", "007"],
  ['"case_id": "e\u0301"', "case_id", "é"],
  ['"case_id": 1.10', "case_id", "1.10"],
  ['"case_id": 1234567890123456789', "case_id", "1234567890123456789"],
  ['"metadata": {"case_id": "a"}', "case_id", "a"],
  ['"info": {"task": {"id": 7}}', "info.task.id", "7"],
  ['"x": 1', "$file", "refund-1"],
])("with %s and the setting %s, the case is %s", async (fields, case_id, id) => {
  expect(await readFile("refund-1.jsonl", `{${fields}, "output": ""}`, { case_id })).toMatchObject([
    { case_id: id },
  ]);
});

test("only a production trace needs no case id", async () => {
  const records = [{ id: "r1", output: "" }, { output: "" }];
  await expect(readRecords(records)).rejects.toThrow("set agent.case_id");
  const traces = await readRecords(records, {}, { production: true });
  expect(traces.map(({ case_id }) => case_id)).toEqual(["r1", "traces.jsonl:2"]);
});

describe("trials", () => {
  const lines = (...trials) => jsonl(trials.map((trial) => ({ ...RECORDS[0], trial })));

  test("are numbered where they are left out, or where another file has taken the number", async () => {
    const dir = workspace({ "a.jsonl": lines("2", undefined), "b.jsonl": lines(0, 2) });
    const traces = await tracesIn([join(dir, "a.jsonl"), join(dir, "b.jsonl")]);
    expect(traces.map(({ trial }) => trial)).toEqual([2, 0, 1, 3]);
  });

  test("may not be stated twice in a file, or be anything but whole numbers", async () => {
    await expect(readFile("t.jsonl", lines(0, 0))).rejects.toThrow(
      ':2: Trial 0 of case "a" is already in this file, line 1',
    );
    await expect(readFile("t.jsonl", lines(-1))).rejects.toThrow("not a whole number");
  });
});

test("a trace keeps its outcome, usage, model and tools, and unknown fields as metadata", async () => {
  const trace = await readOne({
    output: "Yes",
    outcome: "FALSE",
    usage: { input_tokens: 5, output_tokens: 2, cache_read_input_tokens: 10, cost: 0.25 },
    latency_ms: 1500,
    model: "m",
    tools: [{ name: "refund", input_schema: { type: "object" } }],
    metadata: '{"team": "a"}',
  });
  expect(trace).toMatchObject({
    outcome: false,
    usage: { tokens: 17, cost: 0.25, seconds: 1.5 },
    model: "m",
  });
  expect(trace.tools).toEqual([{ name: "refund", parameters: { type: "object" } }]);
  expect(trace.metadata).toEqual({ team: "a", latency_ms: 1500 });
});

test.each([
  [{ error: "Timed out" }, "Timed out"],
  [
    { request: { messages: [{ role: "user", content: "Hi" }] }, response: { error: { message: "Busy" } } },
    "Busy",
  ],
  [{ output: "Yes", error: null }, undefined],
  [{ output: "Yes", error: {} }, undefined],
])("the crash of %j is %s", async (record, crash) => {
  expect((await readOne(record)).crash).toBe(crash);
});

describe("past a limit", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

  test("of size, a trace is refused", async () => {
    const line = JSON.stringify({ case_id: "a", output: "x".repeat(LIMITS.traceBytes) });
    await expect(readFile("t.jsonl", line)).rejects.toThrow("t.jsonl:1: The line is over the limit of 32 MB");
  });

  test.each(["t.jsonl", "t.json"])("of nesting, %s is refused", async (name) => {
    await expect(readFile(name, `{"case_id": "a", "output": ${nested(100_000)}}`)).rejects.toThrow(
      "nests over 200",
    );
  });

  test("of nesting, a long text is known before it is parsed, and brackets in its strings do not count", () => {
    const long = JSON.stringify(`"${"[".repeat(2 ** 20)}\\`);
    const inside = (depth) => "[".repeat(depth) + long + "]".repeat(depth);
    expect([inside(200), inside(201), `[${long},${nested(200)}]`].map(isLongAndTooDeep)).toEqual([
      false,
      true,
      true,
    ]);
  });

  test("of nesting, arguments are the agent's fault", async () => {
    const { steps } = await readOne({ tool_calls: [{ name: "a", arguments: nested(100_000) }] });
    expect(steps[0].calls[0].args_error).toContain("nest over 200");
  });
});

describe("records under a key", () => {
  const read = (value, records) => readFile("t.json", JSON.stringify(value), { records });

  test.each([
    ["simulations", { simulations: RECORDS }],
    ["run.samples", { run: { samples: RECORDS } }],
    ["suites.runs", { suites: RECORDS.map((record) => ({ runs: [record] })) }],
  ])("such as %s are read with the setting, which the error names", async (records, value) => {
    await expect(read(value)).rejects.toThrow(`under "${records}", set agent.records`);
    expect(await read(value, records)).toMatchObject([{ case_id: "a" }, { case_id: "b" }]);
  });

  test("need not be in every file, and may take their case from beside the list", async () => {
    expect(await read(RECORDS, "simulations")).toHaveLength(2);
    expect(await read({ case_id: "a", tries: [{ output: "1" }, { output: "2" }] }, "tries")).toMatchObject([
      { case_id: "a", trial: 0 },
      { case_id: "a", trial: 1 },
    ]);
    await expect(read({ other: 1 }, "tries")).rejects.toThrow('It has no "tries"');
  });
});

describe("a packed file", () => {
  test.each([
    ["t.jsonl.gz", jsonl(RECORDS)],
    ["t.JSON.GZ", JSON.stringify(RECORDS, null, 1)],
  ])("such as %s is read", async (name, text) => {
    expect(await readFile(name, gzipSync(text))).toMatchObject([{ steps: [says("北京")] }, { case_id: "b" }]);
    expect(await readFile(name, gzipSync(text), { case_id: "$file" })).toMatchObject([
      { case_id: "t" },
      { case_id: "t" },
    ]);
  });

  test("of several chunks and members is read whole", async () => {
    const stored = gzipSync(jsonl([{ case_id: "a", output: "x".repeat(3 * 2 ** 20) }]), { level: 0 });
    const traces = await readFile("t.jsonl.gz", Buffer.concat([stored, gzipSync(jsonl(RECORDS))]));
    expect(traces.map(({ steps }) => steps[0].text.length)).toEqual([3 * 2 ** 20, 2, 3]);
  });

  test("of cases or of a table is read", async () => {
    const dir = workspace({
      "c.yaml.gz": gzipSync("- {id: a, input: Hi}"),
      "t.csv.gz": gzipSync("id,n\na,1"),
    });
    expect(await readCases(["c.yaml.gz"], dir)).toMatchObject([{ id: "a" }]);
    expect((await readTable(join(dir, "t.csv.gz"), { required: ["id"] })).rows).toMatchObject([
      { values: { n: "1" } },
    ]);
  });

  const bomb = Buffer.concat(Array(257).fill(gzipSync(Buffer.alloc(2 ** 20, "x"))));
  test.each([
    ["t.jsonl.gz", "over the limit of 32 MB", bomb],
    ["t.json.gz", "over the limit of 256 MB", bomb],
    ["t.jsonl.gz", "damaged or cut short", gzipSync(jsonl(RECORDS)).subarray(0, -5)],
    ["t.zip", "This is a zip archive", "PK\x03\x04\n"],
    ["t.json", "This is a zip archive", "PK\x03\x04"],
    ["t.eval", "inspect log convert", "PK\x03\x04"],
  ])("%s is refused: %s", async (name, message, bytes) => {
    await expect(readFile(name, bytes)).rejects.toThrow(message);
  });
});

describe("a copy of a file", () => {
  const text = jsonl([RECORDS[0], RECORDS[0]]);

  test.each(["run --stage push", "run --stage patrol"])(
    "counts once in %s, and equal lines in one file count each",
    async (command) => {
      const cwd = workspace({
        "tiergate.yml": "cases: c.jsonl\nagent: {traces: t/*}",
        "c.jsonl": jsonl([{ id: "a", input: "" }]),
        "t/1.jsonl": text,
        "t/2.jsonl": text,
        "t/3.jsonl.gz": gzipSync(text),
        "t/4.jsonl": text.replace("北京", "上海"),
      });
      const { json } = await tiergate([...command.split(" "), "--json", "--out", "out"], { cwd });
      expect(readFileSync(join(cwd, "out/decisions.jsonl"), "utf8").trim().split("\n")).toHaveLength(4);
      expect(json.warnings).toContainEqual(
        expect.stringMatching(/^2 files .* t\/2\.jsonl holds the same as t\/1\.jsonl.*"trial"/),
      );
    },
  );

  test("is another case where the name is the case", async () => {
    const dir = workspace({ "a.jsonl": text, "b.jsonl": text, "again/a.jsonl": text });
    const files = ["a.jsonl", "b.jsonl", "again/a.jsonl"].map((name) => join(dir, name));
    expect((await tracesIn(files, { case_id: "$file" })).map(({ case_id }) => case_id)).toEqual([
      "a",
      "a",
      "b",
      "b",
    ]);
  });
});
