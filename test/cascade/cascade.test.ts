import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { combine, decide, dueTier } from "../../src/cascade/cascade.js";
import { canPass } from "../../src/cascade/policy.js";
import { confidenceOf } from "../../src/cascade/ruling.js";
import {
  CLEAN,
  checked,
  evidence,
  judged,
  NO_OUTPUT,
  policy,
  signal,
  THRESHOLDS,
  TOOL_ERROR,
  verified,
} from "../support/evidence.js";

const DOWN = { status: "failed", cause: "judge_unreachable", detail: "The judge did not answer." };
const RELEASE = { maxTier: "L3", mode: "full" };
const NO_L3 = { configured: ["L1", "L2"] };

function outcome(findings, settings) {
  const { decision, reason } = decide(evidence(findings), policy(settings));
  return `${decision} ${reason}`;
}

describe("confidence", () => {
  test("is 0.6 of the weighted share passed and 0.4 of the weighted mean score", () => {
    // Passed: 0.4 + 0.3 + 0.1. Score: 0.4 × 1 + 0.2 × 0.25 + 0.3 × 0.75 + 0.1 × 0.5.
    expect(confidenceOf(judged([5, 2, 4, 3]).signals)).toBe(0.77);
  });

  test("counts an earlier failure at a weight of 0.1, and no earlier pass", () => {
    const L2 = judged([5, 5, 5, 5]);
    expect(decide(evidence({ L1: TOOL_ERROR, L2 }), policy()).confidence).toBeCloseTo(1 / 1.1, 6);
    const manyPasses = checked(Array.from({ length: 10 }, (_, at) => signal(`check-${at}`, "L1", true)));
    expect(decide(evidence({ L1: manyPasses, L2: judged([5, 2, 4, 3]) }), policy()).confidence).toBe(0.77);
  });
});

describe("the decision table", () => {
  test.each([
    ["a critical rule fails", { L1: NO_OUTPUT }, {}, "reject critical_signal_failed"],
    ["the judge is down", { L1: CLEAN, L2: DOWN }, {}, "error judge_unreachable"],
    ["only L1 of three tiers has run", { L1: CLEAN }, { maxTier: "L1" }, "defer coverage_too_low"],
    ["the scores are high", { L1: CLEAN, L2: judged([5, 4, 5, 4]) }, {}, "pass confidence_high"],
    ["faithfulness is under 3", { L1: CLEAN, L2: judged([5, 5, 2, 5]) }, {}, "reject critical_signal_failed"],
    ["confidence is on the threshold", { L1: CLEAN, L2: judged([3, 3, 3, 3]) }, {}, "defer near_threshold"],
    ["confidence is in between", { L1: CLEAN, L2: judged([3, 1, 3, 3]) }, {}, "defer need_deeper_check"],
    [
      "confidence is low",
      { L1: CLEAN, L2: judged([3, 1, 3, 1]) },
      { thresholds: { ...THRESHOLDS, reject: 0.6 } },
      "reject confidence_low",
    ],
    [
      "a quote is not in the trace",
      { L1: CLEAN, L2: judged([5, 5, 5, 5], { doubt: "quote_not_found" }) },
      {},
      "defer quote_not_found",
    ],
    [
      "L3 clears a deferred trace",
      { L1: CLEAN, L2: judged([3, 1, 3, 3]), L3: verified(true) },
      { maxTier: "L3" },
      "pass verified",
    ],
    [
      "L3 fails what the judge liked",
      { L1: CLEAN, L2: judged([5, 5, 5, 5]), L3: verified(false) },
      RELEASE,
      "reject verification_failed",
    ],
  ])("when %s", (_, findings, settings, expected) => {
    expect(outcome(findings, settings)).toBe(expected);
  });

  test("L3 outranks the judge on the need, but not on faithfulness", () => {
    const L3 = verified(true);
    expect(outcome({ L1: CLEAN, L2: judged([1, 5, 5, 5]), L3 }, RELEASE)).toBe("pass verified");
    expect(outcome({ L1: CLEAN, L2: judged([5, 5, 1, 5]), L3 }, RELEASE)).toBe(
      "reject critical_signal_failed",
    );
  });

  test("a trace that the last configured tier leaves undecided is rejected", () => {
    expect(outcome({ L1: CLEAN, L2: judged([3, 1, 3, 3]) }, NO_L3)).toBe("reject all_tiers_exhausted");
    const noFinding = checked([], { unchecked: 1 });
    const findings = { L1: CLEAN, L2: judged([3, 3, 3, 3]), L3: noFinding };
    expect(outcome(findings, { maxTier: "L3" })).toBe("reject all_tiers_exhausted");
  });

  test("with no later tier, the band does not apply and a tool error does not count", () => {
    expect(outcome({ L1: TOOL_ERROR, L2: judged([3, 3, 3, 3]) }, NO_L3)).toBe("pass confidence_high");
    expect(outcome({ L1: TOOL_ERROR }, { configured: ["L1"] })).toBe("pass confidence_high");
  });

  test("a tier whose checks do not apply to a trace is not expected of it", () => {
    expect(decide(evidence({ L1: CLEAN, L2: checked([]) }), policy(NO_L3))).toMatchObject({
      decision: "pass",
      coverage: 1,
    });
  });

  test("signals that could not be checked lower the coverage", () => {
    const L1 = checked(CLEAN.signals, { unchecked: 1 });
    expect(decide(evidence({ L1, L2: judged([5, 5, 5, 5]) }), policy())).toMatchObject({
      coverage: 0.5,
      reason: "coverage_too_low",
    });
  });

  test("an advisory judge passes nothing and vetoes nothing, and its traces stay deferred", () => {
    for (const ratings of [
      [5, 5, 5, 5],
      [1, 1, 1, 1],
    ]) {
      expect(outcome({ L1: CLEAN, L2: judged(ratings) }, { ...NO_L3, advisory: true })).toBe(
        "defer judge_advisory",
      );
    }
  });

  test("with no safe threshold to accept at, L2 passes nothing", () => {
    const settings = { ...NO_L3, thresholds: { ...THRESHOLDS, accept: null } };
    expect(outcome({ L1: CLEAN, L2: judged([5, 5, 5, 5]) }, settings)).toBe("defer need_deeper_check");
    expect(canPass(policy(settings))).toBe(false);
  });
});

describe("the route through the tiers", () => {
  test("a cascade stops where a trace is settled, and a full run only where L1 rejects", () => {
    const passed = evidence({ L1: CLEAN, L2: judged([5, 5, 5, 5]) });
    expect(dueTier(passed, policy({ maxTier: "L3" }))).toBeUndefined();
    expect(dueTier(passed, policy(RELEASE))).toBe("L3");
    expect(dueTier(evidence({ L1: NO_OUTPUT }), policy(RELEASE))).toBeUndefined();
  });

  test("a replay at an earlier stage sees nothing of the later tiers", () => {
    const pinned = evidence({ L1: CLEAN, L2: judged([1, 1, 1, 1]), L3: verified(false) });
    const decided = decide(pinned, policy({ maxTier: "L1" }));
    expect(decided).toMatchObject({
      decision: "defer",
      tiers: ["L1"],
      dimensions: {},
      signals: CLEAN.signals,
    });
    expect(decided.truth).toBeUndefined();
  });

  test("an audit sends its share of early passes to L3, and records that chance", () => {
    const findings = { L1: CLEAN, L2: judged([5, 5, 5, 5]), L3: verified(false) };
    const decided = Array.from({ length: 1000 }, (_, at) =>
      decide(evidence(findings, { trace_hash: `hash-${at}` }), policy({ audit: 0.2 })),
    );
    const audited = decided.filter(({ tiers }) => tiers.includes("L3"));
    expect(Math.abs(audited.length - 200)).toBeLessThan(40);
    expect(audited[0]).toMatchObject({
      decision: "reject",
      early: { decision: "pass", tier: "L2" },
      truth: { good: false, probability: 0.2 },
    });
  });

  test("only a stage with enough of the configured tiers can pass a trace", () => {
    expect(canPass(policy({ maxTier: "L1" }))).toBe(false);
    expect(canPass(policy({ configured: ["L1", "L3"] }))).toBe(false);
    expect(canPass(policy({ maxTier: "L1", configured: ["L1"] }))).toBe(true);
    expect(canPass(policy())).toBe(true);
  });

  test("a tier fails if one of its evaluators does, and keeps the others' signals", () => {
    expect(combine([CLEAN, DOWN])).toEqual({ ...DOWN, signals: CLEAN.signals });
  });

  test("no doubt, failed tier or failed rule ever ends in a pass without L3's word", () => {
    const ratings = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 4, maxLength: 4 });
    const unsound = fc.oneof(
      ratings.map((given) => ({ L1: NO_OUTPUT, L2: judged(given) })),
      ratings.map((given) => ({ L1: CLEAN, L2: judged(given, { doubt: "judge_unsure" }) })),
      fc.constant({ L1: CLEAN, L2: DOWN }),
    );
    const settings = fc.record({
      configured: fc.constantFrom(["L1", "L2"], ["L1", "L2", "L3"]),
      maxTier: fc.constantFrom("L1", "L2", "L3"),
      mode: fc.constantFrom("cascade", "full"),
      advisory: fc.boolean(),
    });
    const holds = fc.property(unsound, settings, (findings, given) => {
      const L3 = checked([], { unchecked: 1 });
      expect(decide(evidence({ ...findings, L3 }), policy(given)).decision).not.toBe("pass");
    });
    fc.assert(holds, { seed: 1, numRuns: 500 });
  });
});
