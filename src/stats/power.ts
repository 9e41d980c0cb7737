// How a comparison of a given size will fare, worked out before it is run.

import { memoize } from "../text/keys.js";
import { dot } from "./association.js";
import { logChoose, normalBelow, zAbove } from "./distributions.js";
import { shareLowerBound } from "./interval.js";
import { candidatePart } from "./share-test.js";

/** The size of a comparison, and how noisy its agent is. */
export interface Design {
  cases: number;
  /** Trials of each case in the baseline, and in a run. */
  pinned: number;
  trials: number;
  /** The variance of one trial, averaged over cases: 0 for a steady agent, 0.25 for a coin. */
  noise: number;
}

/** The chance with which a planned size is meant to succeed. */
export const POWER = 0.8;

/** The chance that the lower bound comes within `room` of the true change. */
export function chanceWithin({ cases, pinned, trials, noise }: Design, room: number, level: number): number {
  const variance = (noise * (1 / pinned + 1 / trials)) / cases;
  const slack =
    room + shareLowerBound({ delta: 0, variance, trials: cases * Math.min(pinned, trials) }, level);
  if (variance === 0) return slack > 0 ? 1 : 0;
  return normalBelow(slack / Math.sqrt(variance));
}

/** The cases of a set that pass at one rate. */
export interface RateGroup {
  rate: number;
  cases: number;
}

/**
 * The chance that the exact test finds the loss of a share of every case's successes. The test's statistic and its
 * variance are both sums over cases, and rise together, so their ratio is taken as normal by the delta method.
 */
export function chanceOfBlock(
  groups: RateGroup[],
  sizes: Omit<Design, "cases" | "noise">,
  loss: number,
  level: number,
): number {
  const outcomes = outcomesOfCase(`${sizes.pinned} ${sizes.trials}`);
  const total = { lack: 0, spread: 0, third: 0, lackVariance: 0, spreadVariance: 0, covariance: 0 };
  for (const { rate, cases } of groups) {
    const now = rate * (1 - loss);
    const chances = outcomes.map(
      ({ ways, pinned, own }) =>
        ways *
        rate ** pinned *
        (1 - rate) ** (sizes.pinned - pinned) *
        now ** own *
        (1 - now) ** (sizes.trials - own),
    );
    const expected = (value: (outcome: CaseOutcome) => number): number => dot(chances, outcomes.map(value));
    const [lack, spread] = [expected((each) => each.lack), expected((each) => each.spread)];
    total.lack += cases * lack;
    total.spread += cases * spread;
    total.third += cases * expected((each) => each.third);
    total.lackVariance += cases * (expected((each) => each.lack ** 2) - lack ** 2);
    total.spreadVariance += cases * (expected((each) => each.spread ** 2) - spread ** 2);
    total.covariance += cases * (expected((each) => each.lack * each.spread) - lack * spread);
  }
  if (total.spread === 0) return 0;
  const z = zAbove(level);
  // The lack that is needed, with Cornish and Fisher's term for skewness, and half a trial for the steps of the sum.
  const needed = z * Math.sqrt(total.spread) + (total.third / total.spread) * ((z * z - 1) / 6) + 0.5;
  const slope = z / (2 * Math.sqrt(total.spread));
  const variance = total.lackVariance - 2 * slope * total.covariance + slope ** 2 * total.spreadVariance;
  return normalBelow((total.lack - needed) / Math.sqrt(Math.max(variance, 1e-9)));
}

/** One way in which a case's trials can fall, with what it adds to the test. */
interface CaseOutcome {
  ways: number;
  /** Successes in the baseline, and in the candidate. */
  pinned: number;
  own: number;
  /** How many successes the candidate lacks against a random deal, and that number's variance and third moment. */
  lack: number;
  spread: number;
  third: number;
}

const outcomesOfCase = memoize((shape): CaseOutcome[] => {
  const [pins, trials] = shape.split(" ").map(Number) as [number, number];
  const upTo = (most: number): number[] => Array.from({ length: most + 1 }, (_, at) => at);
  const outcome = (pinned: number, own: number): CaseOutcome => {
    const { from, chances } = candidatePart(pins, trials, pinned + own);
    const centre = dot(
      chances,
      chances.map((_, at) => from + at),
    );
    const moment = (power: number): number =>
      dot(
        chances,
        chances.map((_, at) => (centre - from - at) ** power),
      );
    const ways = Math.exp(logChoose(pins, pinned) + logChoose(trials, own));
    return {
      ways,
      pinned,
      own,
      lack: centre - own,
      spread: moment(2),
      third: moment(3),
    };
  };
  return upTo(pins).flatMap((pinned) => upTo(trials).map((own) => outcome(pinned, own)));
});

/** The least whole number in the range that is `enough`, given that all above it are too. */
export function leastEnough(from: number, to: number, enough: (n: number) => boolean): number | undefined {
  if (from > to || !enough(to)) return undefined;
  let [low, high] = [from, to];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (enough(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
