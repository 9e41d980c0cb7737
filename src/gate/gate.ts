import type { CaseResults } from "../domain/decision.js";
import { type Assessment, awaitsApproval, type GateNote, type GateReason } from "../domain/gate.js";
import { type FalsePass, type GateResult, VERDICTS, type Verdict } from "../domain/result.js";
import type { Shard } from "../domain/run.js";
import { type CaseRule, caseRules, checkCases, everyCaseCrashed, hasFault } from "./case-rules.js";
import { addReadings, againstBaseline, type ComparedMetric, type Look, shownMetrics } from "./comparison.js";
import { withCorrections } from "./corrected.js";
import {
  looksWorse,
  missedDrop,
  noDrop,
  openDrops,
  sightWith,
  significantDrops,
  withSight,
} from "./drops.js";
import { type CaseFindings, testEachCase } from "./each-case.js";
import { missingBaseline, missingTraces, withMisquotesAsErrors } from "./evidence.js";
import { checkFloors } from "./floors.js";
import { againstHistory, historyNotes, recentDays, weakHistory } from "./history.js";
import type { GateInput, PatrolInput } from "./input.js";
import { checkLimits } from "./limits.js";
import { inWholeRounds, levelsAt, reachedBy, roundsLeft } from "./looks.js";
import { comparisonNotes, metricNotes, newCheckFailures, toleratedErrors } from "./notes.js";
import { pathReruns } from "./reruns.js";
import { checkRisk, correctedPassRate, falsePassRisk } from "./risk.js";
import { measureAll, type Series } from "./series.js";
import { cannotSee, trueDrop } from "./sight.js";
import { toolUse } from "./tool-use.js";
import { changedCases, countDecisions, passRates, wasRun } from "./trials.js";
import { actionNotes, behaviourSeries } from "./usual-metrics.js";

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
  gaps: (due: CaseResults[], metrics: ComparedMetric[], floored: boolean) => GateReason[];
  notes: (tested: Tested, verdict: Verdict, isComplete: boolean) => GateNote[];
  patrol?: GateResult["patrol"];
}

/** What the tests and the rules find in the cases that have run. */
interface Tested {
  run: CaseResults[];
  /** The same cases, with only the trials of whole rounds. */
  rounds: CaseResults[];
  reference: Reference;
  metrics: ComparedMetric[];
  blocks: GateReason[];
  /** Why the run may not pass yet. */
  open: GateReason[];
  notes: GateNote[];
  /** The cases that block by themselves. */
  broken: string[];
  /** A block is certain before every case has run, which excuses the others. */
  stop: boolean;
}

function everySeries(cases: CaseResults[], input: GateInput): Series[] {
  return [...measureAll(cases, input), ...behaviourSeries(cases)];
}

function test(input: GateInput): Tested {
  const { cases, policy, looks } = input;
  const reached = reachedBy(cases);
  const run = cases.filter((each) => !each.quarantine && wasRun(each));
  const rounds = inWholeRounds(run, looks, reached);
  const levels = levelsAt(input, reached);
  const look = { levels, minDrop: policy.min_drop, isPartial: looks.early_stop && reached.isPartial };
  const reference = input.patrol ? history(run, input.patrol, look) : baseline(run, rounds, input, look);
  const eachCase = testEachCase(run, levels.cases);
  const read = addReadings(everySeries(run, input).map(reference.compare), eachCase, look);
  const metrics = withSight(read, run, input, look);
  const drops = significantDrops(metrics, input);
  const rules = caseRules(input);
  const faults = checkCases(rules, run);
  const certainRules = rules.filter(({ mustRecur }) => !mustRecur);
  return {
    run,
    rounds,
    reference,
    metrics,
    // Where every case crashes, that is the news, and the drop only follows from it.
    blocks: everyCaseCrashed(run) ? [...faults.reasons, ...drops] : [...drops, ...faults.reasons],
    open: [
      ...openDrops(metrics, input, look),
      ...(roundsLeft(looks, reached.cases, reached.round) > 0 ? looksWorse(metrics) : []),
      ...(looks.confirming ? unconfirmed(eachCase, rules, run) : []),
    ],
    notes: faults.notes,
    broken: [
      ...faults.reasons.flatMap((each) => each.cases),
      ...eachCase.broken.map((each) => each.results.id),
    ],
    stop: look.isPartial && (drops.length > 0 || hasFault(certainRules, run)),
  };
}

/** What the run may have missed. A push claims only that the rules passed, so what they do not catch is a warning there. */
function unseen(
  { run, metrics }: Tested,
  input: GateInput,
): { risk: FalsePass; reasons: GateReason[]; warnings: GateNote[] } {
  const sight = sightWith(metrics, input);
  const seen = missedDrop(metrics);
  const riskOf = (missed: number | undefined): FalsePass =>
    falsePassRisk(run, input.riskEvidence, missed ?? null);
  if (!sight) return { risk: riskOf(seen), reasons: [], warnings: [] };
  const missed = seen === undefined ? undefined : trueDrop(seen, sight);
  if (input.claimsRulesOnly) {
    const { margin } = input.policy;
    const hidesDrop = cannotSee(sight) || ((seen ?? 1) < margin && (missed ?? 1) >= margin);
    return {
      risk: riskOf(seen),
      reasons: [],
      warnings: hidesDrop ? [{ code: "rules_cannot_see", sight }] : [],
    };
  }
  const blind: GateReason = { verdict: "inconclusive", code: "cannot_see", sight, cases: [] };
  return {
    risk: { ...riskOf(missed), catches: sight },
    reasons: cannotSee(sight) ? [blind] : [],
    warnings: [],
  };
}

function assess(input: GateInput): Assessment {
  const { cases, policy, looks, decided = cases } = input;
  const tested = test(input);
  const { run, rounds, reference, metrics, broken, stop } = tested;
  const { risk, ...sight } = unseen(tested, input);
  const isDue = (each: CaseResults): boolean => !each.quarantine && (!stop || wasRun(each));
  const due = cases.filter(isDue);
  const given = input.reasons;
  const gaps = missingTraces(due, input);
  const floors = stop ? [] : checkFloors(decided.filter(isDue), metrics, input, gaps.length === 0);
  const reasons: GateReason[] = [
    ...tested.blocks,
    ...given,
    ...gaps,
    ...reference.gaps(due, metrics, stop ? Boolean(policy.floors) : floors.length > 0),
    ...sight.reasons,
    ...noDrop(metrics, input),
    ...floors,
    ...(stop ? [] : checkLimits(metrics, run, input)),
    ...checkRisk(risk, policy.max_false_pass, run),
    ...tested.open,
  ];
  const ruling = input.shard
    ? shardRuling([...given, ...gaps], input.shard)
    : gravest(withCorrections(withoutSizeBlame(reasons), run, input.corrected), input);
  return {
    ...ruling,
    counts: countDecisions(decided),
    ...passRates(decided.filter(isDue).filter(wasRun), input.canPass),
    corrected_pass_rate: correctedPassRate(rounds, input.riskEvidence),
    rounds: looks.rounds && {
      run: run.reduce((most, { trials }) => Math.max(most, trials.length), 0),
      most: looks.rounds.last,
    },
    metrics: shownMetrics(metrics, gaps.length === 0),
    false_pass: risk,
    tool_use: toolUse(run),
    changes: changedCases(input, broken).filter(
      ({ candidate }) => !input.patrol || candidate.kept < candidate.trials,
    ),
    cases_used: run.length,
    cases_total: cases.length,
    stopped_early: stop,
    notes: [...tested.notes, ...reference.notes(tested, ruling.verdict, gaps.length === 0)],
    warnings: [
      ...newCheckFailures(run, input, ruling.reasons),
      ...(ruling.verdict === "block" ? [] : sight.warnings),
    ],
    ...(reference.patrol && { patrol: reference.patrol }),
  };
}

function baseline(run: CaseResults[], rounds: CaseResults[], input: GateInput, look: Look): Reference {
  const keyOf = ({ kind, label, name }: Series): string =>
    kind === "primary" ? kind : `${kind} ${label} ${name}`;
  const tested =
    rounds === run ? undefined : new Map(everySeries(rounds, input).map((each) => [keyOf(each), each]));
  return {
    compare: (series) => againstBaseline(series, tested ? tested.get(keyOf(series)) : series, look),
    gaps: (due, _, floored) => missingBaseline(due, input, floored),
    notes: ({ metrics, stop }, verdict) => [
      ...comparisonNotes(run, input, stop),
      ...actionNotes(run),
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
    gaps: (_, metrics) => weakHistory(metrics, recent, patrol.restart),
    notes: ({ metrics }, _, isComplete) => [
      ...historyNotes(metrics, recent, patrol),
      ...(isComplete ? toleratedErrors(run) : []),
    ],
    patrol: { sample: patrol.sample, population: patrol.population, runs: recent.days.length },
  };
}

/** A run does not pass while a case that may be broken, or a pinned path, waits for its confirming trials. */
function unconfirmed({ suspects }: CaseFindings, rules: CaseRule[], run: CaseResults[]): GateReason[] {
  const waiting = [...suspects.map(({ results }) => results), ...pathReruns(run, rules)].map(({ id }) => id);
  return waiting.length > 0
    ? [{ verdict: "inconclusive", code: "unsettled", cases: [...new Set(waiting)] }]
    : [];
}

/** No number of trials lets a stage pass that cannot see, or that lacks too many pins. */
export function isBeyondTrials({ code }: GateReason): boolean {
  return code === "cannot_see" || code === "too_few_compared" || code === "unpinned_failures";
}

/** The plan ends such a run at once, so an open drop is no sign that the set is too small. */
function withoutSizeBlame(reasons: GateReason[]): GateReason[] {
  if (!reasons.some(isBeyondTrials)) return reasons;
  return reasons.filter(({ code, failsCheck }) => code !== "drop_not_ruled_out" || failsCheck);
}

type Ruling = Pick<Assessment, "verdict" | "exit_code" | "reasons" | "overridden_by">;

/** The gravest reason gives the verdict. With no reason at all there is none to give, which is a bug. */
function gravest(found: GateReason[], stage: Pick<GateInput, "onInconclusive" | "override">): Ruling {
  const verdict = VERDICTS.find((each) => found.some((reason) => reason.verdict === each));
  if (!verdict) throw new Error("A verdict needs at least one reason.");
  const shown: Verdict[] = verdict === "block" ? ["block", "error"] : [verdict];
  const failingFirst = found.toSorted(
    (a, b) => Number(b.failsCheck ?? false) - Number(a.failsCheck ?? false),
  );
  const reasons = shown.flatMap((each) => failingFirst.filter((reason) => reason.verdict === each));
  if (verdict === "error") return { verdict, reasons, exit_code: 2 };
  const failsUnsure = stage.onInconclusive === "fail" || reasons.some(({ failsCheck }) => failsCheck);
  const fails = verdict === "block" || (verdict === "inconclusive" && failsUnsure);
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
