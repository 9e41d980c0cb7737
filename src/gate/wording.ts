import { cut } from "../text/cut.js";
import { list } from "../text/phrases.js";
import type { Comparison, Interval, Metric } from "./result.js";

const LONGEST_NAME = 80;

/** Whole points, with decimals only where rounding would turn a little into nothing, or nearly all into all. */
function inPoints(share: number): number {
  const value = Math.abs(share) * 100;
  const edge = Math.min(value, Math.abs(100 - value));
  const decimals = edge >= 0.95 || edge < 1e-9 ? 0 : edge >= 0.095 ? 1 : 3;
  return Math.sign(share) * Number(value.toFixed(decimals));
}

function inUnits(value: number): number {
  return Number(Math.abs(value) < 1 ? value.toPrecision(2) : value.toFixed(Math.abs(value) < 100 ? 2 : 0));
}

function signed(value: number): string {
  return value === 0 ? "0" : `${value > 0 ? "+" : "−"}${Math.abs(value)}`;
}

export const percent = (share: number): string => `${inPoints(share)}%`;
export const amount = (value: number): string => String(inUnits(value));

export function points(share: number): string {
  return `${inPoints(share)} ${inPoints(share) === 1 ? "point" : "points"}`;
}

/** A value beside the bound that it missed, with as many digits as it takes to tell them apart. */
export function apart(value: number, bound: number, unit: Metric["unit"]): string {
  const [show, scale, sign] = unit === "share" ? [percent, 100, "%"] : [amount, 1, ""];
  return show(value) === show(bound) ? `${Number((value * scale).toPrecision(6))}${sign}` : show(value);
}

export const quoted = (name: string): string => `"${cut(name, LONGEST_NAME)}"`;

/** A few of many names. Only those that are shown are quoted, since there may be 100,000. */
export function named(names: readonly string[]): string {
  const shown = 3;
  return list(
    names.map((name, at) => (at < shown ? quoted(name) : name)),
    shown,
  );
}

function subjectOf({ kind, name }: Metric): string {
  if (kind === "primary") return "failures";
  if (kind === "scenario") return `failures in scenario ${quoted(name)}`;
  if (kind === "passed") return "the share passed";
  return kind === "handover" ? "hand-overs" : cut(name, LONGEST_NAME);
}

/** "failures rose from 9% to 21% (+12 points, 95% interval +6 to +18)". */
export function describeChange(metric: Metric, comparison: Comparison): string {
  const ofFailures = metric.kind === "primary" || metric.kind === "scenario";
  const [show, round] = metric.unit === "share" ? [percent, inPoints] : [amount, inUnits];
  const level = (value: number): string => show(ofFailures ? 1 - value : value);
  const turned = (change: number): number => round(ofFailures ? -change : change);
  const delta = Math.abs(comparison.delta) < 1e-12 ? 0 : turned(comparison.delta);
  const move =
    delta === 0
      ? `stayed at ${level(metric.candidate)}`
      : `${delta > 0 ? "rose" : "fell"} from ${level(comparison.baseline)} to ${level(metric.candidate)}`;
  const unit = metric.unit !== "share" ? "" : Math.abs(delta) === 1 ? " point" : " points";
  const details = [signed(delta) + unit];
  if (comparison.interval) {
    const ends = [comparison.interval.low, comparison.interval.high].map(turned).sort((a, b) => a - b);
    details.push(`95% interval ${ends.map(signed).join(" to ")}`);
  }
  return `${subjectOf(metric)} ${move} (${details.join(", ")})`;
}

export function spansZero(interval: Interval | null): boolean {
  return interval !== null && interval.low <= 0 && interval.high >= 0;
}

export function describeP(p: number): string {
  return p < 0.0001 ? "p < 0.0001" : `p = ${Number(p.toPrecision(2))}`;
}
