import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseCases } from "../../src/cases/read.js";
import { caseFingerprint } from "../../src/cases/record.js";
import { tiergate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

// Both parse to one number, so all data here is written as text.
const [RIGHT, WRONG] = ["1290000000000000001", "1290000000000000077"];

async function decide(files, agent = "{traces: t.jsonl}") {
  const cases = Object.keys(files)[0];
  const cwd = workspace({ ...files, "tiergate.yml": `cases: ${cases}\nagent: ${agent}\n` });
  await tiergate(["run", "--stage", "push", "--trials", "1"], { cwd });
  const read = (name) => readFileSync(join(cwd, ".tiergate/run", name), "utf8");
  const decided = JSON.parse(read("decisions.jsonl").split("\n")[0]);
  return { failed: decided.signals.filter(({ passed }) => !passed).map(({ detail }) => detail), read };
}

const asObject = (args) =>
  `{"case_id": "a", "output": "Done.", "tool_calls": [{"name": "close", "args": ${args}}]}`;
const asText = (args) => asObject(JSON.stringify(args));
const CALLS = `[{"name": "close", "args": {"id": ${RIGHT}}}]`;

test.each([
  ["c.jsonl", `{"id": "a", "input": "x", "expect": {"calls": ${CALLS}}}`, asObject],
  ["c.yaml", `- id: a\n  input: x\n  expect:\n    calls: ${CALLS}`, asText],
  ["c.csv", `id,input,expect_calls\na,x,"${CALLS.replaceAll('"', '""')}"`, asText],
])("an id of 19 digits in %s is compared and shown exactly", async (name, cases, write) => {
  expect((await decide({ [name]: cases, "t.jsonl": write(`{"id": ${RIGHT}}`) })).failed).toEqual([]);
  const { failed, read } = await decide({ [name]: cases, "t.jsonl": write(`{"id": ${WRONG}}`) });
  expect(failed).toEqual([`close: id is ${WRONG}, expected ${RIGHT}.`]);
  expect(read("transcripts.jsonl")).toMatch(new RegExp(`${RIGHT}.*${WRONG}`));
});

test.each([
  ['"any_order"', `[${WRONG}, ${RIGHT}]`, `[${RIGHT}, ${RIGHT}]`],
  ['{"tolerance": 1}', `[1290000000000000002, ${WRONG}]`, `[1290000000000000003, ${WRONG}]`],
])("the rule %s is exact too", async (rule, good, bad) => {
  const call = `{"name": "close", "args": {"ids": [${RIGHT}, ${WRONG}]}, "rules": {"ids": ${rule}}}`;
  const cases = `{"id": "a", "input": "x", "expect": {"calls": [${call}]}}`;
  const failures = async (ids) =>
    (await decide({ "c.jsonl": cases, "t.jsonl": asText(`{"ids": ${ids}}`) })).failed;
  expect([await failures(good), await failures(bad)]).toEqual([[], [expect.stringContaining("ids")]]);
});

test.each([`{"ticket": ${RIGHT}}`, RIGHT])("a bare fact is found in the answer %s", async (output) => {
  const cases = (fact) => `{"id": "a", "input": "Is ${RIGHT} open?", "expect": {"contains": [${fact}]}}`;
  const traces = { "t.jsonl": `{"case_id": "a", "output": ${output}}` };
  expect((await decide({ "c.jsonl": cases(RIGHT), ...traces })).failed).toEqual([]);
  expect((await decide({ "c.jsonl": cases(WRONG), ...traces })).failed).toEqual([
    `The agent never said "${WRONG}".`,
  ]);
});

test("calls that differ in the last digits are no repeats", async () => {
  const both = asObject(`{"id": ${RIGHT}}}, {"name": "close", "args": {"id": ${WRONG}}`);
  expect((await decide({ "c.jsonl": '{"id": "a", "input": "x"}', "t.jsonl": both })).failed).toEqual([]);
});

test("the agent gets a case's long integers as they were written", async () => {
  const facts = JSON.stringify([`"n":${RIGHT}`, `"user":${WRONG},"id"`]);
  const cases = `{"id": "a", "input": {"n": ${RIGHT}}, "user": ${WRONG}, "expect": {"contains": ${facts}}}`;
  expect((await decide({ "c.jsonl": cases }, '{command: "echo I got; cat"}')).failed).toEqual([]);
});

test("a case with long integers keeps the fingerprint that the first release gave it", async () => {
  const text = `{"id": "a", "input": {"n": ${RIGHT}}, "expect": {"calls": ${CALLS}, "contains": [${WRONG}]}}`;
  expect(caseFingerprint((await parseCases(text, "c.jsonl"))[0])).toBe("badce366a0c47469");
});
