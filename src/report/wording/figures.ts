import type { Comparison, Metric } from "../../gate/result.js";
import { percent, points } from "../../gate/wording.js";
import { count } from "../../text/phrases.js";
import { type Block, paragraph } from "../outline.js";

// Rounded as the gate rounds them, so that a table never differs from the headline above it.
export { percent, points };

/** With separators and a true minus sign. `toLocaleString` would load ICU data on every push. */
export function fixed(value: number, digits = 0): string {
  const [whole = "", fraction] = Math.abs(value).toFixed(digits).split(".");
  const size = whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? `.${fraction}` : "");
  return value < 0 && /[1-9]/.test(size) ? `−${size}` : size;
}

function signed(value: number, digits: number): string {
  const text = fixed(value, digits);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

export function dollars(usd: number): string {
  return `$${fixed(usd, usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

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

function signedPoints(share: number): string {
  const size = points(Math.abs(share));
  return size.startsWith("0 ") ? size : (share > 0 ? "+" : "−") + size;
}

/** "−12 points (−18 to −6)" for a share, "−0.70 (−0.90 to −0.50)" for the rest. */
export function change(metric: Metric, { delta, interval }: Comparison): string {
  const step = (value: number): string =>
    metric.unit === "share" ? signedPoints(value) : signed(value, digitsOf(metric));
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
