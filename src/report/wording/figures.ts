import type { Comparison, Metric } from "../../domain/metric.js";
import { fixed, percent, points, signed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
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
