import { describe, expect, test } from "vitest";
import { seededOrder } from "../../src/gate/early-stop.js";
import { cases, codes, live, metric, steady, traces, worded } from "./runs.js";

const confirming = { looks: { confirming: true } };
const idsOf = ({ batches }, round) =>
  batches.filter((batch) => batch.round === round).flatMap(({ ids }) => ids);
const failing =
  (id, fault = "R", until = Infinity) =>
  (asked, trial) =>
    asked === id && trial < until ? fault : "P";

describe("confirming", () => {
  test("one broken case among 200 is proved by three more runs, which the delta leaves out", () => {
    const result = live(steady(200), failing("steady-7"), confirming);
    expect(result).toMatchObject({ verdict: "block", runs: 203, counts: { pass: 199, reject: 1 } });
    expect(metric(result, "primary").comparison.delta).toBeCloseTo(-1 / 200, 12);
    expect(result.reasons[0]).toContain("confirming trials show that this is not noise");
  });

  test("a block claims no confirmation from confirming trials that passed", () => {
    const result = live(
      steady(40),
      (id, trial) => (trial === 0 && /-[012]$/.test(id) ? "R" : "P"),
      confirming,
    );
    expect([result.verdict, result.runs]).toEqual(["block", 49]);
    expect(result.reasons[0]).not.toContain("confirming");
  });

  test("a failure that does not recur passes", () => {
    expect(live(steady(200), failing("steady-7", "R", 1), confirming).verdict).toBe("pass");
  });

  test("cases are confirmed whichever side did worse, and never against one pinned trial", () => {
    const all = [
      ...steady(40),
      ...cases(1, "won", "RRRR", ""),
      ...cases(1, "flaky", "PRPP", ""),
      ...cases(1, "once", "R", ""),
    ];
    expect(idsOf(live(all, failing("steady-0"), confirming), "confirming")).toEqual([
      "steady-0",
      "won-0",
      "flaky-0",
    ]);
  });

  test("a must_pass case blocks only if it fails again", () => {
    const all = [...steady(99), ...cases(1, "vital", "PPPP", "", { must_pass: true })];
    const once = live(all, failing("vital-0", "R", 1), confirming);
    expect([once.verdict, once.notes[0]]).toEqual(["pass", expect.stringContaining("did not recur")]);
    expect(codes(live(all, failing("vital-0", "R", 2), confirming))).toEqual(["must_pass"]);
  });

  test.each([
    ["has_output", "pass"],
    ["forbidden_tools", "block"],
    ["forbidden_text", "block"],
  ])("a %s error that does not recur gives %s", (kind, verdict) => {
    const agent = failing("steady-0", traces("R", { hard_errors: [kind] }), 1);
    expect(live(steady(99), agent, confirming).verdict).toBe(verdict);
  });

  test("a budget is kept, goes to must_pass cases first, and clears no fault when it is spent", () => {
    const all = [
      ...steady(99),
      ...cases(9, "flaky", "PRPP", ""),
      ...cases(1, "vital", "PPPP", "", { must_pass: true }),
    ];
    const within = (maxExtraRuns) =>
      live(all, failing("vital-0", "R", 1), { ...confirming, plan: { maxExtraRuns } });
    expect(within(7)).toMatchObject({ verdict: "pass", runs: 115 });
    expect(idsOf(within(7), "confirming")[0]).toBe("vital-0");
    expect(codes(within(2))).toEqual(["must_pass"]);
  });

  test("confirming trials that a case got only because it failed stay out of the test", () => {
    const all = [
      ...steady(99),
      ...cases(1, "flaky", "PRRR", ""),
      ...cases(1, "vital", "PPPP", "", { must_pass: true }),
    ];
    const agent = (id) => (id.startsWith("steady") ? "P" : "R");
    const p = (maxExtraRuns) =>
      metric(live(all, agent, { ...confirming, plan: { maxExtraRuns } }), "primary").comparison.p;
    // Three runs reach only the must_pass case. Six reach every case whose trials disagree.
    expect(p(3)).toBe(p(0));
    expect(p(6)).toBeLessThan(p(0) / 5);
  });

  test("errors in the confirming trials of a must_pass case do not clear it", () => {
    const all = [...steady(99), ...cases(1, "vital", "PPPP", "", { must_pass: true })];
    const agent = (id, trial) => (id !== "vital-0" ? "P" : trial === 0 ? "R" : "E");
    expect(live(all, agent, { ...confirming, policy: { max_errors: 5 } }).verdict).toBe("error");
  });
});

describe("a further batch", () => {
  const release = { looks: { further: true }, plan: { trials: 2 }, onInconclusive: "fail" };

  test("is run once, of every case, and only after an inconclusive first", () => {
    expect(live(steady(12), () => "P", release)).toMatchObject({ verdict: "pass", runs: 48 });
    expect(live(steady(3), () => "P", release)).toMatchObject({
      verdict: "inconclusive",
      exit_code: 1,
      runs: 12,
    });
    expect(live(steady(40), () => "P", release)).toMatchObject({ verdict: "pass", runs: 80 });
    expect(live(steady(12), () => "R", release)).toMatchObject({ verdict: "block", runs: 24 });
  });

  test("shrinks to the budget", () => {
    expect(live(steady(12), () => "P", { ...release, plan: { trials: 2, maxExtraRuns: 20 } }).runs).toBe(36);
  });
});

describe("stopping early", () => {
  const early = (early_stop, more = {}) => ({ looks: { early_stop }, ...more });
  const halved = (id) => (Number(id.split("-")[1]) % 2 ? "P" : "R");

  test("a large drop blocks after a part of the cases, with an interval that holds it", () => {
    const result = live(steady(200), halved, early("block"));
    expect(result).toMatchObject({
      verdict: "block",
      stopped_early: true,
      cases_used: result.runs,
      cases_total: 200,
    });
    expect(result.runs).toBeLessThan(40);
    const { low, high } = metric(result, "primary").comparison.interval;
    expect([low < -0.5, -0.5 < high, high < 0]).toEqual([true, true, true]);
  });

  test("a run passes early only when asked to, after a quarter of each scenario and every must_pass case", () => {
    const all = [
      ...steady(400, { scenario: "a" }),
      ...cases(8, "rare", "P", "", { scenario: "b" }),
      ...cases(3, "vital", "P", "", { must_pass: true }),
    ];
    expect(live(all, () => "P", early("block")).runs).toBe(411);
    const result = live(all, () => "P", early("block_and_pass"));
    expect(result).toMatchObject({ verdict: "pass", stopped_early: true });
    const seen = (name) => idsOf(result, "first").filter((id) => id.startsWith(name)).length;
    expect([seen("steady") >= 100, seen("rare") >= 2, seen("vital")]).toEqual([true, true, 3]);
  });

  test.each([
    ["a floor", () => "P", { policy: { floors: { pass_rate: 0.5 } } }],
    ["an error", failing("vital-0", "E"), {}],
    ["a dimension that looks worse", () => traces("P", { dimensions: { facts: 3 } }), {}],
  ])("%s keeps a run from passing early", (_, agent, options) => {
    const pinned = traces("P", { dimensions: { facts: 5 } });
    const all = [...cases(199, "c", pinned, ""), ...cases(1, "vital", pinned, "", { must_pass: true })];
    expect(live(all, agent, early("block_and_pass", options))).toMatchObject({
      runs: 200,
      stopped_early: false,
    });
  });

  test("a rejected must_pass case stops the run at once, and blames no metric", () => {
    const result = live(
      [...steady(99), ...cases(1, "vital", "P", "", { must_pass: true })],
      failing("vital-0"),
      early("block"),
    );
    expect([codes(result), result.runs]).toEqual([["must_pass"], 6]);
  });

  test("traces that were lost are not taken for a stop", () => {
    const { run } = live(steady(60), () => "P", early("block"));
    for (const each of seededOrder(run.cases, run.seed).slice(50)) each.trials = [];
    expect(codes(worded(run))).toEqual(["missing_trace"]);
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
