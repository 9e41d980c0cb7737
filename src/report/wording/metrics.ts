import type { Metric, Reading } from "../../domain/metric.js";
import type { GateResult } from "../../domain/result.js";
import { fixed, percent } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import {
  type Block,
  type Phrase,
  paragraph,
  type Section,
  type TableBlock,
  type Tone,
  verbatim,
} from "../outline.js";
import { change, leftOut, level, spaced } from "./figures.js";
import { isDrop } from "./verdict.js";

export const READING_TONES: Record<Reading, Tone> = {
  worse: "bad",
  "lower, not significant": "warn",
  better: "good",
  "within noise": "quiet",
  "not tested": "quiet",
};

const CONCERN: Partial<Record<Reading, number>> = { worse: 2, "lower, not significant": 1 };

/** Metrics that share a table. `metrics` is cut to what a report has room for. */
export interface MetricGroup {
  noun: "metric" | "scenario" | "check" | "tool" | "measure";
  metrics: Metric[];
  total: number;
  title: string;
  concerns: boolean;
}

function concernOf(metric: Metric): number {
  return metric.comparison ? (CONCERN[metric.comparison.reading] ?? 0) : 0;
}

function isTested({ comparison }: Metric): boolean {
  return comparison !== null && comparison.reading !== "not tested";
}

function worstFirst(a: Metric, b: Metric): number {
  const size = (metric: Metric): number => metric.comparison?.delta ?? metric.candidate;
  return concernOf(b) - concernOf(a) || size(a) - size(b);
}

/** Scenarios and tools are slices of the primary metric, which a run with missing evidence may lack. */
function primaryName({ metrics }: GateResult): string {
  return spaced(metrics.find(({ kind }) => kind === "primary")?.name ?? "not rejected");
}

function nameOf({ kind, name }: Metric): Phrase {
  if (kind === "scenario" || kind === "tool" || kind === "check") return verbatim(name);

  return spaced(name);
}

function sliceTitle(noun: string, metrics: Metric[]): string {
  const readings = (["worse", "lower, not significant", "better"] as const).flatMap((reading) => {
    const found = metrics.filter((metric) => metric.comparison?.reading === reading).length;
    return found > 0 ? [`${fixed(found)} ${reading}`] : [];
  });
  const summary = readings.join("; ") || (metrics.some(isTested) ? "none worse" : "");
  return count(metrics.length, noun) + (summary && `: ${summary}`);
}

function pathTitle(metrics: Metric[]): string {
  const brief = metrics
    .filter(({ name }) => name === "turns" || name === "tool_calls")
    .map((metric) => {
      const before = metric.comparison ? `${level(metric, metric.comparison.baseline)} → ` : "";
      return `${spaced(metric.name)} ${before}${level(metric, metric.candidate)}`;
    });
  return brief.length > 0 ? `Path: ${brief.join(", ")}` : "Path";
}

/** The overall metrics and dimensions, then scenarios, tools and path measures. Empty groups are left out. */
export function metricGroups(result: GateResult, most: number): MetricGroup[] {
  const of = (...kinds: Metric["kind"][]): Metric[] =>
    kinds.flatMap((kind) => result.metrics.filter((metric) => metric.kind === kind));
  const group = (noun: MetricGroup["noun"], all: Metric[], title: string): MetricGroup => ({
    noun,
    metrics: all.slice(0, Math.max(1, most)),
    total: all.length,
    title,
    concerns: all.some((metric) => concernOf(metric) > 0),
  });
  return [
    group("metric", of("primary", "passed", "handover", "dimension"), "Overall"),
    group("scenario", of("scenario").sort(worstFirst), sliceTitle("scenario", of("scenario"))),
    group("check", of("check").sort(worstFirst), sliceTitle("check", of("check"))),
    group("tool", of("tool").sort(worstFirst), sliceTitle("tool", of("tool"))),
    group("measure", of("measure"), pathTitle(of("measure"))),
  ].filter(({ total }) => total > 0);
}

function firstHeading(noun: MetricGroup["noun"], result: GateResult): string {
  if (noun === "metric") return noun;
  if (noun === "check") return "passed, by check";
  return noun === "measure" ? "mean of a trace" : `${primaryName(result)}, by ${noun}`;
}

export function metricTable({ noun, metrics }: MetricGroup, result: GateResult): TableBlock {
  const compared = metrics.some(({ comparison }) => comparison);
  const rows = metrics.map((metric): Phrase[] => {
    const { comparison } = metric;
    const start = [nameOf(metric), fixed(metric.cases)];
    const now = level(metric, metric.candidate);
    if (!compared) return [...start, now];
    if (!comparison) return [...start, "–", now, "–", { tone: "quiet", text: "not compared" }];
    const reading = { tone: READING_TONES[comparison.reading], text: comparison.reading };
    return [...start, level(metric, comparison.baseline), now, change(metric, comparison), reading];
  });
  const first = firstHeading(noun, result);
  const [unit, before] = result.patrol ? ["traces", "earlier runs"] : ["cases", "baseline"];
  if (!compared) return { kind: "table", head: [first, unit, "this run"], align: "lrr", rows };
  const head = [first, unit, before, "this run", "change (95% interval)", "reading"];
  if (metrics.some(isTested)) return { kind: "table", head, align: "lrrrrl", rows };
  return {
    kind: "table",
    head: head.slice(0, -1),
    align: "lrrrr",
    rows: rows.map((row) => row.slice(0, -1)),
  };
}

/** pass^k, where there is more than one trial to reckon it from. */
export function reliability({ pass_k, rate_of, corrected_pass_rate: truly }: GateResult): Block[] {
  const corrected = truly
    ? [
        paragraph(
          `Corrected for the judge's errors by this run's audit, the pass rate is ${percent(truly.estimate)} (95% interval ${percent(truly.low)} to ${percent(truly.high)}).`,
        ),
      ]
    : [];
  if (pass_k.length < 2) return corrected;
  const figures = pass_k.slice(0, 8).map((share, at) => `pass^${at + 1} ${percent(share)}`);
  return [...corrected, paragraph(`Cases ${rate_of} in all of k trials: ${figures.join(" · ")}`)];
}

/** The overall table stands open, and so does any other that has something to show. */
export function metricSection(group: MetricGroup, result: GateResult): Section {
  const blocks = [metricTable(group, result), ...leftOut(group.total, group.metrics.length, group.noun)];
  if (group.noun === "metric") return { blocks: [...blocks, ...reliability(result)] };
  const open =
    group.noun === "scenario"
      ? group.concerns || result.grounds.some(isDrop)
      : group.noun === "check" && group.concerns;
  return { title: group.title, folded: !open, blocks };
}
