import type { Comparison, Metric } from "../../domain/metric.js";
import type { GateResult } from "../../domain/result.js";
import {
  type FunnelRow,
  type HistoryPoint,
  type RunRecord,
  type RunResult,
  TRUSTED_OVER,
  USABLE_FROM,
} from "../../domain/run.js";
import { fixed, percent } from "../../text/numbers.js";
import { count, LONGEST_NAME } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { bullets, table, verbatim } from "../outline.js";
import { leftOut, spaced } from "../wording/figures.js";
import { DECISION_WORDS } from "../wording/findings.js";
import {
  type MetricGroup,
  metricGroups,
  metricTable,
  READING_TONES,
  reliability,
  widerThanTheBound,
} from "../wording/metrics.js";
import { confirming, spending, standingBlocks, TIER_NAMES, TIERS_EXPLAINED } from "../wording/run.js";
import { toolSection } from "../wording/tools.js";
import { shortVersion } from "../wording/verdict.js";
import { aside, blockHtml, type Content, card, html, type Markup, tableHtml } from "./markup.js";
import { across, asTable, axisLabel, gridLine, legend, PLOT, plot, up } from "./svg.js";

const MOST_ROWS = 200;

/** The least half-width of an axis, so that a trifling change does not fill it. */
const LEAST_REACH: Record<Metric["unit"], number> = { share: 0.1, score: 0.4, amount: 0 };

function extent({ delta, interval }: Comparison): number {
  return Math.max(Math.abs(delta), Math.abs(interval?.low ?? 0), Math.abs(interval?.high ?? 0));
}

/** Shares have one axis and scores another. An amount has a unit of its own, so its axis is its own size. */
function axisReach(metric: Metric, comparison: Comparison, group: Metric[]): number {
  if (metric.unit === "amount") return Math.max(extent(comparison), Math.abs(comparison.baseline)) || 1;
  const alike = group.flatMap((other) => (other.unit === metric.unit && other.comparison) || []);
  return Math.max(LEAST_REACH[metric.unit], ...alike.map(extent));
}

function whisker(metric: Metric, group: Metric[]): Content {
  const { comparison } = metric;
  if (!comparison) return null;
  const reach = axisReach(metric, comparison, group);
  const x = (value: number): string => across(0.5 + (0.47 * value) / reach);
  const { delta, interval, reading } = comparison;
  const range =
    interval && html`<line class="range" x1="${x(interval.low)}" x2="${x(interval.high)}" y1="11" y2="11"/>`;
  return html`<svg class="${READING_TONES[reading]}" height="22" aria-hidden="true">${gridLine(0.5, "zero")}${range}<circle class="point" cx="${x(delta)}" cy="11" r="4"/></svg>`;
}

function groupCard(group: MetricGroup, result: GateResult): Markup {
  const { metrics, noun, total } = group;
  const chart = metrics.some(({ comparison }) => comparison)
    ? { head: "lower · 0 · higher", rows: metrics.map((metric) => whisker(metric, metrics)) }
    : undefined;
  const below = [
    ...leftOut(total, metrics.length, noun),
    ...(noun === "metric" ? [...widerThanTheBound(result), ...reliability(result)] : []),
  ];
  const content = [tableHtml(metricTable(group, result), chart), below.map(blockHtml)];
  if (noun === "metric" || noun === "scenario" || group.concerns) return card(group.title, content);
  return foldedCard(group.title, content);
}

function foldedCard(title: string | undefined, content: Content): Markup {
  return html`<details class="card"><summary><h3>${title}</h3></summary>${content}</details>`;
}

/** Every metric, with its change and the interval drawn against zero. */
export function deltas(result: GateResult): Content {
  const groups = metricGroups(result, MOST_ROWS);
  if (groups.length === 0) return aside("No conversation was evaluated, so there are no figures.");
  const { title, blocks } = toolSection(result, MOST_ROWS);
  return [
    groups.map((group) => groupCard(group, result)),
    blocks.length > 0 && foldedCard(title, blocks.map(blockHtml)),
  ];
}

const PARTS = [
  { decision: "pass", fill: "solid" },
  { decision: "reject", fill: "hatched" },
  { decision: "error", fill: "dotted" },
  { decision: "defer", fill: "hollow" },
] as const;

function tierBar(row: FunnelRow, widest: number): Markup {
  const parts = PARTS.filter(({ decision }) => row[decision] > 0);
  const bars = parts.map(({ decision, fill }, at) => {
    const before = parts.slice(0, at).reduce((sum, part) => sum + row[part.decision], 0);
    return html`<rect class="${fill}" x="${across(before / widest)}" width="${across(row[decision] / widest)}" height="18"/>`;
  });
  const words = parts.map(({ decision }) => `${fixed(row[decision])} ${DECISION_WORDS[decision]}`).join(", ");
  const bar = parts.length > 0 && html`<svg height="18" aria-hidden="true">${bars}</svg>`;
  return html`<p class="bar"><strong>${TIER_NAMES[row.tier]}</strong> ${count(row.entered, "conversation")}${words && `: ${words}`}${bar}</p>`;
}

/** How many traces each tier saw and settled, and what that cost. */
export function funnel(result: RunResult): Markup {
  const widest = Math.max(1, ...result.funnel.map(({ entered }) => entered));
  const used = PARTS.filter(({ decision }) => result.funnel.some((row) => row[decision] > 0));
  return card("Through the tiers", [
    aside(TIERS_EXPLAINED),
    result.funnel.map((row) => tierBar(row, widest)),
    legend(used.map(({ decision, fill }) => ({ fill, label: DECISION_WORDS[decision] }))),
    [...confirming(result), ...bullets(spending(result))].map(blockHtml),
  ]);
}

/** The judge's agreement with people on each dimension, against the bounds that set its standing. */
export function judgeAgainstPeople(result: RunResult): Content {
  const standing = result.judge_standing;
  if (standing === null) return null;
  const bars = ("dimensions" in standing ? standing.dimensions : []).map(({ name, kappa, items }) => {
    const figure = kappa === null ? "no kappa" : `kappa ${fixed(kappa, 2)}`;
    const bar = html`<rect class="track" y="3" width="100%" height="12"/><rect class="level" y="3" width="${across(kappa ?? 0)}" height="12"/>`;
    return html`<p class="bar"><strong>${cut(spaced(name), LONGEST_NAME)}</strong> ${figure} on ${count(items, "label")}<svg height="18" aria-hidden="true">${bar}${gridLine(USABLE_FROM, "threshold")}${gridLine(TRUSTED_OVER, "threshold")}</svg></p>`;
  });
  return card("The judge against people", [
    standingBlocks(result).map(blockHtml),
    bars,
    bars.length > 0 && aside(`Dashed lines: unusable under ${USABLE_FROM}, trusted over ${TRUSTED_OVER}.`),
  ]);
}

const MOST_RUNS = 60;
const LONGEST_VERSION = 40;
const SYMBOLS = { block: "✕", error: "!", inconclusive: "?" } as const;

function day({ time }: HistoryPoint): string {
  return time.slice(0, 10);
}

function version({ agent_version }: HistoryPoint): string {
  return cut(shortVersion(agent_version ?? "–"), LONGEST_VERSION);
}

/** Scores of different judges are never compared, so no line joins them. */
function link(before: HistoryPoint | undefined, run: HistoryPoint, x: number, step: number): Content {
  if (!before) return null;
  if (before.judge_fingerprint !== run.judge_fingerprint) return gridLine(x - step / 2, "threshold", 0, PLOT);
  if (before.pass_rate === null || run.pass_rate === null) return null;
  return html`<line class="series" x1="${across(x - step)}" y1="${up(before.pass_rate)}" x2="${across(x)}" y2="${up(run.pass_rate)}"/>`;
}

function point(run: HistoryPoint, x: number): Content {
  if (run.pass_rate === null) return null;
  const y = up(run.pass_rate);
  const title = html`<title>${day(run)}, ${version(run)}: ${percent(run.pass_rate)}, ${run.verdict}</title>`;
  if (run.verdict === "pass")
    return html`<circle class="run" cx="${across(x)}" cy="${y}" r="3.5">${title}</circle>`;
  return html`<text class="symbol ${run.verdict}" x="${across(x)}" y="${y + 5}" text-anchor="middle">${title}${SYMBOLS[run.verdict]}</text>`;
}

function figures(runs: HistoryPoint[], rate: string): Markup {
  const rows = runs.map((run) => [
    day(run),
    verbatim(version(run)),
    run.pass_rate === null ? "–" : percent(run.pass_rate),
    run.verdict,
  ]);
  return asTable(tableHtml(table(["day", "agent", rate, "verdict"], "llrl", rows)));
}

export function trend({ trend: history = [], result }: RunRecord): Markup {
  const title = `Share ${result.rate_of}, run by run`;
  const runs = history.slice(-MOST_RUNS);
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last || runs.length < 2) {
    return card(
      title,
      aside("No earlier run of this stage is in the history. Keep it between runs to see a trend."),
    );
  }
  const step = 1 / (runs.length - 1);
  const marks = [
    runs.map((run, at) => link(runs[at - 1], run, at * step, step)),
    runs.map((run, at) => point(run, at * step)),
    axisLabel(0, day(first)),
    axisLabel(1, "this run"),
  ];
  const broken = runs.some((run) => run.judge_fingerprint !== first.judge_fingerprint);
  const key = [
    "● passed, ✕ blocked, ? inconclusive, ! error.",
    broken ? " At a dashed line the rubric or the judge changed, so the two sides do not compare." : "",
    history.length > runs.length ? ` ${count(history.length - runs.length, "earlier run")} left out.` : "",
  ];
  return card(title, [
    plot(`${title}, from ${day(first)} to ${day(last)}`, ["0%", "25%", "50%", "75%", "100%"], marks),
    aside(key.join("")),
    figures(runs, result.rate_of),
  ]);
}
