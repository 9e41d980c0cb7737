import type { Comparison, Metric } from "../../domain/metric.js";
import type { GateResult } from "../../domain/result.js";
import { leftOut } from "../wording/figures.js";
import {
  type MetricGroup,
  metricGroups,
  metricTable,
  READING_TONES,
  reliability,
} from "../wording/metrics.js";
import { aside, blockHtml, card, tableHtml } from "./blocks.js";
import { type Content, html, type Markup } from "./markup.js";
import { across, gridLine } from "./svg.js";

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
  const below = [...leftOut(total, metrics.length, noun), ...(noun === "metric" ? reliability(result) : [])];
  const content = [tableHtml(metricTable(group, result), chart), below.map(blockHtml)];
  if (noun === "metric" || noun === "scenario" || group.concerns) return card(group.title, content);
  return html`<details class="card"><summary><h3>${group.title}</h3></summary>${content}</details>`;
}

/** Every metric, with its change and the interval drawn against zero. */
export function deltas(result: GateResult): Content {
  const groups = metricGroups(result, MOST_ROWS);
  if (groups.length === 0) return aside("No trace was evaluated, so there are no figures.");
  return groups.map((group) => groupCard(group, result));
}
