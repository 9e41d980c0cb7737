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
  ["c.yaml", "defaults: {expect: {forbidden_text: [b]}}\ncases: [{id: a, input: x}]", "defaults"],
  ["c.json", '{"criteria": ["Is polite."], "cases": [{"id": "a", "input": "x"}]}', "criteria"],
  ["c.jsonl", '{"id": "a", "input": "x", "criteria": ["Is polite."]}', "criteria"],
  ["c.jsonl", '{"id": "a", "input": "x", "expected_output": "b"}', "expected_output"],
])("another tool's expectation in %s is refused by run, pin and doctor: %j", async (file, text, key) => {
  const cwd = project(file, text);
  for (const command of ["pin", "run", "doctor"]) {
    const { code, stdout, stderr } = await tiergate([command], { cwd });
    expect(code).not.toBe(0);
    expect((stdout + stderr).replace(/\s+/g, " ")).toContain(`Nothing checks "${key}", in 1 case: "a".`);
  }
});

test("a mistyped column of expectations is refused", async () => {
  const cwd = project("c.csv", "id,input,exepct_contains\na,x,b");
  expect((await tiergate(["run"], { cwd })).stderr).toContain('Did you mean "expect.contains"?');
});

test("a script cannot read a key that stands beside the cases", async () => {
  const cwd = workspace({
    "c.json": '{"expect": {"contains": ["b"]}, "cases": [{"id": "a", "input": "x"}]}',
    "tiergate.yml": "cases: c.json\nagent: {traces: t.jsonl}\nchecks: {custom: [{module: own.mjs}]}",
    "own.mjs": "export default (run) => Boolean(run.case.expect);",
  });
  const { stdout, stderr } = await tiergate(["run"], { cwd });
  expect(stdout + stderr).toContain('Nothing checks "expect"');
});

test("a case's own data gets no warning, and a file of another tool is pointed to init", async () => {
  const own = { id: "a", input: "x", customer: 7, metadata: { criteria: ["mine"] } };
  expect((await parseCases(jsonl([own]), "c.jsonl"))[0].unread).toBeUndefined();
  await expect(parseCases("- {vars: {q: x}}", "c.yaml")).rejects.toThrow("init --from");
});

const JUDGE = "{model: m, base_url: 'http://127.0.0.1:9/v1'}";
const NAMING = "export default ({ case: c }) => Boolean(c.expect.answer ?? c.expected_output);";

test.each([
  [{ expect: { criteria: ["Is polite."] } }, "", "expect.criteria"],
  [{ expect: { criteria: ["Is polite."] } }, `judge: ${JUDGE}`, undefined],
  [{ input: { turns: [{ say: "x", expect: { criteria: "Greets." } }] } }, "", "expect.criteria"],
  [{ expect: { answer: "b" } }, `judge: ${JUDGE}\nverify: {outcome: true}`, "expect.answer"],
  [{ expect: { answer: "b" } }, `verify: {judge: ${JUDGE}}`, undefined],
  [{ expect: { answer: "b" } }, "verify: {command: ./verify}", undefined],
  [{ expect: { answer: "b" } }, "checks: {custom: [{module: blind.mjs}]}", "expect.answer"],
  [{ expect: { answer: "b" } }, "checks: {custom: [{module: naming.mjs}]}", undefined],
  [{ expected_output: "b" }, "checks: {custom: [{module: blind.mjs}]}", "expected_output"],
  [{ expected_output: "b" }, "checks: {custom: [{module: naming.mjs}]}", undefined],
  [{ metadata: { expect: { contains: ["b"] } } }, "", "metadata.expect"],
  [{ metadata: { expect: { mood: "calm" } } }, "", undefined],
  [{ expect: { calls: [] } }, "checks: {overrides: {expected_calls: off}}", "expect.calls"],
  [{ expect: { criteria: [], contains: [] } }, "checks: {overrides: {required_facts: off}}", undefined],
])("at push, %j with the config %j leaves %s unread", async (fields, config, key) => {
  const cwd = workspace({
    "c.jsonl": jsonl([{ id: "a", input: "x", ...fields }]),
    "tiergate.yml": `cases: c.jsonl\nagent: {traces: t.jsonl}\n${config}`,
    "t.jsonl": jsonl([{ case_id: "a", output: "Go away." }]),
    "blind.mjs": "export default ({ answer }) => answer !== '';",
    "naming.mjs": NAMING,
  });
  const { stdout, stderr } = await tiergate(["run", "--stage", "push"], { cwd });
  expect(/Nothing checks "(.*?)"/.exec(stdout + stderr)?.[1]).toBe(key);
  if (!key) expect(readFileSync(join(cwd, ".tiergate/run/decisions.jsonl"), "utf8")).toContain('"a"');
});

test("a key that stands twice in one object is refused, since its first value would be lost", async () => {
  const line = (expected) =>
    `{"id": "a", "input": {"id": "\\"id\\": {", "expect": 1}, "expect": {${expected}}}`;
  expect(await containsIn(line('"contains": ["id", "id"]'), "c.jsonl")).toEqual(["id", "id"]);
  const twice = line('"contains": ["x"], "calls": [{"name": "f"}], "contains" : []');
  await expect(parseCases(twice, "c.jsonl")).rejects.toThrow('The key "contains" stands twice');
  await expect(parseCases(`[${twice}]`, "c.json")).rejects.toThrow('The key "contains" stands twice');
});
