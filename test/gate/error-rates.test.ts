import { expect, test } from "vitest";
import { measure } from "../../bench/simulation-rows.js";
import { earlyLooks, levelsAt, roundsLeft, SHARES, SLOW_FALL_SHARE } from "../../src/gate/looks.js";
import { zAbove } from "../../src/stats/distributions.js";
import { shareLowerBound } from "../../src/stats/interval.js";
import { sum } from "../../src/stats/paired.js";
import { seeded } from "../../src/stats/random.js";

const policy = { alpha: 0.05 };
const rounds = { first: 1, last: 4 };

test.each([
  [50, { early_stop: false }, false],
  [500, { early_stop: true }, false],
  [20, { early_stop: true, rounds }, false],
  [500, { early_stop: true, rounds }, false],
  [50, { early_stop: true, rounds, max_extra_runs: 70 }, false],
  [50, { early_stop: true, rounds: { first: 4, last: 8 } }, true],
])("on %i cases with %j, all tests at all looks together spend alpha", (cases, looks, testsSlowFall) => {
  const first = looks.rounds?.first ?? 1;
  const at = (isPartial, round) =>
    levelsAt({ policy, looks, testsSlowFall }, { cases, isPartial, round, pinned: 20 });
  const all = [
    ...(looks.early_stop ? earlyLooks(cases) : []).map(() => at(true, first)),
    ...Array.from({ length: 1 + roundsLeft(looks, cases, first) }, (_, more) => at(false, first + more)),
  ];
  const families = Object.keys(SHARES).filter((family) => family !== "cases");
  const ofMetrics = sum(all.flatMap((levels) => families.map((family) => levels[family])));
  const ofSlowFall = testsSlowFall ? SLOW_FALL_SHARE * policy.alpha : 0;
  expect(ofMetrics + all[0].cases + ofSlowFall).toBeCloseTo(policy.alpha, 12);
});

test("ten steady cases of four trials can pass as replayed pairs, as they do live", () => {
  const reached = { cases: 10, pinned: 4, round: 4, isPartial: false, hasPairs: true };
  const { pass } = levelsAt({ policy, looks: { rounds } }, reached);
  expect(shareLowerBound({ delta: 0, variance: 0, trials: 40 }, pass)).toBeGreaterThan(-0.1);
});

test.each([
  [4, false],
  [20, false],
  [4, true],
])(
  "with %i pinned trials (as pairs: %s), a bound that is read after every batch is wrong in about alpha of all runs",
  (pinned, hasPairs) => {
    const baselineNoise = hasPairs ? 0 : 1 / (50 * pinned);
    const [cases, runs, random] = [50, 20_000, seeded(1)];
    const [early, last] = [1, rounds.last].map((round) =>
      zAbove(
        levelsAt({ policy, looks: { rounds } }, { cases, pinned, round, isPartial: false, hasPairs }).pass,
      ),
    );
    const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const isWrong = () => {
      const ofBaseline = normal() * Math.sqrt(baselineNoise);
      for (let [done, batch, total] = [0, cases, 0]; done < cases * rounds.last; batch = 8) {
        [done, total] = [done + batch, total + Math.sqrt(batch) * normal()];
        const z = done < cases * rounds.last ? early : last;
        if (total / done - ofBaseline > z * Math.sqrt(1 / done + baselineNoise)) return true;
      }
      return false;
    };
    const wrong = Array.from({ length: runs }).filter(isWrong).length / runs;
    expect(wrong).toBeLessThan(policy.alpha + 0.003);
    expect(wrong).toBeGreaterThan(policy.alpha - 0.012);
  },
);

// At 5%, a run that spends too much of alpha would show only in thousands of runs. At 25% it shows in hundreds.
const LOOSE = { alpha: 0.25, margin: 0.2 };

test("an unchanged agent is blocked in at most alpha of its runs, however long they go on", () => {
  const { block } = measure("unchanged", 300, { cases: 16, pinned: 6, policy: { ...LOOSE, margin: 0.01 } });
  expect(block).toBeLessThanOrEqual(LOOSE.alpha);
  expect(block).toBeGreaterThan(LOOSE.alpha / 5);
});

test("an agent that is worse by the margin passes in at most alpha of its runs", () => {
  const change = (chances) => chances.map((chance) => chance - LOOSE.margin);
  const { pass } = measure("worse", 300, { kind: "slipping", cases: 16, pinned: 20, policy: LOOSE, change });
  expect(pass).toBeLessThanOrEqual(LOOSE.alpha);
  expect(pass).toBeGreaterThan(LOOSE.alpha / 5);
});
