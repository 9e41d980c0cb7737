import { describe, expect, it } from "vitest";
import { draw } from "../../src/text/fingerprint.js";
import { mockJudge } from "../support/judge.js";
import { jsonl } from "../support/workspace.js";
import { casesOf, hidden, liveTeam, reworded, team, tracesOf, VERIFIER } from "./team.js";

const codes = ({ json }) => json.grounds.map(({ code }) => code);
const judgedBy = ({ url }, more) => ({
  judge: { model: "judge", base_url: url, api_key_env: false, ...more },
});
/** Passes half of the time, with other luck for each `version`. */
const coin = (version) => (n, trial) => draw(version, n, trial) < 0.5;

describe("the plan", () => {
  it.each([
    ["--trials 1", {}, 6],
    ["", { max_extra_runs: 0 }, 6],
    ["", { trials: 1 }, 24],
    ["", { max_extra_runs: 100 }, 24],
  ])("with the flags '%s' and the keys %j takes %i runs", async (flags, pr, runs) => {
    const { cli, agent } = await liveTeam({ count: 6, config: { stages: { pr } } });
    const { json } = await cli(`run --json ${flags}`.trim());
    expect([json.verdict, agent.runs.length]).toEqual(["inconclusive", runs]);
  });

  it("takes at least four at release, and at most max_trials", async () => {
    const { cli, configure, agent } = await liveTeam({ count: 12 });
    expect((await cli("run --stage release --json")).json).toMatchObject({
      verdict: "pass",
      rounds: { run: 4, most: 8 },
    });
    configure({ stages: { pr: { max_trials: 2 } } });
    agent.runs = [];
    expect([(await cli("run --json")).json.verdict, agent.runs.length]).toEqual(["inconclusive", 24]);
  });

  it("starts no trial that would pass a cap, and says why", async () => {
    const judge = await mockJudge();
    const { cli, agent, configure } = await liveTeam({ count: 12, config: judgedBy(judge) });
    configure(judgedBy(judge, { limits: { requests: 30 } }));
    agent.closing = " Bye.";
    const { json } = await cli("run --json");
    expect(json).toMatchObject({ verdict: "inconclusive", counts: { error: 0 } });
    expect([agent.runs.length, json.warnings.join()]).toEqual([30, expect.stringContaining("spending cap")]);
  });
});

describe("a check", () => {
  const facts = {
    "cases.jsonl": jsonl(
      casesOf(60, (n) => ({ expect: { ...casesOf(60)[n].expect, contains: ["refunded"] } })),
    ),
  };
  const silent = (wanted) => (trace, n, trial) =>
    wanted(n, trial)
      ? { ...trace, messages: [...trace.messages.slice(0, -1), { role: "assistant", content: "Done." }] }
      : trace;

  it("that newly fails in cases which already fail blocks", async () => {
    const { cli, agent } = await liveTeam({ count: 60, files: facts, isGood: (n) => n > 1 });
    agent.edit = silent((n) => n <= 1);
    const { json } = await cli("run --json");
    expect(json.metrics[0].comparison.delta).toBe(0);
    expect(json.grounds[0]).toMatchObject({
      verdict: "block",
      message: expect.stringContaining('"required_facts"'),
    });
  });

  it("that fails once is named at the top, and blocks only under gate.never", async () => {
    const { cli, agent, configure, read } = await liveTeam({ count: 60, files: facts });
    agent.edit = silent((n, trial) => n === 5 && trial === 0);
    expect((await cli("run")).code).toBe(0);
    expect(read(".tiergate/run/comment.md").split("\n").slice(0, 8).join()).toMatch(
      /required_facts.*case-05/,
    );
    configure({ gate: { never: ["required_facts"] } });
    expect(codes(await cli("run --json"))).toEqual(["never"]);
    configure({ gate: { never: ["required_fact"] } });
    expect((await cli("run")).stderr).toContain('Did you mean "required_facts"?');
  });

  it("that the baseline lacks is shown and not compared", async () => {
    const { cli, write, configure, lines } = team();
    await cli("pin");
    write({ "tools.json": JSON.stringify([{ name: "lookup", parameters: {} }]) });
    configure({ tools: "tools.json" });
    const { json } = await cli("run --json");
    expect([json.verdict, json.warnings.join()]).toEqual([
      "pass",
      expect.stringMatching(/lacks the check `known_tools`.*pin again/),
    ]);
    expect(lines(".tiergate/run/decisions.jsonl")[0].signals).toContainEqual(
      expect.objectContaining({ name: "known_tools", passed: false }),
    );
  });

  it("that was corrected after the pin turns a drop into an error, with the command that pins again", async () => {
    const { cli, write, read } = team();
    await cli("pin");
    write({ "worse.jsonl": tracesOf(40, (n) => ({ good: n > 9 })) });
    const first = async () => (await cli("run --traces worse.jsonl --json")).json.grounds[0];
    expect((await first()).code).toBe("significant_drop");
    write({ "tiergate.baseline.jsonl": read("tiergate.baseline.jsonl").replace(/"rules":\d+/, '"rules":1') });
    expect(await first()).toMatchObject({
      code: "corrected_checks",
      next: expect.stringContaining("`tiergate pin --traces worse.jsonl`"),
    });
  });
});

describe("a stage that cannot see", () => {
  const blind = (bad) =>
    team({
      config: { verify: VERIFIER },
      files: {
        "cases.jsonl": jsonl(casesOf(40, (n) => (n < 4 ? {} : { expect: {} }))),
        "traces.jsonl": tracesOf(40, (n) => ({ good: n >= bad, ...hidden(n >= bad) }), 4),
      },
    });

  it("does not pass a pull request, and a push claims only that the rules passed", async () => {
    const { cli } = blind(10);
    await cli("pin");
    const pr = await cli("run --json");
    expect([pr.json.verdict, codes(pr), pr.json.false_pass.catches]).toEqual([
      "inconclusive",
      ["cannot_see"],
      { share: 0.4, bad_cases: 10 },
    ]);
    expect(pr.json.false_pass.missed_drop).toBeCloseTo((1 - 0.05 ** (1 / 160)) / 0.4);
    const push = (await cli("run --stage push --json")).json;
    expect([push.verdict, push.reasons[0], push.warnings[0]]).toEqual([
      "pass",
      expect.stringMatching(/^with the rules alone/),
      expect.stringContaining("caught 40%"),
    ]);
    expect((await cli("run --stage release --json")).json.verdict).toBe("pass");
  });

  it("sees by usual_actions where the bad trials act differently, and bounds a drop in those", async () => {
    const cases = jsonl(casesOf(40, () => ({ expect: undefined })));
    const traces = (isGood, trials) =>
      tracesOf(40, (n, trial) => ({ good: isGood(n, trial), ...hidden(isGood(n, trial)) }), trials);
    const files = { "cases.jsonl": cases, "traces.jsonl": traces((n, trial) => n >= 10 || trial > 0, 4) };
    const { cli, write } = team({ config: { verify: VERIFIER }, files });
    expect((await cli("pin --json")).json.outlook[0].inconclusive_rate).toBeLessThan(1);
    const same = (await cli("run --json")).json;
    expect([same.verdict, same.false_pass.catches]).toEqual([
      "pass",
      { share: 1, bad_cases: 10, by_comparison: true },
    ]);
    write({ "traces.jsonl": traces((n) => n >= 5, 1) });
    const worse = await cli("run --json");
    expect([codes(worse), worse.json.counts.reject]).toEqual([["drop_not_ruled_out"], 0]);
    expect(worse.json.reasons[0]).toContain("only by comparing them with the baseline");
    expect(worse.json.false_pass.missed_drop).toBeGreaterThan(0.15);
  });

  it("needs ten bad cases to be found out", async () => {
    const { cli } = blind(9);
    await cli("pin");
    expect((await cli("run --json")).json.verdict).toBe("pass");
  });

  it("gives the pass rate corrected by its audit", async () => {
    const config = {
      ...judgedBy(await mockJudge()),
      verify: VERIFIER,
      stages: { pr: { audit: 0.5 } },
    };
    const { cli, write } = team({
      count: 90,
      config,
      files: { "traces.jsonl": tracesOf(90, () => hidden(true)) },
    });
    await cli("pin");
    write({ "traces.jsonl": reworded(90, (n) => hidden(n % 3 > 0)) });
    const { json } = await cli("run --json");
    const { estimate, low, high } = json.corrected_pass_rate;
    expect([low < 2 / 3, 2 / 3 < high, high < json.pass_rate + 1e-9, estimate < json.pass_rate]).toEqual([
      true,
      true,
      true,
      true,
    ]);
  });
});

describe("the judge's noise", () => {
  it("cannot touch a trace that is the same as a pinned one, except at release", async () => {
    const judge = await mockJudge();
    const { cli } = team({
      config: { ...judgedBy(judge), cache: false },
      files: { "traces.jsonl": tracesOf(40) },
    });
    await cli("pin");
    judge.requests.length = 0;
    judge.script = () => ({ scores: 1 });
    expect([(await cli("run")).code, judge.requests.length]).toEqual([0, 0]);
    expect([(await cli("run --stage release")).code, judge.requests.length]).toEqual([1, 40]);
  });

  it("is drawn afresh for a confirming trial with the same text", async () => {
    const judge = await mockJudge();
    const { cli, agent } = await liveTeam({ count: 60, config: judgedBy(judge) });
    let slips = 1;
    judge.script = ({ prompt }) => (prompt.includes("order 7.") && slips-- > 0 ? { scores: 1 } : {});
    agent.closing = " Bye.";
    const { json } = await cli("run --json");
    expect([json.verdict, json.changes[0].note]).toEqual(["pass", "failed 0 of 1 confirming trial"]);
  });
});

describe("an edited set", () => {
  const edited = async (edit) => {
    const { cli, write } = team();
    await cli("pin");
    write({
      "cases.jsonl": jsonl(casesOf(40, edit)),
      "traces.jsonl": tracesOf(40, (n) => ({ good: n >= 10 })),
    });
    return cli("run --json");
  };

  it("loses no pin to a renamed scenario", async () => {
    expect((await edited(() => ({ scenario: "renamed" }))).json).toMatchObject({
      verdict: "block",
      cases_used: 40,
    });
  });

  it("calls a case with other fields changed, and does not pass with more than the margin of them", async () => {
    const run = await edited((n) => (n < 10 ? { customer: "gold" } : {}));
    expect([...new Set(run.json.changes.map(({ kind }) => kind))]).toEqual(["changed"]);
    expect([run.code, ...codes(run)]).toEqual([1, "unpinned_failures", "too_few_compared"]);
  });
});

describe("pin", () => {
  const auto = { pin: { trials: "auto", max_trials: 10 } };

  it("with auto leaves a steady agent at four trials", async () => {
    const { cli } = await liveTeam({ count: 6, pin: false, config: auto, isGood: (n) => n > 0 });
    expect((await cli("pin --json")).json).toMatchObject({ trials: 4, cost: { agent_runs: 24 } });
  });

  it("with auto deepens a noisy one up to max_trials, and shows the runs and the cost", async () => {
    const { cli, agent } = await liveTeam({ count: 6, pin: false, config: auto, isGood: coin(0) });
    agent.edit = (trace) => ({ ...trace, usage: { cost: 0.5 } });
    const { stdout, stderr } = await cli("pin");
    expect([agent.runs.length, stderr]).toEqual([
      60,
      expect.stringContaining("Deepening to 8 trials (24 runs and $12.00 so far)"),
    ]);
    expect(stdout).toMatch(/--add-trials 4`? \(24 more runs\)/);
  });

  it("with auto stops once the set can give firm verdicts", async () => {
    const { cli } = await liveTeam({
      count: 60,
      pin: false,
      config: auto,
      isGood: (n, trial) => n > 5 || coin(0)(n, trial),
    });
    expect((await cli("pin --json")).json.trials).toBe(4);
  });

  it.each([
    ["worse", tracesOf(40, (n) => ({ good: n < 4 }), 4), /^! This baseline is worse.*100% to 10%/s],
    ["shallower", tracesOf(40), /^! This baseline has 1 trial.*had 4/s],
  ])("says first that the new baseline is %s", async (_, traces, said) => {
    const { cli, write } = team();
    await cli("pin");
    write({ "traces.jsonl": traces });
    expect((await cli("pin --accept-drop")).stdout).toMatch(said);
  });

  it("and release report many small drops that were each pinned", async () => {
    const { cli, write } = team();
    const said = [];
    for (let pin = 0; pin <= 6; pin++) {
      write({ "traces.jsonl": tracesOf(40, (n, trial) => ({ good: trial > 0 || n >= 2 * pin }), 4) });
      said.push((await cli("pin --json")).json.weaker.join());
    }
    expect(said.slice(0, 3)).toEqual(["", "", ""]);
    expect(said.at(-1)).toMatch(/a pin that is 6 pins older than the latest.*from 100% to 93% on 40 cases/);
    expect(codes(await cli("run --stage release --json"))).toEqual(["slow_fall"]);
    expect((await cli("run --json")).json.warnings).toEqual([]);
  });
});
