import { describe, expect, test } from "vitest";
import { gate } from "../../src/gate/gate.js";
import { wordAssessment } from "../../src/report/wording/assessment.js";
import { cases, codes, input, metric, steady, traces, verdictOn } from "./runs.js";

const lost = (n, more) => cases(n, "lost", "P", "R", more);
const same = (n, more) => cases(n, "same", "P", "P", more);
const rated = (rating, letters = "P") => traces(letters, { dimensions: { facts: rating } });
const reason = (verdict, code) => ({ verdict, code, message: code, next: "", cases: [] });

describe("a drop", () => {
  test("an unchanged agent passes, with an interval that has width", () => {
    const result = verdictOn(steady(40));
    expect(result).toMatchObject({ verdict: "pass", exit_code: 0, pass_rate: 1, changes: [] });
    expect(result.reasons).toEqual(["100% of conversations passed, the same as before"]);
    const { low, high } = metric(result, "primary").comparison.interval;
    expect([low, high].map((end) => Math.round(end * 100))).toEqual([-9, 3]);
  });

  test("six lost cases block with one trial a side, and five are listed and do not", () => {
    const six = verdictOn([...lost(6), ...same(194)]);
    expect(six).toMatchObject({ verdict: "block", exit_code: 1 });
    expect(six.reasons[0]).toMatch(/^97% of conversations passed, down from 100%/);
    expect(six.grounds[0].cases).toHaveLength(6);
    const five = verdictOn([...lost(5), ...same(195)]);
    expect(five.verdict).toBe("pass");
    expect(five.changes.map(({ kind }) => kind)).toEqual(Array(5).fill("broken"));
  });

  test("cases that flip both ways are noise", () => {
    expect(verdictOn([...lost(12), ...cases(10, "won", "R", "P"), ...same(178)]).verdict).toBe("pass");
  });

  test("one broken case blocks with four trials a side", () => {
    const result = verdictOn([...cases(1, "broken", "PPPP", "RRRR"), ...cases(99, "same", "PPPP", "PPPP")]);
    expect(result.verdict).toBe("block");
    expect(metric(result, "primary").comparison.p).toBeCloseTo(1 / 70, 9);
  });

  test.each([
    ["a rating, of the 4 steps from 1 to 5", [5, 4], undefined, 0.25],
    ["a table's column, of its mean in the base", [100, 40], { lowerIsBetter: [] }, 0.6],
    ["the same where its values lie from 1 to 5", [1.25, 1], { lowerIsBetter: [] }, 0.2],
    ["and where they do not", [1, 0.8], { lowerIsBetter: [] }, 0.2],
  ])("min_drop is a share of the scale: %s", (_, [before, after], columns, share) => {
    const scored = (score) => traces("P", { dimensions: { score } });
    const all = [
      ...cases(20, "fell", scored(before), scored(after)),
      ...cases(20, "same", scored(before), scored(before)),
    ];
    const verdict = (min_drop) => verdictOn(all, { columns, policy: { min_drop } }).verdict;
    expect([verdict(0.49 * share), verdict(0.51 * share)]).toEqual(["block", "pass"]);
  });

  test("a significant drop within min_drop is noted, and does not block", () => {
    const all = [...lost(8), ...same(192)];
    const small = verdictOn(all, { policy: { min_drop: 0.04 } });
    expect([small.verdict, small.notes.join()]).toEqual([
      "pass",
      expect.stringContaining("min_drop allows it"),
    ]);
    expect(verdictOn(all, { policy: { min_drop: 0.039 } }).verdict).toBe("block");
  });

  test("a scenario blocks although the total rose", () => {
    const result = verdictOn([
      ...lost(9, { scenario: "refunds" }),
      ...cases(20, "won", "R", "P", { scenario: "chat" }),
    ]);
    expect(metric(result, "primary").comparison.delta).toBeGreaterThan(0);
    expect(result.reasons).toEqual([expect.stringContaining('in scenario "refunds" passed, down')]);
  });

  test("secondary metrics share half of alpha, so a drop that would block alone does not among many", () => {
    const others = [..."abcdefgh"].flatMap((scenario) => cases(20, scenario, "P", "P", { scenario }));
    const result = verdictOn([...lost(7, { scenario: "refunds" }), ...cases(7, "won", "R", "P"), ...others]);
    expect(metric(result, "scenario", "refunds").comparison).toMatchObject({
      p: expect.closeTo(1 / 128, 9),
      reading: "lower, not significant",
    });
    expect(result.verdict).toBe("pass");
  });

  test("a dimension blocks on the cases judged on both sides, unless the judge is advisory", () => {
    const all = [...cases(12, "worse", rated(5), rated(4)), ...cases(30, "unjudged", "P", rated(1))];
    const result = verdictOn(all);
    expect(metric(result, "dimension")).toMatchObject({
      cases: 12,
      comparison: { delta: -1, reading: "worse" },
    });
    expect(result.verdict).toBe("block");
    expect(verdictOn(all, { advisoryJudge: true }).verdict).toBe("pass");
  });

  test("passes that turn into deferrals block, although nothing is rejected", () => {
    const result = verdictOn([...cases(10, "doubt", "P", "D"), ...same(30)]);
    expect(result.reasons).toEqual([expect.stringMatching(/^75% of conversations passed, down from 100%/)]);
  });

  test("an agent that passes by handing over is blocked, and one that hands over less is not", () => {
    const [stays, leaves] = [false, true].map((handed_over) => traces("P", { handed_over }));
    expect(verdictOn(cases(40, "c", stays, leaves)).reasons[0]).toMatch(
      /^100% of conversations were handed to a person, up from 0%/,
    );
    expect(metric(verdictOn(cases(40, "c", leaves, stays)), "handover").comparison.reading).toBe("better");
  });

  test("a slice by tool is shown and not tested", () => {
    const result = verdictOn([
      ...lost(10, { tools: ["refund"] }),
      ...cases(10, "won", "R", "P"),
      ...same(180),
    ]);
    expect(metric(result, "tool", "refund").comparison).toMatchObject({ delta: -1, p: null });
    expect(result.verdict).toBe("pass");
  });

  test("no two grounds give the same advice", () => {
    const worse = ["a", "b"].flatMap((scenario) =>
      cases(12, scenario, rated(5), rated(2, "R"), { scenario }),
    );
    const sentences = verdictOn(worse).grounds.flatMap(({ next }) => next.split(/(?<=\.) /));
    expect(sentences).toHaveLength(5);
    expect(new Set(sentences).size).toBe(5);
  });

  test("the drop that could have been missed is the one-sided bound, which a pass rests on", () => {
    const result = verdictOn([...lost(10), ...same(40)]);
    expect(result.false_pass.missed_drop).toBeLessThan(-metric(result, "primary").comparison.interval.low);
    expect(result.false_pass.missed_drop).toBeCloseTo(0.31, 2);
  });

  test("a significant gain suggests pinning again", () => {
    expect(verdictOn([...cases(15, "won", "R", "P"), ...same(40)]).notes.join()).toContain("tiergate pin");
  });
});

describe("inconclusive", () => {
  test("too few cases warn or fail as the stage says", () => {
    expect(verdictOn(same(10))).toMatchObject({ verdict: "inconclusive", exit_code: 0 });
    expect(verdictOn(same(10), { onInconclusive: "fail" }).exit_code).toBe(1);
  });

  test("the sizes that it names do settle it", () => {
    const { next } = wordAssessment(gate(input(same(10))), "tables").grounds[0];
    expect(next).toContain("3 trials of each case with 3 in the baseline, or about 29 cases");
    expect([verdictOn(same(29)).verdict, verdictOn(cases(10, "c", "PPP", "PPP")).verdict]).toEqual([
      "pass",
      "pass",
    ]);
  });

  test("the share passed must rule out the margin too", () => {
    const result = verdictOn([...cases(5, "down", "P", "D"), ...cases(4, "up", "D", "P"), ...same(31)]);
    expect([result.verdict, result.reasons]).toEqual([
      "inconclusive",
      [expect.stringContaining("88% of conversations passed, against 90%")],
    ]);
  });

  test("a pass whose interval reaches past the margin names no second bound", () => {
    const result = verdictOn(same(30));
    expect([result.verdict, result.metrics[0].comparison.interval.low < -0.1]).toEqual(["pass", true]);
    expect(result.false_pass.missed_drop).toBeLessThan(0.1);
    expect([...result.notes, result.grounds[0].next].join()).not.toMatch(/points/);
  });

  test("new and edited cases that are rejected are in a pass's headline, with the pin that each needs", () => {
    const edited = cases(1, "edited", "", "R", { changed: true });
    const { reasons, notes } = verdictOn([
      ...same(40),
      ...cases(2, "new", "", "R"),
      ...cases(3, "fine", "", "P"),
      ...edited,
    ]);
    expect(reasons[0]).toMatch(
      /^100% of conversations passed, the same as before, but 3 cases that could not be compared are rejected$/,
    );
    expect(notes[0]).toContain('rejected: "new-0", "new-1" and "edited-0"');
    expect(notes.join("\n")).toMatch(
      /^New.*run `npx tiergate pin --new-cases`.\nChanged.*run `npx tiergate pin --case edited-0`/m,
    );
  });
});

describe("missing evidence", () => {
  test.each([
    ["no cases", [], {}, "no_cases"],
    [
      "only quarantined cases",
      same(40, { quarantine: { reason: "r", until: "2030-01-01" } }),
      {},
      "no_cases",
    ],
    ["a case with no trace", [...same(40), ...cases(1, "gone", "P", "")], {}, "missing_trace"],
    ["a trace that could not be judged", [...same(40), ...cases(1, "e", "P", "E")], {}, "errors"],
    [
      "nothing but errors, however many are allowed",
      cases(3, "e", "P", "E"),
      { policy: { max_errors: 9 } },
      "errors",
    ],
    [
      "an error on a must_pass case",
      [...same(99), ...cases(1, "e", "P", "E", { must_pass: true })],
      { policy: { max_errors: 9 } },
      "errors",
    ],
    ["no baseline", same(40), { baseline: "missing" }, "no_baseline"],
    [
      "an incomparable baseline",
      same(40),
      { baseline: "unusable", policy: { floors: { pass_rate: 0.5 } } },
      "incomparable_baseline",
    ],
    ["a baseline that is all rejected", cases(40, "c", "R", "P"), {}, "baseline_all_rejected"],
    ["only new cases", cases(40, "c", "", "P"), {}, "nothing_compared"],
  ])("a run with %s is an error, which no label covers", (_, all, options, code) => {
    const result = verdictOn(all, { ...options, override: "accept" });
    expect([result.verdict, result.exit_code, codes(result)]).toEqual(["error", 2, [code]]);
  });

  test("errors stay in the denominator, and no metric reads as fine", () => {
    const result = verdictOn([...same(1), ...cases(2, "e", "P", "E")]);
    expect(result.reasons[0]).toMatch(/^1 of 3 judged/);
    expect([result.pass_rate, result.metrics]).toEqual([1 / 3, []]);
    const lacking = verdictOn([...same(40), ...cases(1, "gone", "P", "")]);
    expect(metric(lacking, "primary").comparison.reading).toBe("not tested");
  });

  test("allowed errors never block, and count against a pass", () => {
    const verdict = (errors) =>
      verdictOn([...same(60), ...cases(errors, "e", "P", "E")], { policy: { max_errors: 20 } }).verdict;
    expect([verdict(1), verdict(20)]).toEqual(["pass", "inconclusive"]);
  });

  test("a block outranks an error, and shows both", () => {
    const result = verdictOn([...lost(9), ...cases(1, "e", "P", "E")], { override: "accept" });
    expect([result.verdict, result.exit_code, codes(result)]).toEqual([
      "block",
      1,
      ["significant_drop", "errors"],
    ]);
  });
});

describe("the ruling", () => {
  test("a label lets a block through, and never a moved bar", () => {
    expect(verdictOn(lost(9), { override: "accept" })).toMatchObject({
      verdict: "block",
      exit_code: 0,
      overridden_by: "accept",
    });
    expect(
      verdictOn(same(40), { override: "accept", reasons: [reason("block", "bar_moved")] }).exit_code,
    ).toBe(1);
  });

  test("a shard has no verdict of its own, and fails only for missing evidence", () => {
    const shard = { index: 1, count: 2 };
    expect(verdictOn(lost(9), { shard, onInconclusive: "fail" })).toMatchObject({
      verdict: "inconclusive",
      exit_code: 0,
    });
    expect(verdictOn(cases(1, "gone", "P", ""), { shard }).exit_code).toBe(2);
  });

  test("pass^k is the chance that k of a case's trials all pass", () => {
    const { pass_k } = verdictOn([...cases(1, "a", "P", "PPPR"), ...cases(1, "b", "P", "PDRP")]);
    expect(pass_k).toEqual([5 / 8, 1 / 3, 1 / 8, 0].map((value) => expect.closeTo(value, 12)));
  });

  test("a stage that can pass nothing reports the share not rejected", () => {
    expect(verdictOn(cases(40, "c", "D", "D"), { canPass: false })).toMatchObject({
      verdict: "pass",
      rate_of: "not rejected",
      pass_rate: 1,
    });
  });
});
