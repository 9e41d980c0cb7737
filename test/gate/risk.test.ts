// Literal bounds are SciPy 1.17's.
import { expect, test } from "vitest";
import { cases, codes, steady, traces, verdictOn } from "./runs.js";

const seen = (decision, good, probability = 1, tier = "L2") => ({
  early: { decision, confidence: 0.9, tier },
  truth: { good, probability },
});
const verified = (n, name, ...finding) =>
  Array.from({ length: n }, (_, at) => ({ case_id: `${name}-${at}`, ...seen(...finding) }));
const PINNED = [
  ...verified(18, "good", "pass", true),
  ...verified(2, "missed", "pass", false),
  ...verified(6, "caught", "reject", false),
];
const evidence = (traces = PINNED, more = {}) => ({ source: "baseline", stale: [], traces, ...more });
const riskWith = (...riskEvidence) => verdictOn(steady(40), { riskEvidence }).false_pass;

test("with no evidence the risk is unknown, never 0", () => {
  expect(riskWith()).toMatchObject({ state: "unknown", let_through: 40 });
  expect(riskWith(evidence(verified(9, "caught", "reject", false))).state).toBe("unknown");
});

test("both rates are given, with an exact bound", () => {
  expect(riskWith(evidence())).toMatchObject({
    state: "measured",
    source: "baseline",
    passed: {
      let_through: 40,
      bad_among_let_through: { estimate: 0.1, upper: expect.closeTo(0.2826185, 6) },
      let_through_among_bad: { estimate: 0.25 },
    },
  });
});

test("a trace that L1 rejected is bad, and is not counted as verified", () => {
  const risk = riskWith(evidence([...PINNED, ...verified(12, "rules", "reject", false, 1, "L1")]));
  expect([risk.verified_traces, risk.passed.let_through_among_bad.estimate]).toEqual([26, 0.1]);
});

test("more trials of the same cases do not narrow the bound", () => {
  const good = verified(20, "good", "pass", true);
  expect(riskWith(evidence([...good, ...good, ...good])).passed.bad_among_let_through).toEqual({
    estimate: 0,
    upper: expect.closeTo(0.1391083, 6),
    traces: 60,
    cases: 20,
  });
});

test("deferred traces have their own rate", () => {
  const riskEvidence = [
    evidence([...PINNED, ...verified(3, "d", "defer", false), ...verified(1, "e", "defer", true)]),
  ];
  const { deferred, passed } = verdictOn([...steady(40), ...cases(5, "d", "D", "D")], {
    riskEvidence,
  }).false_pass;
  expect([
    deferred.let_through,
    deferred.bad_among_let_through.estimate,
    passed.bad_among_let_through.estimate,
  ]).toEqual([5, 0.75, 0.1]);
});

test("stale evidence says what changed, and yields to fresh evidence", () => {
  const stale = evidence(PINNED, { source: "calibration", stale: ["the rubric"] });
  expect(riskWith(stale)).toMatchObject({ state: "stale", changed: ["the rubric"] });
  expect(riskWith(stale, evidence())).toMatchObject({ state: "measured", source: "baseline" });
});

test("this run's audit comes first, and each audited trace stands for those that were not drawn", () => {
  const all = [
    ...steady(90),
    ...cases(9, "audited", "P", traces("P", seen("pass", true, 0.1))),
    ...cases(1, "missed", "R", traces("R", seen("pass", false, 0.1))),
    ...cases(10, "deferred", "R", traces("R", seen("defer", false))),
  ];
  expect(verdictOn(all, { riskEvidence: [evidence()] }).false_pass).toMatchObject({
    source: "audit",
    passed: {
      let_through: 90,
      bad_among_let_through: { estimate: 0.1 },
      let_through_among_bad: { estimate: 0.5 },
    },
  });
});

test("an audit that finds nothing bad still bounds the share of bad traces that pass", () => {
  const all = [
    ...steady(90),
    ...cases(10, "audited", "P", traces("P", seen("pass", true, 0.1))),
    ...cases(60, "caught", "R", traces("R", seen("reject", false))),
  ];
  const { estimate, upper } = verdictOn(all).false_pass.passed.let_through_among_bad;
  expect([estimate, upper > 0.25]).toEqual([0, true]);
});

test("a run in which L3 saw every trace has no risk to estimate", () => {
  const all = cases(40, "c", "P", traces("P", seen("pass", true)));
  expect(verdictOn(all, { policy: { max_false_pass: 0.01 } })).toMatchObject({
    verdict: "pass",
    false_pass: { state: "verified" },
  });
});

test.each([
  [0.29, [evidence()], "no_drop"],
  [0.28, [evidence()], "false_pass_limit"],
  [0.9, [], "false_pass_unknown"],
  [0.9, [evidence(PINNED, { stale: ["the judge"] })], "false_pass_unknown"],
])("a limit of %f is on the bound, and needs fresh evidence (%#)", (max_false_pass, riskEvidence, code) => {
  expect(codes(verdictOn(steady(40), { riskEvidence, policy: { max_false_pass } }))).toEqual([code]);
});

const labels = (good, bad, worth = 1) =>
  evidence(
    [...verified(good, "good", "pass", true), ...verified(bad, "bad", "pass", false)].map((trace) => ({
      ...trace,
      worth,
    })),
    { source: "labels" },
  );

test.each([
  ["a few labels that fit it", labels(2, 1), "baseline"],
  ["labels that clearly show more bad traces", labels(2, 4), "labels"],
  ["labels of more cases", labels(21, 0), "labels"],
  ["many labels of a kind that the queue favours", labels(60, 0, 0.02), "baseline"],
])("beside a verified baseline, %s decide which is used", (_, labelled, source) => {
  expect(riskWith(evidence(), labelled).source).toBe(source);
});
