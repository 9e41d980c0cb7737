import type { CaseResults } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import { MEASURES, spansZero } from "../domain/metric.js";
import { levelOf } from "../stats/interval.js";
import { differenceOf, mean, strata } from "../stats/paired.js";
import { shareDropP } from "../stats/share-test.js";
import { type ComparedMetric, TAIL } from "./comparison.js";
import { ERROR } from "./evidence.js";
import { SLACK } from "./floors.js";
import type { GateInput } from "./input.js";
import { type Sample, sampleIds } from "./series.js";
import { isCompared } from "./trials.js";

/** The limits on measures that this run breaks, or cannot check. */
export function checkLimits(
  metrics: ComparedMetric[],
  run: CaseResults[],
  { policy, patrol }: GateInput,
): GateReason[] {
  if (run.length === 0) return [];
  const isLive = run.every(({ trials }) => trials.every(({ paired_with }) => paired_with === undefined));
  return MEASURES.flatMap((name): GateReason[] => {
    const { max, max_rise, max_p95, max_p95_rise } = policy.limits?.[name] ?? {};
    if ((max ?? max_rise ?? max_p95 ?? max_p95_rise) === undefined) return [];
    const measure = metrics.find((each) => each.kind === "measure" && each.name === name);
    // A replayed trial has no time of its own, which is no gap in the evidence.
    const lacks = (found: unknown[] = [], of = run.length): boolean =>
      found.length * 2 < of && (isLive || name !== "seconds");
    if (lacks(measure?.samples)) return [{ ...ERROR, code: "limit_unchecked", name, lacking: "run" }];
    if (!measure) return [];
    const blocks = [
      ...overMax(measure, max),
      ...overRise(measure, max_rise),
      ...overP95(measure, max_p95),
      ...overP95Rise(measure, max_p95_rise),
    ];
    // Patrol's history keeps no measures, so a rise is not its business.
    const unchecked =
      (max_rise ?? max_p95_rise) !== undefined &&
      !patrol &&
      lacks(measure.pairs, Math.max(1, run.filter(isCompared).length));
    return unchecked ? [...blocks, { ...ERROR, code: "limit_unchecked", name, lacking: "baseline" }] : blocks;
  });
}

function overMax(measure: ComparedMetric, most = Infinity): GateReason[] {
  if (levelOf(measure.samples, "candidate") <= most + SLACK) return [];
  return over(
    measure,
    "max",
    most,
    measure.samples.filter(({ candidate }) => mean(candidate) > most),
  );
}

/** A rise within noise never blocks, however large it looks. One pair has no interval, and is taken as it stands. */
function overRise(measure: ComparedMetric, most: number | undefined): GateReason[] {
  const { comparison } = measure.metric;
  if (most === undefined || !comparison || spansZero(comparison.interval)) return [];
  if (comparison.delta <= comparison.baseline * most + SLACK) return [];
  return over(
    measure,
    "max_rise",
    most,
    measure.pairs.filter((pair) => differenceOf(pair) > 0),
  );
}

/** The value that 95% of traces do not pass. Each case counts the same, however many trials it has. */
function p95(byCase: number[][]): number {
  const ranked = byCase
    .flatMap((values) => values.map((value) => ({ value, weight: 1 / values.length })))
    .sort((a, b) => a.value - b.value);
  let rest = 0.95 * byCase.length - SLACK;
  for (const { value, weight } of ranked) {
    rest -= weight;
    if (rest <= 0) return value;
  }
  return 0;
}

function casesOver(samples: Sample[], level: number): string[] {
  return sampleIds(samples.filter(({ candidate }) => candidate.some((value) => value > level)));
}

function overP95({ name, samples }: ComparedMetric, most: number | undefined): GateReason[] {
  if (most === undefined) return [];
  const level = p95(samples.map(({ candidate }) => candidate));
  if (level <= most + SLACK) return [];
  return [{ verdict: "block", code: "p95_limit", name, most, level, cases: casesOver(samples, most) }];
}

/** A percentile rests on a few traces. So its rise blocks only if this run has more than its share of the highest ones. */
function overP95Rise({ name, pairs }: ComparedMetric, most: number | undefined): GateReason[] {
  if (most === undefined || pairs.length === 0) return [];
  const pinned = p95(pairs.map(({ baseline }) => baseline));
  const level = p95(pairs.map(({ candidate }) => candidate));
  if (level <= pinned * (1 + most) + SLACK) return [];
  // The line is drawn from both sides together, which keeps the test exact.
  const all = pairs.map(({ baseline, candidate }) => baseline.concat(candidate));
  const line = p95(all);
  const isHigh = all.some((values) => values.some((value) => value > line))
    ? (value: number): boolean => value > line
    : (value: number): boolean => value >= line;
  const low = (values: number[]): number[] => values.map((value) => +!isHigh(value));
  const shares = pairs.map(({ baseline, candidate, replayed }) => ({
    replayed,
    baseline: low(baseline),
    candidate: low(candidate),
  }));
  if (shareDropP(strata(shares)) > TAIL) return [];
  return [
    { verdict: "block", code: "p95_limit", name, most, level, pinned, cases: casesOver(pairs, pinned) },
  ];
}

function over(
  { name, metric, samples }: ComparedMetric,
  key: "max" | "max_rise",
  most: number,
  worst: Sample[],
): GateReason[] {
  const level = levelOf(samples, "candidate");
  return [{ verdict: "block", code: "limit", name, key, most, level, metric, cases: sampleIds(worst) }];
}
