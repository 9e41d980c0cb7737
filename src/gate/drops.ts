// What the comparison of each metric means for the verdict.

import type { CaseResults } from "../domain/decision.js";
import type { BrokenCases, Failures, GatePolicy, GateReason, Sizes } from "../domain/gate.js";
import { type ChangedMetric, type Comparison, TINY } from "../domain/metric.js";
import type { Sight } from "../domain/result.js";
import { differenceOf, mean, meanOf, sum, variance } from "../stats/paired.js";
import type { Design } from "../stats/power.js";
import { assuming, type ComparedMetric, type Look, pairsOf, shareBounds, worseBy } from "./comparison.js";
import type { CaseTest } from "./each-case.js";
import type { GateInput } from "./input.js";
import { LOOKS_WORSE } from "./looks.js";
import { sizesFor } from "./power.js";
import { measureShares, type Sample, type Series, sampleIds } from "./series.js";
import { casesAsSeen, marginAsSeen, sightOf } from "./sight.js";
import { isRejected } from "./trials.js";

/** More broken cases than this are a drop in the mean, and need not be named one by one. */
export const FEW_CASES = 3;

/** A reason for each metric that blocks: the primary one, then those with broken cases, then the surest. A mere change comes last. */
export function significantDrops(metrics: ComparedMetric[], input: GateInput): GateReason[] {
  const rank = ({ kind, family, metric, broken }: ComparedMetric): number => {
    if (family === "behaviour") return 2;
    return kind === "primary" ? -2 : broken ? -1 : (metric.comparison?.p ?? 1);
  };
  return metrics
    .filter(({ metric }) => metric.comparison?.reading === "worse")
    .sort((a, b) => rank(a) - rank(b))
    .map((each) => {
      const { significant, broken = [] } = each;
      const named = broken.length > 0 && (!significant || broken.length <= FEW_CASES);
      const worse = input.patrol ? each.pairs.filter((pair) => atBest(pair).includes(0)) : worsened(each);
      return {
        verdict: "block",
        code: "significant_drop",
        metric: each.metric as ChangedMetric,
        better: each.better,
        isMeanWorse: significant,
        alpha: input.policy.alpha,
        broken: named ? together(broken) : undefined,
        cases: [...new Set([...together(broken).ids, ...(significant ? sampleIds(worse) : [])])],
      };
    });
}

function together(tests: CaseTest[]): BrokenCases {
  const total = (side: "pinned" | "now"): Failures => ({
    failed: sum(tests.map((test) => test[side].failed)),
    trials: sum(tests.map((test) => test[side].trials)),
  });
  return { ids: tests.map(({ results }) => results.id).sort(), pinned: total("pinned"), now: total("now") };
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

export function sightWith(series: Series[], { verifiedPins }: GateInput): Sight | undefined {
  return sightOf(
    verifiedPins,
    series.some(({ kind, tested }) => kind === "passed" && tested),
  );
}

/** The sight that a pass must allow for. A push claims only that the rules passed, whatever they catch. */
function sightAtStake(series: Series[], input: GateInput): Sight | undefined {
  return input.claimsRulesOnly ? undefined : sightWith(series, input);
}

/** The largest drop that is not ruled out once unusual traces count as rejected, where the stage needs them to see. */
function openDropAsSeen(
  run: CaseResults[],
  sight: Sight | undefined,
  input: GateInput,
  level: number,
): number {
  if (!sight?.by_comparison) return -Infinity;
  const compared = measureShares(casesAsSeen(run, sight), input)
    .map((each) => (each.tested ? pairsOf(each) : []))
    .filter(({ length }) => length > 0);
  return Math.max(...compared.map((pairs) => -shareBounds(pairs).low(level)));
}

/** Widens the primary metric's open drop to that of the traces as the stage sees them. */
export function withSight(
  metrics: ComparedMetric[],
  run: CaseResults[],
  input: GateInput,
  { levels }: Look,
): ComparedMetric[] {
  const asSeen = openDropAsSeen(run, sightAtStake(metrics, input), input, levels.pass);
  return metrics.map((each) =>
    each.kind === "primary" && asSeen > (each.openDrop ?? Infinity) ? { ...each, openDrop: asSeen } : each,
  );
}

/** Whether the best guess at a drop is as large as `margin`. Such a run is not let through for being unsure. */
function reachesMargin(pairs: Sample[], { margin, min_drop }: GatePolicy): boolean {
  const drop = -meanOf(assuming("best", pairs), differenceOf);
  return drop >= margin - TINY && drop > min_drop + TINY;
}

/** What `openDrops` will find, without the cost of the whole gate. */
export function primaryDrop(
  run: CaseResults[],
  input: GateInput,
  level: number,
): { isRuledOut: boolean; reachesMargin: boolean } {
  const shares = measureShares(run, input);
  const sight = sightAtStake(shares, input);
  const margin = marginAsSeen(input.policy.margin, sight);
  const compared = shares.flatMap((each) => (each.tested ? [pairsOf(each)] : []));
  const open = compared.filter((pairs) => pairs.length > 0 && -shareBounds(pairs).low(level) >= margin);
  return {
    isRuledOut: open.length === 0 && openDropAsSeen(run, sight, input, level) < margin,
    reachesMargin: open.some((pairs) => reachesMargin(pairs, input.policy)),
  };
}

/** A reason for each metric in which a drop of `margin` is still possible. */
export function openDrops(metrics: ComparedMetric[], input: GateInput, look: Look): GateReason[] {
  const { policy, patrol } = input;
  const sight = sightAtStake(metrics, input);
  const margin = marginAsSeen(policy.margin, sight);
  return metrics
    .filter(({ openDrop }) => openDrop !== undefined && openDrop >= margin)
    .map((each) => {
      const failsCheck = !patrol && reachesMargin(each.pairs, policy);
      return {
        verdict: "inconclusive",
        code: "drop_not_ruled_out",
        failsCheck,
        metric: each.metric as ChangedMetric,
        margin: policy.margin,
        sight: margin < policy.margin || sight?.by_comparison ? sight : undefined,
        sizes: patrol ? undefined : sizesToSettle(each, { ...policy, margin }, look),
        cases: failsCheck ? sampleIds(worsened(each)) : [],
      };
    });
}

/** The early looks have little of alpha, so a metric that looks worse at one must be seen again before a pass. */
export function looksWorse(metrics: ComparedMetric[]): GateReason[] {
  const worse = metrics.find(
    ({ significant, broken, isExcused, metric }) =>
      !significant && !broken && !isExcused && (metric.comparison?.p ?? 1) <= LOOKS_WORSE,
  );
  return worse
    ? [{ verdict: "inconclusive", code: "unsettled", metric: worse.metric as ChangedMetric, cases: [] }]
    : [];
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

/** The largest drop that is not ruled out: the very bound that a pass needs under `margin`. */
export function missedDrop(metrics: ComparedMetric[]): number | undefined {
  const open = metrics.flatMap(({ openDrop }) => openDrop ?? []);
  return open.length > 0 ? Math.max(0, ...open) : undefined;
}
