import { type ChangedMetric, type Comparison, type Metric, specOf, TINY } from "../../domain/metric.js";
import { amount, fixed, percent, points, signed } from "../../text/numbers.js";
import { count, LONGEST_NAME, quoted } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { type Block, paragraph } from "../outline.js";

/** One precision for all of a metric's figures, so that they can be read against each other. */
function digitsOf({ unit, candidate, comparison }: Metric): number {
  const size = Math.max(Math.abs(candidate), Math.abs(comparison?.baseline ?? 0));
  if (size >= 100) return 0;
  if (size > 0 && size < 0.1) return Math.min(12, Math.max(4, 1 - Math.floor(Math.log10(size))));
  return unit === "score" || size < 1 ? 2 : 1;
}

export function level(metric: Metric, value: number): string {
  if (metric.unit === "share") return percent(value);
  return (metric.kind === "measure" && metric.name === "cost" ? "$" : "") + fixed(value, digitsOf(metric));
}

/** "−12 points" for a share, "−0.70" for the rest. */
export function step(metric: Metric, value: number): string {
  return signed(metric.unit === "share" ? points(value) : fixed(value, digitsOf(metric)));
}

/** "−12 points (−18 to −6)". An interval whose ends look alike would claim a certainty, so it is left out. */
export function change(metric: Metric, { delta, interval }: Comparison): string {
  // Beside a wide interval, a hundredth of a point is no information.
  const isWide = metric.unit === "share" && interval !== null && interval.high - interval.low >= 0.05;
  const end = (value: number): string =>
    step(metric, isWide ? Math.round(value * 1000) / 1000 : value).replace(/ points?$/, "");
  const [low, high] = interval ? [end(interval.low), end(interval.high)] : [];
  if (low !== high) return `${step(metric, delta)} (${low} to ${high})`;
  return Math.abs(delta) < TINY || !/[1-9]/.test(step(metric, delta)) ? "none" : step(metric, delta);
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

/** What the primary metric is called in a sentence. Like every rate in a report, it is better when higher. */
export function rateName(metrics: Metric[]): string {
  const primary = metrics.find(({ kind }) => kind === "primary");
  return primary?.name === "passed" ? "the pass rate" : "the share of conversations not rejected";
}

/** `rate` is the name of the primary metric, of which a scenario is a part. */
export function subject(metric: Metric, rate = "the pass rate"): string {
  const { kind, name } = metric;
  if (kind === "primary") return rateName([metric]);
  if (kind === "passed") return "the pass rate";
  if (kind === "check" && name === "usual_actions") return "the match with the usual actions";
  if (kind === "check") return `the pass rate of the check ${quoted(name)}`;
  if (kind === "scenario" || kind === "tool") return `${rate} in ${kind} ${quoted(name)}`;
  return kind === "handover" ? specOf(metric).label : cut(name, LONGEST_NAME);
}

function inSentence({ unit }: Metric, value: number): string {
  return unit === "share" ? percent(value) : amount(value);
}

/** "the pass rate fell from 91% to 79%". It says that something changed, so it is only for a significant change. */
export function describeChange(metric: ChangedMetric, rate?: string): string {
  const { comparison, candidate } = metric;
  const [before, now] = [comparison.baseline, candidate].map((value) => inSentence(metric, value));
  const name = subject(metric, rate);
  if (Math.abs(comparison.delta) < TINY) return `${name} stayed at ${now}`;
  const verb = comparison.delta > 0 ? "rose" : "fell";
  if (before !== now) return `${name} ${verb} from ${before} to ${now}`;
  const size = Math.abs(comparison.delta);
  return `${name} ${verb} by ${metric.unit === "share" ? points(size) : amount(size)}, to ${now}`;
}

/** "91% before, 92% now": both figures, with no claim that they differ. */
export function bothLevels(metric: ChangedMetric): string {
  return `${inSentence(metric, metric.comparison.baseline)} before, ${inSentence(metric, metric.candidate)} now`;
}
