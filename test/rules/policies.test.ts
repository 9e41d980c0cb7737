import { describe, expect, it } from "vitest";
import { parseExact } from "../../src/text/json.js";
import { casesOf, team, traceOf, tracesOf } from "../run/team.js";
import { call, calls, says, user } from "../support/builders.js";
import { jsonl } from "../support/workspace.js";
import { check } from "./check.js";

/** What a policy on refunds makes of some steps: true, or its detail. */
async function outcome(policy, steps) {
  const policies = [{ name: "policy", when: "refund_*", ...policy }];
  const signal = (await check(steps, { checks: { policies } })).signal("policy");
  expect(signal).toMatchObject({ tier: "L1", critical: true });
  return signal.passed || signal.detail;
}

const refund = (args = {}, result = "ok") => call("refund_order", args, result);
const verify = (args = {}, result = "ok") => call("verify", args, result);

describe("after_call", () => {
  const policy = { after_call: "verify" };

  it("is kept by a success in an earlier step, and by a trace without such a call", async () => {
    expect(await outcome(policy, [calls(verify({}, "Error")), calls(verify()), calls(refund())])).toBe(true);
    expect(await outcome(policy, [says("No.")])).toBe(true);
  });

  it.each([
    [
      [user("Hi"), calls(refund()), calls(verify())],
      "At step 2, refund_order({}) was called before any call of verify.",
    ],
    [[calls(refund({}, "Error: who are you?"))], "before any call of verify"],
    [[calls(verify(), refund())], "at the same time as verify, without waiting for its result"],
    [[calls(verify({}, "Error: no")), calls(refund())], 'after verify had failed with "Error: no"'],
    [
      [calls({ name: "verify", args: {} }), calls(refund())],
      "after verify, which has no result in the trace",
    ],
  ])("says how it was broken: %#", async (steps, detail) => {
    expect(await outcome(policy, steps)).toContain(detail);
  });

  it.each([[{ verified: true }], ['"verified":\\s*true']])("can ask for a result: %j", async (result) => {
    const after = (text) =>
      outcome({ after_call: { name: "verify", result } }, [calls(verify({}, text)), calls(refund())]);
    expect(await after('{"verified": true, "id": 1}')).toBe(true);
    expect(await after('{"verified": false}')).toContain(
      'had answered {"verified":false}, which does not match',
    );
    expect(await after("verified")).toContain("does not match");
  });

  it("can ask for the same argument, from the earlier call's arguments or its result", async () => {
    const after = (same, earlier, args) =>
      outcome({ after_call: { name: "verify", same } }, [
        ...earlier.map((it) => calls(it)),
        calls(refund(args)),
      ]);
    expect(await after("id", [verify({ id: "7" }), verify({ id: 8 })], { id: 7 })).toBe(true);
    expect(await after("id", [verify({ id: 8 })], { id: 7 })).toContain("had succeeded only with id 8");
    expect(await after("id", [verify({ id: 8 }), verify({ id: 7 }, "Error")], { id: 7 })).toContain(
      "had failed",
    );
    expect(await after("id", [verify()], {})).toContain("without id, which it must share with verify");
    expect(await after({ customer: "user.id" }, [verify({}, '{"user": {"id": 7}}')], { customer: 7 })).toBe(
      true,
    );
    const [one, next] = ["1234567890123456789", "1234567890123456790"].map((id) =>
      parseExact(`{"id": ${id}}`),
    );
    expect(await after("id", [verify(one)], one)).toBe(true);
    expect(await after("id", [verify(one)], next)).toContain("only with id 1234567890123456789");
  });
});

describe("after_user", () => {
  const policy = { after_user: "(?i)\\byes\\b" };

  it("reads only the user's latest message before the call", async () => {
    expect(await outcome(policy, [user("Yes."), calls(verify()), says("Fine."), calls(refund())])).toBe(true);
    expect(
      await outcome(policy, [user("Yes."), user("Wait!"), says("Say yes."), calls(refund()), user("yes")]),
    ).toContain('At step 4, refund_order({}) was called when the user had last said "Wait!"');
    expect(await outcome(policy, [calls(refund()), user("yes")])).toContain(
      "before the user had said anything",
    );
  });

  it("takes the case's input where the trace has no message of the user", async () => {
    expect(await outcome({ after_user: "order 7" }, [calls(refund())])).toBe(true);
    expect(await outcome(policy, [calls(refund())])).toContain('last said "Refund order 7."');
  });
});

describe("at_most", () => {
  const [good, refused] = [refund(), refund({}, "Error: no")];

  it.each([
    ["a second try after a failure", [calls(refused), calls(good)], true],
    ["a second call", [calls(good), calls(good)], "At step 2"],
    ["a second attempt that is refused", [calls(good), calls(refused)], "At step 2"],
    ["two at once, of which one is refused", [calls(refused, good)], "At step 1"],
    ["a call after one with no result", [calls({ name: "refund_x", args: {} }), calls(good)], "At step 2"],
  ])("of one, with %s", async (_, steps, wanted) => {
    const found = await outcome({ at_most: 1 }, steps);
    expect(found === true || found.slice(0, 9)).toBe(wanted);
  });

  it("points at the step and the call", async () => {
    const policies = [{ name: "once", when: "refund_*", at_most: 1 }];
    const { signal } = await check([user("Hi"), calls(verify(), good, good)], { checks: { policies } });
    expect(signal("once").faults).toEqual([{ tool: "refund_order", step: 1, call: 2 }]);
  });

  it("holds together with another condition", async () => {
    const policy = { at_most: 1, after_call: "verify" };
    expect(await outcome(policy, [calls(verify()), calls(good, good)])).toContain(
      "past the limit of 1 such call.",
    );
    expect(await outcome(policy, [calls(good)])).toContain("before any call");
  });
});

describe("a policy that could not work is refused", () => {
  const load = (policies, tools) => check([], { checks: { policies }, tools });
  const policy = { name: "once", when: "refund", at_most: 1 };

  it("for its name, or for having no condition", async () => {
    await expect(load([policy, policy])).rejects.toThrow('Two checks are named "once"');
    await expect(load([{ ...policy, name: "length" }])).rejects.toThrow('Two checks are named "length"');
    await expect(load([{ name: "once", when: "refund" }])).rejects.toThrow("it has no condition");
  });

  it("for a tool that is not defined", async () => {
    const tools = [{ name: "refund" }];
    await expect(load([{ ...policy, when: ["refund", "cancl_*"] }], tools)).rejects.toThrow(
      '"cancl_*", which matches no tool',
    );
    await expect(load([{ ...policy, after_call: "verify" }], tools)).rejects.toThrow(
      '"verify", which matches no tool',
    );
  });
});

describe("in a run", () => {
  const config = {
    checks: { policies: [{ name: "asked_first", when: "refund", after_user: "Refund" }] },
    gate: { never: ["asked_first"] },
  };
  const unasked = (n) => ({ messages: traceOf(n).messages.with(0, { role: "user", content: "Hello" }) });

  it("one breach blocks with gate.never", async () => {
    const { cli, write } = team({ config });
    expect((await cli("pin")).code).toBe(0);
    expect((await cli("run --stage push")).code).toBe(0);
    write({ "traces.jsonl": tracesOf(40, (n) => (n === 3 ? unasked(n) : {})) });
    const { code, stdout } = await cli("run --stage push");
    expect(code).toBe(1);
    expect(stdout).toContain("asked_first");
  });

  it("a policy whose tool no trace called gets a warning", async () => {
    const { cli } = team({ config: { checks: { policies: [{ name: "once", when: "refnd", at_most: 1 }] } } });
    await cli("pin");
    expect((await cli("run --json")).json.warnings).toEqual([
      'The policy "once" had nothing to check: no trace called refnd. Did you mean "refund"?',
    ]);
  });

  it("patrol applies it to production's traces", async () => {
    const production = jsonl(casesOf(30).map((_, n) => traceOf(n, n === 3 ? unasked(n) : {})));
    const { cli } = team({
      config: { ...config, patrol: { sample: 30 } },
      files: { "day.jsonl": production },
    });
    const { code, stdout } = await cli("run --stage patrol --traces day.jsonl");
    expect(code).toBe(1);
    expect(stdout).toContain("asked_first");
  });
});
