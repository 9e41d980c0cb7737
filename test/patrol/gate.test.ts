import { expect, test } from "vitest";
import { cases, codes, metric, verdictOn } from "../gate/runs.js";

/** `scenarios` gives each one's traces as [passed, rejected, deferred, errors]. */
function patrol(scenarios, history, { window = 14, ...options } = {}) {
  const all = Object.entries(scenarios).flatMap(([scenario, counts]) =>
    counts.flatMap((n, at) => cases(n, `${scenario}-${"PRDE"[at]}`, "", "PRDE"[at], { scenario })),
  );
  return verdictOn(all, {
    baseline: "missing",
    ...options,
    patrol: { sample: "today", population: 5000, history, window },
  });
}

let samples = 0;
const days = (n, scenarios, more = {}) =>
  Array.from({ length: n }, () => ({
    sample: String(samples++),
    verdict: "pass",
    scenarios: Object.entries(scenarios).map(([scenario, [passed, rejected, deferred = 0]]) => ({
      scenario,
      traces: passed + rejected + deferred,
      kept: passed + deferred,
      passed,
    })),
    ...more,
  }));

const USUAL = { chat: [180, 20] };
const FALLEN = { chat: [150, 50] };

test("a day like the others passes, and a fall blocks with the traces to read", () => {
  expect(patrol(USUAL, days(14, USUAL))).toMatchObject({
    verdict: "pass",
    patrol: { runs: 14, population: 5000 },
  });
  const result = patrol(FALLEN, days(14, USUAL));
  expect([result.exit_code, result.reasons]).toEqual([
    1,
    [expect.stringMatching(/^75% of conversations passed, down from 90%$/)],
  ]);
  expect([result.grounds[0].cases.length, result.changes.length]).toEqual([50, 50]);
});

test.each([0, 2])("%i earlier runs are too few for a pass, even with a floor met", (n) => {
  const result = patrol(USUAL, days(n, USUAL), { policy: { floors: { pass_rate: 0.5 } } });
  expect(result).toMatchObject({ verdict: "inconclusive", exit_code: 0, false_pass: { missed_drop: null } });
  expect([codes(result), metric(result, "primary").comparison]).toEqual([["short_history"], null]);
});

test("a floor blocks from the first day", () => {
  expect(codes(patrol(FALLEN, [], { policy: { floors: { pass_rate: 0.8 } } }))).toEqual(["floor"]);
});

test("harder traffic alone is quiet, and easier traffic hides no fall", () => {
  const history = days(14, { easy: [95, 5], hard: [50, 50] });
  const harder = patrol({ easy: [19, 1], hard: [90, 90] }, history);
  expect([harder.verdict, metric(harder, "primary").comparison.delta]).toEqual([
    "pass",
    expect.closeTo(0, 12),
  ]);
  expect(patrol({ easy: [144, 36], hard: [7, 13] }, history)).toMatchObject({
    verdict: "block",
    pass_rate: 0.755,
  });
});

test("one scenario's fall blocks although the total holds", () => {
  const result = patrol(
    { chat: [160, 10], refunds: [15, 15] },
    days(14, { chat: [145, 25], refunds: [28, 2] }),
  );
  expect(result.reasons).toEqual([expect.stringContaining('scenario "refunds"')]);
});

test("passes that turn into deferrals block", () => {
  expect(patrol({ chat: [130, 20, 50] }, days(14, USUAL)).reasons).toEqual([
    expect.stringMatching(/^65% of conversations passed, down/),
  ]);
});

test("a fall within min_drop does not block", () => {
  expect(patrol(FALLEN, days(14, USUAL), { policy: { min_drop: 0.2 } }).verdict).toBe("inconclusive");
});

test("a small sample cannot rule out the margin", () => {
  expect(codes(patrol({ chat: [9, 1] }, days(14, USUAL)))).toEqual(["drop_not_ruled_out"]);
});

test("a level that earlier days often had is not a fall, but an outage is", () => {
  const history = [196, 150, 190, 160, 198, 155].flatMap((good) => days(1, { chat: [good, 200 - good] }));
  expect([patrol(FALLEN, history).verdict, patrol({ chat: [0, 200] }, history).verdict]).toEqual([
    "inconclusive",
    "block",
  ]);
});

test("only the window counts, without error days, and a sample counts once", () => {
  const history = [
    ...days(9, FALLEN),
    ...days(3, USUAL),
    ...days(5, USUAL, { sample: "stuck" }),
    ...days(5, FALLEN, { verdict: "error" }),
    ...days(1, FALLEN, { sample: "today" }),
  ];
  const result = patrol(FALLEN, history, { window: 4 });
  expect([result.patrol.runs, metric(result, "primary").comparison.baseline]).toEqual([4, 0.9]);
  expect(result.notes[0]).toContain("these same conversations");
  expect(codes(patrol(USUAL, days(9, USUAL, { sample: "stuck" })))).toEqual(["short_history"]);
});

test("a fall keeps blocking until it has filled the window, and then says that it is the baseline", () => {
  const after = (n) => patrol(FALLEN, [...days(14, USUAL), ...days(n, FALLEN, { verdict: "block" })]);
  expect(after(11)).toMatchObject({ verdict: "block", patrol: { runs: 3 } });
  expect([after(12).exit_code, after(12).notes.join()]).toEqual([
    0,
    expect.stringContaining("now the baseline"),
  ]);
});

test("a new scenario is named and not compared, and a sample that is mostly new cannot pass", () => {
  const some = patrol({ ...USUAL, voice: [0, 30] }, days(14, USUAL));
  expect([some.verdict, some.notes.at(-1)]).toEqual(["pass", expect.stringContaining('"voice"')]);
  expect(codes(patrol({ ...USUAL, voice: [300, 0] }, days(14, USUAL)))).toEqual(["nothing_compared"]);
  expect(codes(patrol({ voice: [200, 0] }, days(14, USUAL)))).toEqual(["nothing_compared"]);
});

test("a history that is all rejected is no ground for a pass", () => {
  expect(codes(patrol({ chat: [0, 200] }, days(14, { chat: [0, 200] })))).toEqual(["baseline_all_rejected"]);
});

test("a judge that is down is an error and not a fall, and allowed errors count against a pass", () => {
  const today = { chat: [120, 20, 0, 60] };
  expect(patrol(today, days(14, USUAL))).toMatchObject({ verdict: "error", exit_code: 2 });
  expect(patrol(today, days(14, USUAL), { policy: { max_errors: 60 } }).verdict).toBe("inconclusive");
});
