// Literal values are SciPy 1.17's. The rest are counted here, deal by deal.
import fc from "fast-check";
import { expect, test } from "vitest";
import { holm } from "../../src/gate/looks.js";
import { SMALLEST_P } from "../../src/stats/convolution.js";
import { sum } from "../../src/stats/paired.js";
import { countedDropP, scoreDropP } from "../../src/stats/score-test.js";
import { shareDropP } from "../../src/stats/share-test.js";

const times = (n, baseline, candidate) => Array.from({ length: n }, () => ({ baseline, candidate }));
const orders = (values) =>
  values.length < 2
    ? [values]
    : values.flatMap((value, at) => orders(values.toSpliced(at, 1)).map((rest) => [value, ...rest]));

/** Goes through every order of each case's trials. */
function bruteForce(strata) {
  let totals = new Map([[0, 1]]);
  for (const { baseline, candidate } of strata) {
    const deals = orders([...baseline, ...candidate]);
    const next = new Map();
    for (const deal of deals) {
      const own = sum(deal.slice(baseline.length));
      for (const [total, chance] of totals)
        next.set(total + own, (next.get(total + own) ?? 0) + chance / deals.length);
    }
    totals = next;
  }
  const seen = sum(strata.flatMap(({ candidate }) => candidate));
  return sum([...totals].map(([total, chance]) => (total <= seen ? chance : 0)));
}

const trials = (min, max, most) => fc.array(fc.integer({ min, max }), { minLength: 1, maxLength: most });
const holdsFor = (stratum, check) =>
  fc.assert(fc.property(fc.array(stratum, { minLength: 1, maxLength: 4 }), check), { seed: 1, numRuns: 60 });

test("with one trial a side the test is McNemar's, whatever cases agree", () => {
  const agreeing = [...times(40, [1], [1]), ...times(18, [0], [0])];
  expect(shareDropP([...times(33, [1], [0]), ...times(6, [0], [1]), ...agreeing])).toBeCloseTo(
    7.149630619e-6,
    13,
  );
  expect(shareDropP([...times(5200, [1], [0]), ...times(4800, [0], [1])])).toBeCloseTo(3.2967577993e-5, 11);
});

test("one case that breaks is 1 in 70 with four trials a side", () => {
  expect(shareDropP(times(1, [1, 1, 1, 1], [0, 0, 0, 0]))).toBeCloseTo(1 / 70, 9);
});

test("no change has a p-value of 1, and a vast one is not 0", () => {
  expect(shareDropP(times(9, [1], [1]))).toBe(1);
  expect(scoreDropP(times(9, [4], [4]))).toBe(1);
  expect(shareDropP(times(2000, [1], [0]))).toBe(SMALLEST_P);
});

test("the test of a share equals a count of every deal", () => {
  holdsFor(fc.record({ baseline: trials(0, 1, 3), candidate: trials(0, 1, 3) }), (strata) => {
    expect(shareDropP(strata)).toBeCloseTo(bruteForce(strata), 8);
  });
});

test("the test of ratings equals a count of every deal", () => {
  holdsFor(fc.record({ baseline: trials(1, 5, 3), candidate: trials(1, 5, 3) }), (pairs) => {
    expect(scoreDropP(pairs)).toBeCloseTo(bruteForce(pairs), 8);
  });
});

test("the test of scores does not depend on their unit", () => {
  const pairs = (unit) => [...times(7, [3 * unit], [unit]), ...times(2, [unit], [2 * unit])];
  for (const unit of [1e-4, 0.37, 1e6]) expect(scoreDropP(pairs(unit))).toBeCloseTo(1 / 128, 9);
});

test("the approximation for many cases is close to the exact value", () => {
  const pairs = [
    ...times(90, [4], [3]),
    ...times(20, [4], [2]),
    ...times(70, [3], [4]),
    ...times(15, [2], [4]),
  ];
  expect(countedDropP(pairs, 1)).toBeCloseTo(0.0469641682, 9);
  expect(scoreDropP(pairs)).toBeCloseTo(0.0469641682, 3);
});

test("the approximation follows the skew of four trials against one", () => {
  const pairs = [...times(57, [5, 5, 5, 5], [3]), ...times(163, [5, 5, 5, 3], [5])];
  expect(scoreDropP(pairs) / countedDropP(pairs, 1)).toBeCloseTo(1, 1);
});

test("Holm's method steps down, and stops at the first test that it keeps", () => {
  const rejected = (...ps) =>
    holm(
      ps.map((p) => ({ p })),
      0.05,
    ).map(({ p }) => p);
  expect(rejected(0.04, 0.01, 0.024)).toEqual([0.01, 0.024, 0.04]);
  expect(rejected(0.04, 0.01, 0.03)).toEqual([0.01]);
  expect(rejected(0.02, 0.02, 0.02)).toEqual([]);
});
