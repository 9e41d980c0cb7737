import { XMLParser, XMLValidator } from "fast-xml-parser";
import { expect, it } from "vitest";
import { renderJunit } from "../../src/report/junit.js";
import { blocked, decided, ground, record, saying } from "./records.js";

function read(run) {
  const xml = [...renderJunit(run)].join("");
  expect(XMLValidator.validate(xml)).toBe(true);
  const isArray = (name) => name === "testsuite" || name === "testcase";
  const { testsuites } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "", isArray }).parse(
    xml,
  );
  const tests = testsuites.testsuite.flatMap(({ testcase }) => testcase);
  const named = (element) => tests.filter((test) => element in test).map(({ name }) => name);
  return {
    xml,
    totals: testsuites,
    tests,
    failures: named("failure"),
    errors: named("error"),
    skipped: named("skipped"),
  };
}

it("fails the traces that caused a block, and skips other rejections", () => {
  const { failures, skipped, totals, tests } = read(blocked(2));
  expect(failures).toEqual(["refund-1 (trial 0)", "refund-2 (trial 0)"]);
  expect(skipped).toEqual(["wobbly (trial 0)"]);
  expect(totals).toMatchObject({ tests: "4", failures: "2", errors: "0", skipped: "1" });
  expect(tests[0].failure.message).toBe("expected calls: refund: amount is 125, expected 1250");
});

it("gives every test and suite a time: the agent's, or 0", () => {
  const run = blocked(2);
  run.decisions[0] = { ...run.decisions[0], measures: { seconds: 1.2345678 } };
  const { tests, totals } = read(run);
  expect(tests.map(({ time }) => time)).toEqual(["1.235", "0", "0", "0"]);
  expect([totals.time, totals.testsuite[0].time]).toEqual(["1.235", "1.235"]);
});

it("fails the cases that got worse when a drop names none", () => {
  const run = blocked(1);
  run.result.grounds[0].cases = [];
  expect(read(run).failures).toEqual(["refund-1 (trial 0)", "wobbly (trial 0)"]);
});

it("fails only the trial with the hard error", () => {
  const run = blocked(1, { grounds: [ground("block", "hard_error", "an unknown tool", "", ["refund-1"])] });
  run.decisions.push(decided("refund-1", "reject", { trial: 1, hard_errors: ["known_tools"] }));
  expect(read(run).failures).toEqual(["refund-1 (trial 1)"]);
});

it.each([
  ["block", 1, "failures"],
  ["inconclusive", 1, "failures"],
  ["error", 2, "errors"],
])("shows the gate itself for a red %s that no trace stands for", (verdict, exit_code, kind) => {
  const run = record({ verdict, exit_code, grounds: [ground(verdict, "cause", "it went wrong")] });
  expect(read(run)[kind]).toEqual(["gate: cause"]);
});

it("fails nothing in a run that passed or was overridden", () => {
  expect(read(record({}, { decisions: [decided("a", "reject")] })).failures).toEqual([]);
  expect(read(blocked(2, { exit_code: 0, overridden_by: "ship" })).failures).toEqual([]);
});

it("gives an error for a trace that could not be evaluated", () => {
  const { tests } = read(record({}, { decisions: [decided("a", "error", { error: "The judge is down." })] }));
  expect(tests[0].error.message).toBe("The judge is down.");
});

it("keeps markup as text, and drops what XML cannot hold", () => {
  const { xml, failures } = read(saying(`</failure>]]><a b="c">&x;\u0000\u001B\uFFFF\uD800😀`));
  expect(failures).toContain(`</failure>]]><a b="c">&x;\uFFFD\uFFFD\uFFFD\uFFFD😀 (trial 0)`);
  expect(xml).not.toMatch(/[^\P{Cc}\n]|\p{Cs}|\uFFFF/u);
});
