import type { GateResult, Reason } from "../domain/result.js";
import { levelsOf } from "./alpha.js";
import { type CaseRule, caseRules, checkCases, isSuspect, isTotalCrash } from "./case-rules.js";
import { changesOf } from "./changes.js";
import { compareSeries, type Look, metricsOf, missedDrop } from "./comparison.js";
import { noDrop, openDrops, significantDrops } from "./drops.js";
import { type EarlyStop, earlyStopOf } from "./early-stop.js";
import { missingBaseline, missingTraces } from "./evidence.js";
import { checkFloors } from "./floors.js";
import type { GateInput } from "./input.js";
import { checkLimits } from "./limits.js";
import { withMisquotesAsErrors } from "./misquotes.js";
import { notesOf } from "./notes.js";
import { countsOf, ratesOf } from "./rates.js";
import { checkRisk, falsePassOf } from "./risk.js";
import { seriesOf } from "./series.js";
import { type CaseTrials, disagrees, trialsOf, wasRun } from "./trials.js";
import { ruling, shardRuling } from "./verdict.js";

/** The verdict on a run, from its observations alone. */
export function gate(input: GateInput): GateResult {
  const result = verdictOn(input);
  const excused = result.verdict === "block" ? withMisquotesAsErrors(input) : undefined;
  const without = excused && verdictOn(excused);
  return without && without.verdict !== "block" ? { ...without, counts: result.counts } : result;
}

function verdictOn(input: GateInput): GateResult {
  const all = input.cases.map((each) => trialsOf(each, input));
  const stop = earlyStopOf(input);
  const due = all.filter((each) => !each.of.quarantine && (!stop || wasRun(each)));
  const run = due.filter(wasRun);
  const rules = caseRules(input);
  const look = lookAt(run, rules, input, stop);
  const rows = compareSeries(seriesOf(run, input), look);
  const risk = falsePassOf(run, input.riskEvidence, missedDrop(rows));
  const faults = checkCases(rules, run);
  const gaps = missingTraces(due, input);
  const floors = stop ? [] : checkFloors(due, rows, input, gaps.length === 0);
  const drops = significantDrops(rows, input, look);
  const grounds: Reason[] = [
    // Where every case crashes, that is the news, and the drop only follows from it.
    ...(isTotalCrash(run) ? [...faults.reasons, ...drops] : [...drops, ...faults.reasons]),
    ...input.reasons,
    ...gaps,
    ...missingBaseline(due, input, stop ? Boolean(input.policy.floors) : floors.length > 0),
    ...(rows[0]?.metric.comparison ? [noDrop(rows[0], input)] : []),
    ...floors,
    ...(stop ? [] : checkLimits(rows, input.policy)),
    ...checkRisk(risk, input.policy.max_false_pass, run),
    ...openDrops(rows, input, look),
  ];
  const decided = input.shard
    ? shardRuling([...input.reasons, ...gaps], input.shard)
    : ruling(grounds, input);
  return {
    ...decided,
    counts: countsOf(all),
    ...ratesOf(run, input.canPass),
    metrics: metricsOf(rows, gaps),
    false_pass: risk,
    changes: changesOf(all, input),
    cases_used: run.length,
    cases_total: input.cases.length,
    stopped_early: stop !== undefined,
    notes: [...faults.notes, ...notesOf(run, rows, input, look, decided.verdict)],
  };
}

function lookAt(run: CaseTrials[], rules: CaseRule[], input: GateInput, stop: EarlyStop | undefined): Look {
  const further = run.some(({ trials }) => trials.some(({ round }) => round === "further"));
  return {
    levels: levelsOf(input.policy.alpha, input.looks, further),
    minDrop: input.policy.min_drop,
    confirmed: new Set(further ? [] : fairlyConfirmed(run, rules)),
    stop,
  };
}

/**
 * The cases whose confirming trials were run whichever side did worse. Where a budget ran out, suspect cases
 * went first because the candidate failed them, and their trials would bias the test.
 */
function fairlyConfirmed(run: CaseTrials[], rules: CaseRule[]): CaseTrials[] {
  const due = run.filter(disagrees);
  const confirmed = due.filter(({ confirming }) => confirming.length > 0);
  if (confirmed.length === due.length) return confirmed;
  return confirmed.filter((each) => !each.of.must_pass && !isSuspect(rules, each));
}
