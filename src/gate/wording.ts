import type { Comparison, Interval, Metric } from "../domain/metric.js";
import { amount, inPoints, percent, points, signed } from "../text/numbers.js";
import { quoted } from "../text/phrases.js";
import { cut } from "../text/safe.js";

function subjectOf({ kind, name }: Metric): string {
  if (kind === "primary") return "failures";
  if (kind === "scenario") return `failures in scenario ${quoted(name)}`;
  if (kind === "passed") return "the share passed";
  return kind === "handover" ? "hand-overs" : cut(name, 80);
}

/** "failures rose from 9% to 21% (+12 points, 95% interval +6 to +18)". */
export function describeChange(metric: Metric, comparison: Comparison): string {
  const ofFailures = metric.kind === "primary" || metric.kind === "scenario";
  const [show, round] = metric.unit === "share" ? [percent, inPoints] : [amount, amount];
  const level = (value: number): string => show(ofFailures ? 1 - value : value);
  const turned = (change: number): number => (ofFailures ? -change : change);
  const delta = Math.abs(comparison.delta) < 1e-12 ? 0 : turned(comparison.delta);
  const move =
    round(delta) === "0"
      ? `stayed at ${level(metric.candidate)}`
      : `${delta > 0 ? "rose" : "fell"} from ${level(comparison.baseline)} to ${level(metric.candidate)}`;
  const details = [signed(metric.unit === "share" ? points(delta) : amount(delta))];
  if (comparison.interval) {
    const ends = [comparison.interval.low, comparison.interval.high].map(turned).sort((a, b) => a - b);
    details.push(`95% interval ${ends.map(round).map(signed).join(" to ")}`);
  }
  return `${subjectOf(metric)} ${move} (${details.join(", ")})`;
}

export function spansZero(interval: Interval | null): boolean {
  return interval !== null && interval.low <= 0 && interval.high >= 0;
}
