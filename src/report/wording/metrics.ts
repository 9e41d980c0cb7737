import { type Metric, type Reading, spansZero } from "../../domain/metric.js";
import type { GateResult } from "../../domain/result.js";
import { fixed, percent } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import {
  type Block,
  joined,
  type Phrase,
  paragraph,
  type Section,
  type TableBlock,
  type Tone,
  table,
  verbatim,
} from "../outline.js";
import { bothLevels, change, leftOut, spaced } from "./figures.js";
import { isBehaviour } from "./usual.js";

export const READING_TONES: Record<Reading, Tone> = {
  worse: "bad",
  "lower, not significant": "warn",
  better: "good",
  "within noise": "quiet",
  "not tested": "quiet",
};

const SCENARIOS_NAMED = 3;

const CONCERN: Partial<Record<Reading, number>> = { worse: 2, "lower, not significant": 1 };

/** Metrics that share a table. `metrics` is cut to what a report has room for. */
export interface MetricGroup {
  noun: "metric" | "scenario" | "check" | "measure";
  metrics: Metric[];
  total: number;
  title: string;
  concerns: boolean;
}

/** The result calls every change for the worse "lower", also in a metric such as hand-overs, where it is a rise. */
export function reading({ comparison }: Metric): Phrase {
  if (!comparison) return { tone: "quiet", text: "not compared" };
  const { reading: text, delta, interval } = comparison;
  const tone = READING_TONES[text];
  if (text === "lower, not significant" && delta > 0) return { tone, text: "higher, not significant" };
  return { tone, text: text === "worse" && spansZero(interval) ? "worse in some cases" : text };
}

function concernOf(metric: Metric): number {
  return metric.comparison ? (CONCERN[metric.comparison.reading] ?? 0) : 0;
}

function isTested({ comparison }: Metric): boolean {
  return comparison !== null && comparison.reading !== "not tested";
}

/** These reject no conversation, so the pass rate alone would not show what blocks. */
function isChangedBehaviour(metric: Metric): boolean {
  return isBehaviour(metric) && metric.comparison?.reading === "worse";
}

function worstFirst(a: Metric, b: Metric): number {
  const size = (metric: Metric): number => metric.comparison?.delta ?? metric.candidate;
  return concernOf(b) - concernOf(a) || size(a) - size(b);
}

/** Scenarios and tools are slices of the primary metric, which a run with missing evidence may lack. */
export function primaryName({ metrics }: GateResult): string {
  return spaced(metrics.find(({ kind }) => kind === "primary")?.name ?? "not rejected");
}

function nameOf(metric: Metric): Phrase {
  const { kind, name } = metric;
  if (isBehaviour(metric)) return name === "unsourced_facts" ? "no unsourced facts" : spaced(name);
  return kind === "scenario" || kind === "check" ? verbatim(name) : spaced(name);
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
    .map((metric) => `${spaced(metric.name)} ${bothLevels(metric)}`);
  return `Length and cost of a conversation${brief.length > 0 ? `: ${brief.join(", ")}` : ""}`;
}

/** The overall metrics and dimensions, then scenarios, checks and path measures. Empty groups are left out. */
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
  const checks = of("check").filter((metric) => !isChangedBehaviour(metric));
  return [
    group(
      "metric",
      [
        ...of("primary", "passed", "handover", "answered", "dimension"),
        ...of("check").filter(isChangedBehaviour),
      ],
      "Overall",
    ),
    group("scenario", of("scenario").sort(worstFirst), sliceTitle("scenario", of("scenario"))),
    group("check", checks.sort(worstFirst), sliceTitle("check", checks)),
    group("measure", of("measure"), pathTitle(of("measure"))),
  ].filter(({ total }) => total > 0);
}

function firstHeading(noun: MetricGroup["noun"], result: GateResult): string {
  if (noun === "metric") return noun;
  if (noun === "check") return "passed, by check";
  return noun === "measure" ? "mean of a conversation" : `${primaryName(result)}, by ${noun}`;
}

/** A phone has room for three columns, so the name, the figures and the reading come first. */
export function metricTable({ noun, metrics }: MetricGroup, result: GateResult): TableBlock {
  const isCompared = metrics.some(({ comparison }) => comparison);
  const [unit, before] = result.patrol ? ["conversations", "earlier runs"] : ["cases", "baseline"];
  const all: [head: string, align: "l" | "r", isShown: boolean, cell: (metric: Metric) => Phrase][] = [
    [firstHeading(noun, result), "l", true, nameOf],
    [isCompared ? `${before} → now` : "now", "r", true, bothLevels],
    ["reading", "l", metrics.some(isTested), reading],
    [
      "change (95% interval)",
      "l",
      isCompared,
      (each) => (each.comparison ? change(each, each.comparison) : "–"),
    ],
    [unit, "r", metrics.some(({ cases }) => cases !== result.cases_used), ({ cases }) => fixed(cases)],
  ];
  const columns = all.filter(([, , isShown]) => isShown);
  return table(
    columns.map(([head]) => head),
    columns.map(([, align]) => align).join(""),
    metrics.map((metric) => columns.map(([, , , cell]) => cell(metric))),
  );
}

/** pass^k, where there is more than one trial to work it out from. */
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
  return [...corrected, paragraph(`Cases ${rate_of} k times in a row: ${figures.join(" · ")}`)];
}

/** Only the overall table is open. */
export function metricSection(group: MetricGroup, result: GateResult): Section {
  const blocks = [metricTable(group, result), ...leftOut(group.total, group.metrics.length, group.noun)];
  return group.noun === "metric" ? { blocks } : { title: group.title, folded: true, blocks };
}

/** Names the scenarios whose drop is significant, since their table is folded. */
export function worseScenarios({ metrics }: GateResult): Block[] {
  const worse = metrics
    .filter(({ kind, comparison }) => kind === "scenario" && comparison?.reading === "worse")
    .sort(worstFirst);
  if (worse.length === 0) return [];
  const named = worse
    .slice(0, SCENARIOS_NAMED)
    .map((metric) => [verbatim(metric.name), ` (${bothLevels(metric)})`]);
  const more = worse.length > named.length ? ` and ${fixed(worse.length - named.length)} more` : "";
  return [
    paragraph(`Worse in ${worse.length > 1 ? "scenarios" : "scenario"} `, ...joined(named, ", "), `${more}.`),
  ];
}

/** The dimensions' changes in one line, which stands for the table in a clean pass. */
export function deltaLine({ metrics }: MetricGroup): Block[] {
  const deltas = metrics.flatMap((metric) =>
    metric.kind === "dimension" && metric.comparison ? `${spaced(metric.name)} ${bothLevels(metric)}` : [],
  );
  return deltas.length > 0 ? [paragraph(`No dimension is significantly worse: ${deltas.join(", ")}.`)] : [];
}

/** A run with a single look passes on a one-sided bound, and a reader must not take the interval's end for a second one. */
export function widerThanTheBound({ verdict, metrics, false_pass: { missed_drop } }: GateResult): Block[] {
  const low = metrics.find(({ kind }) => kind === "primary")?.comparison?.interval?.low ?? 0;
  const isWider = verdict === "pass" && missed_drop !== null && missed_drop > 0 && -low > missed_drop + 0.005;
  return isWider
    ? [
        paragraph(
          "An interval covers a rise too, so it reaches a little further than the verdict's bound on a drop.",
        ),
      ]
    : [];
}
