import type { CaseResults } from "../domain/decision.js";
import type { GateNote, GatePolicy, GateReason } from "../domain/gate.js";
import type { ChangedMetric } from "../domain/metric.js";
import type { Verdict } from "../domain/result.js";
import { meanOf, sum } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import type { ComparedMetric } from "./comparison.js";
import { rejectedUncompared } from "./drops.js";
import type { GateInput } from "./input.js";
import {
  errorCount,
  everyTrial,
  failedChecks,
  failsCheck,
  ids,
  isCompared,
  isKept,
  isPassed,
  shareWhere,
} from "./trials.js";

/** A smaller shift than this in every scenario's share cannot move a rate by much. */
const LEAST_SHIFT = 0.005;

/** What a reader should know about how a run was compared with its baseline. `run` is the cases that count. */
export function comparisonNotes(run: CaseResults[], input: GateInput, stopped: boolean): GateNote[] {
  const { cases, removed, baseline } = input;
  const listed = (
    code: "rejected_uncompared" | "new" | "changed" | "removed" | "quarantined",
    found: { id: string }[],
  ): GateNote[] => (found.length > 0 ? [{ code, names: ids(found) }] : []);
  return [
    ...listed("rejected_uncompared", rejectedUncompared(input)),
    ...(stopped ? [{ code: "stopped_early" } as const] : [...confirmingRuns(run), ...changedMix(run, input)]),
    ...listed("new", baseline === "compared" ? run.filter((each) => !isCompared(each) && !each.changed) : []),
    ...listed(
      "changed",
      cases.filter(({ changed }) => changed),
    ),
    ...listed("removed", removed),
    ...listed(
      "quarantined",
      cases.filter(({ quarantine }) => quarantine),
    ),
  ];
}

function confirmingRuns(run: CaseResults[]): GateNote[] {
  const runs = run.map(({ confirming }) => confirming.length).filter((each) => each > 0);
  return runs.length > 0 ? [{ code: "confirmed", runs: sum(runs), cases: runs.length }] : [];
}

/** Where the two sides have different mixes of scenarios: this run's rate, and what it would be at the baseline's mix. */
function changedMix(run: CaseResults[], input: GateInput): GateNote[] {
  const compared = run.filter(isCompared).length;
  if (compared === 0 || (compared === run.length && input.removed.length === 0)) return [];
  const pinned = [...run.filter((each) => isCompared(each) || each.changed), ...input.removed];
  const before = groupBy(pinned, ({ scenario }) => scenario);
  const now = groupBy(run, ({ scenario }) => scenario);
  const shift = (name: string | undefined): number =>
    Math.abs((now.get(name)?.length ?? 0) / run.length - (before.get(name)?.length ?? 0) / pinned.length);
  if (![...before.keys(), ...now.keys()].some((name) => shift(name) >= LEAST_SHIFT)) return [];
  const rateIn = (cases: CaseResults[]): number =>
    meanOf(cases, ({ trials }) => shareWhere(trials, input.canPass ? isPassed : isKept));
  const shared = [...before].flatMap(([name, { length }]) => {
    const cases = now.get(name);
    return cases ? [{ weight: length, rate: rateIn(cases) }] : [];
  });
  const reweighted =
    sum(shared.map(({ weight, rate }) => weight * rate)) / sum(shared.map(({ weight }) => weight));
  return [{ code: "mix_differs", rate: rateIn(run), reweighted, compared }];
}

/** Each check that fails now and never did in the baseline, unless a block already rests on all of its cases. */
export function newCheckFailures(run: CaseResults[], input: GateInput, reasons: GateReason[]): GateNote[] {
  if (!run.some(({ baseline }) => baseline.length > 0)) return [];
  const [now, known] = [new Set<string>(), new Set<string>()];

  for (const { baseline } of [...input.cases, ...input.removed]) failedChecks(baseline, known);
  const blamed = new Set(reasons.flatMap(({ verdict, cases }) => (verdict === "block" ? cases : [])));
  for (const reason of reasons) if (reason.code === "hard_error") known.add(reason.check);
  for (const each of run) if (!blamed.has(each.id) && !each.changed) failedChecks(everyTrial(each), now);
  const lacking = run.flatMap(({ trials }) =>
    trials.flatMap(({ signals = [] }) => signals.filter(({ not_pinned }) => not_pinned)),
  );
  const note =
    (code: "new_check_failure" | "check_not_pinned") =>
    (check: string): GateNote => ({
      code,
      check,
      names: ids(run.filter((each) => everyTrial(each).some(failsCheck(check)))),
    });
  return [
    ...[...now].filter((check) => !known.has(check)).map(note("new_check_failure")),
    ...[...new Set(lacking.map(({ name }) => name))].map(note("check_not_pinned")),
  ];
}

export function toleratedErrors(run: CaseResults[]): GateNote[] {
  const errors = errorCount(run);
  return errors > 0 ? [{ code: "tolerated_errors", errors }] : [];
}

export function metricNotes(
  metrics: ComparedMetric[],
  { min_drop }: GatePolicy,
  verdict: Verdict,
): GateNote[] {
  return metrics.flatMap(({ kind, tested, significant, broken, isExcused, metric }): GateNote[] => {
    const reading = metric.comparison?.reading;
    if (!reading) return [];
    if (kind === "passed" && !tested) return [{ code: "passed_not_tested" }];
    if (isExcused) return [{ code: "fell_by_fixes", metric: metric as ChangedMetric }];
    if ((significant || broken) && reading !== "worse" && min_drop > 0)
      return [{ code: "within_min_drop", metric: metric as ChangedMetric }];
    return kind === "primary" && reading === "better" && verdict === "pass" ? [{ code: "better" }] : [];
  });
}
