// Literal values are SciPy 1.17's.
import { expect, test } from "vitest";
import { areaUnderCurve, logisticRegression, rankCorrelation } from "../../src/stats/association.js";
import { distance } from "../../src/stats/distance.js";
import { logChoose, normalBelow, upperBound, zAbove } from "../../src/stats/distributions.js";
import { estimate, scoreHalfWidth, shareLowerBound, shareUpperBound } from "../../src/stats/interval.js";
import { quadraticKappa } from "../../src/stats/kappa.js";
import { chanceOfBlock, chanceWithin, leastEnough } from "../../src/stats/power.js";
import { seeded, shuffled } from "../../src/stats/random.js";
import { sizeNeeded, toleranceLimit } from "../../src/stats/tolerance.js";

const times = (n, baseline, candidate) => Array.from({ length: n }, () => ({ baseline, candidate }));
const near = (value, digits = 6) => expect.closeTo(value, digits);

test("Clopper-Pearson bounds are right, for fractional counts too", () => {
  expect([upperBound(0, 29), upperBound(3, 50), upperBound(2.5, 17.25)]).toEqual(
    [0.09814463, 0.14783718, 0.35704128].map((value) => near(value)),
  );
  expect(upperBound(5, 5)).toBe(1);
});

test("normal tails and quantiles are right", () => {
  expect([zAbove(0.025), normalBelow(-3)]).toEqual([near(1.95996398), near(0.0013499)]);
});

test("a case with more trials weighs no more in a delta", () => {
  const pairs = [...times(1, [1, 1, 1, 1], [0, 0, 1, 1]), ...times(1, [0, 1], [1, 1])];
  expect(estimate(pairs)).toMatchObject({ delta: 0, variance: near((1 / 3 / 4 + 1 / 2 / 2) / 4) });
});

test("clean trials never give an interval of no width, and 29 are needed to rule out 10 points", () => {
  const bound = (n) => shareLowerBound(estimate(times(n, [1], [1])), 0.05);
  expect([bound(28) < -0.1, bound(29) > -0.1, bound(5000) < 0]).toEqual([true, true, true]);
});

test.each([
  [30, 0.15, 0.15],
  [30, 0.1, 0],
  [30, 0.3, 0.05],
  [50, 0.03, 0.01],
])(
  "over all outcomes of %i cases, lost at %f and won at %f, the interval covers 93 in 100",
  (n, lose, win) => {
    const chance = (k, of, p) => Math.exp(logChoose(of, k)) * p ** k * (1 - p) ** (of - k);
    let covered = 0;
    for (let lost = 0; lost <= n; lost++) {
      for (let won = 0; lost + won <= n; won++) {
        const change = estimate([
          ...times(lost, [1], [0]),
          ...times(won, [0], [1]),
          ...times(n - lost - won, [1], [1]),
        ]);
        if (shareLowerBound(change, 0.025) <= win - lose && win - lose <= shareUpperBound(change, 0.025))
          covered += chance(lost, n, lose) * chance(won, n - lost, win / (1 - lose));
      }
    }
    expect(covered).toBeGreaterThan(0.93);
  },
);

test("a score's interval is Student's, with half a loss and half a win of the whole scale added", () => {
  const pairs = [2, 3, 3, 4, 1].map((rating) => ({ baseline: [3], candidate: [rating] }));
  expect(scoreHalfWidth(pairs, estimate(pairs), 0.025)).toBeCloseTo(
    2.7764451 * Math.sqrt(1.3 / 5 + (4 / 5) ** 2),
    5,
  );
  expect(scoreHalfWidth(pairs.slice(0, 1), estimate(pairs.slice(0, 1)), 0.025)).toBeUndefined();
});

test.each([
  // With one trial a side, 6 losses are needed, and a loss of 7.8% of 100 trials gives that many 4 times in 5.
  [1, 0.078],
  // With four, it is 6 losses of 400 or a few fewer, where two fall in one case.
  [4, 0.0195],
])("a steady agent with %i trials a side is blocked about 4 times in 5 for a loss of %f", (trials, loss) => {
  const chance = chanceOfBlock([{ rate: 1, cases: 100 }], { pinned: trials, trials }, loss, 0.025);
  expect(Math.abs(chance - 0.8)).toBeLessThan(0.06);
});

test("50 noisy cases seldom rule out 10 points with one trial, and nearly always with eight", () => {
  const chance = (trials) => chanceWithin({ cases: 50, pinned: trials, trials, noise: 0.15 }, 0.1, 0.05);
  expect([chance(1) < 0.4, chance(8) > 0.95]).toEqual([true, true]);
  expect([leastEnough(1, 100, (n) => n >= 37), leastEnough(1, 30, (n) => n >= 37)]).toEqual([37, undefined]);
});

test("rank correlation and the area under the curve share ranks among ties", () => {
  expect(rankCorrelation([1, 2, 2, 4, 5, 5, 3], [2, 1, 3, 3, 5, 4, 4])).toBeCloseTo(0.81481481, 7);
  expect(rankCorrelation([1, 2, 3], [4, 4, 4])).toBeNull();
  expect(areaUnderCurve([1, 2, 2, 3], [false, false, true, true])).toBe(3.5 / 4);
});

test("the distances between two samples are Kolmogorov's and Wasserstein's", () => {
  const of = (...values) => ({
    cases: values.length,
    shares: values.map((value) => [value, 1 / values.length]),
  });
  expect(distance(of(0.1, 0.4, 0.5, 0.9), of(0.3, 0.6, 0.7, 0.8, 1))).toMatchObject({
    gap: near(0.55),
    shift: near(0.215),
  });
});

test("quadratic kappa equals the one from the table of ratings, and is undefined for one constant rating", () => {
  const other = [1, 3, 3, 5, 4, 2, 2, 4];
  const { kappa, interval } = quadraticKappa(
    [1, 2, 3, 4, 5, 3, 2, 4].map((rating, at) => [[rating, other[at]]]),
  );
  expect(kappa).toBeCloseTo(5 / 6, 9);
  expect([interval.low < kappa, kappa < interval.high, interval.high < 1]).toEqual([true, true, true]);
  expect(quadraticKappa([[[3, 3]], [[3, 3]]]).kappa).toBeNull();
});

test("logistic regression finds the penalised optimum", () => {
  const examples = [0, 0, 1, 0, 1, 1].map((y, x) => ({ x: [1, x], y }));
  expect(logisticRegression(examples, [0, 1])).toEqual([near(-1.917634, 4), near(0.767054, 4)]);
});

test("a tolerance limit for a tenth leaves 4 of 100 values over it, and needs 29", () => {
  const sample = (n) => Array.from({ length: n }, (_, at) => ({ value: at + 1, weight: 1 }));
  expect([100, 29, 28].map((n) => toleranceLimit(sample(n), 0.1))).toEqual([96, 29, undefined]);
  expect(Math.ceil(sizeNeeded(0.1))).toBe(29);
});

test("a seed fixes a shuffle, and neighbouring seeds put each item first about as often", () => {
  const order = (seed) => shuffled([0, 1, 2], seeded(seed));
  expect(order(7)).toEqual(order(7));
  const firsts = Array.from({ length: 900 }, (_, seed) => order(seed)[0]);
  for (const item of [0, 1, 2]) expect(firsts.filter((first) => first === item).length).toBeGreaterThan(250);
});
