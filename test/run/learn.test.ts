import { describe, expect, it } from "vitest";
import { shop } from "../replay/setup.js";
import { shopCases } from "../support/shop.js";
import { jsonl } from "../support/workspace.js";
import { casesOf, hidden, idOf, team, traceOf, VERIFIER } from "./team.js";

const COUNT = 40;
const LEARN = { checks: { learn: true, read_only_tools: ["get_*"] }, verify: VERIFIER };

/** `each(n, trial)` gives `good`, and arguments to add to the refund. */
function traces(trials, each = () => ({})) {
  return jsonl(
    Array.from({ length: COUNT * trials }, (_, at) => {
      const [n, trial] = [at % COUNT, Math.floor(at / COUNT)];
      const { good = true, args } = each(n, trial);
      const trace = traceOf(n, { good, trial, ...hidden(good) });
      const [{ function: call }] = trace.messages[1].tool_calls;
      call.arguments = JSON.stringify({ ...JSON.parse(call.arguments), ...args });
      return trace;
    }),
  );
}

async function learner(trials, each, config = LEARN) {
  const cases = jsonl(casesOf(COUNT, () => ({ expect: undefined })));
  const made = team({ config, files: { "cases.jsonl": cases, "traces.jsonl": traces(trials, each) } });
  const pinned = (await made.cli("pin --json")).json;
  const run = async (now, stage = "push") => {
    made.write({ "now.jsonl": traces(1, now) });
    const { json } = await made.cli(`run --stage ${stage} --traces now.jsonl --json`);
    const decisions = made.lines(".tiergate/run/decisions.jsonl");
    return { ...json, decisions, rejected: decisions.filter(({ decision }) => decision === "reject") };
  };
  return { ...made, pinned, run };
}

describe("checks.learn", () => {
  it("blocks at push what only L3 could see, and says which trial it learned from", async () => {
    const { run, pinned } = await learner(4, (n, trial) => ({ good: n > 0 || trial > 0 }));
    expect(pinned.learning).toMatchObject({ cases: COUNT, learned: COUNT });
    expect((await run()).verdict).toBe("pass");
    const { verdict, rejected } = await run((n) => ({ good: n > 9 }));
    expect(verdict).toBe("block");
    const [first, second] = rejected.map(({ signals }) => signals.find(({ passed }) => !passed).detail);
    expect(first).toMatch(/order is 999, expected 0\. .*learned from pinned trial 1\./);
    expect(second).toContain("learned from pinned trial 0.");
  });

  it("compares with the trials after the reference alone", async () => {
    const { run } = await learner(4, (_, trial) => ({ good: trial % 2 === 1 }));
    const [primary] = (await run((n) => ({ good: n % 2 === 0 }))).metrics;
    expect(primary.comparison).toMatchObject({ baseline: 0.5, delta: 0 });
    const { run: other } = await learner(3, (_, trial) => ({ good: trial !== 1 }));
    expect((await other()).metrics[0].comparison.baseline).toBe(0.5);
  });

  it.each([
    ["a sentence", (n, trial) => ({ words: `The customer of order ${n} asked for it on day ${trial}.` })],
    ["a sentence in Chinese", (_, trial) => ({ why: `客户觉得这个商品的质量不好所以要求退款${trial}` })],
    ["a short note in a list", (_, trial) => ({ lines: [{ note: `changed mind ${trial}` }] })],
    ["an id that differs between good trials", (n, trial) => ({ request: `r-${n}-${trial}` })],
  ])("does not count %s", async (_, args) => {
    const { run } = await learner(3, (n, trial) => ({ args: args(n, trial) }));
    const { rejected } = await run((n) => ({ good: n > 0, args: args(n, 7) }));
    expect(rejected.map(({ case_id }) => case_id)).toEqual([idOf(0)]);
  });

  it("does not count prose that a steady agent always worded alike, and keeps none in the baseline", async () => {
    const { run, read } = await learner(2, () => ({ args: { summary: "Wants money", city: "New York" } }));
    expect(read("tiergate.baseline.jsonl")).not.toContain("Wants money");
    const { rejected } = await run((n) => ({
      args: { summary: "A refund", city: n ? "New York" : "San Jose" },
    }));
    expect(rejected).toHaveLength(1);
  });

  it("gives no pass where the reference was the only trial", async () => {
    const { run } = await learner(1);
    const { verdict, grounds, decisions } = await run(() => ({ good: false }));
    expect([verdict, grounds[0].code]).toEqual(["inconclusive", "too_shallow_to_learn"]);
    expect(decisions[0].signals.at(-1)).toMatchObject({ passed: false, not_pinned: true });
  });

  it("leaves a written expectation alone, and leaves release to L3", async () => {
    const written = team({ config: { ...LEARN, verify: { outcome: true } } });
    expect((await written.cli("pin --json")).json.learning.cases).toBe(0);
    const { run } = await learner(4);
    const { decisions } = await run(() => ({}), "release");
    expect(decisions[0].signals.map(({ name }) => name)).not.toContain("expected_calls");
  });

  it("keeps a baseline from before it comparable, and says that nothing was learned", async () => {
    const { run, configure } = await learner(4, undefined, {
      ...LEARN,
      checks: { read_only_tools: ["get_*"] },
    });
    configure(LEARN);
    const { verdict, warnings } = await run();
    expect(verdict).toBe("pass");
    expect(warnings.join()).toContain("nothing was learned");
  });

  it("learns from recordings with no new pin, and replays from the trial after the reference", async () => {
    const verify = { command: [process.execPath, "-e", "console.log('true')"] };
    const { cli, configure, write, lines } = await shop({ count: 3, config: { verify, pin: { trials: 3 } } });
    write({ "cases.jsonl": jsonl(shopCases(3).map((each) => ({ ...each, expect: undefined }))) });
    await cli("pin");
    configure({ checks: { learn: true } });
    expect(await cli("run --stage push")).toMatchObject({ calls: 0 });
    const [first] = lines(".tiergate/run/decisions.jsonl");
    expect(first.paired_with).toBe(1);
    expect(first.signals.at(-1)).toMatchObject({ name: "expected_calls", passed: true });
  });
});

it("pin says when pr cannot see what L3 finds, and no longer with learn", async () => {
  const each = (n, trial) => ({ good: n > 14 || trial % 2 === 0 });
  const blind = (await learner(4, each, { verify: LEARN.verify })).pinned;
  expect(blind.outlook[0]).toMatchObject({ stage: "pr", detectable_drop: null, inconclusive_rate: 1 });
  expect(blind.warnings.join()).toContain("always be inconclusive");
  expect((await learner(4, each)).pinned.outlook[0].inconclusive_rate).toBeLessThan(1);
});
