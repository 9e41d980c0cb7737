import type { CaseResults } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import { MEASURES, spansZero } from "../domain/metric.js";
import { levelOf } from "../stats/interval.js";
import { differenceOf, mean } from "../stats/paired.js";
import type { ComparedMetric } from "./comparison.js";
import { ERROR } from "./evidence.js";
import { SLACK } from "./floors.js";
import type { GateInput } from "./input.js";
import { type Sample, sampleIds } from "./series.js";
import { isCompared } from "./trials.js";

/** The limits on measures that this run breaks, or cannot check. */
export function checkLimits(
  metrics: ComparedMetric[],
  run: CaseResults[],
  { policy, patrol }: GateInput,
): GateReason[] {
  if (run.length === 0) return [];
  const isLive = run.every(({ trials }) => trials.every(({ paired_with }) => paired_with === undefined));
  return MEASURES.flatMap((name): GateReason[] => {
    const { max, max_rise } = policy.limits?.[name] ?? {};
    if (max === undefined && max_rise === undefined) return [];
    const measure = metrics.find((each) => each.kind === "measure" && each.name === name);
    // A replayed trial has no time of its own, which is no gap in the evidence.
    const lacks = (found: unknown[] = [], of = run.length): boolean =>
      found.length * 2 < of && (isLive || name !== "seconds");
    if (lacks(measure?.samples)) return [{ ...ERROR, code: "limit_unchecked", name, lacking: "run" }];
    if (!measure) return [];
    const blocks = [...overMax(measure, max), ...overRise(measure, max_rise)];
    // Patrol's history keeps no measures, so a rise is not its business.
    const unchecked =
      max_rise !== undefined && !patrol && lacks(measure.pairs, Math.max(1, run.filter(isCompared).length));
    return unchecked ? [...blocks, { ...ERROR, code: "limit_unchecked", name, lacking: "baseline" }] : blocks;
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

/** A rise within noise never blocks, however large it looks. One pair has no interval, and is taken as it stands. */
function overRise(measure: ComparedMetric, most: number | undefined): GateReason[] {
  const { comparison } = measure.metric;
  if (most === undefined || !comparison || spansZero(comparison.interval)) return [];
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
