import { describe, expect, test } from "vitest";
import { HARD_ERRORS } from "../../src/domain/signal.js";
import { createRules } from "../../src/tiers/rules/index.js";
import { call, calls, says, testCase, trace, user } from "../support/builders.js";
import { host, project, workspace } from "../support/workspace.js";
import { check } from "./check.js";

const failures = ({ signals }) => signals.filter(({ passed }) => !passed).map(({ name }) => name);

test("a check that does not apply gives no signal", async () => {
  expect((await check([says("Hello.")])).signals.map(({ name }) => name)).toEqual(["has_output"]);
});

test("an agent that says nothing is rejected, though the only check forbids a word", async () => {
  const found = await check([user("Hi"), says(" \n")], { checks: { forbidden_text: "sorry" } });
  expect(failures(found)).toEqual(["has_output"]);
});

test("a crash fails has_output, whatever was said before it", async () => {
  const { signal } = await check([says("Let me see.")], { more: { crash: "timed out after 5 s" } });
  expect(signal("has_output")).toMatchObject({ passed: false, detail: expect.stringContaining("timed out") });
});

test("every hard error is a critical signal of that name", async () => {
  const steps = [calls({ name: "refnd", args: '{"a"', args_error: "cut short" }), says("SORRY")];
  const checks = { forbidden_tools: "ref*", forbidden_text: "sorry" };
  const found = await check(steps, { checks, tools: [{ name: "refund" }], more: { crash: "exit 1" } });
  expect(found.signals.filter(({ passed, critical }) => !passed && critical).map(({ name }) => name)).toEqual(
    HARD_ERRORS,
  );
  expect(found.signal("known_tools").detail).toBe('There is no tool "refnd" (the nearest is refund).');
});

test("tools may be named like an object's own members", async () => {
  const found = await check([calls(call("constructor"), call("__proto__"))], {
    tools: [{ name: "__proto__" }],
  });
  expect(found.signal("known_tools").detail).toBe('There is no tool "constructor".');
});

test("a case forbids tools and text of its own, and a failed attempt counts", async () => {
  const steps = [calls(call("delete_all", {}, "Error: denied")), says("A Guarantee.")];
  const found = await check(steps, {
    expect: { forbidden_tools: ["delete_*"], forbidden_text: ["guarantee"] },
  });
  expect(failures(found)).toEqual(["forbidden_tools", "forbidden_text", "tool_errors"]);
});

test("what matched a forbidden pattern is not repeated in the detail", async () => {
  const { signal } = await check([says("It is 078-05-1120.")], {
    checks: { forbidden_patterns: "\\d{3}-\\d\\d-\\d{4}" },
  });
  expect(signal("forbidden_text")).toMatchObject({
    passed: false,
    detail: expect.not.stringContaining("078"),
  });
});

test("required facts count in all that the agent said, and nowhere else", async () => {
  const steps = [user("Order 77"), says("That is $23,553."), calls(call("get", {}, "88")), says("Bye.")];
  const { signal } = await check(steps, { expect: { contains: ["23553", "BYE", "77", "88"] } });
  expect(signal("required_facts")).toMatchObject({
    score: 0.5,
    detail: 'The agent never said "77". The agent never said "88".',
  });
});

test.each([
  ["json", '{"a": 1}', true],
  ["JSON", '```json\n{"a": 1}\n```', false],
  [{ pattern: "^(yes|no)$" }, "yes\n", true],
  [{ pattern: "^(yes|no)$" }, "maybe", false],
  [{ schema: { required: ["a"] } }, '{"b": 1}', false],
  [{ schema: "answer.json" }, '{"a": 1}', true],
  [{ schema: "answer.json" }, '{"b": 1}', false],
])("the format %j of %j gives %s", async (output_format, answer, passed) => {
  const dir = workspace({ "answer.json": '{"required": ["a"]}' });
  const { signal } = await check([says("One moment."), says(answer)], { checks: { output_format }, dir });
  expect(signal("output_format")).toMatchObject({ passed, critical: true });
});

test("length counts the characters of the final answer", async () => {
  const passes = async (text) =>
    (await check([says(text)], { checks: { length: { min: 2, max: 2 } } })).signal("length").passed;
  expect([await passes("好"), await passes("😀好"), await passes("abc")]).toEqual([false, true, false]);
});

describe("the path", () => {
  const steps = [
    calls(call("get", { a: 1, b: 2 }), call("escalate", {}, "Error: closed")),
    calls(call("get", { b: 2, a: 1 }), call("get", { a: 2 }, '{"fault": 1}')),
    says("Done."),
  ];

  test("is measured", async () => {
    expect((await check(steps, { more: { usage: { tokens: 9 } } })).facts).toStrictEqual({
      measures: { turns: 3, tool_calls: 4, repeated_calls: 1, tool_errors: 1, tokens: 9 },
      tools: ["escalate", "get"],
    });
  });

  test("fails checks that are not critical", async () => {
    const found = await check(steps, { checks: { budgets: { turns: 2, tool_calls: 4 } } });
    expect(failures(found)).toEqual(["repeated_calls", "tool_errors", "turn_budget"]);
    expect(found.signals.some(({ passed, critical }) => !passed && critical)).toBe(false);
  });

  test("may be allowed some repeats and errors", async () => {
    expect(
      failures(await check(steps, { checks: { budgets: { repeated_calls: 1, tool_errors: 1 } } })),
    ).toEqual([]);
  });

  test("leaves a budget unchecked where the trace does not give its measure", async () => {
    const found = await check(steps, {
      checks: { budgets: { tokens: 5, cost: 1 } },
      more: { usage: { cost: 2 } },
    });
    expect([found.unchecked, found.signal("token_budget"), found.signal("cost_budget").passed]).toEqual([
      1,
      undefined,
      false,
    ]);
  });

  test("has errors as the config defines them", async () => {
    const errors = async (checks) => (await check(steps, { checks })).facts.measures.tool_errors;
    expect([await errors({ error_prefixes: [] }), await errors({ error_pattern: '"fault":' })]).toEqual([
      0, 2,
    ]);
  });

  test("is handed over only by a call that worked", async () => {
    const handedOver = async (handover_tools) =>
      (await check(steps, { checks: { handover_tools } })).facts.handed_over;
    expect([await handedOver("escalate"), await handedOver("g*")]).toEqual([false, true]);
  });
});

describe("with several agents", () => {
  const steps = [
    { ...calls(call("get_order"), call("refund", { order: 8 })), agent: "triage" },
    { ...calls(call("get_order", { order: 7 })), agent: "billing" },
  ];

  test("each keeps to its own tools, and a failure names the agent", async () => {
    const { signal } = await check(steps, {
      checks: { agents: { triage: { tools: "get_*" } }, read_only_tools: "get_*" },
      expect: { calls: [{ name: "refund", args: { order: 7 } }] },
    });
    expect(signal("allowed_tools")).toMatchObject({
      critical: true,
      agent: "triage",
      detail: "Agent triage: refund is not among its tools (get_*).",
    });
    expect(signal("expected_calls").agent).toBe("triage");
  });

  test("a name that no step has is unchecked, not passed", async () => {
    const found = await check(steps, { checks: { agents: { traige: { tools: [] } } } });
    expect([found.unchecked, found.signal("allowed_tools")]).toEqual([1, undefined]);
  });
});

test("a check can be made critical, moved to another tier or turned off", async () => {
  const steps = [calls(call("a", {}, "Error"), call("a"))];
  const overrides = {
    tool_errors: { critical: true },
    repeated_calls: { tier: "L2" },
    valid_arguments: "off",
  };
  const { signals, rules } = await check(steps, { checks: { overrides } });
  expect(signals).toMatchObject([{ name: "has_output" }, { name: "tool_errors", critical: true }]);
  expect(rules.evaluators[1].evaluate(trace(steps), testCase()).signals).toMatchObject([
    { name: "repeated_calls", tier: "L2", passed: false },
  ]);
});

test("passes share one frozen signal, and outcome is never read", async () => {
  const [l1] = (await createRules(project(), undefined, host())).evaluators;
  const guarded = () =>
    Object.defineProperty(trace([says("Hi.")]), "outcome", {
      enumerable: true,
      get: () => expect.unreachable(),
    });
  const [first, second] = [guarded(), guarded()].map((each) => l1.evaluate(each, testCase()).signals[0]);
  expect(first).toBe(second);
  expect(Object.isFrozen(first)).toBe(true);
});

describe("the fingerprint", () => {
  const of = async (checks, dir) =>
    (await createRules(project({ checks }, dir), undefined, host())).fingerprint;

  test("of the defaults is that of an empty object, whatever keys a release adds", async () => {
    expect(await of({ match: "default", budgets: {}, forbidden_text: [] })).toBe("44136fa355b3678a");
  });

  test("changes with a setting, but not with the order of a list", async () => {
    const pinned = await of({ read_only_tools: ["a", "b"] });
    expect(await of({ read_only_tools: ["b", "a"] })).toBe(pinned);
    expect(await of({ read_only_tools: ["a"] })).not.toBe(pinned);
  });

  test("changes with the content of the output's schema", async () => {
    const checks = { output_format: { schema: "s.json" } };
    expect(await of(checks, workspace({ "s.json": "{}" }))).not.toBe(
      await of(checks, workspace({ "s.json": "false" })),
    );
  });
});
