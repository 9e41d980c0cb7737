import type { Metric } from "../../domain/metric.js";
import { sum } from "../../stats/paired.js";
import { changeBounds, fallP, type Group, pooled, sharesOf } from "../../stats/unpaired.js";
import { groupBy } from "../../text/keys.js";
import { type ComparedMetric, type Look, TAIL, uncompared } from "../comparison.js";
import type { Sample, Series } from "../series.js";
import type { Day } from "./reference.js";

/** The metrics that the history has counts for. */
const KEPT_IN_HISTORY: Metric["kind"][] = ["primary", "passed", "scenario"];

/** A metric against the earlier days, on the scenarios that they have too. Its `pairs` are those traces. */
export function rowAgainst(days: Day[], series: Series, { levels }: Look): ComparedMetric {
  const { kind, name, unit, samples } = series;
  const strata = KEPT_IN_HISTORY.includes(kind) ? strataOf(days, samples, kind === "passed") : [];
  if (strata.length === 0) return uncompared(series);
  const groups = (values: (sample: Sample) => number[]): Group[] =>
    strata.map(({ today, earlier }) => {
      const all = today.flatMap(values);
      return { today: { good: sum(all), of: all.length }, earlier };
    });
  // Errors count for today where it could be blocked, and against it where it could pass.
  const best = groups(({ unsure, candidate }) => unsure?.best ?? candidate);
  const worst = groups(({ unsure, candidate }) => unsure?.worst ?? candidate);
  const { today, earlier } = sharesOf(groups(({ candidate }) => candidate));
  const tested = kind === "passed" ? earlier > 0 : series.tested;
  const pairs = strata.flatMap((stratum) => stratum.today);
  const comparison: Metric["comparison"] = {
    baseline: earlier,
    delta: today - earlier,
    interval: { low: changeBounds(worst, TAIL).low, high: changeBounds(best, TAIL).high },
    p: tested ? fallP(best) : null,
    reading: "not tested",
  };
  return {
    series,
    pairs,
    metric: { kind, name, unit, cases: pairs.length, candidate: today, comparison },
    significant: false,
    openDrop: tested && kind !== "scenario" ? -changeBounds(worst, levels.pass).low : undefined,
  };
}

function strataOf(
  days: Day[],
  samples: Sample[],
  ofPasses: boolean,
): { today: Sample[]; earlier: Group["earlier"] }[] {
  return [...groupBy(samples, ({ of }) => of.of.scenario ?? "")].flatMap(([name, today]) => {
    const earlier = days.map(({ scenarios }) => {
      const { traces = 0, kept = 0, passed = 0 } = scenarios.find(({ scenario }) => scenario === name) ?? {};
      return { good: ofPasses ? passed : kept, of: traces };
    });
    return pooled(earlier).of > 0 ? [{ today, earlier }] : [];
  });
}
