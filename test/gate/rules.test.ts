import { describe, expect, test } from "vitest";
import { powerNotices } from "../../src/commands/pin/depth.js";
import { gateSchema } from "../../src/config/gate.js";
import { ONE_LOOK } from "../../src/gate/looks.js";
import { power } from "../../src/gate/power.js";
import { powerNotes } from "../../src/report/wording/power.js";
import { inWords } from "../support/notices.js";
import { cases, codes, metric, steady, traces, verdictOn } from "./runs.js";

const quarantine = { reason: "the sandbox is down", until: "2030-01-01" };
const crash = traces("R", { hard_errors: ["has_output"] });

describe("single cases", () => {
  test("a rejected must_pass case blocks, even one that is new", () => {
    const result = verdictOn([...steady(99), ...cases(1, "vital", "", "PR", { must_pass: true })]);
    expect([result.verdict, result.reasons]).toEqual(["block", ['must_pass case "vital-0" was rejected']]);
  });

  test("a hard error blocks only if the baseline never shows its kind", () => {
    const all = [...steady(99), ...cases(1, "crash", "PPPP", crash)];
    expect(codes(verdictOn(all, { looks: { confirming: true } }))).toEqual(["hard_error"]);
    const codesWith = (old) =>
      codes(verdictOn([...all, ...cases(1, "old", old, "P")], { looks: { confirming: true } }));
    expect(codesWith(crash)).not.toContain("hard_error");
    const other = traces("R", { hard_errors: ["known_tools"] });
    expect(codesWith(other)).toEqual(["hard_error"]);
  });

  test.each([
    ["forbidden_text", "path"],
    ["forbidden_tools", "tool"],
  ])("each item of %s is watched by itself", (name, key) => {
    const having = (...items) => {
      const faults = items.map((item) => ({ [key]: item }));
      return traces("R", {
        hard_errors: [name],
        signals: [{ name, tier: "L1", passed: false, critical: true, faults }],
      });
    };
    const after = (pinned, now) =>
      verdictOn([...steady(99), ...cases(1, "old", pinned, "P"), ...cases(1, "new", "PPPP", now)]);
    expect(after(having("alpha"), having("alpha")).verdict).toBe("pass");
    expect(after(having("alpha"), having("alpha", "beta")).reasons).toEqual([
      expect.stringMatching(/, beta, in 1 case \("new-0"\), which the baseline never did/),
    ]);
    // A pinned failure that names no item may have had this one.
    expect(after(having(), having("beta")).verdict).toBe("pass");
  });

  test("a quarantined case is reported, and has no part in the verdict or the rate", () => {
    const held = cases(9, "held", "PPPP", crash, { must_pass: true, quarantine });
    const result = verdictOn([...steady(40), ...held, ...cases(1, "unrun", "P", "", { quarantine })]);
    expect(result).toMatchObject({ verdict: "pass", pass_rate: 1, cases_used: 40, cases_total: 50 });
    expect(result.changes[0]).toMatchObject({
      kind: "quarantined",
      note: "until 2030-01-01: the sandbox is down",
    });
  });

  test("each case that is not steady is listed by what happened to it", () => {
    const all = [
      ...cases(1, "changed", "", "R", { changed: true }),
      ...cases(1, "new", "", "P"),
      ...cases(1, "fixed", "RR", "P"),
      ...cases(1, "failing", "RR", "R"),
      ...cases(1, "flaky", "PR", "R"),
      ...cases(1, "broken", "PP", "R"),
    ];
    const { changes } = verdictOn(all, { removed: cases(1, "removed", "P", "") });
    const kinds = ["broken", "flaky", "failing", "fixed", "new", "changed", "removed"];
    expect(changes.map(({ id, kind }) => [id, kind])).toEqual(kinds.map((kind) => [`${kind}-0`, kind]));
  });

  test("more easy cases do not look like a better agent", () => {
    const pinned = [
      ...cases(20, "easy", "P", "P", { scenario: "easy" }),
      ...cases(20, "hard", "R", "R", { scenario: "hard" }),
    ];
    const result = verdictOn([...pinned, ...cases(60, "more", "", "P", { scenario: "easy" })]);
    expect(metric(result, "primary")).toMatchObject({ cases: 40, candidate: 0.5, comparison: { delta: 0 } });
    expect(result.notes.join()).toContain("this run's rate of 80% is 50%");
  });
});

describe("floors", () => {
  const all = [
    ...cases(7, "good", "", traces("P", { dimensions: { facts: 5 } }), { scenario: "chat" }),
    ...cases(3, "bad", "", traces("R", { dimensions: { facts: 2 } }), { scenario: "refunds" }),
  ];
  const floored = (floors, set = all, more = {}) =>
    verdictOn(set, { baseline: "missing", policy: { floors, ...more } });

  test.each([
    [{ pass_rate: 0.7 }, "pass", "the pass rate is 70%, which meets its floor of 70%"],
    [{ pass_rate: 0.71 }, "block", "the pass rate is 70%, under its floor of 71%"],
    [
      { scenarios: { chat: 1, refunds: 0.5 } },
      "block",
      'the pass rate in scenario "refunds" is 0%, under its floor of 50%',
    ],
    [{ dimensions: { facts: 4.1 } }, "pass", "facts is 4.1, which meets its floor of 4.1"],
    [{ dimensions: { facts: 4.5 } }, "block", "facts is 4.1, under its floor of 4.5"],
    [{ scenarios: { refund: 0.5 } }, "error", 'there is a floor for "refund", and no such scenario'],
    [{ dimensions: { fact: 1 } }, "error", 'there is a floor for "fact", and no such dimension'],
    [{}, "error", "there is no baseline"],
  ])("%j gates alone as %s", (floors, verdict, message) => {
    expect(floored(floors)).toMatchObject({ verdict, reasons: [message] });
  });

  test("a floor blocks an agent that is no worse than its baseline", () => {
    const unchanged = [...steady(40), ...cases(10, "bad", "RRRR", "R")];
    expect(codes(verdictOn(unchanged, { policy: { floors: { pass_rate: 0.9 } } }))).toEqual(["floor"]);
  });

  test("an error can neither meet a floor nor miss it", () => {
    const result = floored({ pass_rate: 0.7 }, [...all, ...cases(1, "e", "", "E")], { max_errors: 1 });
    expect(codes(result)).toEqual(["floor_unchecked"]);
  });

  test("a floor on a dimension is no evidence at a stage without a judge", () => {
    expect(codes(floored({ dimensions: { facts: 3 } }, cases(9, "c", "", "P")))).toEqual(["no_baseline"]);
  });
});

describe("path measures", () => {
  const turns = (n) => traces("P", { measures: { turns: n } });
  const longer = cases(40, "c", turns(4), turns(6));

  test.each([
    [undefined, "no_drop"],
    [{ turns: { max: 6, max_rise: 0.5 } }, "no_drop"],
    [{ turns: { max: 5 } }, "limit"],
    [{ turns: { max_rise: 0.4 } }, "limit"],
    [{ cost: { max: 1 } }, "limit_unchecked"],
  ])("a rise by half under the limits %j gives %s", (limits, code) => {
    expect(codes(verdictOn(longer, { policy: { limits } }))).toEqual([code]);
  });

  test("a rise that one trace makes is noise", () => {
    const all = [...cases(39, "c", turns(4), turns(4)), ...cases(1, "long", turns(4), turns(200))];
    expect(verdictOn(all, { policy: { limits: { turns: { max_rise: 0.2 } } } }).verdict).toBe("pass");
  });
});

describe("a limit that cannot be checked", () => {
  const costing = (cost) => traces("P", { measures: { turns: 1, cost } });

  test.each([
    ["the baseline has no cost", cases(40, "c", costing(undefined), costing(9)), { max_rise: 0.2 }],
    [
      "few traces have one",
      [...cases(39, "c", costing(1), costing(undefined)), ...cases(1, "d", costing(1), costing(1))],
      { max: 2 },
    ],
  ])("is no pass where %s", (_, all, cost) => {
    const result = verdictOn(all, { policy: { limits: { cost } } });
    expect([result.verdict, codes(result)]).toEqual(["error", ["limit_unchecked"]]);
  });
});

describe("replayed trials", () => {
  const replayed = (letters) => traces(letters).map((trace) => ({ ...trace, paired_with: trace.trial }));

  test("that come out as pinned pass a noisy set, which could not pass otherwise", () => {
    const noisy = (side) => [...cases(15, "a", "PRPR", side("P")), ...cases(15, "b", "RPPR", side("R"))];
    expect([verdictOn(noisy(replayed)).verdict, verdictOn(noisy(traces)).verdict]).toEqual([
      "pass",
      "inconclusive",
    ]);
  });

  test("are tested as pairs, and need no time of their own", () => {
    const all = [...cases(6, "lost", "PRRR", replayed("R")), ...cases(40, "same", "RPPR", replayed("R"))];
    const result = verdictOn(all, { policy: { limits: { seconds: { max: 1 } } } });
    expect([codes(result), metric(result, "primary").comparison.p]).toEqual([
      ["significant_drop"],
      expect.closeTo(1 / 64, 9),
    ]);
  });
});

describe("what a pinned set can detect", () => {
  const of = (all, trials) => {
    const found = power(all, gateSchema.parse({}), { trials, looks: ONE_LOOK });
    return { ...found, notes: powerNotes(found), warnings: inWords(powerNotices(found, 0.1)) };
  };

  test("a steady set detects a few lost trials, and is never inconclusive", () => {
    expect(of(steady(50), 4)).toMatchObject({
      detectable_drop: expect.closeTo(0.04, 2),
      inconclusive_rate: 0,
      warnings: [],
    });
  });

  test("a noisy set with one trial is warned of, with the trials that it needs", () => {
    const found = of([...cases(30, "flaky", "PRPR", ""), ...steady(20)], 1);
    expect([found.flaky.length, found.inconclusive_rate > 0.4]).toEqual([30, true]);
    expect(found.warnings).toEqual([expect.stringMatching(/would fail an unchanged agent. Use \d+ trials/)]);
  });

  test("flaky and failing must_pass cases are warned of", () => {
    const must = { must_pass: true };
    const { warnings } = of(
      [...steady(99), ...cases(1, "a", "PPPR", "", must), ...cases(1, "b", "RRRR", "", must)],
      4,
    );
    expect(warnings).toEqual([
      expect.stringMatching(/^Flaky.*"a-0"/),
      expect.stringMatching(/every run: "b-0"/),
    ]);
  });
});
