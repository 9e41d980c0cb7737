import { describe, expect, test } from "vitest";
import { seededOrder } from "../../src/gate/plan.js";
import { cases, codes, live, metric, steady, traces, verdictOn, worded } from "./runs.js";

const PR = { looks: { early_stop: true, rounds: { first: 1, last: 4 } } };
const pr = ({ looks, ...more } = {}) => ({ looks: { ...PR.looks, ...looks }, ...more });
const numberOf = (id) => Number(id.split("-")[1]);
const failing =
  (id, fault = "R", until = Infinity) =>
  (asked, trial) =>
    asked === id && trial < until ? fault : "P";
const vital = cases(1, "vital", "PPPP", "", { must_pass: true });
const trialsOf = ({ run }, name) =>
  run.cases.filter(({ id }) => id.startsWith(name)).map(({ trials }) => trials.length);

describe("further trials", () => {
  test.each([
    [60, 60],
    [20, 52],
    [12, 48],
  ])("a flawless agent on %i cases passes after %i runs", (count, runs) => {
    expect(live(steady(count), () => "P", PR)).toMatchObject({ verdict: "pass", runs, cases_used: count });
  });

  const halves = "PR".repeat(10);
  const mixed = [...cases(30, "flaky", halves, ""), ...cases(20, "never", "R".repeat(20), "")];
  const unchanged = (id, trial) => (id.startsWith("flaky") && (numberOf(id) + trial) % 2 ? "P" : "R");

  test("go to the cases that tell most, and a case that never passed runs once", () => {
    const result = live(mixed, unchanged, PR);
    expect(result.verdict).toBe("pass");
    expect(new Set(trialsOf(result, "never"))).toEqual(new Set([1]));
    expect(Math.min(...trialsOf(result, "flaky"))).toBeGreaterThan(1);
    // Most trials are of the flaky cases, and still each case weighs the same.
    expect(Math.abs(result.pass_rate - 0.3)).toBeLessThan(0.03);
  });

  test("enter the test of a drop only in whole rounds", () => {
    const p = (trials) =>
      metric(verdictOn([...steady(40), ...cases(3, "more", "PRPP", trials)], PR), "primary").comparison;
    expect([p("RR").p, p("RPP").delta > p("R").delta]).toEqual([p("R").p, true]);
  });

  test("come in batches that fill the agent's concurrency, and the same results give the same plan", () => {
    const batches = () => live(mixed, unchanged, pr({ plan: { concurrency: 16 } })).batches;
    expect(batches().filter(({ ids }) => ids.length < 16)).toEqual([]);
    expect(batches()).toEqual(batches());
  });

  test("end at max_trials and at max_extra_runs", () => {
    expect(live(steady(3), () => "P", PR)).toMatchObject({ verdict: "inconclusive", runs: 12 });
    expect(live(steady(12), () => "P", pr({ looks: { max_extra_runs: 10 } })).runs).toBe(22);
  });

  test("are a fixed number in a shard, which proves a broken case as the merge will need", () => {
    const shard = { trials: 2.25, elsewhere: 500 };
    expect(live(steady(20), () => "P", { plan: { shard } }).runs).toBe(45);
    const own = live(cases(20, "own", "P".repeat(20), ""), failing("own-3"), { plan: { shard } }).run.cases;
    const merged = verdictOn([...own, ...cases(500, "other", "PPRP", "PP")], { looks: { confirming: true } });
    expect(merged.grounds[0]).toMatchObject({ verdict: "block", cases: ["own-3"] });
  });
});

describe("each case", () => {
  test.each([0, 1, 2])("that slipped %i times in 20 and now always fails blocks, and is named", (slips) => {
    const pinned = "R".repeat(slips).padEnd(20, "P");
    const all = [...cases(49, "c", "R".padEnd(20, "P"), ""), ...cases(1, "dead", pinned, "")];
    const result = live(all, failing("dead-0"), PR);
    expect(result.reasons[0]).toMatch(
      new RegExp(`^the case "dead-0" broke: .* ${slips} of 20 in the baseline$`),
    );
    expect([result.verdict, result.changes[0].kind, result.runs < 70]).toEqual(["block", "broken", true]);
  });

  test("is confirmed by trials that stay out of the figures", () => {
    const result = live(steady(200), failing("steady-7"), PR);
    expect(result).toMatchObject({ verdict: "block", runs: 207, counts: { pass: 199, reject: 1 } });
    expect(metric(result, "primary").comparison.delta).toBeCloseTo(-1 / 200, 12);
  });

  test("passes after one more run if its failure does not recur", () => {
    expect(live(steady(200), failing("steady-7", "R", 1), PR)).toMatchObject({ verdict: "pass", runs: 201 });
  });

  test("is not run again for a failure that its pinned trials predict", () => {
    expect(live([...steady(99), ...cases(1, "flaky", "PRRP", "")], failing("flaky-0"), PR).runs).toBe(100);
  });

  test("keeps a run from passing while it waits for a confirming trial", () => {
    const result = live(steady(200), failing("steady-7"), pr({ looks: { max_extra_runs: 2 } }));
    expect(result.grounds[0]).toMatchObject({
      verdict: "inconclusive",
      code: "unsettled",
      cases: ["steady-7"],
    });
  });

  test("is named beside a drop in the mean that it caused", () => {
    const result = live(cases(30, "c", "P".repeat(20), ""), (id) => (numberOf(id) < 3 ? "R" : "P"), PR);
    expect(result.reasons[0]).toMatch(
      /90% of conversations .*, down from 100%, and 3 cases \("c-0", "c-1" and "c-2"\) broke/,
    );
  });
});

describe("a rule", () => {
  test("on a must_pass case blocks only if it fails again", () => {
    const once = live([...steady(99), ...vital], failing("vital-0", "R", 1), PR);
    expect([once.verdict, once.notes[0]]).toEqual(["pass", expect.stringContaining("did not happen again")]);
    expect(codes(live([...steady(99), ...vital], failing("vital-0", "R", 2), PR))).toEqual(["must_pass"]);
  });

  test.each([
    ["has_output", "pass"],
    ["forbidden_tools", "block"],
    ["forbidden_text", "block"],
  ])("on a %s error that does not recur gives %s", (kind, verdict) => {
    const agent = failing("steady-0", traces("R", { hard_errors: [kind] }), 1);
    expect(live(steady(99), agent, PR).verdict).toBe(verdict);
  });

  test("is not cleared by a spent budget, or by errors", () => {
    const all = [...steady(99), ...vital];
    const capped = live(all, failing("vital-0", "R", 1), pr({ looks: { max_extra_runs: 2 } }));
    expect(codes(capped)).toEqual(["must_pass"]);
    const agent = (id, trial) => (id !== "vital-0" ? "P" : trial === 0 ? "R" : "E");
    expect(live(all, agent, pr({ policy: { max_errors: 5 } })).verdict).toBe("error");
  });
});

describe("with replay", () => {
  const replayed = pr({ replays: true });
  const withPaths = (depth) =>
    traces("P".repeat(depth)).map((trace) => ({
      ...trace,
      tools: trace.trial === depth - 1 ? ["rare"] : [],
    }));

  test("each path of a case is replayed once before a pass", () => {
    const result = live([...steady(58), ...cases(2, "c", withPaths(4), "")], () => "P", replayed);
    expect([result.verdict, result.batches.at(-1).reruns]).toEqual([
      "pass",
      [
        { id: "c-0", from: 3 },
        { id: "c-1", from: 3 },
      ],
    ]);
  });

  test.each([
    [1, 4],
    [60, 2],
  ])(
    "a tool that only the last pinned trial uses blocks, broken in %i cases with %i trials",
    (broken, depth) => {
      const agent = (id, _, from) => (from === depth - 1 && numberOf(id) < broken ? "R" : "P");
      const result = live(cases(60, "c", withPaths(depth), ""), agent, replayed);
      expect([result.verdict, result.grounds[0].cases.length]).toEqual(["block", broken]);
    },
  );

  test("a recording of a flaky case must fail for longer, since it may be an unlucky one", () => {
    const all = [...steady(59), ...cases(1, "flaky", "P".repeat(18).padEnd(20, "R"), "")];
    const verdictAfter = (failures) => live(all, failing("flaky-0", "R", failures), replayed).verdict;
    expect([verdictAfter(10), verdictAfter(Infinity)]).toEqual(["pass", "block"]);
  });

  test("a must_pass case that fails on one recording is confirmed on that one", () => {
    const agent = (id, _, from) => (id === "vital-0" && from === 0 ? "R" : "P");
    expect(codes(live([...steady(59), ...vital], agent, replayed))).toEqual(["must_pass"]);
  });

  test("a must_pass case that only repeats a pinned failure is cleared on another recording", () => {
    const all = [...steady(59), ...cases(1, "vital", "RPPP", "", { must_pass: true })];
    const agent = (id, _, from) => (id === "vital-0" && from === 0 ? "R" : "P");
    expect(live(all, agent, replayed).verdict).toBe("pass");
  });
});

describe("before every case has run", () => {
  const halved = (id) => (numberOf(id) % 2 ? "P" : "R");

  test("a large drop blocks, with an interval that holds it", () => {
    const result = live(steady(200), halved, PR);
    expect(result).toMatchObject({ verdict: "block", stopped_early: true, cases_used: 24, runs: 24 });
    const { low, high } = metric(result, "primary").comparison.interval;
    expect([low < -0.5, -0.5 < high, high < 0.05]).toEqual([true, true, true]);
  });

  test("a drop must be surely over min_drop", () => {
    expect(live(steady(200), halved, pr({ policy: { min_drop: 0.45 } })).runs).toBe(200);
  });

  test("nothing passes, and lost traces are not taken for a stop", () => {
    const { run, runs } = live(steady(400), () => "P", PR);
    for (const each of seededOrder(run.cases, run.seed).slice(54)) each.trials = [];
    expect([runs, codes(worded(run))]).toEqual([400, ["missing_trace"]]);
  });

  test("the order depends on the seed and not on the files, and spreads each scenario", () => {
    const all = [
      ...cases(30, "a", "P", "", { scenario: "a" }),
      ...cases(10, "b", "P", "", { scenario: "b" }),
    ];
    const order = (set, seed) => seededOrder(set, seed).map(({ id }) => id);
    expect(order(all.toReversed(), 1)).toEqual(order(all, 1));
    expect(order(all, 2)).not.toEqual(order(all, 1));
    expect(
      order(all, 1)
        .slice(0, 20)
        .filter((id) => id.startsWith("b")),
    ).toHaveLength(5);
  });
});

describe("a verdict", () => {
  const rated = (letters, path) => traces(letters, { dimensions: { path } });
  const fallen = [...cases(5, "lost", "P", "R"), ...cases(5, "held", "P", "P")];

  test("never blocks for turning failures into passes, and still sees a rating fall beside them", () => {
    const pinned = [...rated("PPP", 5), ...traces("R")];
    const withRetry = verdictOn(cases(60, "c", pinned, [...rated("PPP", 5), ...rated("P", 4)]));
    expect([withRetry.verdict, withRetry.notes.join()]).toEqual([
      "pass",
      expect.stringContaining("This does not block"),
    ]);
    expect(verdictOn(cases(60, "c", pinned, rated("PPPP", 3))).verdict).toBe("block");
  });

  test("that is inconclusive fails the check once its drop reaches the margin", () => {
    expect(verdictOn(fallen)).toMatchObject({ verdict: "inconclusive", exit_code: 1 });
    expect(verdictOn(fallen, { policy: { margin: 0.6 } })).toMatchObject({
      verdict: "inconclusive",
      exit_code: 0,
    });
  });

  test("says to pin again where such a drop is in a corrected check", () => {
    const signals = [{ name: "calls", passed: false, critical: true }];
    const all = [...cases(5, "lost", "P", traces("R", { signals })), ...cases(5, "held", "P", "P")];
    expect(codes(verdictOn(all, { corrected: ["calls"] }))).toEqual(["corrected_checks"]);
  });

  test.each([
    [20, 40, {}, 1],
    [20, 500, {}, 1],
    [30, 10, { changed: true }, 1],
    [1, 40, {}, 0],
  ])(
    "with %i failing cases that are not pinned, beside %i others (%j), exits %i",
    (count, others, more, code) => {
      expect(verdictOn([...steady(others), ...cases(count, "new", "", "R", more)]).exit_code).toBe(code);
    },
  );

  test("passes only where the bound that it prints is under the margin", () => {
    const verifiedPins = [..."RRRRRRPPPP"].map((letter) => ({ bad: traces(letter), others: [] }));
    expect(verdictOn(steady(40), { verifiedPins })).toMatchObject({ verdict: "inconclusive" });
    for (const claimsRulesOnly of [false, true]) {
      const { verdict, false_pass } = live(steady(40), () => "P", pr({ verifiedPins, claimsRulesOnly }));
      expect([verdict, false_pass.missed_drop < 0.1]).toEqual(["pass", true]);
    }
  });

  test("tests a crash that cannot be confirmed like any failure", () => {
    const crash = traces("R", { hard_errors: ["has_output"] });
    const crashed = (count) => verdictOn([...steady(50 - count), ...cases(count, "c", "PPPP", crash)]);
    expect([crashed(1).exit_code, codes(crashed(5))]).toEqual([0, ["significant_drop"]]);
  });
});
