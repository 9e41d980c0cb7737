import { expect, test } from "vitest";
import { evidenceOfBreak, isTested, surestGroup } from "../../src/stats/case-test.js";
import { logChoose, predictedShare } from "../../src/stats/distributions.js";
import { levelAtEachLook } from "../../src/stats/sequential.js";

// Pocock's published levels are two-sided, for 0.05 in all.
test.each([
  [2, 0.0294],
  [3, 0.0221],
  [5, 0.0158],
  [10, 0.0106],
])("%i even looks each get Pocock's level", (looks, twoSided) => {
  const information = Array.from({ length: looks }, (_, at) => at + 1);
  expect(Math.abs((2 * levelAtEachLook(0.025, information)) / twoSided - 1)).toBeLessThan(0.04);
});

test.each([2, 4, 20])(
  "the evidence against an unchanged case with %i pinned trials has a mean of at most 1",
  (depth) => {
    const means = [0.01, 0.05, 0.2, 0.5, 0.8].map((fails) => {
      let [total, tested] = [0, 0];
      for (let failed = 0; failed <= depth; failed++) {
        const pinned = { failed, trials: depth };
        const chance = Math.exp(logChoose(depth, failed)) * fails ** failed * (1 - fails) ** (depth - failed);
        // The case is run until it passes, or has failed 30 times.
        for (let streak = 0; streak <= 30; streak++) {
          if (!isTested(pinned, streak > 0)) continue;
          const both = chance * fails ** streak * (streak < 30 ? 1 - fails : 1);
          total += both * evidenceOfBreak(pinned, { failed: streak, trials: Math.min(30, streak + 1) });
          tested += both;
        }
      }
      return total / tested;
    });
    expect(Math.max(...means)).toBeLessThanOrEqual(1);
    expect(Math.max(...means)).toBeGreaterThan(0.02);
  },
);

test("cases that broke together prove each other, and a doubtful one is not named with them", () => {
  const some = (...all) => all.map((evidence) => ({ evidence }));
  expect(surestGroup(some(1000), 10).p).toBeCloseTo((10 * 2) / 1000, 9);
  const { group, p } = surestGroup(some(2, 1000, 500), 10);
  expect([group, p]).toEqual([some(1000, 500), expect.closeTo((45 * 6) / 500_000, 9)]);
});

test("a prediction bound is that of Fisher's exact test", () => {
  // With 0 in 10 so far, 3 or more of 10 new ones has a chance of 0.105 under a random deal, and 4 or more of 0.043.
  expect([
    predictedShare(0, 10, 10, 0.05),
    predictedShare(0, 10, 10, 0.11),
    predictedShare(10, 10, 5, 0.05),
  ]).toEqual([0.3, 0.2, 1]);
});
