import type { CaseResults, Observation } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import type { FalsePass, GroupRisk, MeasuredRisk, Rate } from "../domain/result.js";
import { upperBound } from "../stats/distributions.js";
import { sum } from "../stats/paired.js";
import { ERROR } from "./evidence.js";
import type { RiskEvidence } from "./input.js";
import { countWhere, isError } from "./trials.js";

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
  const unverified = (group: Group): number =>
    sum(cases.map(({ trials }) => countWhere(trials, ({ decision, truth }) => decision === group && !truth)));
  const through = { pass: unverified("pass"), defer: unverified("defer") };
  const own: Verified[] = [];
  for (const { id, trials } of cases) for (const trace of trials) keepVerified(own, id, trace);
  const needed = GROUPS.filter((group) => through[group] > 0);
  if (needed.length === 0 && cases.some(({ trials }) => trials.some(isError)))
    return { missed_drop, state: "unknown", let_through: 0 };
  if (needed.length === 0 && own.some(({ byRules }) => !byRules)) return { missed_drop, state: "verified" };
  const best = strongest([{ source: "audit", stale: [], traces: own }, ...evidence.map(sourceOf)], needed);
  if (!best) return { missed_drop, state: "unknown", let_through: through.pass + through.defer };
  const risk: MeasuredRisk = {
    source: best.source,
    verified_traces: best.traces.filter(({ byRules }) => !byRules).length,
    passed: groupRisk(best.traces, "pass", through.pass),
    deferred: groupRisk(best.traces, "defer", through.defer),
  };
  if (best.stale.length > 0) return { missed_drop, state: "stale", changed: best.stale, ...risk };
  return { missed_drop, state: "measured", ...risk };
}

function keepVerified(
  into: Verified[],
  caseId: string,
  { early, truth }: Pick<Observation, "early" | "truth">,
): void {
  if (!early || !truth || truth.probability <= 0) return;
  const byRules = early.tier === "L1" && early.decision === "reject";
  into.push({ caseId, early: early.decision, byRules, bad: !truth.good, weight: 1 / truth.probability });
}

function sourceOf({ source, stale, traces }: RiskEvidence): Source {
  const verified: Verified[] = [];
  for (const trace of traces) keepVerified(verified, trace.case_id, trace);
  return { source, stale, traces: verified };
}

/** The first fresh source that speaks of the early passes, if there are any; then a stale one; then any. */
function strongest(sources: Source[], needed: Group[]): Source | undefined {
  for (const group of needed.length > 0 ? needed : GROUPS) {
    const able = sources.filter(({ traces }) => traces.some(({ early }) => early === group));
    if (able.length > 0) return able.find(({ stale }) => stale.length === 0) ?? able[0];
  }
  return undefined;
}

function groupRisk(traces: Verified[], group: Group, let_through: number): GroupRisk {
  const inGroup = ({ early }: Verified): boolean => early === group;
  const members = traces.filter(inGroup);
  const bad = traces.filter((trace) => trace.bad);
  const amongThrough = rate(members, (trace) => trace.bad);
  // With none of the group verified, "0 of the bad were let through" would only say that nobody looked.
  const amongBad = amongThrough || let_through === 0 ? rate(bad, inGroup) : null;
  if (amongThrough && amongBad && members.some(({ weight }) => weight > 1)) {
    // A bad trace that a sample missed would weigh more than those seen, so the group's own bound carries over.
    const most = amongThrough.upper * weightOf(members);
    amongBad.upper = Math.max(
      amongBad.upper,
      most / (most + weightOf(bad.filter((trace) => !inGroup(trace)))),
    );
  }
  return { let_through, bad_among_let_through: amongThrough, let_through_among_bad: amongBad };
}

const weightOf = (traces: Verified[]): number => sum(traces.map(({ weight }) => weight));

/** The trials of a case may all stand or fall together, so the bound counts cases: Kish's effective number. */
function rate(traces: Verified[], counted: (trace: Verified) => boolean): Rate | null {
  if (traces.length === 0) return null;
  const weights = new Map<string, number>();
  for (const { caseId, weight } of traces) weights.set(caseId, (weights.get(caseId) ?? 0) + weight);
  const total = weightOf(traces);
  const effective = total ** 2 / sum([...weights.values()].map((weight) => weight ** 2));
  const estimate = weightOf(traces.filter(counted)) / total;
  return {
    estimate,
    upper: upperBound(estimate * effective, effective),
    traces: traces.length,
    cases: weights.size,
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
