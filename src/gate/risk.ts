import { isDoubted } from "../cascade/known.js";
import type { CaseResults, Decision, Observation } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import type { FalsePass, GateResult, GroupRisk, MeasuredRisk, Rate } from "../domain/result.js";
import { predictedShare, upperBound } from "../stats/distributions.js";
import { sum } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import { TAIL } from "./comparison.js";
import { ERROR } from "./evidence.js";
import { SLACK } from "./floors.js";
import type { RiskEvidence } from "./input.js";
import { countWhere, isError, isKept } from "./trials.js";

/** What has changed, where the judge has been found unusable. */
export const JUDGE_STANDING = "the judge's standing";

const GROUPS = ["pass", "defer"] as const;
type Group = (typeof GROUPS)[number];

/** A trace whose truth is known. It stands for `weight` traces, of which it was the one sent to L3. */
interface Verified {
  caseId: string;
  early: Observation["decision"];
  /** L1 rejected it, so it is bad without L3 having seen it. */
  byRules: boolean;
  bad: boolean;
  weight: number;
  /** Only for a label: how much of one random draw it is worth. */
  worth?: number;
}

interface Source {
  source: MeasuredRisk["source"];
  stale: string[];
  traces: Verified[];
}

/** How many of the traces let through without L3 are bad, by the best evidence that there is. */
export function falsePassRisk(
  cases: CaseResults[],
  evidence: RiskEvidence[],
  missed_drop: number | null,
): FalsePass {
  const unverified = (group: Group): number[] => unverifiedByCase(cases, group);
  const through = { pass: sum(unverified("pass")), defer: sum(unverified("defer")) };
  const own = verifiedInRun(cases);
  const needed = GROUPS.filter((group) => through[group] > 0);
  if (needed.length === 0 && cases.some(({ trials }) => trials.some(isError)))
    return { missed_drop, state: "unknown", let_through: 0 };
  const isLabelled = cases.some(({ trials }) => trials.some(({ truth }) => truth?.probability === 0));
  if (needed.length === 0 && (isLabelled || own.some(({ byRules }) => !byRules)))
    return { missed_drop, state: "verified" };
  const best = strongest([{ source: "audit", stale: [], traces: own }, ...evidence.map(sourceOf)], needed);
  if (!best) return { missed_drop, state: "unknown", let_through: through.pass + through.defer };
  const risk: MeasuredRisk = {
    source: best.source,
    verified_traces: best.traces.filter(({ byRules }) => !byRules).length,
    passed: groupRisk(best.traces, "pass", unverified("pass")),
    deferred: groupRisk(best.traces, "defer", unverified("defer")),
  };
  // Whatever was measured, it was not of traces that the judge failed and could not veto.
  const hasDoubted = cases.some(({ trials }) =>
    trials.some((trace) => isKept(trace) && !trace.truth && isDoubted(trace)),
  );
  const changed = [...new Set([...best.stale, ...(hasDoubted ? [JUDGE_STANDING] : [])])];
  if (changed.length > 0) return { missed_drop, state: "stale", changed, ...risk };
  return { missed_drop, state: "measured", ...risk };
}

/** For each case, how many of its traces got this decision with no truth to check it. */
function unverifiedByCase(cases: CaseResults[], wanted: Decision): number[] {
  return cases.map(({ trials }) =>
    countWhere(trials, ({ decision, truth }) => decision === wanted && !truth),
  );
}

function verifiedInRun(cases: CaseResults[]): Verified[] {
  const own: Verified[] = [];
  for (const { id, trials } of cases) for (const trace of trials) addVerified(own, id, trace);
  return own;
}

/**
 * The share of this run's traces that are truly good, where L3 audited some. Each kind of decision is corrected by its
 * own audited traces. The audit draws no rejection, so those go by the baseline's, or else could all be wrong.
 */
export function correctedPassRate(
  cases: CaseResults[],
  evidence: RiskEvidence[],
): GateResult["corrected_pass_rate"] {
  if (
    !cases.some(({ trials }) =>
      trials.some(({ truth }) => truth && truth.probability > 0 && truth.probability < 1),
    )
  )
    return undefined;
  const sources = [
    verifiedInRun(cases),
    ...evidence.filter(({ stale }) => stale.length === 0).map((each) => sourceOf(each).traces),
  ];
  const parts = (["pass", "defer", "reject"] as const).map((decision) => {
    const byCase = unverifiedByCase(cases, decision);
    const alike = sources.map((traces) =>
      traces.filter(({ early, byRules }) => early === decision && !byRules),
    );
    const seen = alike.find(({ length }) => length > 0) ?? [];
    const good = rate(seen, ({ bad }) => !bad)?.estimate ?? { pass: 1, defer: 0.5, reject: 0 }[decision];
    const [size, most] = [sum(byCase), (share: number): number => predicted(seen, share, byCase, TAIL)];
    return {
      good: size * good,
      up: size * Math.max(0, most(good) - good),
      down: size * Math.max(0, most(1 - good) - (1 - good)),
    };
  });
  const traces = cases.flatMap(({ trials }) => trials.filter((trace) => !isError(trace)));
  const estimate =
    (countWhere(traces, ({ truth }) => truth?.good === true) + sum(parts.map(({ good }) => good))) /
    traces.length;
  const reach = (side: "up" | "down"): number =>
    Math.hypot(...parts.map((part) => part[side])) / traces.length;
  return { estimate, low: Math.max(0, estimate - reach("down")), high: Math.min(1, estimate + reach("up")) };
}

/** The trials of a case may all stand or fall together, so sizes count cases: Kish's effective number. */
function effectiveCases(weights: number[]): number {
  return sum(weights) ** 2 / (sum(weights.map((weight) => weight ** 2)) || 1);
}

/**
 * How many independent cases the traces are worth. A review queue favours some kinds of trace, and may hold none of
 * the others. So labels are worth no more than the random draws among them, however many there are.
 */
function sizeOf(traces: Verified[]): number {
  return Math.min(effectiveCases(casesBehind(traces)), sum(traces.map(({ worth }) => worth ?? Infinity)));
}

/** Labels come from several queues. Within a group, a label weighs what it is worth, whatever share its queue drew. */
function membersOf(traces: Verified[], group: Group): Verified[] {
  return traces
    .filter(({ early }) => early === group)
    .map((trace) => (trace.worth === undefined ? trace : { ...trace, weight: trace.worth }));
}

function casesBehind(traces: Verified[]): number[] {
  return [...groupBy(traces, ({ caseId }) => caseId).values()].map(weightOf);
}

/** A bound on the share among this run's unverified traces of something that has a `share` among those `seen`. */
function predicted(seen: Verified[], share: number, unverified: number[], level: number): number {
  const size = sizeOf(seen);
  return predictedShare(share * size, size, effectiveCases(unverified), level);
}

function addVerified(
  into: Verified[],
  caseId: string,
  { early, truth, worth }: Omit<RiskEvidence["traces"][number], "case_id">,
): void {
  if (!early || !truth || truth.probability <= 0) return;
  const byRules = early.tier === "L1" && early.decision === "reject";
  into.push({
    caseId,
    early: early.decision,
    byRules,
    bad: !truth.good,
    weight: 1 / truth.probability,
    worth,
  });
}

function sourceOf({ source, stale, traces }: RiskEvidence): Source {
  const verified: Verified[] = [];
  for (const trace of traces) addVerified(verified, trace.case_id, trace);
  return { source, stale, traces: verified };
}

/** The first fresh source that speaks of the early passes, if there are any, or labels that say more; then a stale one. */
function strongest(sources: Source[], needed: Group[]): Source | undefined {
  for (const group of needed.length > 0 ? needed : GROUPS) {
    const able = sources.filter(({ traces }) => traces.some(({ early }) => early === group));
    const fresh = able.filter(({ stale }) => stale.length === 0);
    const labels = fresh.find(({ source }) => source === "labels");
    const other = fresh.find((each) => each !== labels);
    if (labels && other)
      return needed.some((each) => showsMoreBad(labels, other, each)) || coversMore(labels, other, group)
        ? labels
        : other;
    if (able.length > 0) return fresh[0] ?? able[0];
  }
  return undefined;
}

/** People see faults that L3 does not, so the two are never pooled. This asks whether the labels clearly saw more. */
function showsMoreBad(labels: Source, other: Source, group: Group): boolean {
  const good = rate(membersOf(labels.traces, group), ({ bad }) => !bad);
  const bad = rate(membersOf(other.traces, group), (trace) => trace.bad);
  return good !== null && bad !== null && 1 - good.upper > bad.estimate;
}

/** An audit is of this very agent, so more labels of an earlier one do not replace it. */
function coversMore(labels: Source, other: Source, group: Group): boolean {
  const size = ({ traces }: Source): number => sizeOf(membersOf(traces, group));
  return other.source !== "audit" && size(labels) >= size(other);
}

function groupRisk(traces: Verified[], group: Group, unverified: number[]): GroupRisk {
  const let_through = sum(unverified);
  const inGroup = ({ early }: Verified): boolean => early === group;
  const members = membersOf(traces, group);
  const sampled = traces.filter(inGroup);
  const bad = traces.filter((trace) => trace.bad);
  const amongThrough = rate(members, (trace) => trace.bad);
  // With none of the group verified, "0 of the bad were let through" would only say that nobody looked.
  const amongBad = amongThrough || let_through === 0 ? rate(bad, inGroup) : null;
  if (amongThrough && amongBad && sampled.some(({ weight }) => weight > 1)) {
    // A bad trace that a sample missed would weigh more than those seen, so the group's own bound carries over.
    const most = amongThrough.upper * weightOf(sampled);
    amongBad.upper = Math.max(
      amongBad.upper,
      most / (most + weightOf(bad.filter((trace) => !inGroup(trace)))),
    );
  }
  const bad_at_most = amongThrough
    ? Math.ceil(let_through * predicted(members, amongThrough.estimate, unverified, 2 * TAIL) - SLACK) || 0
    : undefined;
  return { let_through, bad_among_let_through: amongThrough, let_through_among_bad: amongBad, bad_at_most };
}

const weightOf = (traces: Verified[]): number => sum(traces.map(({ weight }) => weight));

function rate(traces: Verified[], counted: (trace: Verified) => boolean): Rate | null {
  if (traces.length === 0) return null;
  const weights = casesBehind(traces);
  const effective = sizeOf(traces);
  const estimate = weightOf(traces.filter(counted)) / sum(weights);
  return {
    estimate,
    upper: upperBound(estimate * effective, effective),
    traces: traces.length,
    cases: weights.length,
  };
}

/** The limit is on early passes. Where there are some, a risk that is not known does not meet it. */
export function checkRisk(risk: FalsePass, limit: number | undefined, cases: CaseResults[]): GateReason[] {
  const passesEarly = ({ decision, truth }: Observation): boolean => decision === "pass" && !truth;
  if (limit === undefined || !cases.some(({ trials }) => trials.some(passesEarly))) return [];
  const found = risk.state === "measured" ? risk.passed.bad_among_let_through : null;
  if (!found)
    return [{ ...ERROR, code: "false_pass_unknown", stale: risk.state === "stale" ? risk.changed : [] }];
  return found.upper <= limit
    ? []
    : [{ verdict: "block", code: "false_pass_limit", rate: found, most: limit, cases: [] }];
}
