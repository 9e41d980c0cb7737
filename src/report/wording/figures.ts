import type { Comparison, Metric } from "../../gate/result.js";
import { count } from "../../text/phrases.js";
import { type Block, paragraph } from "../outline.js";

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

/** Only none is "0%" and only all is "100%". */
export function percent(share: number): string {
  if (share > 0 && share < 0.0095) return `${fixed(Math.max(0.1, share * 100), 1)}%`;
  if (share < 1 && share >= 0.995) return `${fixed(Math.min(99.9, share * 100), 1)}%`;
  return `${fixed(share * 100)}%`;
}

function pointDigits(share: number): number {
  return Math.abs(share) >= 0.0005 && Math.abs(share) < 0.0095 ? 1 : 0;
}

export function points(share: number): string {
  const size = fixed(share * 100, pointDigits(share));
  return `${size} ${size === "1" ? "point" : "points"}`;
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

/** "−12 points (−18 to −6)" for a share, "−0.70 (−0.90 to −0.50)" for the rest. */
export function change(metric: Metric, { delta, interval }: Comparison): string {
  const isShare = metric.unit === "share";
  const step = (value: number): string =>
    isShare ? signed(value * 100, pointDigits(value)) : signed(value, digitsOf(metric));
  const unit = /^.1$/.test(step(delta)) ? " point" : " points";
  const range = interval ? ` (${step(interval.low)} to ${step(interval.high)})` : "";
  return `${step(delta)}${isShare ? unit : ""}${range}`;
}

/** "information_faithfulness" as words. */
export function spaced(name: string): string {
  return name.replaceAll("_", " ").trim() || name;
}

/** Says how many of `total` rows were not shown, if any. */
export function leftOut(total: number, shown: number, noun: string): Block[] {
  if (total <= shown) return [];
  return [paragraph(`${count(total - shown, `more ${noun}`)} not shown: \`result.json\` has them all.`)];
}
