import type { GatePolicy } from "../config/gate.js";
import type { Reason } from "../domain/result.js";
import { levelOf } from "../stats/interval.js";
import { differenceOf, mean } from "../stats/paired.js";
import { apart, percent } from "../text/numbers.js";
import type { ComparedMetric } from "./comparison.js";
import { errorReason } from "./evidence.js";
import { SLACK } from "./floors.js";
import { MEASURES, type Sample } from "./series.js";
import { describeChange } from "./wording.js";

/** The limits on path measures that this run breaks, or cannot check. */
export function checkLimits(rows: ComparedMetric[], { limits }: GatePolicy): Reason[] {
  if (rows.length === 0) return [];
  return MEASURES.flatMap((name) => {
    const { max, max_rise } = limits?.[name] ?? {};
    if (max === undefined && max_rise === undefined) return [];
    const row = rows.find(({ series }) => series.kind === "measure" && series.name === name);
    if (row) return [...overMax(row, max), ...overRise(row, max_rise)];
    const next = `Have the traces report it, or remove gate.limits.${name}.`;
    return [errorReason("limit_unchecked", `there is a limit on ${name}, which no trace gives`, next)];
  });
}

function overMax({ series: { name, samples } }: ComparedMetric, max = Infinity): Reason[] {
  const level = levelOf(samples, "candidate");
  if (level <= max + SLACK) return [];
  const message = `the mean of ${name} is ${apart(level, max, false)} a trace, over its limit of ${max}`;
  return [
    over(
      message,
      `${name}.max`,
      samples.filter(({ candidate }) => mean(candidate) > max),
    ),
  ];
}

/** A rise within noise never blocks, however large it looks. */
function overRise({ metric, pairs }: ComparedMetric, most: number | undefined): Reason[] {
  const { comparison } = metric;
  if (most === undefined || !comparison?.interval || comparison.interval.low <= 0) return [];
  if (comparison.delta <= comparison.baseline * most + SLACK) return [];
  const message = `${describeChange(metric, comparison)}, by more than its limit of ${percent(most)}`;
  return [
    over(
      message,
      `${metric.name}.max_rise`,
      pairs.filter((pair) => differenceOf(pair) > 0),
    ),
  ];
}

function over(message: string, key: string, samples: Sample[]): Reason {
  const next = `Look for detours in the costliest traces, or raise gate.limits.${key}.`;
  return { verdict: "block", code: "limit", message, next, cases: samples.map(({ of }) => of.of.id) };
}
