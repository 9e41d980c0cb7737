import { expect, it } from "vitest";
import { agreementDropP } from "../../src/stats/agreement-test.js";

const alike = (pinned, now, weight = 1) => ({ pinned, now, weight });

it("the p-value is the share of deals in which the new trials agree as little", () => {
  expect(agreementDropP([[alike(4, 0), alike(0, 1)]])).toBeCloseTo(1 / 5);
  expect(agreementDropP([[alike(4, 0), alike(0, 4)]])).toBeCloseTo(2 / 70);
  expect(agreementDropP(Array(3).fill([alike(4, 0), alike(0, 1)]), [-1, -1, 0])).toBeCloseTo(1 / 500);
});

it("an agent that settles on its commonest way, or leaves a bad one, has not dropped", () => {
  expect(agreementDropP(Array(30).fill([alike(2, 4), alike(1, 0), alike(1, 0)]))).toBeGreaterThan(0.99);
  expect(agreementDropP(Array(30).fill([alike(4, 0, 0), alike(0, 1)]))).toBeGreaterThan(0.5);
});

it("over every deal of a case's trials, no level is reached more often than it allows", () => {
  const trials = [..."aaaabbc"];
  const ps = trials.flatMap((first, at) =>
    trials.slice(at + 1).map((second) => {
      const groups = [..."abc"].map((way) => {
        const now = Number(first === way) + Number(second === way);
        return alike(trials.filter((each) => each === way).length - now, now);
      });
      return agreementDropP([groups]);
    }),
  );
  for (const level of ps) expect(ps.filter((p) => p <= level + 1e-9).length / ps.length).toBeCloseTo(level);
});
