import type { CaseResults } from "../domain/decision.js";
import {
  type Comparison,
  type Interval,
  METRICS,
  type Metric,
  type MetricSpec,
  type Reading,
  spansZero,
  TINY,
} from "../domain/metric.js";
import { upperBound } from "../stats/distributions.js";
import { estimate, levelOf, scoreHalfWidth, shareLowerBound, shareUpperBound } from "../stats/interval.js";
import { extentOf, meanOf, type Paired } from "../stats/paired.js";
import { scoreDropP } from "../stats/score-test.js";
import { type Stratum, shareDropP } from "../stats/share-test.js";
import { groupBy } from "../text/keys.js";
import type { EarlyStop } from "./early-stop.js";
import type { Levels } from "./looks.js";
import { holm } from "./looks.js";
import type { Sample, Series } from "./series.js";
import { isRejected } from "./trials.js";

/** Each end of a 95% interval. */
export const TAIL = 0.025;

/** A metric's values, with what comparing them found. */
export interface ComparedMetric extends Series {
  /** The samples that have both sides. */
  pairs: Sample[];
  metric: Metric;
  /** The drop is more than noise, whether or not it is over `min_drop`. */
  significant: boolean;
  /** The largest drop that is not ruled out, for the metrics that a pass rests on. */
  openDrop?: number;
}

/** One look at the results so far. */
export interface Look {
  levels: Levels;
  minDrop: number;
  /** The cases whose confirming trials may enter the test. */
  confirmed: Set<CaseResults>;
  stop?: EarlyStop;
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
  { interval, p, openDrop }: TestResult,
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
  return { ...series, pairs, metric, significant: false, openDrop };
}

/** Compares each case with its own pinned trials. */
export function againstBaseline(series: Series, look: Look): ComparedMetric {
  const pairs = series.samples.filter(({ baseline }) => baseline.length > 0);
  if (pairs.length === 0) return uncompared(series);
  const [baseline, candidate] = [levelOf(pairs, "baseline"), levelOf(pairs, "candidate")];
  const test = series.unit === "share" ? testShare : testScore;
  const { interval, ...found } = look.stop ? afterStop(series, look.stop) : test(series, pairs, look);
  const delta = candidate - baseline;
  // `must_pass` cases run out of turn, so after a stop they count in the delta and not yet in the bets.
  const around = interval && { low: Math.min(interval.low, delta), high: Math.max(interval.high, delta) };
  return compared(series, pairs, [baseline, candidate], { ...found, interval: around });
}

/** Only the bets are valid at a time that the data chose. */
function afterStop({ kind }: Series, { best, worst }: EarlyStop): TestResult {
  if (kind !== "primary") return { interval: null, p: null };
  return {
    interval: { low: worst.lowerBound(TAIL), high: best.upperBound(TAIL) },
    p: Math.min(1, 1 / best.under(0)),
  };
}

function testScore({ tested, better }: Series, pairs: Sample[]): TestResult {
  const change = estimate(pairs);
  const half = scoreHalfWidth(pairs, change, TAIL);
  const p = tested ? scoreDropP(better === "lower" ? pairs.map(flipped) : pairs) : null;
  return { interval: half === undefined ? null : { low: change.delta - half, high: change.delta + half }, p };
}

/** Errors count for the candidate where it could be blocked, and against it where it could pass. */
function testShare(series: Series, pairs: Sample[], look: Look): TestResult {
  const unsure = pairs.some((pair) => pair.unsure);
  const assuming = (end: "best" | "worst"): Sample[] =>
    pairs.map((pair) => (pair.unsure ? { ...pair, candidate: pair.unsure[end] } : pair));
  const best = unsure ? assuming("best") : pairs;
  const upper = estimate(best);
  const lower = unsure ? estimate(assuming("worst")) : upper;
  const interval = withinReach(
    { low: shareLowerBound(lower, TAIL), high: shareUpperBound(upper, TAIL) },
    pairs,
  );
  if (!series.tested) return { interval, p: null };
  if (series.better === "lower") return { interval, p: shareDropP(best.map(flipped)) };
  const p = shareDropP(series.countsFailures ? best.map((pair) => withConfirming(pair, look)) : best);
  return {
    interval,
    p,
    openDrop: series.decidesPass ? -shareLowerBound(lower, look.levels.pass) : undefined,
  };
}

/** A share cannot rise by more than the baseline may lack, nor fall by more than it may have. */
function withinReach({ low, high }: Interval, pairs: Sample[]): Interval {
  const level = levelOf(pairs, "baseline");
  const trials = pairs.length / meanOf(pairs, ({ baseline }) => 1 / baseline.length);
  const capped = (change: number, room: number): number =>
    change <= room ? change : Math.min(change, upperBound(room * trials, trials, 1 - TAIL / 5));
  return { low: -capped(-low, level), high: capped(high, 1 - level) };
}

function withConfirming(pair: Sample, { confirmed }: Look): Stratum {
  const { results, baseline, candidate } = pair;
  if (!confirmed.has(results)) return pair;
  return { baseline, candidate, confirming: results.confirming.map((trace) => +!isRejected(trace)) };
}

function flipped({ baseline, candidate }: Paired): Paired {
  const flip = (value: number): number => 1 - value;
  return { baseline: baseline.map(flip), candidate: candidate.map(flip) };
}

/** Shares out the look's alpha among the metrics that have a p-value, and gives each its reading. */
export function addReadings(metrics: ComparedMetric[], look: Look): ComparedMetric[] {
  const tests = metrics.flatMap((each) => {
    const p = each.metric.comparison?.p;
    return typeof p === "number" ? [{ each, p }] : [];
  });
  for (const family of groupBy(tests, ({ each }) => each.kind === "primary").values()) {
    for (const { each } of look.stop ? [] : holm(family, look.levels.block / 2)) each.significant = true;
  }
  for (const { each } of tests) {
    const comparison = each.metric.comparison as Comparison;
    const blocks = look.stop ? look.stop.because === "drop" : each.significant && isLarge(each, look.minDrop);
    comparison.reading = blocks ? "worse" : readingWithoutBlock(comparison.interval, each);
  }
  return metrics;
}

/** How far a change goes in the direction that is worse for its metric. */
export function worseBy(change: number, { better }: MetricSpec): number {
  return better === "lower" ? change : -change;
}

function isLarge(each: ComparedMetric, minDrop: number): boolean {
  return worseBy((each.metric.comparison as Comparison).delta, each) > (minDrop + TINY) * scaleOf(each);
}

function scaleOf({ scale, pairs }: ComparedMetric): number {
  if (scale !== "seen") return scale;
  const { least, most } = extentOf(pairs);
  return least >= 1 && most <= 5 ? METRICS.dimension.scale : most - least;
}

function readingWithoutBlock(interval: Interval | null, spec: MetricSpec): Reading {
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
