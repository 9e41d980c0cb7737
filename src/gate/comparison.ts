import type { CaseResults } from "../domain/decision.js";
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
import { estimate, levelOf, scoreHalfWidth, shareLowerBound, shareUpperBound } from "../stats/interval.js";
import { meanOf, type Paired, strata } from "../stats/paired.js";
import { repeatP } from "../stats/repeat-test.js";
import { scoreDropP } from "../stats/score-test.js";
import { type Stratum, shareDropP } from "../stats/share-test.js";
import { groupBy } from "../text/keys.js";
import type { EarlyStop } from "./early-stop.js";
import { holm, type Levels } from "./looks.js";
import type { Sample, Series } from "./series.js";
import { CONFIRMING_TRIALS, isMixed, isRejected, streak, type Test } from "./trials.js";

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
  /** Of the test on new failures that recur, where the metric has one and some case is mixed. */
  repeatP?: number;
  /** Where only that test proves the drop: the cases whose new failure recurred. */
  broken?: Sample[];
  /** Confirming trials showed the drop again, and made it surer. */
  confirmed?: boolean;
}

/** One look at the results so far. */
export interface Look {
  levels: Levels;
  minDrop: number;

  /** In a run without rounds: the cases whose confirming trials may enter the test of a share. */
  confirmed: Set<CaseResults>;
  stop?: EarlyStop;
}

/** What a test finds, before the metrics share out alpha. */
export type TestResult = Pick<Comparison, "interval" | "p"> &
  Pick<ComparedMetric, "openDrop" | "repeatP" | "confirmed">;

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
  const p = tested ? scoreDropP(strata(better === "lower" ? pairs.map(flipped) : pairs)) : null;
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
  const plain = shareDropP(strata(series.better === "lower" ? best.map(flipped) : best));
  const takesConfirming =
    look.confirmed.size > 0 && (series.kind === "primary" || series.kind === "scenario");
  const p = takesConfirming ? shareDropP(strata(best.map((pair) => withConfirming(pair, look)))) : plain;
  return {
    interval,
    p,
    confirmed: p < plain - TINY,
    repeatP: series.fails && testRepeats(pairs, series.fails),
    openDrop: series.decidesPass ? -shareLowerBound(lower, look.levels.pass) : undefined,
  };
}

function testRepeats(pairs: Sample[], fails: Test): number | undefined {
  const mixed = pairs.map(({ results }) => results).filter((each) => isMixed(each, fails));
  if (mixed.length === 0) return undefined;
  return repeatP(
    mixed.map((each) => ({
      pinned: each.baseline.length,
      trials: each.trials.length,
      streak: streak(each, fails),
    })),
  );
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
  // Any after the first three were run because those failed.
  const confirming = results.confirming.slice(0, CONFIRMING_TRIALS).map((trace) => +!isRejected(trace));
  return { baseline, candidate, confirming };
}

function flipped({ baseline, candidate, replayed }: Paired): Paired {
  const flip = (value: number): number => 1 - value;
  return { baseline: baseline.map(flip), candidate: candidate.map(flip), replayed };
}

/** Shares out the look's alpha among the metrics that have a p-value, and gives each its reading. */
export function addReadings(metrics: ComparedMetric[], look: Look): ComparedMetric[] {
  const tested = metrics.filter(({ metric }) => typeof metric.comparison?.p === "number");
  if (!look.stop) markSignificant(tested, look.levels);
  for (const each of tested) {
    const comparison = each.metric.comparison as Comparison;
    const blocks = look.stop ? look.stop.because === "drop" : each.significant && isLarge(each, look.minDrop);
    comparison.reading = blocks ? "worse" : readingWithoutBlock(comparison.interval, each);
  }
  return metrics;
}

/** Where it takes the recurring failures to prove a drop, theirs is the p-value that is shown. */
function markSignificant(metrics: ComparedMetric[], levels: Levels): void {
  const tests = metrics.flatMap((each) => {
    const family = each.kind === "primary" ? "primary" : "others";
    const plain = { each, family, p: each.metric.comparison?.p as number, isRepeat: false } as const;
    if (each.repeatP === undefined) return [plain];
    return [
      plain,
      { each, family: levels.repeats ? "repeats" : "others", p: each.repeatP, isRepeat: true } as const,
    ];
  });
  const found = [...groupBy(tests, ({ family }) => family)].flatMap(([family, members]) =>
    holm(members, levels[family] ?? 0),
  );
  for (const { each, p, isRepeat } of found.sort((a, b) => Number(a.isRepeat) - Number(b.isRepeat))) {
    if (isRepeat && !each.significant) {
      const { pairs, fails, metric } = each;
      (metric.comparison as Comparison).p = p;
      each.broken = pairs.filter(({ results }) => fails && streak(results, fails) > 1);
      each.confirmed = each.broken.some(
        ({ results }) => streak(results, fails as Test) > results.trials.length,
      );
    }
    each.significant = true;
  }
}

/** How far a change goes in the direction that is worse for its metric. */
export function worseBy(change: number, { better }: MetricSpec): number {
  return better === "lower" ? change : -change;
}

function isLarge(each: ComparedMetric, minDrop: number): boolean {
  const { delta, baseline } = each.metric.comparison as Comparison;
  // Cases that broke are no less broken for others that got lucky, so with no `min_drop` their sum does not matter.
  if (minDrop === 0 && each.broken) return true;
  return (
    worseBy(delta, each) > minDrop * (each.scale === "baseline" ? Math.abs(baseline) : each.scale) + TINY
  );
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
