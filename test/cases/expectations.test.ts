import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseCases } from "../../src/cases/read.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";

const FACTS = ["1.10", { word: "007" }, { any: ["1.50", { word: "one" }] }, { pattern: "(?i)ref-\\d+" }];
const cell = (text) => `"${text.replaceAll('"', '""')}"`;
const row = (text) => `id,input,expect_contains\na,x,${cell(text)}`;
const containsIn = async (text, file) => (await parseCases(text, file))[0].expect.contains;

test.each([
  ["c.jsonl", jsonl([{ id: "a", input: "x", expect: { contains: FACTS } }])],
  [
    "c.yaml",
    "- id: a\n  input: x\n  expect:\n    contains: [1.10, word: 007, any: [1.50, word: one], pattern: '(?i)ref-\\d+']",
  ],
  ["c.csv", row(JSON.stringify(FACTS))],
  ["c.csv", row(["1.10", ...FACTS.slice(1).map((fact) => JSON.stringify(fact))].join("\n"))],
])("%s holds every kind of fact", async (file, text) => {
  expect(await containsIn(text, file)).toEqual(FACTS);
});

test("one fact needs no list, and other JSON in a cell is plain text", async () => {
  expect(await containsIn("id: a\ninput: x\nexpect: {contains: {word: b}}", "c.yml")).toEqual([
    { word: "b" },
  ]);
  expect(await containsIn(row('[{"word": "b"}]'), "c.csv")).toEqual([{ word: "b" }]);
  expect(await containsIn(row('[{"id": 1}]'), "c.csv")).toEqual(['[{"id": 1}]']);
  await expect(containsIn(row("{word: b}"), "c.csv")).rejects.toThrow("not the JSON that it needs");
});

test.each([
  ["{wrod: b}", /Unknown key "expect.contains\[0\].wrod".*"word"/s],
  ["{any: []}", /nothing to choose from/],
  ["{pattern: '(?=a)'}", /contains\[0\].pattern.*RE2/s],
  ["{word: ''}", /contains\[0\].word/],
  ["{word: a, pattern: b}", /Unknown key/],
])("the fact %s is refused", async (fact, message) => {
  await expect(containsIn(`id: a\ninput: x\nexpect: {contains: [${fact}]}`, "c.yml")).rejects.toThrow(
    message,
  );
});

const project = (file, text) =>
  workspace({
    [file]: text,
    "tiergate.yml": `cases: ${file}\nagent: {traces: t.jsonl}`,
    "t.jsonl": jsonl([{ case_id: "a", output: "Hello" }]),
  });

test("the report's page says each kind of fact in words", async () => {
  const cwd = project("c.jsonl", jsonl([{ id: "a", input: "x", expect: { contains: FACTS } }]));
  await tiergate(["run"], { cwd });
  expect((await tiergate(["report"], { cwd })).code).toBe(0);
  const page = readFileSync(join(cwd, ".tiergate/run/report.html"), "utf8").replace(/&(quot|#34);/g, '"');
  expect(page).toContain('1.10 · the word "007" · "1.50" or the word "one" · text that matches');
});

test.each([
  ["c.csv", "id,input,__expected1\na,x,contains: b", "__expected1"],
  ["c.yaml", "- {id: a, input: x, assert: [{type: contains, value: b}]}", "assert"],
  ["c.yaml", "defaultTest: {assert: [{type: is-json}]}\ncases: [{id: a, input: x}]", "defaultTest"],
  ["c.json", '{"criteria": ["Is polite."], "cases": [{"id": "a", "input": "x"}]}', "criteria"],
  ["c.jsonl", '{"id": "a", "input": "x", "criteria": ["Is polite."]}', "criteria"],
  ["c.jsonl", '{"id": "a", "input": "x", "expected_output": "b"}', "expected_output"],
])("another tool's expectation in %s is named by run, pin and doctor: %j", async (file, text, key) => {
  const cwd = project(file, text);
  for (const command of ["pin", "run", "doctor"]) {
    const { json } = await tiergate([command, "--json"], { cwd });
    const warnings = json.warnings.join?.() ?? json.findings.map(({ message }) => message).join();
    expect(warnings).toContain(`No built-in check reads "${key}", in 1 case: a.`);
  }
});

test("a case's own data gets no warning, and a file of another tool is pointed to init", async () => {
  const own = { id: "a", input: "x", customer: 7, metadata: { criteria: ["mine"] } };
  expect((await parseCases(jsonl([own]), "c.jsonl"))[0].unread).toBeUndefined();
  await expect(parseCases("- {vars: {q: x}}", "c.yaml")).rejects.toThrow("init --from");
});
