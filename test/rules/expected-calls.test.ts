import { describe, expect, test } from "vitest";
import { call, calls, says } from "../support/builders.js";
import { check } from "./check.js";

/** "a, b+c" is a turn that calls a, then a turn that calls b and c in parallel. "a!" is a call that failed. */
const stepsOf = (text) =>
  text
    ? text
        .split(", ")
        .map((turn) =>
          calls(...turn.split("+").map((name) => call(name.replace("!", ""), {}, "", name.endsWith("!")))),
        )
    : [says("Done.")];

const compare = async (steps, expected, checks) =>
  (await check(steps, { expect: expected, checks })).signal("expected_calls");

test.each([
  ["default", "a b", "b, a", true],
  ["default", "a", "", false],
  ["default", "s s", "s", false],
  ["default", "s", "s, s", false],
  ["default", "read", "read, delete", false],
  ["default", "get_x a", "get_y, a", false],
  ["default", "a", "a!, a", true],
  ["default", "a", "a!", false],
  ["default", "", "get_x, a!", true],
  ["default", "", "a", false],
  ["in_order", "a b", "a, get_x, b", true],
  ["in_order", "a b", "b, a", false],
  ["in_order", "a b", "b+a", true],
  ["in_order", "a b c", "a+c, b", false],
  ["in_order", "get_x a", "a, get_x", false],
  ["in_order", "get_x a", "get_x!, a", false],
  ["in_order", "read", "read, delete", false],
  ["exact", "get_x a", "get_x, a", true],
  ["exact", "a", "get_x, a", false],
  ["exact", "a", "a!, a", false],
  ["exact", "a b", "b, a", false],
  ["exact", "a b", "b+a", true],
  ["superset", "a get_x", "get_x, b, a", true],
  ["superset", "a get_x", "a", false],
  ["superset", "s s", "s", false],
  ["superset", "a", "a!", false],
  ["superset", "", "a", false],
])("in %s mode, expecting %j of %j gives %s", async (match, expected, made, passed) => {
  const wanted = expected.split(" ").flatMap((name) => (name ? [{ name }] : []));
  const signal = await compare(stepsOf(made), { calls: wanted }, { match, read_only_tools: "get_*" });
  expect(signal).toMatchObject({ passed, critical: true });
});

test("a case's mode outranks the config's", async () => {
  const signal = await compare(
    stepsOf("a, b"),
    { calls: [{ name: "a" }], match: "superset" },
    { match: "exact" },
  );
  expect(signal.passed).toBe(true);
});

test("without expect.calls, calls are not compared", async () => {
  expect(await compare(stepsOf("a"), {})).toBeUndefined();
});

test("a loose expectation does not use up the only partner of a strict one", async () => {
  const made = [calls(call("s", { id: 1 })), calls(call("s", { id: 2 }))];
  expect((await compare(made, { calls: [{ name: "s" }, { name: "s", args: { id: 1 } }] })).passed).toBe(true);
});

describe("arguments", () => {
  const compareArgs = (args, actual, rules, checks) =>
    compare([calls(call("t", actual))], { calls: [{ name: "t", args, rules }] }, checks);

  test.each([
    [{ id: 7 }, { note: "x", id: 7 }, undefined, ""],
    [{ id: 7 }, { id: "7" }, undefined, 't: id is "7", expected 7.'],
    [{ id: null }, {}, undefined, "t: id is missing, expected null."],
    [{ constructor: 1 }, {}, undefined, "t: constructor is missing, expected 1."],
    [{ a: [{ b: 1 }] }, { a: [{ b: 1, c: 2 }] }, undefined, ""],
    [{ a: [{ b: 1 }] }, { a: [{ b: 2 }] }, undefined, "t: a[0].b is 2, expected 1."],
    [{ a: [1] }, { a: [1, 2] }, undefined, "t: a is a list of 2, [1,2], expected 1, [1]."],
    [{ a: [1, 2] }, { a: [2, 1] }, undefined, "t: a[0] is 2, expected 1; a[1] is 1, expected 2."],
    [{ a: [1, 2] }, { a: [2, 1] }, { a: "any_order" }, ""],
    [{ a: [1, 1] }, { a: [2, 1] }, { a: "any_order" }, "t: a is [2,1], expected in any order [1,1]."],
    [{ a: [{}, { b: 1 }] }, { a: [{ b: 1 }, { b: 2 }] }, { a: "any_order" }, ""],
    [{ a: 1, b: 1 }, { b: 1 }, { a: "ignore" }, ""],
    [{ p: [{ n: 1 }] }, { p: [{ n: 1.1 }] }, { "p.*.n": { tolerance: 0.1 } }, ""],
    [
      { p: [{ n: 1 }] },
      { p: [{ n: 2 }] },
      { "p[*].n": { tolerance: 0.1 } },
      "t: p[0].n is 2, expected within 0.1 of 1.",
    ],
    [{ at: [1, 2] }, { at: [1.05, 2] }, { at: { tolerance: 0.1 } }, ""],
    [{ s: "x" }, { s: "Lunch" }, { s: { pattern: "(?i)lunch" } }, ""],
    [undefined, { s: "tea" }, { s: { pattern: "^l" } }, 't: s is "tea", expected to match "^l".'],
    [{ a: 1 }, { a: 1 }, { "b.c": { pattern: "x" } }, 't: b.c is missing, expected to match "x".'],
    [{}, { to: ["a@x", "b"] }, { "to.*": { pattern: "@" } }, 't: to[1] is "b", expected to match "@".'],
  ])("%j against %j with rules %j says %j", async (args, actual, rules, detail) => {
    expect(await compareArgs(args, actual, rules)).toMatchObject({ passed: detail === "", detail });
  });

  test("the config's rules hold for every call of a tool, and a call's own outrank them", async () => {
    const checks = { arguments: { "*": { n: { tolerance: 5 } } } };
    expect((await compareArgs({ n: 1 }, { n: 4 }, undefined, checks)).passed).toBe(true);
    expect((await compareArgs({ n: 1 }, { n: 4 }, { n: { tolerance: 1 } }, checks)).passed).toBe(false);
  });

  test("exact mode allows no further argument, unless it is ignored", async () => {
    const made = { id: 7, note: "x" };
    expect((await compareArgs({ id: 7 }, made, undefined, { match: "exact" })).detail).toBe(
      't: note is "x", expected no such argument.',
    );
    expect((await compareArgs({ id: 7 }, made, { note: "ignore" }, { match: "exact" })).passed).toBe(true);
  });
});

describe("the detail", () => {
  const refund = { calls: [{ name: "refund", args: { order: 7 } }] };

  test("names a missing call and a spare one", async () => {
    expect((await compare([calls(call("cancel", { order: 7 }))], refund)).detail).toBe(
      'refund({"order":7}) was expected, and not called. cancel({"order":7}) was called, and not expected.',
    );
  });

  test("says that the expected call failed", async () => {
    expect((await compare([calls(call("refund", { order: 7 }, "Error: closed"))], refund)).detail).toBe(
      'refund was called as expected, but failed with "Error: closed".',
    );
  });

  test("stays short for 500 calls that all differ", async () => {
    const ids = [...Array(500).keys()];
    const signal = await compare(
      ids.map((id) => calls(call("t", { id, n: 1 }))),
      { calls: ids.map((id) => ({ name: "t", args: { id, n: 2 } })) },
    );
    expect(signal.detail).toBe(`${"t: n is 1, expected 2. ".repeat(3)}And 497 more.`);
  });

  test("holds no part of a secret that a cut would have split", async () => {
    const secret = "sk-0123456789abcdefghij";
    const steps = [calls(call("refund", { order: `${"x".repeat(65)}${secret}` }))];
    const { signal } = await check(steps, { expect: refund, env: { API_KEY: secret } });
    expect(signal("expected_calls").detail).toContain('x***"');
  });
});

test.each([
  ["get_employee", true],
  ["delete_employee", false],
])("an unexpected call to %s says how to allow a look-up: %s", async (name, hasHint) => {
  const { passed, detail } = await compare(stepsOf(name), { calls: [] }, { read_only_tools: ["get_order"] });
  expect([passed, detail.includes("checks.read_only_tools")]).toEqual([false, hasHint]);
});
