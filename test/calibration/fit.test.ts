import { describe, expect, it } from "vitest";
import { fit, pool } from "../../src/commands/calibrate/fit.js";
import { sampleFromRun } from "../../src/commands/calibrate/from-run.js";
import { distributionOf, drift } from "../../src/run/policy.js";
import { seeded } from "../../src/stats/random.js";

const TARGETS = { false_pass: 0.1, false_reject: 0.1 };
const many = (size, of) => Array.from({ length: size }, (_, at) => of(at));
const point = (case_id, confidence, good) => ({ case_id, confidence, good, probability: 1 });
const bad = (size, confidence = (at) => at / 1000) =>
  many(size, (at) => point(`b${at}`, confidence(at), false));
const PERFECT = point("good", 1, true);
const fitOf = (points) => fit(pool([{ scored: points, verified: points, unknown: [] }]), TARGETS);

function binomialAtMost(most, size, chance) {
  let [term, sum] = [(1 - chance) ** size, 0];
  for (let seen = 0; seen <= most; seen++) {
    sum += term;
    term *= ((size - seen) * chance) / ((seen + 1) * (1 - chance));
  }
  return sum;
}

describe("accept", () => {
  it.each([29, 46, 100, 400])(
    "lets through as many of %i bad traces as the exact binomial allows",
    (size) => {
      const points = bad(size);
      const { threshold } = fitOf([...points, PERFECT]).accept;
      const passed = points.filter(({ confidence }) => confidence >= threshold).length;
      expect(binomialAtMost(passed, size, 0.1)).toBeLessThanOrEqual(0.05);
      expect(binomialAtMost(passed + 1, size, 0.1)).toBeGreaterThan(0.05);
    },
  );

  it("takes 29 bad cases for a target of 10%", () => {
    expect(fitOf([...bad(28), PERFECT]).accept).toMatchObject({ state: "too_few", more_cases: 1 });
  });

  it("stands above a whole run of ties", () => {
    expect(fitOf([...bad(100, (at) => (at < 20 ? 0.7 : 0.1)), PERFECT]).accept).toMatchObject({
      threshold: 0.7001,
      error: 0,
    });
  });

  it("counts a case's trials as one case", () => {
    const trials = many(4, () => bad(20)).flat();
    expect(fitOf([...trials, PERFECT]).accept).toMatchObject({ state: "too_few", cases: 20 });
  });

  it("says whether more labels could find one", () => {
    const atTheTop = (tops) => fitOf([...bad(40, (at) => (at < tops ? 1 : 0.1)), PERFECT]).accept;
    expect(atTheTop(2)).toMatchObject({ state: "overlap", more_cases: expect.any(Number) });
    expect(atTheTop(10)).toMatchObject({ state: "overlap", more_cases: null });
  });

  it("is always over reject, and both keep their targets on the sample", () => {
    const random = seeded(7);
    for (let draw = 0; draw < 40; draw++) {
      const apart = random();
      const score = (good) => Math.round(100 * (Number(good) * apart + (1 - apart) * random())) / 100;
      const points = many(120, (at) => point(`c${at}`, score(at % 2 === 0), at % 2 === 0));
      const { accept, reject } = fitOf(points);
      expect(accept.threshold ?? 2).toBeGreaterThan(reject.threshold ?? -1);
      const wrong = (test) => points.filter(test).length / 60;
      expect(wrong(({ good, confidence }) => !good && confidence >= (accept.threshold ?? 2))).toBeLessThan(
        0.1,
      );
      expect(wrong(({ good, confidence }) => good && confidence <= (reject.threshold ?? -1))).toBeLessThan(
        0.1,
      );
    }
  });
});

describe("a run's sample", () => {
  const traces = (size, decision, confidence, truthOf) =>
    many(size, (at) => ({
      case_id: `${decision}-${at}`,
      signals: [],
      early: { tier: "L2", decision, confidence },
      truth: truthOf(at),
    }));
  const deferred = traces(100, "defer", 0.5, () => ({ good: false, probability: 1 }));
  const sampleOf = (all) => sampleFromRun("run", all, ({ truth }) => truth);

  it("is left out where only deferred traces were verified", () => {
    const sample = sampleOf([...deferred, ...traces(100, "pass", 0.9, () => undefined)]);
    expect(sample).toMatchObject({
      verified: [],
      notices: [{ code: "run_left_out", data: { why: "not_random" } }],
    });
  });

  it("is worth no more than its thinly audited passes", () => {
    const audited = traces(100, "pass", 0.9, (at) =>
      at < 10 ? { good: true, probability: 0.1 } : undefined,
    );
    expect(fit(pool([sampleOf([...deferred, ...audited])]), TARGETS).accept).toMatchObject({
      state: "too_few",
      cases: 10,
    });
  });

  it("takes the worst of deferred traces that nobody verified", () => {
    const passes = traces(2, "pass", 0.9, () => ({ good: true, probability: 1 }));
    const rejections = traces(40, "reject", 0.1, () => ({ good: false, probability: 1 }));
    const unseen = traces(40, "defer", 0.5, () => undefined);
    const acceptOf = (all) => fit(pool([sampleOf(all)]), TARGETS).accept.threshold;
    expect([acceptOf([...passes, ...rejections]), acceptOf([...passes, ...rejections, ...unseen])]).toEqual([
      0.1001, 0.5001,
    ]);
  });
});

describe("drift", () => {
  const at = (cases, confidence, trials = 1) =>
    many(cases * trials, (n) => ({ case_id: `c${n % cases}`, confidence }));
  const calibration = { distribution: distributionOf(at(200, 0.9)) };

  it.each([
    [0.89, 0.04],
    [0.85, 0.07],
    [0.2, 0.12],
  ])("to %f widens the band by the mean shift, from 0.02 up to 0.1", (confidence, band) => {
    expect(drift(calibration, at(50, confidence), 0.02).band).toBe(band);
  });

  it("is not proved by many trials of two cases", () => {
    expect(drift(calibration, at(2, 0.5, 100), 0.02)).toBeUndefined();
  });
});
