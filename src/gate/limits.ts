import type { GatePolicy, GateReason } from "../domain/gate.js";
import { MEASURES } from "../domain/metric.js";
import { levelOf } from "../stats/interval.js";
import { differenceOf, mean } from "../stats/paired.js";
import type { ComparedMetric } from "./comparison.js";
import { ERROR } from "./evidence.js";
import { SLACK } from "./floors.js";
import { type Sample, sampleIds } from "./series.js";

/** The limits on measures that this run breaks, or cannot check. */
export function checkLimits(metrics: ComparedMetric[], { limits }: GatePolicy): GateReason[] {
  if (metrics.length === 0) return [];
  return MEASURES.flatMap((name): GateReason[] => {
    const { max, max_rise } = limits?.[name] ?? {};
    if (max === undefined && max_rise === undefined) return [];
    const measure = metrics.find((each) => each.kind === "measure" && each.name === name);
    if (!measure) return [{ ...ERROR, code: "limit_unchecked", name }];
    return [...overMax(measure, max), ...overRise(measure, max_rise)];
  });
}

function overMax(measure: ComparedMetric, most = Infinity): GateReason[] {
  if (levelOf(measure.samples, "candidate") <= most + SLACK) return [];
  return over(
    measure,
    "max",
    most,
    measure.samples.filter(({ candidate }) => mean(candidate) > most),
  );
}

/** A rise within noise never blocks, however large it looks. */
function overRise(measure: ComparedMetric, most: number | undefined): GateReason[] {
  const { comparison } = measure.metric;
  if (most === undefined || !comparison?.interval || comparison.interval.low <= 0) return [];
  if (comparison.delta <= comparison.baseline * most + SLACK) return [];
  return over(
    measure,
    "max_rise",
    most,
    measure.pairs.filter((pair) => differenceOf(pair) > 0),
  );
}

function over(
  { name, metric, samples }: ComparedMetric,
  key: "max" | "max_rise",
  most: number,
  worst: Sample[],
): GateReason[] {
  const level = levelOf(samples, "candidate");
  return [{ verdict: "block", code: "limit", name, key, most, level, metric, cases: sampleIds(worst) }];
}
