// What the comparison of each metric means for the verdict.

import type { CaseResults } from "../domain/decision.js";
import type { GatePolicy, GateReason, Sizes } from "../domain/gate.js";
import { type ChangedMetric, type Comparison, TINY } from "../domain/metric.js";
import { mean, meanOf, variance } from "../stats/paired.js";
import type { Design } from "../stats/power.js";
import { type ComparedMetric, type Look, worseBy } from "./comparison.js";
import type { GateInput } from "./input.js";
import { LOOKS_WORSE, reachedBy } from "./looks.js";
import { sizesFor } from "./power.js";
import { type Sample, sampleIds } from "./series.js";
import { ids, isRejected, looksBroken } from "./trials.js";

/** A reason for each metric that blocks: the primary one, then the surest. */
export function significantDrops(metrics: ComparedMetric[], input: GateInput): GateReason[] {
  const rank = ({ kind, metric }: ComparedMetric): number =>
    kind === "primary" ? -1 : (metric.comparison?.p ?? 1);
  return metrics
    .filter(({ metric }) => metric.comparison?.reading === "worse")
    .sort((a, b) => rank(a) - rank(b))
    .map((each) => ({
      verdict: "block",
      recurred: each.broken !== undefined,
      code: "significant_drop",
      metric: each.metric as ChangedMetric,
      better: each.better,
      confirmed: each.confirmed === true,
      cases: sampleIds(
        input.patrol
          ? each.pairs.filter((pair) => atBest(pair).includes(0))
          : (each.broken ?? worsened(each)),
      ),
    }));
}

/** An error is no sign that a case got worse. */
const atBest = ({ unsure, candidate }: Sample): number[] => unsure?.best ?? candidate;

/** The cases that got worse, the furthest first. */
function worsened(each: ComparedMetric): Sample[] {
  return each.pairs
    .map((pair) => ({ pair, by: worseBy(mean(atBest(pair)) - mean(pair.baseline), each) }))
    .filter(({ by }) => by > TINY)
    .sort((a, b) => b.by - a.by)
    .map(({ pair }) => pair);
}

/** A reason for each metric in which a drop of `margin` is still possible. */
export function openDrops(metrics: ComparedMetric[], input: GateInput, look: Look): GateReason[] {
  const { margin } = input.policy;
  return metrics
    .filter(({ openDrop }) => openDrop !== undefined && openDrop >= margin)
    .map((each) => ({
      verdict: "inconclusive",
      code: "drop_not_ruled_out",
      metric: each.metric as ChangedMetric,
      margin,
      sizes: input.patrol ? undefined : sizesToSettle(each, input.policy, look),
      cases: [],
    }));
}

/** Why a run in rounds may not pass yet: a metric looks worse and there are rounds left, or a case awaits confirming trials. */
export function unsettled(metrics: ComparedMetric[], run: CaseResults[], { looks }: GateInput): GateReason[] {
  if (!looks.rounds) return [];
  const open = { verdict: "inconclusive", code: "unsettled" } as const;
  const worse = metrics.find(
    ({ significant, metric, repeatP = 1 }) =>
      !significant && Math.min(metric.comparison?.p ?? 1, repeatP) <= LOOKS_WORSE,
  );
  if (worse && reachedBy(run).trials < looks.rounds.last)
    return [{ ...open, metric: worse.metric as ChangedMetric, cases: [] }];
  const waiting = run.filter((each) => looksBroken(each, looks));
  return waiting.length > 0 ? [{ ...open, cases: ids(waiting) }] : [];
}

/** A change near zero is settled by ruling out the margin, and one near the margin by proving the drop. */
function sizesToSettle({ pairs, metric }: ComparedMetric, policy: GatePolicy, { levels }: Look): Sizes {
  const drop = Math.max(0, -(metric.comparison as Comparison).delta);
  const design: Design = {
    cases: pairs.length,
    pinned: Math.round(meanOf(pairs, ({ results }) => results.baseline.length)),
    trials: Math.round(meanOf(pairs, ({ candidate }) => candidate.length)),
    noise: meanOf(pairs, ({ baseline, candidate }) => variance(baseline.concat(candidate))),
  };
  return sizesFor(design, Math.max(policy.margin - drop, drop > policy.min_drop ? drop : 0), levels.pass);
}

/** The reason to pass, if the primary metric was compared. Any other reason outranks it. */
export function noDrop([primary]: ComparedMetric[], input: GateInput): GateReason[] {
  if (!primary?.metric.comparison) return [];
  const { metric, significant } = primary;
  const rejected = rejectedUncompared(input).length;
  return [
    {
      verdict: "pass",
      code: "no_drop",
      metric: metric as ChangedMetric,
      significant,
      rejected,
      rulesOnly: input.claimsRulesOnly === true,
      cases: [],
    },
  ];
}

/** The new and edited cases with a rejected trial. No delta shows them, so a pass would be silent on them. */
export function rejectedUncompared(input: GateInput): CaseResults[] {
  if (input.baseline !== "compared") return [];
  return input.cases.filter(
    ({ quarantine, baseline, trials }) => !quarantine && baseline.length === 0 && trials.some(isRejected),
  );
}

/** The largest drop in the primary metric that is not ruled out. It is the verdict's own bound in rounds, where only that allows for every look, and where the wider interval would seem to deny a pass. */
export function missedDrop([primary]: ComparedMetric[], { looks, policy }: GateInput): number | null {
  const interval = primary?.metric.comparison?.interval;
  if (!interval) return null;
  const { openDrop = -interval.low } = primary;
  const isDenied = openDrop < policy.margin && -interval.low >= policy.margin;
  return Math.max(0, looks.rounds || isDenied ? openDrop : -interval.low);
}
