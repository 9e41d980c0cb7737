// Literal values are SciPy 1.17's.
import { expect, test } from "vitest";
import { changeBounds, fallP, sharesOf } from "../../src/stats/unpaired.js";

const group = (of, today, ...earlier) => ({
  today: { good: today, of },
  earlier: earlier.map((good) => ({ good, of })),
});

test("with one group and days that are alike, the test is Fisher's", () => {
  expect(fallP([group(200, 150, ...Array(14).fill(170))])).toBeCloseTo(0.000267139011, 9);
});

test("days that differ by more than chance raise the p-value and widen the interval", () => {
  const [calm, swinging] = [[group(100, 65, 80, 80, 80, 80, 80)], [group(100, 65, 90, 70, 80, 60, 100)]];
  expect(fallP(calm)).toBeLessThan(0.002);
  expect(fallP(swinging)).toBeCloseTo(0.235167486, 6);
  expect([changeBounds(calm, 0.025).high < 0, changeBounds(swinging, 0.025).high > 0]).toEqual([true, true]);
});

test("the interval is Newcombe's", () => {
  const { low, high } = changeBounds(
    [{ today: { good: 48, of: 80 }, earlier: [{ good: 56, of: 70 }] }],
    0.025,
  );
  expect([low, high]).toEqual([expect.closeTo(-0.33387265, 6), expect.closeTo(-0.05243147, 6)]);
});

test("the earlier share is taken at today's mix", () => {
  const easy = { today: { good: 9, of: 10 }, earlier: [{ good: 81, of: 90 }] };
  const hard = { today: { good: 27, of: 90 }, earlier: [{ good: 3, of: 10 }] };
  expect(sharesOf([easy, hard])).toEqual({ today: 0.36, earlier: 0.36 });
  expect(fallP([easy, hard])).toBeGreaterThan(0.5);
});
