// A metric's figures in words. Every report writes them through `level`, so that one fact has one figure.

import { type ChangedMetric, type Comparison, type Metric, spansZero } from "../../domain/metric.js";
import { decimalsOfShare, fixed, short, signed } from "../../text/numbers.js";
import { count, LONGEST_NAME, quoted } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { type Block, paragraph } from "../outline.js";

/** Whole points would blur an interval that is narrower than this. */
const NARROW = 0.04;

function digitsOfShare({ candidate, comparison }: Metric): number {
  if (!comparison) return decimalsOfShare(candidate);
  const { baseline, delta, interval } = comparison;
  const isNarrow = interval !== null && interval.high - interval.low < NARROW;
  const isClear = interval !== null && !spansZero(interval);
  return Math.max(isNarrow ? 1 : 0, ...[baseline, candidate, isClear ? delta : 0].map(decimalsOfShare));
}

/** One precision for all of a metric's figures, so that they can be read against each other. */
function digitsOf(metric: Metric): number {
  const { unit, candidate, comparison } = metric;
  if (unit === "share") return digitsOfShare(metric);
  const size = Math.max(Math.abs(candidate), Math.abs(comparison?.baseline ?? 0));
  if (size >= 100) return 0;
  if (size > 0 && size < 0.1) return Math.min(12, Math.max(4, 1 - Math.floor(Math.log10(size))));
  return unit === "score" || size < 1 ? 2 : 1;
}

/** A value as it is shown. A share is in points. */
function rounded(metric: Metric, value: number): number {
  return Number((metric.unit === "share" ? 100 * value : value).toFixed(digitsOf(metric)));
}

function written(metric: Metric, shown: number): string {
  return (metric.unit === "share" ? short : fixed)(shown, digitsOf(metric));
}

export function level(metric: Metric, value = metric.candidate): string {
  const figure = written(metric, rounded(metric, value));
  if (metric.unit === "share") return `${figure}%`;
  return metric.kind === "measure" && metric.name === "cost" ? `$${figure}` : figure;
}

/** "91% → 79%", or only the second with no comparison. */
export function bothLevels(metric: Metric): string {
  return metric.comparison
    ? `${level(metric, metric.comparison.baseline)} → ${level(metric)}`
    : level(metric);
}

/** "−12 points (−18 to −6)". The change is the difference of the two figures as they are shown, so the row adds up. */
export function change(metric: Metric, { baseline, interval }: Comparison): string {
  const delta = rounded(metric, metric.candidate) - rounded(metric, baseline);
  const step = (shown: number): string => signed(written(metric, shown));
  const unit = metric.unit !== "share" ? "" : written(metric, Math.abs(delta)) === "1" ? " point" : " points";
  const low = step(Math.min(delta, interval ? rounded(metric, interval.low) : delta));
  const high = step(Math.max(delta, interval ? rounded(metric, interval.high) : delta));
  // An interval whose ends look alike would claim a certainty, so it is left out.
  if (low === high) return delta === 0 ? "none" : step(delta) + unit;
  return `${step(delta)}${unit} (${low} to ${high})`;
}

/** "information_faithfulness" as words. */
export function spaced(name: string): string {
  return name.replaceAll("_", " ").trim() || name;
}

/** Says how many of `total` rows were not shown, if any. */
export function leftOut(total: number, shown: number, noun: string): Block[] {
  if (total <= shown) return [];
  return [
    paragraph(
      `${count(total - shown, `more ${noun}`)} not shown: \`result.json\`, or \`--json\`, has them all.`,
    ),
  ];
}

/** What the conversations that the primary metric counts have done. Like every rate in a report, it is better when higher. */
export function rateVerb(metrics: Metric[]): string {
  const primary = metrics.find(({ kind }) => kind === "primary");
  return primary?.name === "passed" ? "passed" : "got through the checks";
}

/** The words after a share, such as "of conversations passed". `verb` is the primary metric's. */
function shareOf(metric: Metric, verb: string): string | undefined {
  const { kind, name } = metric;
  if (kind === "primary") return `of conversations ${rateVerb([metric])}`;
  if (kind === "passed") return "of conversations passed";
  if (kind === "answered") return "of the conversations that got through had an answer";
  if (kind === "handover") return "of conversations were handed to a person";
  if (kind === "check" && name === "usual_actions")
    return "of the time, a conversation had the same actions as a pinned one";
  if (kind === "check" && name === "unsourced_facts")
    return "of conversations had a source for every id and amount";
  if (kind === "check") return `of conversations passed the check ${quoted(name)}`;
  return kind === "scenario" || kind === "tool"
    ? `of conversations in ${kind} ${quoted(name)} ${verb}`
    : undefined;
}

/** "79% of conversations passed, down from 91%". It says that something changed, so it is only for a significant change. */
export function describeChange(metric: ChangedMetric, verb = "passed"): string {
  const [before, now] = [level(metric, metric.comparison.baseline), level(metric)];
  const [share, isUp] = [shareOf(metric, verb), metric.comparison.delta > 0];
  if (before === now) return describeLevels(metric, verb);
  if (share) return `${now} ${share}, ${isUp ? "up" : "down"} from ${before}`;
  return `${cut(metric.name, LONGEST_NAME)} ${isUp ? "rose" : "fell"} from ${before} to ${now}`;
}

/** "92% of conversations passed, against 91% in the baseline": both figures, with no claim that they differ. */
export function describeLevels(metric: ChangedMetric, verb = "passed"): string {
  const [before, now] = [level(metric, metric.comparison.baseline), level(metric)];
  const share = shareOf(metric, verb);
  const today = share ? `${now} ${share}` : `${cut(metric.name, LONGEST_NAME)} is ${now}`;
  return `${today}, ${before === now ? "the same as" : `against ${before}`} before`;
}
