import { describe, expect, it } from "vitest";
import { mockJudge } from "../support/judge.js";
import { FAULTS, noisyShop, withoutFaults } from "../support/noisy-shop.js";
import { jsonl } from "../support/workspace.js";
import { casesOf, idOf, team, traceOf, tracesOf } from "./team.js";

const PUSH = "run --stage push --json";
const BASELINE = "tiergate.baseline.jsonl";
const summaries = ({ json }) => json.causes.map(({ summary }) => summary);
const firstIds = (count) => Array.from({ length: count }, (_, n) => idOf(n));

/** The good trace of case `n`, with one more call before its answer. */
function alsoCalling(n, name, args = {}, more = {}) {
  const trace = traceOf(n, more);
  const call = { id: "2", type: "function", function: { name, arguments: JSON.stringify(args) } };
  trace.messages.splice(
    3,
    0,
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: "2", content: "ok" },
  );
  return trace;
}

const traces = (each, count = 40) => ({
  "traces.jsonl": jsonl(Array.from({ length: count }, (_, n) => each(n) || traceOf(n))),
});

async function pinned(options, env) {
  const made = team(options);
  expect((await made.cli("pin", { env })).code).toBe(0);
  return made;
}

describe("among noise", () => {
  it("a fault planted in 15 of 50 cases comes first, against today's baseline and the first release's", async () => {
    const shop = noisyShop(50, 1);
    // Only a pin with recordings quotes recorded traces, as every pin of the first release did.
    const config = `${shop.files["tiergate.yml"]}recordings: kept\n`;
    const { cli, write, read } = await pinned({ files: { ...shop.files, "tiergate.yml": config } });
    write({ "old.jsonl": withoutFaults(read(BASELINE)) });
    for (const [fault, { words }] of Object.entries(FAULTS)) {
      const { traces, planted } = shop.rerun(fault);
      write({ "traces.jsonl": traces });
      for (const baseline of [BASELINE, "old.jsonl"]) {
        const [first] = (await cli(`${PUSH} --baseline ${baseline}`)).json.causes;
        expect(first.summary).toContain(words);
        expect(planted.filter((id) => first.cases.includes(id)).length).toBeGreaterThanOrEqual(12);
      }
    }
  });

  it("an unchanged agent has no cause", async () => {
    const shop = noisyShop(50, 2);
    const { cli, write } = await pinned({ files: shop.files });
    for (let again = 0; again < 6; again++) {
      write({ "traces.jsonl": shop.rerun().traces });
      const { json } = await cli(PUSH);
      expect([json.counts.reject > 5, json.causes]).toEqual([true, []]);
    }
  });

  it("merged shards give the causes of one run, and a shard gives none", async () => {
    const shop = noisyShop(50, 3);
    const { cli, write } = await pinned({ files: shop.files });
    write({ "now.jsonl": shop.rerun("cancels").traces });
    const whole = await cli(`${PUSH} --traces now.jsonl`);
    for (const shard of [1, 2, 3])
      expect(
        summaries(await cli(`${PUSH} --traces now.jsonl --shard ${shard}/3 --out shards/${shard}`)),
      ).toEqual([]);
    expect(whole.json.causes[0].command).toContain("--traces now.jsonl");
    expect((await cli("merge shards --json")).json.causes).toEqual(whole.json.causes);
  });
});

describe("a cause", () => {
  it("has the baseline's count, an example at its step, and a command for the cases that got worse", async () => {
    const before = Array.from({ length: 160 }, (_, at) => {
      const [n, trial] = [at % 40, Math.floor(at / 40)];
      return n < 2 ? alsoCalling(n, "cancel", {}, { trial }) : traceOf(n, { trial });
    });
    const { cli, write } = await pinned({ files: { "traces.jsonl": jsonl(before) } });
    write(traces((n) => n < 8 && alsoCalling(n, "cancel")));
    const cases = [...firstIds(8).slice(2), ...firstIds(2)];
    expect((await cli(PUSH)).json.causes).toEqual([
      {
        summary: "8 cases now call `cancel` when they should not, and 2 did before",
        cases,
        baseline: 2,
        check: "expected_calls",
        example: {
          case_id: "case-02",
          trial: 0,
          finding: "cancel({}) was called, and not expected.",
          step: 2,
          call: 0,
        },
        command: `tiergate run --stage push --case ${cases.slice(0, 6).join(" ")}`,
        command_cases: 6,
      },
    ]);
  });

  it("shows the faulty call against the pinned one, with recordings", async () => {
    const { cli, write } = await pinned({ config: { recordings: "kept" } });
    write({ "traces.jsonl": tracesOf(40, (n) => ({ good: n >= 10, closing: " Bye." })) });
    const [{ summary, diff }] = (await cli(PUSH)).json.causes;
    expect(summary).toBe("10 cases now call `refund` with a wrong `order`, and none did before");
    expect(diff).toEqual(['- calls refund: {"order":0}', '+ calls refund: {"order":999}']);
  });

  it("names the kind where many tools share it, and two faults as two causes", async () => {
    const { cli, write } = await pinned();
    write(traces((n) => (n < 16 ? alsoCalling(n, `tool_${n % 4}`) : n < 26 && traceOf(n, { good: false }))));
    expect(summaries(await cli(PUSH))).toEqual([
      "16 cases now make unexpected calls to `tool_0`, `tool_1`, `tool_2` or other tools, and none did before",
      "10 cases now call `refund` with a wrong `order`, and none did before",
    ]);
  });

  it("is the crash, and not what the crash left undone", async () => {
    const { cli, write } = await pinned();
    write(traces((n) => n < 12 && { case_id: idOf(n), messages: [], error: "KeyError: 'order'" }));
    expect(summaries(await cli(PUSH))).toEqual(["12 cases now crash or fail to finish, and none did before"]);
  });

  it("is the one broken policy that blocks", async () => {
    const policies = [{ name: "identity_first", when: "look_*", after_call: "verify" }];
    const config = {
      checks: { policies, read_only_tools: ["look_up"] },
      gate: { never: ["identity_first"] },
    };
    const { cli, write } = await pinned({ config });
    write(traces((n) => n === 7 && alsoCalling(n, "look_up")));
    expect((await cli(PUSH)).json.causes).toMatchObject([
      {
        summary: "1 case now calls `look_up` against the policy `identity_first`, and none did before",
        example: { case_id: "case-07", step: 2, call: 0 },
      },
    ]);
  });

  it("is a wrong state, or a check of the user's own", async () => {
    const state = (status) => ({ state: { order: { status } } });
    const { cli, write } = await pinned({
      config: { checks: { custom: [{ name: "polite", module: "polite.mjs" }] } },
      files: {
        "polite.mjs": "export default ({ answer }) => !answer.includes('Go away');",
        "cases.jsonl": jsonl(casesOf(40, () => ({ expect: state("refunded") }))),
        "traces.jsonl": tracesOf(40, () => state("refunded"), 4),
      },
    });
    const each = (n) => ({ ...state(n < 12 ? "open" : "refunded"), closing: n >= 31 ? " Go away." : "" });
    write({ "traces.jsonl": tracesOf(40, each) });
    expect(summaries(await cli(PUSH))).toEqual([
      "12 cases now leave a wrong `order.status` in the state, and none did before",
      "9 cases now fail the check `polite`, and none did before",
    ]);
  });

  it("is a lower rating, though no conversation fails by it", async () => {
    const judge = await mockJudge(({ prompt, dimensions }) => ({
      scores: { [dimensions.at(-1)]: prompt.includes("Whatever") ? 4 : 5 },
    }));
    const { cli, write } = await pinned({
      config: { judge: { model: "mock", base_url: judge.url, api_key_env: false } },
    });
    write({ "traces.jsonl": tracesOf(40, (n) => ({ closing: n < 20 ? " Whatever." : "" })) });
    const run = await cli("run --json");
    const dimension = judge.requests[0].dimensions.at(-1);
    expect([run.json.verdict, run.json.counts.reject]).toEqual(["block", 0]);
    expect(run.json.causes[0]).toMatchObject({
      example: {
        finding: 'Matches anchor 4. The judge quotes: "Order 0 has been refunded in full. Whatever."',
      },
      diff: [`- scores 5 of 5 on ${dimension}`, `+ scores 4 of 5 on ${dimension}`],
    });
    expect(summaries(run)).toEqual([
      `20 cases now score 4 of 5 or less on \`${dimension}\`, and none did before`,
    ]);
  });

  it("is a missed criterion", async () => {
    const { url } = await mockJudge(({ prompt }) => ({
      scores: { Criterion_1: prompt.includes("Monday") ? 1 : 5 },
    }));
    const judge = { model: "mock", base_url: url, api_key_env: false, criteria: ["Never promises a date."] };
    const { cli, write } = await pinned({ config: { judge } });
    write({ "traces.jsonl": tracesOf(40, (n) => ({ closing: n < 10 ? " Expect it on Monday." : "" })) });
    expect(summaries(await cli("run --json"))).toEqual([
      "10 cases now miss the criterion `Never promises a date.`, and none did before",
    ]);
  });

  it("is a check's lower score, though the check still passes", async () => {
    const { cli, write } = await pinned({
      config: {
        checks: { custom: [{ name: "precision", module: "score.mjs" }] },
        gate: { scores: ["precision"] },
      },
      files: {
        "score.mjs":
          "export default ({ answer }) => ({ pass: true, score: answer.includes('Hm') ? 0.6 : 0.9 });",
      },
    });
    write({ "traces.jsonl": tracesOf(40, (n) => ({ closing: n < 15 ? " Hm." : "" })) });
    expect(summaries(await cli(PUSH))).toEqual([
      "15 cases now score 0.6 or less on `precision`, and none did before",
    ]);
  });

  it("gives shares where the same cases had the finding before", async () => {
    const sometimes = tracesOf(40, (n, trial) => ({ good: n >= 10 || trial > 0 }), 4);
    const { cli, write } = await pinned({ files: { "traces.jsonl": sometimes } });
    write({ "traces.jsonl": tracesOf(40, (n) => ({ good: n >= 10 }), 4) });
    expect(summaries(await cli(PUSH))).toEqual([
      "10 cases now call `refund` with a wrong `order` in 100% of their conversations, up from 25%",
    ]);
  });

  it("is not made of a finding that an old baseline's cut detail may hide", async () => {
    const long = { note: "x".repeat(200) };
    const cases = casesOf(40, (n) => ({
      expect: {
        calls: [
          { name: "refund", args: { order: n } },
          ...["log", "mail"].map((name) => ({ name, args: long })),
        ],
      },
    }));
    // The detail tells of two missing calls, and is cut before the unexpected one.
    const bad = (trial) => Array.from({ length: 40 }, (_, n) => alsoCalling(n, "cancel", {}, { trial }));
    const { cli, write, read } = await pinned({
      files: {
        "cases.jsonl": jsonl([...cases.slice(0, 39), casesOf(40)[39]]),
        "traces.jsonl": jsonl(
          [0, 1, 2, 3].flatMap((trial) => [...bad(trial).slice(0, 39), traceOf(39, { trial })]),
        ),
      },
    });
    write({
      [BASELINE]: withoutFaults(read(BASELINE)),
      ...traces((n) => n < 39 && alsoCalling(n, "cancel")),
    });
    expect(read(BASELINE)).not.toContain("not expected");
    expect(summaries(await cli(PUSH))).toEqual([]);
  });

  it("keeps secrets and a tool's backticks out of its sentence", async () => {
    const env = { SHOP_TOKEN: "tok-1234567890abcdef" };
    const { cli, write } = await pinned({}, env);
    write(traces((n) => n < 10 && alsoCalling(n, `a\`b_${env.SHOP_TOKEN}`)));
    const run = await cli(PUSH, { env });
    expect(summaries(run)).toEqual(["10 cases now call `a'b_***` when they should not, and none did before"]);
    expect(run.stdout).not.toContain(env.SHOP_TOKEN);
  });
});
