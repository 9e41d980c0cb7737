import type { Comparison } from "../domain/metric.js";
import type { Reason } from "../domain/result.js";
import { differenceOf, meanOf, variance } from "../stats/paired.js";
import type { Design } from "../stats/power.js";
import { describeP, points } from "../text/numbers.js";
import { count, quoted } from "../text/phrases.js";
import type { ComparedMetric, Look } from "./comparison.js";
import type { GateInput } from "./input.js";
import { pinAdvice, rejectedUncompared } from "./notes.js";
import type { Sample } from "./series.js";
import { describeSizes, sizesFor } from "./sizing.js";
import { describeChange, spansZero } from "./wording.js";

/** The metrics that block: the primary one, then the surest. */
export function fallen(rows: ComparedMetric[]): ComparedMetric[] {
  const rank = ({ metric }: ComparedMetric): number =>
    metric.kind === "primary" ? -1 : (metric.comparison?.p ?? 1);
  return rows
    .filter(({ metric }) => metric.comparison?.reading === "worse")
    .sort((a, b) => rank(a) - rank(b));
}

export function significantDrops(rows: ComparedMetric[], input: GateInput, look: Look): Reason[] {
  return fallen(rows).map((row, at) => {
    const cases = worsened(row).map(({ of }) => of.of.id);
    const advice = adviceOn(row, cases.length, input);
    return {
      verdict: "block",
      code: "significant_drop",
      message: describeChange(row.metric, row.metric.comparison as Comparison) + proofOf(row, look),
      next: at === 0 ? `${advice} If the change is intended, ${pinAdvice(input)}.` : advice,
      cases,
    };
  });
}

/** The cases that got worse, the furthest first. An error is no sign of that. */
function worsened({ pairs, series }: ComparedMetric): Sample[] {
  const drop = (pair: Sample): number =>
    differenceOf({ baseline: pair.baseline, candidate: pair.unsure?.best ?? pair.candidate }) *
    (series.lowerIsBetter ? 1 : -1);
  return pairs
    .filter((pair) => drop(pair) > 1e-12)
    .map((pair) => ({ pair, by: drop(pair) }))
    .sort((a, b) => b.by - a.by)
    .map(({ pair }) => pair);
}

/** The exact test can prove a drop whose interval reaches zero, and the headline must not seem to deny itself. */
function proofOf({ metric, pairs }: ComparedMetric, { confirmed }: Look): string {
  const { interval, p } = metric.comparison as Comparison;
  if (p === null || !spansZero(interval)) return "";
  const confirming =
    ["primary", "scenario"].includes(metric.kind) && pairs.some(({ of }) => confirmed.has(of));
  return `, which ${confirming ? "confirming trials show" : "the test within each case shows"} is not noise (${describeP(p)})`;
}

function adviceOn(
  { series: { kind, name, lowerIsBetter } }: ComparedMetric,
  worse: number,
  input: GateInput,
): string {
  const cases = `the ${worse === 1 ? "case" : count(worse, "case")} that got worse`;
  if (kind === "handover") return `Find why the agent gives up in ${cases}.`;
  if (kind === "passed") return `Read why traces that used to pass are now deferred or rejected in ${cases}.`;
  if (kind === "scenario") return `Look at what changed for ${quoted(name)}, starting with ${cases} there.`;
  if (kind !== "dimension") return `Read what failed in ${cases}.`;
  if (!input.fromTables) return `Read the judge's quotes on ${quoted(name)} in ${cases}.`;
  return `Look at ${quoted(name)} in ${cases}${lowerIsBetter ? "" : ", or name it in --lower-is-better"}.`;
}

/** An inconclusive ground for each metric in which a drop of `margin` is still possible. */
export function openDrops(rows: ComparedMetric[], input: GateInput, look: Look): Reason[] {
  const { margin } = input.policy;
  return rows.flatMap((row): Reason[] => {
    const { metric, openDrop } = row;
    if (openDrop === undefined || openDrop < margin) return [];
    const change = describeChange(metric, metric.comparison as Comparison);
    const message = `${count(metric.cases, "case")} cannot rule out a drop of ${points(margin)}: ${change}`;
    return [
      {
        verdict: "inconclusive",
        code: "drop_not_ruled_out",
        message,
        next: settle(row, input, look),
        cases: [],
      },
    ];
  });
}

/** A change near zero is settled by ruling out the margin, and one near the margin by proving the drop. */
function settle(
  { pairs, metric }: ComparedMetric,
  { policy, fromTables }: GateInput,
  { levels }: Look,
): string {
  const drop = Math.max(0, -(metric.comparison as Comparison).delta);
  const design: Design = {
    cases: pairs.length,
    pinned: Math.round(meanOf(pairs, ({ baseline }) => baseline.length)),
    trials: Math.round(meanOf(pairs, ({ candidate }) => candidate.length)),
    noise: meanOf(pairs, ({ baseline, candidate }) => variance(baseline.concat(candidate))),
  };
  const room = Math.max(policy.margin - drop, drop > policy.min_drop ? drop : 0);
  const sizes = describeSizes(sizesFor(design, room, levels.pass), design, !fromTables);
  const widen = `widen ${fromTables ? "--margin" : "gate.margin"}`;
  return sizes
    ? `To settle it, use ${sizes}; or ${widen}.`
    : `No practical number of trials settles it: ${widen}.`;
}

export function noDrop({ metric, significant }: ComparedMetric, input: GateInput): Reason {
  const comparison = metric.comparison as Comparison;
  const small =
    comparison.delta > -1e-12 ? "" : significant ? ", within min_drop" : ", which is not significant";
  const { ids, clause } = rejectedUncompared(input);
  return {
    verdict: "pass",
    code: "no_drop",
    message: describeChange(metric, comparison) + small + (ids.length > 0 ? `, but ${clause}` : ""),
    next: ids.length > 0 ? "Read what failed in the new and edited cases." : "Nothing to do.",
    cases: [],
  };
}
