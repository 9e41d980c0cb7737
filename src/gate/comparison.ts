import {
  type Comparison,
  type Interval,
  type Metric,
  type MetricSpec,
  type Reading,
  spansZero,
  TINY,
} from "../domain/metric.js";
import { upperBound } from "../stats/distributions.js";
import {
  estimate,
  levelOf,
  scoreHalfWidth,
  shareLowerBound,
  shareUpperBound,
  trialsAtStake,
} from "../stats/interval.js";
import { meanOf, type Paired, strata } from "../stats/paired.js";
import { scoreDropP } from "../stats/score-test.js";
import { shareDropP } from "../stats/share-test.js";
import { groupBy } from "../text/keys.js";
import type { CaseFindings, CaseTest } from "./each-case.js";
import { holm, type Levels, LOOKS_WORSE } from "./looks.js";
import { fellByFixes, type Sample, type Series } from "./series.js";

/** Each end of a 95% interval. */
export const TAIL = 0.025;

/** A metric's values, with what comparing them found. */
export interface ComparedMetric extends Series {
  /** The samples that have both sides. */
  pairs: Sample[];
  metric: Metric;
  /** The drop in the mean is more than noise, whether or not it is over `min_drop`. */
  significant: boolean;
  /** The largest drop that is not ruled out, for the metrics that a pass rests on. */
  openDrop?: number;
  /** The cases that broke in this metric. */
  broken?: CaseTest[];
  /** A score that looks worse only because failures became passes. It never blocks. */
  isExcused?: boolean;
}

/** One look at the results so far. */
export interface Look {
  levels: Levels;
  minDrop: number;
  /** Some cases have not run yet. */
  isPartial: boolean;
}

/** What a test finds, before the metrics share out alpha. */
export type TestResult = Pick<Comparison, "interval" | "p"> & Pick<ComparedMetric, "openDrop">;

export function uncompared(series: Series): ComparedMetric {
  const { kind, name, unit, samples } = series;
  const metric = {
    kind,
    name,
    unit,
    cases: samples.length,
    candidate: levelOf(samples, "candidate"),
    comparison: null,
  };
  return { ...series, pairs: [], metric, significant: false };
}

export function compared(
  series: Series,
  pairs: Sample[],
  [baseline, candidate]: [number, number],
  { interval, p, ...found }: TestResult,
): ComparedMetric {
  const { kind, name, unit } = series;
  const comparison: Comparison = {
    baseline,
    delta: candidate - baseline,
    interval,
    p,
    reading: "not tested",
  };
  const metric = { kind, name, unit, cases: pairs.length, candidate, comparison };
  return { ...series, pairs, metric, significant: false, ...found };
}

export const pairsOf = ({ samples }: Series): Sample[] =>
  samples.filter(({ baseline }) => baseline.length > 0);

/** Compares each case with its own pinned trials. The figures are of `series`, and the test is of its whole `rounds`. */
export function againstBaseline(series: Series, rounds: Series | undefined, look: Look): ComparedMetric {
  const pairs = pairsOf(series);
  if (pairs.length === 0) return uncompared(series);
  const means: [number, number] = [levelOf(pairs, "baseline"), levelOf(pairs, "candidate")];
  if (series.ownTest) return compared(series, pairs, means, { interval: null, p: rounds?.ownTest?.() ?? 1 });
  const { levels, isPartial } = look;
  // A run that stops for its results needs a wider interval, and gets that of the look which stopped it.
  const tail = Math.min(TAIL, isPartial ? levels.primary : levels.pass);
  const bounds = series.unit === "share" ? shareBounds(pairs) : undefined;
  return compared(series, pairs, means, {
    interval: bounds
      ? withinReach({ low: bounds.low(tail), high: bounds.high(tail) }, pairs)
      : scoreInterval(pairs, tail),
    p: series.tested ? dropP(series, rounds ? pairsOf(rounds) : []) : null,
    openDrop: bounds && series.tested && series.decidesPass ? -bounds.low(levels.pass) : undefined,
  });
}

/** Errors count for the candidate where it could be blocked, and against it where it could pass. */
export function assuming(end: "best" | "worst", pairs: Sample[]): Sample[] {
  return pairs.map((pair) => (pair.unsure ? { ...pair, candidate: pair.unsure[end] } : pair));
}

function dropP({ unit, better }: Series, pairs: Sample[]): number {
  const best = assuming("best", pairs);
  return (unit === "share" ? shareDropP : scoreDropP)(strata(better === "lower" ? best.map(flipped) : best));
}

/** The one-sided bounds on the change in a share, each wrong with the chance that it is given. */
export function shareBounds(pairs: Sample[]): Record<keyof Interval, (level: number) => number> {
  const worst = estimate(assuming("worst", pairs));
  const best = pairs.some(({ unsure }) => unsure) ? estimate(assuming("best", pairs)) : worst;
  return {
    low: (level) => shareLowerBound({ ...worst, trials: trialsAtStake(pairs, 1) }, level),
    high: (level) => shareUpperBound({ ...best, trials: trialsAtStake(pairs, 0) }, level),
  };
}

function scoreInterval(pairs: Sample[], tail: number): Interval | null {
  const change = estimate(pairs);
  const half = scoreHalfWidth(pairs, change, tail);
  return half === undefined ? null : { low: change.delta - half, high: change.delta + half };
}

/** A share cannot rise by more than the baseline may lack, nor fall by more than it may have. */
function withinReach({ low, high }: Interval, pairs: Sample[]): Interval {
  const level = levelOf(pairs, "baseline");
  const trials = pairs.length / meanOf(pairs, ({ baseline }) => 1 / baseline.length);
  const capped = (change: number, room: number): number =>
    change <= room ? change : Math.min(change, upperBound(room * trials, trials, 1 - TAIL / 5));
  return { low: -capped(-low, level), high: capped(high, 1 - level) };
}

function flipped({ baseline, candidate, replayed }: Paired): Paired {
  const flip = (value: number): number => 1 - value;
  return { baseline: baseline.map(flip), candidate: candidate.map(flip), replayed };
}

/** Shares out the look's alpha among the metrics that have a p-value, and gives each its reading. */
export function addReadings(metrics: ComparedMetric[], cases: CaseFindings, look: Look): ComparedMetric[] {
  const tests = metrics.flatMap((each) => {
    const { comparison } = each.metric;
    return typeof comparison?.p === "number" ? [{ each, comparison, p: comparison.p }] : [];
  });
  for (const [family, members] of groupBy(tests, ({ each }) => each.family ?? "others"))
    for (const { each } of holm(members, look.levels[family])) each.significant = true;
  // A check that failed only in confirming trials has no metric, and its cases go to the primary one.
  const broken = groupBy(
    cases.broken,
    ({ way }) => tests.find(({ each }) => each.kind === way.kind && each.name === way.name) ?? tests[0],
  );
  for (const test of tests) {
    const { each, comparison, p } = test;
    each.broken = broken.get(test);
    each.isExcused = (each.significant || p <= LOOKS_WORSE) && fellByFixes(each);
    if (each.isExcused) each.significant = false;
    // Where only its cases' own tests prove a drop, theirs is the p-value that is shown.
    if (each.broken && !each.significant) comparison.p = cases.p;
    const blocks = (each.significant || each.broken) && isLarge(each, look);
    comparison.reading = blocks ? "worse" : readingWithoutBlock(comparison.interval, each);
  }
  return metrics;
}

/** How far a change goes in the direction that is worse for its metric. */
export function worseBy(change: number, { better }: MetricSpec): number {
  return better === "lower" ? change : -change;
}

function isLarge(each: ComparedMetric, { minDrop, isPartial }: Look): boolean {
  const { delta, baseline, interval } = each.metric.comparison as Comparison;
  // Cases that broke are no less broken for others that got lucky, so with no `min_drop` their sum does not matter.
  if (minDrop === 0) return each.broken !== undefined || worseBy(delta, each) > TINY;
  // The cases that have not run could bring the drop under `min_drop`, so a part must be sure to be over it.
  const changes = isPartial ? [interval?.low ?? 0, interval?.high ?? 0] : [delta];
  const least = minDrop * (each.scale === "baseline" ? Math.abs(baseline) : each.scale);
  return changes.every((change) => worseBy(change, each) > least + TINY);
}

function readingWithoutBlock(interval: Interval | null, spec: ComparedMetric): Reading {
  if (spec.isExcused) return "not tested";
  if (!interval || spansZero(interval)) return "within noise";
  return worseBy(interval.low, spec) > 0 ? "lower, not significant" : "better";
}

/** Where evidence is missing, a metric that did not block must not read as fine, and one that counts errors is left out. */
export function shownMetrics(metrics: ComparedMetric[], isComplete: boolean): Metric[] {
  return metrics.flatMap(({ metric, samples }): Metric[] => {
    if (isComplete || metric.comparison?.reading === "worse") return [metric];
    if (samples.some(({ unsure }) => unsure)) return [];
    return [{ ...metric, comparison: metric.comparison && { ...metric.comparison, reading: "not tested" } }];
  });
}
