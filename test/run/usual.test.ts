import { describe, expect, it } from "vitest";
import { jsonl } from "../support/workspace.js";
import { casesOf, hidden, idOf, liveTeam, team, traceOf, VERIFIER } from "./team.js";

const COUNT = 12;
const BASELINE = "tiergate.baseline.jsonl";
const CASES = { "cases.jsonl": jsonl(casesOf(COUNT, () => ({ expect: undefined }))) };

/** `each(n, trial)` gives arguments to add to the refund, and anything else that `traceOf` takes. */
const traces = (trials, each = () => ({})) =>
  jsonl(
    Array.from({ length: COUNT * trials }, (_, at) => {
      const [n, trial] = [at % COUNT, Math.floor(at / COUNT)];
      const { args, ...more } = each(n, trial);
      const trace = traceOf(n, { trial, outcome: undefined, ...more });
      const [{ function: call }] = trace.messages[1].tool_calls;
      call.arguments = JSON.stringify({ ...JSON.parse(call.arguments), ...args });
      return trace;
    }),
  );

async function pinned(each, { trials = 4, config } = {}) {
  const made = team({ config, files: { ...CASES, "traces.jsonl": traces(trials, each) } });
  expect((await made.cli("pin")).code).toBe(0);
  const run = async (now, count = 1) => {
    made.write({ "now.jsonl": traces(count, now) });
    const { json } = await made.cli("run --stage push --traces now.jsonl --json");
    return {
      ...json,
      worse: json.metrics.filter((m) => m.comparison?.reading === "worse").map((m) => m.name),
    };
  };
  return { ...made, run };
}

const otherOrder = (n) => ({ args: n < 9 ? { order: 77 } : {} });
const inventing = () => ({ closing: " I added a $250 credit." });

describe("usual_actions", () => {
  it("blocks a change, shows it, rejects nothing, and gives the pin that accepts it", async () => {
    const { run, cli } = await pinned();
    expect((await run()).exit_code).toBe(0);
    const { verdict, worse, grounds, causes, counts } = await run(otherOrder);
    expect([verdict, worse, counts.reject]).toEqual(["block", ["usual_actions"], 0]);
    expect(causes[0]).toMatchObject({
      summary: "9 cases now call `refund` with a different `order`, and none did before",
      example: { step: 1, call: 0 },
      diff: [expect.stringContaining('{"order":77}')],
    });
    expect(grounds[0].next).toContain("may or may not be worse");
    const [, command] = /`tiergate (pin .*--case case-00 .*case-08)`/.exec(grounds[0].next);
    expect((await cli(command)).code).toBe(0);
    expect((await run(otherOrder)).worse).toEqual([]);
  });

  it.each([2, 4])("blocks where both sides have %i trials, and each agrees with itself", async (trials) => {
    const { run } = await pinned(undefined, { trials });
    expect((await run(otherOrder, trials)).worse).toEqual(["usual_actions"]);
  });

  it("catches a single case of a live agent", async () => {
    const { agent, cli } = await liveTeam({ files: CASES, config: { pin: { trials: 4 } }, pin: false });
    agent.edit = (trace) => ({ ...trace, outcome: undefined });
    await cli("pin");
    agent.isGood = (n) => n !== 3;
    const { json } = await cli("run --json");
    expect(json.grounds[0].message).toContain(`actions changed: in the case "${idOf(3)}"`);
    expect(json.causes[0].cases).toEqual([idOf(3)]);
  });

  it("leaves out free text, today's date, ids that always vary and ignored arguments", async () => {
    const loose = (day) => (n, trial) => ({
      args: {
        note: `day ${day}`,
        lines: [{ why: `客户觉得这个商品的质量不好所以要求退款${day}` }],
        on: `2026-01-0${day}`,
        ref: `${day}-${n}-${trial}`,
        host: `h${day}`,
      },
    });
    const config = { checks: { arguments: { refund: { host: "ignore" } } } };
    const { run } = await pinned(loose(1), { config });
    expect((await run(loose(2))).worse).toEqual([]);
    const both = (n, trial) => ({ args: { ...loose(2)(n, trial).args, ...otherOrder(n).args } });
    expect((await run(both)).worse).toEqual(["usual_actions"]);
  });

  it("takes no bad trial as a reference, and blocks at push what only L3 could see", async () => {
    const config = { verify: VERIFIER };
    const mended = await pinned((n) => ({ good: n > 8, ...hidden(n > 8) }), { config, trials: 2 });
    expect((await mended.run(undefined, 2)).worse).toEqual([]);
    const good = await pinned(() => hidden(true), { config, trials: 2 });
    expect((await good.run(() => ({ good: false }))).worse).toEqual(["usual_actions"]);
  });

  it("never blocks a trial that is known to be good", async () => {
    const { run } = await pinned(() => ({ outcome: true }));
    expect((await run((n) => ({ ...otherOrder(n), outcome: n < 9 || undefined }))).worse).toEqual([]);
  });

  it("says so where one pinned trial leaves nothing to compare", async () => {
    const { run } = await pinned(undefined, { trials: 1 });
    expect((await run(otherOrder)).notes.join()).toContain("actions of 12 cases were not compared");
  });
});

describe("unsourced_facts", () => {
  it("blocks an invented amount, marks its step, and rejects nothing", async () => {
    const { worse, causes, counts } = await (await pinned()).run(inventing);
    expect([worse, counts.reject]).toEqual([["unsourced_facts"], 0]);
    expect(causes[0].example).toMatchObject({ step: 2, finding: expect.stringContaining("$250") });
  });

  it("takes a fact that the pinned trials state too as coming from a prompt that the trace lacks", async () => {
    const fee = () => ({ closing: " The fee is $35." });
    const { run } = await pinned(fee);
    expect((await run(fee)).worse).toEqual([]);
    expect((await run(() => ({ closing: " The fee is $53." }))).worse).toEqual(["unsourced_facts"]);
  });
});

describe("both checks", () => {
  const changed = (n) => ({ ...otherOrder(n), ...inventing() });

  it("are turned off without a new pin", async () => {
    const { run, configure } = await pinned();
    configure({ checks: { overrides: { usual_actions: "off", unsourced_facts: "off" } } });
    expect(await run(changed)).toMatchObject({ exit_code: 0, worse: [] });
  });

  it("are not compared with a released baseline, whose `changes` still open", async () => {
    const { run, lines, write } = await pinned();
    const older = ({ actions, unsourced, ...line }) =>
      actions ? { ...line, changes: [{ name: "refund", args: { order: 1 } }] } : line;
    write({ [BASELINE]: jsonl(lines(BASELINE).map(older)) });
    const result = await run(changed);
    expect(result).toMatchObject({ exit_code: 0, worse: [], causes: [] });
    expect(result.notes.join()).toContain("were not compared");
  });

  it("put no customer's data in the baseline", async () => {
    const args = { email: "ann@shop.test", limits: { "Bob Roe": 5 }, password: "hunter2-x" };
    const { read, lines } = await pinned(() => ({ args, closing: " Ticket TK-99120, $731.40." }));
    expect(read(BASELINE)).not.toMatch(/ann@|Bob|hunter|password|99120|731\.4/);
    expect(lines(BASELINE).find(({ actions }) => actions).unsourced).toHaveLength(2);
  });
});

it("checks.learn is an error that gives the upgrade step", async () => {
  const { code, stderr } = await team({ count: 1, config: { checks: { learn: true } } }).cli("run");
  expect([code, stderr]).toEqual([2, expect.stringContaining("usual_actions")]);
});

describe("an agent that calls its tools and says nothing", () => {
  const recorded = (isSilent) =>
    jsonl(
      Array.from({ length: COUNT }, (_, n) => {
        const trace = traceOf(n, { outcome: undefined });
        return isSilent ? { ...trace, messages: trace.messages.slice(0, -1) } : trace;
      }),
    );
  const onlyCalls = {
    "cases.jsonl": jsonl(casesOf(COUNT, () => ({ expect: { calls: [{ name: "refund" }] } }))),
  };

  it.each([
    ["answered", false, "", 1],
    ["was silent too", true, "", 0],
    ["is of a release that did not note it", true, /"(silent|unsourced)":(true|\[\]),/g, 0],
  ])("where the baseline %s", async (_, wasSilent, unknown, exit_code) => {
    const { cli, read, write } = team({ files: { ...onlyCalls, "traces.jsonl": recorded(wasSilent) } });
    await cli("pin");
    write({ [BASELINE]: read(BASELINE).replace(unknown, ""), "now.jsonl": recorded(true) });
    const { json } = await cli("run --stage push --traces now.jsonl --json");
    expect(json).toMatchObject({ exit_code, counts: { reject: 0 } });
    expect(json.reasons.join().includes("had an answer")).toBe(exit_code === 1);
  });
});

it.each([
  [
    "answers with a program's word for nothing",
    (all) => [...all.slice(0, -1), { role: "assistant", content: "None" }],
  ],
  [
    "stops on a call that never ran",
    ([asked, calling]) => [asked, { ...calling, content: "Let me do that." }],
  ],
])("an agent that now %s is blocked, and one that always did is not", async (_, edit) => {
  const recorded = (change) =>
    jsonl(
      Array.from({ length: COUNT }, (_, n) => traceOf(n, { outcome: undefined })).map((trace) => ({
        ...trace,
        messages: change(trace.messages),
      })),
    );
  const cases = jsonl(casesOf(COUNT, () => ({ expect: { calls: [{ name: "refund" }] } })));
  for (const [before, exit_code] of [
    [(all) => all, 1],
    [edit, 0],
  ]) {
    const { cli } = team({
      files: { "cases.jsonl": cases, "traces.jsonl": recorded(before), "now.jsonl": recorded(edit) },
    });
    await cli("pin");
    const { json } = await cli("run --stage push --traces now.jsonl --json");
    expect([json.exit_code, json.reasons.join().includes("had an answer")]).toEqual([
      exit_code,
      exit_code === 1,
    ]);
  }
});

it("an argument that no pinned trial had is the cause", async () => {
  const { run } = await pinned();
  const { verdict, causes } = await run(() => ({ args: { express: true } }));
  expect([verdict, causes[0]?.summary]).toEqual(["block", expect.stringContaining("`express`")]);
});

it.each([null, "Sure."])(
  "an agent that now makes its call, with the words %j and no result, is only better",
  async (content) => {
    const recorded = (mended) =>
      jsonl(
        Array.from({ length: 30 }, (_, n) => {
          const [asked, calling] = traceOf(n).messages;
          const last = n < mended ? { ...calling, content } : { role: "assistant", content: "Which order?" };
          return { case_id: idOf(n), messages: [asked, last] };
        }),
      );
    const cases = jsonl(casesOf(30, () => ({ expect: { calls: [{ name: "refund" }] } })));
    const { cli } = team({
      files: { "cases.jsonl": cases, "traces.jsonl": recorded(12), "now.jsonl": recorded(30) },
    });
    await cli("pin");
    expect((await cli("run --stage push --traces now.jsonl --json")).json.verdict).toBe("pass");
  },
);

it("passing an argument's declared default is no change of action, and another value is", async () => {
  const properties = { order: { type: "integer" }, currency: { type: "string", default: "USD" } };
  const { cli, write } = team({
    config: { tools: "tools.json" },
    files: {
      ...CASES,
      "tools.json": JSON.stringify([{ name: "refund", parameters: { properties } }]),
      "traces.jsonl": traces(4),
    },
  });
  await cli("pin");
  const exitWith = async (currency) => {
    write({ "now.jsonl": traces(1, () => ({ args: { currency } })) });
    return (await cli("run --stage push --traces now.jsonl")).code;
  };
  expect([await exitWith("USD"), await exitWith("EUR")]).toEqual([0, 1]);
});

it('"None" is an answer where the case expects it', async () => {
  const answering = (output) => jsonl(Array.from({ length: 30 }, (_, n) => ({ case_id: idOf(n), output })));
  const cases = jsonl(casesOf(30, () => ({ expect: { contains: ["None"] } })));
  const { cli } = team({
    files: {
      "cases.jsonl": cases,
      "traces.jsonl": answering("None of them."),
      "now.jsonl": answering("None"),
    },
  });
  await cli("pin");
  expect((await cli("run --stage push --traces now.jsonl")).code).toBe(0);
});
