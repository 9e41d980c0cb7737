import { expect, test } from "vitest";
import { predictedShare } from "../../src/stats/distributions.js";
import { seeded } from "../../src/stats/random.js";
import { repeatP } from "../../src/stats/repeat-test.js";
import { levelAtEachLook } from "../../src/stats/sequential.js";

// Pocock's published levels are two-sided, for 0.05 in all.
test.each([
  [2, 0.0294],
  [3, 0.0221],
  [5, 0.0158],
  [10, 0.0106],
])("%i even looks each get Pocock's level", (looks, twoSided) => {
  const information = Array.from({ length: looks }, (_, at) => at + 1);
  expect(2 * levelAtEachLook(0.025, information)).toBeCloseTo(twoSided, 3);
});

test("four passes and then four failures of the only mixed case is at most a chance of 1 in 240", () => {
  expect(repeatP([{ pinned: 4, trials: 1, streak: 4 }])).toBeCloseTo(1 / 240, 5);
  expect(repeatP([{ pinned: 4, trials: 1, streak: 1 }])).toBe(1);
});

test.each([0.2, 0.5, 0.8])("cases that always passed at a rate of %f seldom seem to break", (rate) => {
  const random = seeded(3);
  const passes = () => random() < rate;
  const found = Array.from({ length: 3000 }, () => {
    const mixed = Array.from({ length: 4 }).flatMap(() => {
      const [pinned, first] = [[passes(), passes()], passes()];
      let streak = pinned.includes(false) || first ? 0 : 1;
      while (streak > 0 && !passes()) streak++;
      return pinned.includes(!first) ? [{ pinned: 2, trials: 1, streak }] : [];
    });
    return repeatP(mixed) <= 0.05;
  });
  expect(found.filter(Boolean).length / found.length).toBeLessThan(0.055);
});

test("a prediction bound is that of Fisher's exact test", () => {
  // With 0 in 10 so far, 3 or more of 10 new ones has a chance of 0.105 under a random deal, and 4 or more of 0.043.
  expect([
    predictedShare(0, 10, 10, 0.05),
    predictedShare(0, 10, 10, 0.11),
    predictedShare(10, 10, 5, 0.05),
  ]).toEqual([0.3, 0.2, 1]);
});
