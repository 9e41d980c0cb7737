import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readSide } from "../../src/commands/compare/side.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

const upTo = (n) => [...Array(n).keys()];
const CASES = upTo(40).map((n) => ({
  id: `c${n}`,
  input: "Refund it.",
  scenario: n < 10 ? "refunds" : "chat",
  expect: { contains: ["refunded"] },
}));

/** Runs the rules on two trials of each case, into the folder `out`. */
async function runInto(cwd, out, { broken = 0, cost = 0.002, checks = "{}", flags = [] } = {}) {
  const traces = upTo(80).map((n) => ({
    case_id: `c${n % 40}`,
    output: n % 40 < broken ? "No." : "It is refunded.",
    model: `model-${out}`,
    usage: { cost, seconds: cost * 1000 },
  }));
  writeFiles(cwd, {
    "t.jsonl": jsonl(traces),
    "tiergate.yml": `cases: c.jsonl\nagent: {traces: t.jsonl, version: v-${out}}\nchecks: ${checks}`,
  });
  await tiergate(["run", "--stage", "push", "--out", out, ...flags], { cwd });
}

test("two run folders are gated, with quality, cost and time side by side", async () => {
  const cwd = workspace({ "c.jsonl": jsonl(CASES) });
  await runInto(cwd, "large");
  await runInto(cwd, "small", { broken: 8, cost: 0.0005 });
  const { code, json } = await tiergate(["compare", "large", "small/result.json", "--json"], { cwd });
  expect([code, json.counts.reject]).toEqual([1, 16]);
  expect(json.reasons.join()).toContain('20% of conversations in scenario "refunds" passed, down from 100%');
  expect(json.sides.candidate).toMatchObject({
    models: ["model-small"],
    version: "v-small",
    seconds: 0.5,
    tokens: null,
  });
  const { stdout } = await tiergate(["compare", "large", "small"], { cwd });
  const top = stdout.split("\n").slice(0, 20).join("\n");
  expect(top).toMatch(
    /model +model-large +model-small\n +version +v-large +v-small\n +passed +100% +80% +worse/,
  );
  expect(top).toMatch(
    /cost per conversation +\$0.002 +\$0.0005 +−75%.*seconds per conversation +2 +0.5 +−75%/s,
  );
  expect((await tiergate(["compare", "large", "large"], { cwd })).code).toBe(0);
});

test("a run's trials keep their ratings, measures and signals, and confirming ones stay out", async () => {
  const cwd = workspace({ "c.jsonl": jsonl(CASES) });
  for (const [out, rating] of [
    ["a", 5],
    ["b", 3],
  ]) {
    await runInto(cwd, out);
    const [result, decisions] = ["result.json", "decisions.jsonl"].map((name) => join(cwd, out, name));
    const lines = readFileSync(decisions, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const confirming = { ...lines[0], trial: 9, round: "confirming", decision: "reject" };
    writeFileSync(
      decisions,
      jsonl([...lines.map((line) => ({ ...line, dimensions: { tone: rating } })), confirming]),
    );
    writeFileSync(result, readFileSync(result, "utf8").replace(/,\s*"decisions_sha256": "\w+"/, ""));
  }
  const [trial, ...more] = (await readSide(join(cwd, "a"))).cases(["tone"]).get("c0").traces;
  expect([more.length, trial]).toMatchObject([
    1,
    {
      dimensions: { tone: 5 },
      measures: { turns: 1 },
      signals: [{ name: "has_output" }, { name: "required_facts" }],
    },
  ]);
  const { json } = await tiergate(["compare", "a", "b", "--json"], { cwd });
  expect(json.reasons).toEqual([expect.stringMatching(/^tone fell from 5.00 to 3.00/)]);
  expect((await tiergate(["compare", "a", "b", "--ignore", "tone"], { cwd })).code).toBe(0);
});

test("a case in quarantine has no part, and a failed must_pass case blocks", async () => {
  const verdictWith = async (mark) => {
    const cwd = workspace({ "c.jsonl": jsonl(CASES.map((each, n) => ({ ...each, ...mark(n) }))) });
    await runInto(cwd, "a");
    await runInto(cwd, "b", { broken: 8 });
    return (await tiergate(["compare", "a", "b", "--json"], { cwd })).json;
  };
  const quarantine = { reason: "Known.", until: "2030-01-01" };
  expect((await verdictWith((n) => n < 8 && { quarantine })).verdict).toBe("pass");
  expect((await verdictWith((n) => ({ must_pass: n === 0 }))).grounds.map(({ code }) => code)).toContain(
    "must_pass",
  );
});

test.each([
  [{ checks: "{overrides: {required_facts: {critical: false}}}" }, "they differ in their checks"],
  [{ flags: ["--shard", "1/2"] }, "one shard of a run"],
])("a run with %j is refused", async (options, message) => {
  const cwd = workspace({ "c.jsonl": jsonl(CASES) });
  await runInto(cwd, "a");
  await runInto(cwd, "b", options);
  expect(await tiergate(["compare", "a", "b"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

async function compare(base, candidate, ending = "json") {
  const write = ending === "json" ? JSON.stringify : jsonl;
  const cwd = workspace({ [`a.${ending}`]: write(base), [`b.${ending}`]: write(candidate) });
  const { code, json } = await tiergate(["compare", `a.${ending}`, `b.${ending}`, "--json"], { cwd });
  return { code, ...json };
}

/** Two repeats of 40 tests. As in promptfoo, each repeat has its own `testIdx` and `id`. */
const results = (provider, more = () => ({})) =>
  upTo(80).map((n) => ({
    id: `${provider}-${n}`,
    testIdx: n,
    promptIdx: 0,
    prompt: { label: "{{q}}" },
    provider: { id: provider, label: "" },
    vars: { q: `Q${n >> 1}` },
    testCase: { description: n < 2 ? "first" : undefined, vars: { q: `Q${n >> 1}`, apiKey: "hush" } },
    response: { output: "A", tokenUsage: { total: 30 } },
    gradingResult: {},
    success: true,
    failureReason: 0,
    score: 1,
    namedScores: { Tone: 0.9 },
    cost: 0.01,
    latencyMs: 1500,
    ...more(n >> 1),
  }));
const failed = { success: false, failureReason: 1, error: "Expected output to contain A", score: 0 };

test.each([
  ["json", (rows) => ({ evalId: "e", results: { version: 3, results: rows } })],
  ["jsonl", (rows) => rows.toReversed()],
])("promptfoo's results in %s are paired by their tests", async (ending, wrap) => {
  const json = await compare(wrap(results("big")), wrap(results("tiny", (n) => n < 10 && failed)), ending);
  expect(json).toMatchObject({ verdict: "block", cases_used: 40, counts: { pass: 60, reject: 20 } });
  expect(json.changes.slice(0, 2).map(({ id }) => id)).toEqual(["first", "apiKey=***, q=Q1"]);
  expect(json.metrics.map(({ name }) => name)).toEqual(expect.arrayContaining(["score", "tone", "cost"]));
  expect(json.sides.base).toMatchObject({ models: ["big"], tokens: 30, seconds: 1.5 });
});

test("a provider's error is no failure, a cached reply has no time, and two providers are not two trials", async () => {
  const run = (base, candidate) => compare(base, candidate, "jsonl");
  const outage = results("a", (n) => n < 10 && { ...failed, failureReason: 2 });
  expect(await run(results("a"), outage)).toMatchObject({
    verdict: "error",
    counts: { error: 20, reject: 0 },
  });
  const cached = results("a", () => ({ response: { cached: true } }));
  expect((await run(results("a"), cached)).sides.candidate.seconds).toBeNull();
  const both = [...results("a"), ...results("b")];
  expect(await run(both, both)).toMatchObject({ verdict: "pass", cases_used: 80, pass_k: [1, 1] });
  expect(JSON.stringify(await run(both, [...both, both[0]]))).toContain("is there twice");
});

const log = (model, more = () => ({}), status = "success") => ({
  version: 2,
  status,
  eval: { model, revision: { commit: "abc123" } },
  results: { scores: [] },
  samples: upTo(80).map((n) => ({
    id: n % 40,
    epoch: 1 + Math.floor(n / 40),
    scores: { match: { value: "C" }, style: { value: { tone: 4 } } },
    model_usage: { [model]: { total_tokens: 50 } },
    total_time: 2,
    ...more(n % 40),
  })),
});

test("Inspect's samples are cases, and its epochs are trials", async () => {
  const partly = { scores: { match: { value: "P" }, style: { value: { tone: 4 } } } };
  const json = await compare(
    log("big"),
    log("tiny", (n) => n < 10 && partly),
  );
  expect(json).toMatchObject({ verdict: "block", cases_used: 40, counts: { pass: 60, reject: 20 } });
  expect(json.metrics.map(({ name }) => name)).toContain("style_tone");
  expect(json.sides.candidate).toMatchObject({ models: ["tiny"], version: "abc123", tokens: 50, cost: null });
});

test.each([
  ["an error", log("a", (n) => n === 0 && { error: { message: "Down." } }), "2 conversations could not be"],
  [
    "no grade",
    log("a", (n) => n === 0 && { scores: { style: { value: { tone: 4 } } } }),
    "2 conversations could not be",
  ],
  ["no end", log("a", undefined, "cancelled"), "did not finish"],
  ["no scores", log("a", () => ({ scores: null })), "no scored samples"],
])("a log of Inspect with %s does not pass", async (_, candidate, message) => {
  const json = await compare(log("a"), candidate);
  expect([json.code, JSON.stringify(json)]).toEqual([2, expect.stringContaining(message)]);
});

test("a score that Python wrote as NaN is no score, and the same word in a text stays", async () => {
  const text = JSON.stringify(log("NaN")).replaceAll('"tone":4', '"tone":NaN');
  const { json } = await tiergate(["compare", "a.json", "a.json", "--json"], {
    cwd: workspace({ "a.json": text }),
  });
  expect([json.verdict, json.sides.base.models]).toEqual(["pass", ["NaN"]]);
  expect(json.metrics.filter(({ kind }) => kind === "dimension")).toEqual([]);
});
