import type { CaseResults } from "../domain/decision.js";
import { type Assessment, awaitsApproval, type GateNote, type GateReason } from "../domain/gate.js";
import { type FalsePass, type GateResult, VERDICTS, type Verdict } from "../domain/result.js";
import type { Shard } from "../domain/run.js";
import { type CaseRule, caseRules, checkCases, everyCaseCrashed, isSuspect } from "./case-rules.js";
import { addReadings, againstBaseline, type ComparedMetric, type Look, shownMetrics } from "./comparison.js";
import { withCorrections } from "./corrected.js";
import { missedDrop, noDrop, openDrops, significantDrops, unsettled } from "./drops.js";
import { type EarlyStop, earlyStop } from "./early-stop.js";
import { missingBaseline, missingTraces, withMisquotesAsErrors } from "./evidence.js";
import { checkFloors } from "./floors.js";
import { againstHistory, historyNotes, recentDays, weakHistory } from "./history.js";
import type { GateInput, PatrolInput } from "./input.js";
import { checkLimits } from "./limits.js";
import { levelsAt, reachedBy } from "./looks.js";
import { comparisonNotes, metricNotes, newCheckFailures, toleratedErrors } from "./notes.js";
import { checkRisk, correctedPassRate, falsePassRisk } from "./risk.js";
import { measureAll, type Series } from "./series.js";
import { cannotSee, sightOf, trueDrop } from "./sight.js";
import { toolUse } from "./tool-use.js";
import { changedCases, countDecisions, disagrees, passRates, wasRun } from "./trials.js";

/** The verdict on a run, a pair of tables or a sample of production, from its results alone. */
export function gate(input: GateInput): Assessment {
  const found = assess(input);
  const excused = found.verdict === "block" ? withMisquotesAsErrors(input) : undefined;
  const without = excused && assess(excused);
  return without && without.verdict !== "block" ? { ...without, counts: found.counts } : found;
}

/** The parts of a verdict that depend on what the run is compared with: pinned trials, or earlier runs. */
interface Reference {
  compare: (series: Series) => ComparedMetric;
  /** Why it gives no verdict. `floored`: a floor was checked, and can gate alone. */
  gaps: (metrics: ComparedMetric[], floored: boolean) => GateReason[];
  notes: (metrics: ComparedMetric[], verdict: Verdict, isComplete: boolean) => GateNote[];
  patrol?: GateResult["patrol"];
}

function assess(input: GateInput): Assessment {
  const { cases, policy } = input;
  const stop = earlyStop(input);
  const isDue = (each: CaseResults): boolean => !each.quarantine && (!stop || wasRun(each));
  const due = cases.filter(isDue);
  const decided = input.decided ?? cases;
  const run = due.filter(wasRun);
  const rules = caseRules(input);
  const look = lookAt(run, rules, input, stop);
  const reference = input.patrol ? history(run, input.patrol, look) : baseline(due, run, input, look);
  const metrics = addReadings(measureAll(run, input).map(reference.compare), look);
  const sight = sightOf(
    input.badPinned,
    metrics.some(({ kind, tested }) => kind === "passed" && tested),
  );
  const missed = trueDrop(missedDrop(metrics, input), sight);
  const risk: FalsePass = {
    ...falsePassRisk(run, input.riskEvidence, missed),
    ...(sight && { catches: sight }),
  };
  const blind = cannotSee(sight) ? [sight] : [];

  const faults = checkCases(rules, run);
  const drops = significantDrops(metrics, input);
  const given = input.reasons;
  const gaps = missingTraces(due, input);
  const floors = stop ? [] : checkFloors(decided.filter(isDue), metrics, input, gaps.length === 0);
  const reasons: GateReason[] = [
    // Where every case crashes, that is the news, and the drop only follows from it.
    ...(everyCaseCrashed(run) ? [...faults.reasons, ...drops] : [...drops, ...faults.reasons]),
    ...given,
    ...gaps,
    ...reference.gaps(metrics, stop ? Boolean(policy.floors) : floors.length > 0),
    ...(input.claimsRulesOnly ? [] : blind).map(
      (sight): GateReason => ({ verdict: "inconclusive", code: "cannot_see", sight, cases: [] }),
    ),
    ...noDrop(metrics, input),
    ...floors,
    ...(stop ? [] : checkLimits(metrics, run, input)),
    ...checkRisk(risk, policy.max_false_pass, run),
    ...openDrops(metrics, input, look),
    ...unsettled(metrics, run, input),
  ];
  const ruling = input.shard
    ? shardRuling([...given, ...gaps], input.shard)
    : gravest(withCorrections(reasons, run, input.corrected), input);
  return {
    ...ruling,
    counts: countDecisions(decided),
    ...passRates(decided.filter(isDue).filter(wasRun), input.canPass),
    corrected_pass_rate: correctedPassRate(run, input.riskEvidence),
    rounds: input.looks.rounds && { run: reachedBy(run).trials, most: input.looks.rounds.last },
    metrics: shownMetrics(metrics, gaps.length === 0),
    false_pass: risk,
    tool_use: toolUse(run),
    changes: changedCases(input, faults.reasons).filter(
      ({ candidate }) => !input.patrol || candidate.kept < candidate.trials,
    ),
    cases_used: run.length,
    cases_total: cases.length,
    stopped_early: stop !== undefined,
    notes: [...faults.notes, ...reference.notes(metrics, ruling.verdict, gaps.length === 0)],
    warnings: [
      ...newCheckFailures(run, input, ruling.reasons),
      ...(input.claimsRulesOnly && ruling.verdict !== "block" ? blind : []).map(
        (sight): GateNote => ({ code: "rules_cannot_see", sight }),
      ),
    ],
    ...(reference.patrol && { patrol: reference.patrol }),
  };
}

function baseline(due: CaseResults[], run: CaseResults[], input: GateInput, look: Look): Reference {
  return {
    compare: (series) => againstBaseline(series, look),
    gaps: (_, floored) => missingBaseline(due, input, floored),
    notes: (metrics, verdict) => [
      ...comparisonNotes(run, input, look),
      ...(verdict === "error"
        ? []
        : [...toleratedErrors(run), ...metricNotes(metrics, input.policy, verdict)]),
    ],
  };
}

function history(run: CaseResults[], patrol: PatrolInput, look: Look): Reference {
  const recent = recentDays(patrol);
  return {
    compare: (series) => againstHistory(series, look, recent),
    gaps: (metrics) => weakHistory(metrics, recent, patrol.restart),
    notes: (metrics, _, isComplete) => [
      ...historyNotes(metrics, recent, patrol),
      ...(isComplete ? toleratedErrors(run) : []),
    ],
    patrol: { sample: patrol.sample, population: patrol.population, runs: recent.days.length },
  };
}

function lookAt(run: CaseResults[], rules: CaseRule[], input: GateInput, stop: EarlyStop | undefined): Look {
  const { looks, policy } = input;
  const reached = reachedBy(run);
  return {
    levels: levelsAt(policy.alpha, looks, reached),
    minDrop: policy.min_drop,

    confirmed: new Set(reached.further || looks.rounds ? [] : fairlyConfirmed(run, rules)),
    stop,
  };
}

/**
 * The cases whose confirming trials were run whichever side did worse. Where a budget ran out, suspect cases
 * went first because the candidate failed them, and their trials would bias the test.
 */
function fairlyConfirmed(run: CaseResults[], rules: CaseRule[]): CaseResults[] {
  const due = run.filter(disagrees);
  const confirmed = due.filter(({ confirming }) => confirming.length > 0);
  if (confirmed.length === due.length) return confirmed;
  return confirmed.filter((each) => !each.must_pass && !isSuspect(rules, each));
}

type Ruling = Pick<Assessment, "verdict" | "exit_code" | "reasons" | "overridden_by">;

/** The gravest reason gives the verdict. With no reason at all there is none to give, which is a bug. */
function gravest(found: GateReason[], stage: Pick<GateInput, "onInconclusive" | "override">): Ruling {
  const verdict = VERDICTS.find((each) => found.some((reason) => reason.verdict === each));
  if (!verdict) throw new Error("A verdict needs at least one reason.");
  const shown: Verdict[] = verdict === "block" ? ["block", "error"] : [verdict];
  const reasons = shown.flatMap((each) => found.filter((reason) => reason.verdict === each));
  if (verdict === "error") return { verdict, reasons, exit_code: 2 };
  const fails = verdict === "block" || (verdict === "inconclusive" && stage.onInconclusive === "fail");
  if (!fails) return { verdict, reasons, exit_code: 0 };
  const mayOverride = !reasons.some((reason) => reason.verdict === "error" || awaitsApproval(reason));
  return stage.override && mayOverride
    ? { verdict, reasons, exit_code: 0, overridden_by: stage.override }
    : { verdict, reasons, exit_code: 1 };
}

/** A shard fails only where its evidence is missing, which no merge could make up for. */
function shardRuling(found: GateReason[], shard: Shard): Ruling {
  const errors = found.filter(({ verdict }) => verdict === "error");
  return gravest([...errors, { verdict: "inconclusive", code: "shard", shard, cases: [] }], {
    onInconclusive: "warn",
  });
}
