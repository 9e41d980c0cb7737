import { expect, test } from "vitest";
import { casesOf, team, tracesOf } from "../run/team.js";
import { says, testCase, trace } from "../support/builders.js";
import { jsonl } from "../support/workspace.js";
import { check } from "./check.js";

const signalOf = async (wanted, state) =>
  (await check([says("Done.")], { expect: wanted, more: { state } })).signal("expected_state");

const state = { orders: { 1011: { status: "open", items: ["a", "b"], total: 9.99, ref: "R-12" } }, calls: 3 };
const order = (fields) => ({ orders: { 1011: fields } });

test("the expected state is a subset, and a case without one has no signal", async () => {
  expect(await signalOf({ state: order({ status: "open" }) }, state)).toMatchObject({
    passed: true,
    critical: true,
  });
  expect(await signalOf({}, state)).toBeUndefined();
});

test("a difference is told by its path", async () => {
  expect(await signalOf({ state: order({ status: "refunded", paid: null, total: 1 }) }, state)).toMatchObject(
    {
      passed: false,
      detail:
        'In the state, orders.1011.status is "open", expected "refunded"; orders.1011.paid is missing, expected null (and 1 more).',
      faults: ["status", "paid", "total"].map((key) => ({ kind: "wrong_state", path: `orders.1011.${key}` })),
    },
  );
});

test("the rules for arguments apply", async () => {
  const wanted = order({ items: ["b", "a"], total: 10 });
  const state_rules = { "orders.*.items": "any_order", "orders.*.total": { tolerance: 0.05 } };
  expect((await signalOf({ state: wanted }, state)).passed).toBe(false);
  expect((await signalOf({ state: wanted, state_rules }, state)).passed).toBe(true);
  const byPattern = (pattern) => signalOf({ state_rules: { "orders.1011.ref": { pattern } } }, state);
  expect((await byPattern("^R-")).passed).toBe(true);
  expect((await byPattern("^X-")).detail).toContain('ref is "R-12", expected to match "^X-"');
});

test("a trace without a state fails, even where any state would do", async () => {
  expect(await signalOf({ state: {} }, undefined)).toMatchObject({ passed: false, critical: true });
});

test("a conversation that was cut off fails max_turns, which a case with a fixed script does not have", async () => {
  const { rules, signal } = await check([says("Done.")]);
  const input = { turns: ["Hi", { when: "name", say: "Mia" }] };
  const signalWith = (more) =>
    rules.evaluators[0]
      .evaluate(trace([says("Your name?")], more), testCase({ input }))
      .signals.find(({ name }) => name === "max_turns");
  expect([signal("max_turns"), signalWith({}).passed]).toEqual([undefined, true]);
  expect(signalWith({ turn_limit: 20 })).toMatchObject({
    passed: false,
    critical: true,
    detail: expect.stringContaining("after 20 turns"),
  });
});

test.each(["has_output", "expected_state"])("a team's own check replaces the built-in %s", async (name) => {
  const checks = { custom: [{ name, command: "true" }] };
  const { rules, signal } = await check([], { checks, expect: { state: { a: 1 } } });
  expect(rules.evaluators).toHaveLength(2);
  expect([signal(name), rules.names.filter((each) => each === name)]).toEqual([undefined, [name]]);
});

test("an agent that stops changing the state is blocked", async () => {
  const traces = (status, trials) => tracesOf(20, () => ({ state: { status } }), trials);
  const cases = jsonl(casesOf(20, () => ({ expect: { state: { status: "refunded" } } })));
  const { cli, write } = team({ files: { "cases.jsonl": cases, "traces.jsonl": traces("refunded", 4) } });
  expect((await cli("pin")).code).toBe(0);
  expect((await cli("run --stage push")).code).toBe(0);
  write({ "traces.jsonl": traces("open", 1) });
  expect(await cli("run --stage push")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('is "open"'),
  });
});
