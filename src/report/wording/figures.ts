import { type ChangedMetric, type Comparison, type Metric, specOf, TINY } from "../../domain/metric.js";
import { amount, fixed, inPoints, percent, points, signed } from "../../text/numbers.js";
import { count, LONGEST_NAME, quoted } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { type Block, paragraph } from "../outline.js";

/** One precision for all of a metric's figures, so that they can be read against each other. */
function digitsOf({ unit, candidate, comparison }: Metric): number {
  const size = Math.max(Math.abs(candidate), Math.abs(comparison?.baseline ?? 0));
  if (size >= 100) return 0;
  if (size > 0 && size < 0.1) return 4;
  return unit === "score" || size < 1 ? 2 : 1;
}

export function level(metric: Metric, value: number): string {
  return metric.unit === "share" ? percent(value) : fixed(value, digitsOf(metric));
}

/** "−12 points (−18 to −6)" for a share, "−0.70 (−0.90 to −0.50)" for the rest. */
export function change(metric: Metric, { delta, interval }: Comparison): string {
  const step = (value: number): string =>
    signed(metric.unit === "share" ? points(value) : fixed(value, digitsOf(metric)));
  const end = (value: number): string => step(value).replace(/ points?$/, "");
  return step(delta) + (interval ? ` (${end(interval.low)} to ${end(interval.high)})` : "");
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

function subject(metric: Metric): string {
  const { kind, name } = metric;
  if (kind === "dimension" || kind === "measure") return cut(name, LONGEST_NAME);
  if (kind === "check") return `failures of the check ${quoted(name)}`;
  return specOf(metric).label + (kind === "scenario" || kind === "tool" ? ` in ${kind} ${quoted(name)}` : "");
}

/** "failures rose from 9% to 21% (+12 points, 95% interval +6 to +18)". */
export function describeChange(metric: ChangedMetric): string {
  const { comparison, candidate, unit } = metric;
  const { countsFailures } = specOf(metric);
  const [show, round, step] = unit === "share" ? [percent, inPoints, points] : [amount, amount, amount];
  const at = (value: number): string => show(countsFailures ? 1 - value : value);
  const turned = (value: number): number => (countsFailures ? -value : value);
  const delta = Math.abs(comparison.delta) < TINY ? 0 : turned(comparison.delta);
  const move =
    round(delta) === "0"
      ? `stayed at ${at(candidate)}`
      : `${delta > 0 ? "rose" : "fell"} from ${at(comparison.baseline)} to ${at(candidate)}`;
  const ends =
    comparison.interval &&
    [comparison.interval.low, comparison.interval.high].map(turned).sort((a, b) => a - b);
  const interval = ends ? `, 95% interval ${ends.map(round).map(signed).join(" to ")}` : "";
  return `${subject(metric)} ${move} (${signed(step(delta))}${interval})`;
}
