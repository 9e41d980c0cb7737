import type { Comparison, Interval, Metric, Reading } from "../domain/metric.js";
import type { Reason } from "../domain/result.js";
import { upperBound } from "../stats/binomial.js";
import { holm } from "../stats/holm.js";
import { estimate, levelOf, scoreHalfWidth, shareLowerBound, shareUpperBound } from "../stats/interval.js";
import { extentOf, meanOf, type Paired } from "../stats/paired.js";
import { scoreDropP } from "../stats/score-test.js";
import { type Stratum, shareDropP } from "../stats/share-test.js";
import type { Levels } from "./alpha.js";
import type { EarlyStop } from "./early-stop.js";
import type { Sample, Series } from "./series.js";
import { type CaseTrials, isRejected } from "./trials.js";
import { spansZero } from "./wording.js";

/** Each end of a 95% interval. */
export const TAIL = 0.025;

/** A metric, with what the reasons for a verdict need to know about it. */
export interface ComparedMetric {
  series: Series;
  /** The samples that have both sides. */
  pairs: Sample[];
  metric: Metric;
  /** The drop is more than noise, whether or not it is over `min_drop`. */
  significant: boolean;
  /** The largest drop that is not ruled out, for the metrics that a pass rests on. */
  openDrop?: number;
}

export interface Look {
  levels: Levels;
  minDrop: number;
  /** The cases whose confirming trials may enter the test. */
  confirmed: Set<CaseTrials>;
  stop?: EarlyStop;
}

export function compareSeries(all: Series[], look: Look): ComparedMetric[] {
  return tested(
    all.map((series) => rowOf(series, look)),
    look,
  );
}

/** Shares out the look's alpha among the rows that have a p-value, and gives each its reading. */
export function tested(rows: ComparedMetric[], look: Look): ComparedMetric[] {
  const tests = rows.flatMap((row) => {
    const p = row.metric.comparison?.p;
    return typeof p === "number" ? [{ row, p }] : [];
  });
  const primary = tests.filter(({ row }) => row.series.kind === "primary");
  const secondary = tests.filter(({ row }) => row.series.kind !== "primary");
  const half = look.levels.block / 2;
  const found = look.stop ? [] : [...holm(primary, half), ...holm(secondary, half)];
  for (const { row } of found) row.significant = true;
  for (const { row } of tests) {
    const comparison = row.metric.comparison as Comparison;
    const blocks = look.stop ? look.stop.because === "drop" : row.significant && isLarge(row, look.minDrop);
    comparison.reading = blocks ? "worse" : readingOf(comparison.interval, row.series);
  }
  return rows;
}

/** The end of the primary metric's interval. */
export function missedDrop([primary]: ComparedMetric[]): number | null {
  const interval = primary?.metric.comparison?.interval;
  return interval ? Math.max(0, -interval.low) : null;
}

/** Where evidence is missing, a metric that did not block must not read as fine, and a share of errors is none. */
export function metricsOf(rows: ComparedMetric[], gaps: Reason[]): Metric[] {
  return rows.flatMap(({ metric, series }): Metric[] => {
    if (gaps.length === 0 || metric.comparison?.reading === "worse") return [metric];
    if (series.samples.some(({ unsure }) => unsure)) return [];
    return [{ ...metric, comparison: metric.comparison && { ...metric.comparison, reading: "not tested" } }];
  });
}

export function uncompared(series: Series): ComparedMetric {
  const { kind, name, unit, samples } = series;
  const candidate = levelOf(samples, "candidate");
  const metric: Metric = { kind, name, unit, cases: samples.length, candidate, comparison: null };
  return { series, pairs: [], metric, significant: false };
}

function rowOf(series: Series, look: Look): ComparedMetric {
  const { kind, name, unit, samples } = series;
  const pairs = samples.filter(({ baseline }) => baseline.length > 0);
  if (pairs.length === 0) return uncompared(series);
  const [baseline, candidate] = [levelOf(pairs, "baseline"), levelOf(pairs, "candidate")];
  const { interval, p, openDrop } = look.stop ? stopped(series, look.stop) : finished(series, pairs, look);
  const delta = candidate - baseline;
  // `must_pass` cases run out of turn, so after a stop they count in the delta and not yet in the bets.
  const around = interval && { low: Math.min(interval.low, delta), high: Math.max(interval.high, delta) };
  const comparison: Comparison = { baseline, delta, interval: around, p, reading: "not tested" };
  const metric: Metric = { kind, name, unit, cases: pairs.length, candidate, comparison };
  return { series, pairs, metric, significant: false, openDrop };
}

type Finding = Pick<Comparison, "interval" | "p"> & Pick<ComparedMetric, "openDrop">;

/** Only the bets are valid at a time that the data chose. */
function stopped({ kind }: Series, { best, worst }: EarlyStop): Finding {
  if (kind !== "primary") return { interval: null, p: null };
  return {
    interval: { low: worst.lowerBound(TAIL), high: best.upperBound(TAIL) },
    p: Math.min(1, 1 / best.under(0)),
  };
}

function finished(series: Series, pairs: Sample[], look: Look): Finding {
  if (series.unit === "share") return ofShare(series, pairs, look);
  const change = estimate(pairs);
  const half = scoreHalfWidth(pairs, change, TAIL);
  const p = series.tested ? scoreDropP(series.lowerIsBetter ? pairs.map(flipped) : pairs) : null;
  return { interval: half === undefined ? null : { low: change.delta - half, high: change.delta + half }, p };
}

/** Errors count for the candidate where it could be blocked, and against it where it could pass. */
function ofShare({ kind, tested, lowerIsBetter }: Series, pairs: Sample[], look: Look): Finding {
  const unsure = pairs.some((pair) => pair.unsure);
  const assuming = (end: "best" | "worst"): Sample[] =>
    pairs.map((pair) => (pair.unsure ? { ...pair, candidate: pair.unsure[end] } : pair));
  const best = unsure ? assuming("best") : pairs;
  const upper = estimate(best);
  const lower = unsure ? estimate(assuming("worst")) : upper;
  const [low, high] = [shareLowerBound(lower, TAIL), shareUpperBound(upper, TAIL)];
  const interval = withinReach({ low, high }, pairs);
  if (!tested) return { interval, p: null };
  if (lowerIsBetter) return { interval, p: shareDropP(best.map(flipped)) };
  const p = shareDropP(kind === "passed" ? best : best.map((pair) => withConfirming(pair, look)));
  return {
    interval,
    p,
    openDrop: kind === "scenario" ? undefined : -shareLowerBound(lower, look.levels.pass),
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
  const { of, baseline, candidate } = pair;
  if (!confirmed.has(of)) return pair;
  return { baseline, candidate, confirming: of.confirming.map((trace) => +!isRejected(trace)) };
}

function flipped({ baseline, candidate }: Paired): Paired {
  const flip = (value: number): number => 1 - value;
  return { baseline: baseline.map(flip), candidate: candidate.map(flip) };
}

/** `min_drop` is a share of the scale: 4 for ratings from 1 to 5, and otherwise the range seen. */
function isLarge({ series, pairs, metric }: ComparedMetric, minDrop: number): boolean {
  const drop = (metric.comparison as Comparison).delta * (series.lowerIsBetter ? 1 : -1);
  if (series.unit === "share") return drop > minDrop + 1e-12;
  const { least, most } = extentOf(pairs);
  return drop > (minDrop + 1e-12) * (least >= 1 && most <= 5 ? 4 : most - least);
}

function readingOf(interval: Interval | null, { lowerIsBetter }: Series): Reading {
  if (!interval || spansZero(interval)) return "within noise";
  return interval.low > 0 === Boolean(lowerIsBetter) ? "lower, not significant" : "better";
}
