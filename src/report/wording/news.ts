// What changed without deciding the verdict, and must not be folded away: gains, a new model, a costlier agent.

import { type ChangedMetric, type Metric, spansZero } from "../../domain/metric.js";
import type { GateResult } from "../../domain/result.js";
import type { Provenance, RunResult } from "../../domain/run.js";
import { zAbove } from "../../stats/distributions.js";
import { amount, percent, signed } from "../../text/numbers.js";
import { list } from "../../text/phrases.js";
import { joined, type Line, verbatim } from "../outline.js";
import { describeChange, level, rateName, spaced } from "./figures.js";
import { RESCORED } from "./replay.js";

/** Each end of a 95% interval. */
const TAIL = 0.025;
const MOST_NAMED = 3;

/** How many times larger or smaller a measure must be to get a line. Time also moves with the machine. */
const NOTABLE = { ratio: 1.25, timeRatio: 2, seconds: 1 };

function isChanged(metric: Metric): metric is ChangedMetric {
  return metric.comparison !== null;
}

/** Among many metrics, one reads "better" by chance. So a gain must hold with its interval widened for their number. */
function gains({ metrics }: GateResult): ChangedMetric[] {
  const tested = metrics.filter(isChanged).filter(({ comparison }) => comparison.reading !== "not tested");
  const widening = zAbove(TAIL / Math.max(1, tested.length)) / zAbove(TAIL);
  return tested.filter(({ kind, comparison: { reading, delta, interval } }) => {
    if (reading !== "better" || !interval) return false;
    const nearest = delta > 0 ? interval.low : interval.high;
    return kind === "primary" || Math.abs(delta) > widening * Math.abs(delta - nearest);
  });
}

export function improvements(result: GateResult): Line[] {
  const rate = rateName(result.metrics);
  // A pass gives the primary metric's gain as its reason.
  const found = gains(result).filter(({ kind }) => kind !== "primary" || result.verdict !== "pass");
  const said = found.map((metric) => describeChange(metric, rate));
  return said.length > 0 ? [[`Better: ${list(said, MOST_NAMED)}.`]] : [];
}

function models(names: string[]): Line {
  return joined(
    names.slice(0, MOST_NAMED).map((name) => [verbatim(name)]),
    ", ",
  );
}

function changedModel({ agent_models: now, baseline }: Provenance): Line[] {
  const before = baseline?.agent_models ?? [];
  if (before.length === 0 || now.every((name) => before.includes(name))) return [];
  return [["The agent's model changed from ", ...models(before), " to ", ...models(now), "."]];
}

function isNotable({ name, candidate, comparison: { baseline, delta, interval } }: ChangedMetric): boolean {
  if (baseline <= 0 || spansZero(interval)) return false;
  const ratio = Math.max(candidate / baseline, baseline / candidate);
  if (name === "seconds") return ratio >= NOTABLE.timeRatio && Math.abs(delta) >= NOTABLE.seconds;
  return ["tokens", "cost", "turns", "tool_calls"].includes(name) && ratio >= NOTABLE.ratio;
}

function changedMeasures({ metrics }: GateResult): Line[] {
  const said = metrics
    .filter(isChanged)
    .filter((metric) => metric.kind === "measure" && isNotable(metric))
    .map((metric) => {
      const { name, candidate, comparison } = metric;
      const { baseline, delta } = comparison;
      const show = (value: number): string => (name === "cost" ? `$${amount(value)}` : level(metric, value));
      return `${spaced(name)} ${show(baseline)} → ${show(candidate)} (${signed(percent(delta / baseline))})`;
    });
  return said.length > 0 ? [[`Per conversation: ${said.join(", ")}.`]] : [];
}

export function news(result: RunResult): Line[] {
  // It changes what the baseline's figures mean, so it stands beside them.
  const rescored = result.rescored ? [[RESCORED]] : [];
  return [
    ...rescored,
    ...improvements(result),
    ...changedModel(result.provenance),
    ...changedMeasures(result),
  ];
}
