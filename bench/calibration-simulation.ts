/** Checks, where the truth is known, the error rates that calibration, drift and kappa's interval state. Needs no data. */

import { byConfidence } from "../src/cascade/ruling.js";
import { fit, pool } from "../src/commands/calibrate/fit.js";
import { sampleFromRun } from "../src/commands/calibrate/from-run.js";
import type { CaseConfidence, DecidedTrace } from "../src/domain/decision.js";
import { distributionOf, drift } from "../src/run/policy.js";
import { type Pair, quadraticKappa } from "../src/stats/kappa.js";
import { seeded } from "../src/stats/random.js";
import type { Calibration } from "../src/store/calibration.js";
import { atLeast, atMost, percent } from "./targets.js";

const RUNS = 2000;
const TARGET = 0.1;
const THRESHOLDS = { accept: 0.7, reject: 0.2, coverage: 0, band: 0 };

const random = seeded(1);

interface Design {
  cases: number;
  trials: number;
  /** The chance that a trial repeats its case's first one. */
  alike: number;
  /** The chance that an early pass is verified. Every other trace is. */
  audit: number;
}

const DESIGNS: Design[] = [
  { cases: 200, trials: 1, alike: 0, audit: 1 },
  { cases: 100, trials: 4, alike: 1, audit: 1 },
  { cases: 100, trials: 4, alike: 0.5, audit: 1 },
  { cases: 1000, trials: 1, alike: 0, audit: 0.1 },
  { cases: 400, trials: 4, alike: 1, audit: 0.1 },
];

/** Half are bad, with a uniform confidence, so an `accept` of t lets 1 - t of them through. */
function drawTrace(): { good: boolean; confidence: number } {
  const good = random() < 0.5;
  return { good, confidence: good ? random() ** 0.25 : random() };
}

function drawRun({ cases, trials, alike, audit }: Design): (DecidedTrace & CaseConfidence)[] {
  return Array.from({ length: cases }, drawTrace).flatMap((first, at) =>
    Array.from({ length: trials }, () => {
      const { good, confidence } = random() < alike ? first : drawTrace();
      const [decision, reason] = byConfidence(confidence, THRESHOLDS, 0);
      const probability = decision === "pass" ? audit : 1;
      const truth = random() < probability ? { good, probability } : undefined;
      const early = { decision, reason, confidence, tier: "L2" as const };
      const rest = {
        trial: 0,
        round: "first" as const,
        tiers: [],
        coverage: 1,
        signals: [],
        dimensions: {},
        hard_errors: [],
      };
      return { case_id: `case-${at}`, decision, reason, confidence, early, truth, ...rest };
    }),
  );
}

function rateOf(happens: () => boolean): number {
  return Array.from({ length: RUNS }, happens).filter(Boolean).length / RUNS;
}

for (const design of DESIGNS) {
  let found = 0;
  const missed = rateOf(() => {
    const sample = sampleFromRun("run", drawRun(design), ({ truth }) => truth);
    const { threshold } = fit(pool([sample]), { false_pass: TARGET, false_reject: TARGET }).accept;
    found += Number(threshold !== null);
    return threshold !== null && 1 - threshold > TARGET;
  });
  const { cases, trials, alike, audit } = design;
  const name = `${cases} cases × ${trials}, alike ${alike}, audit ${audit}`;
  atMost(`${name} (a threshold in ${percent(found / RUNS)}): target missed`, missed, 0.05);
}

const sized = (cases: number): CaseConfidence[] => drawRun({ cases, trials: 4, alike: 1, audit: 1 });
const drifts = (shift: number): boolean => {
  const now = sized(100).map(({ case_id, confidence }) => ({
    case_id,
    confidence: Math.max(0, confidence - shift),
  }));
  return drift({ distribution: distributionOf(sized(200)) } as Calibration, now, 0.02) !== undefined;
};
const [falseAlarms, caught] = [rateOf(() => drifts(0)), rateOf(() => drifts(0.15))];
atMost("Drift, 100 cases against 200: false alarms", falseAlarms, 0.01);
atLeast("Drift: falls by 0.15 caught", caught, 0.95);

/** A rater who copies the other with some chance, and otherwise rates at random, has that chance as kappa. */
function drawPair(kappa: number): Pair {
  const rating = (): number => 5 - Math.floor(5 * random() ** 2);
  const first = rating();
  return [first, random() < kappa ? first : rating()];
}

for (const cases of [30, 100]) {
  const covered = rateOf(() => {
    const { interval } = quadraticKappa(Array.from({ length: cases }, () => Array(2).fill(drawPair(0.7))));
    return interval !== null && interval.low <= 0.7 && 0.7 <= interval.high;
  });
  atLeast(`Kappa's interval, ${cases} cases of 2 like trials: covers the true 0.7`, covered, 0.9);
}
