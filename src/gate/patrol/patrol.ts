import type { GateResult } from "../../domain/result.js";
import { sum } from "../../stats/paired.js";
import { count, named } from "../../text/phrases.js";
import { levelsOf } from "../alpha.js";
import { changesOf } from "../changes.js";
import { type ComparedMetric, type Look, metricsOf, missedDrop, tested } from "../comparison.js";
import { missingTraces } from "../evidence.js";
import { checkFloors } from "../floors.js";
import type { GateInput } from "../input.js";
import { checkLimits } from "../limits.js";
import { toleratedErrors } from "../notes.js";
import { countsOf, ratesOf } from "../rates.js";
import { checkRisk, falsePassOf } from "../risk.js";
import { seriesOf } from "../series.js";
import { trialsOf, wasRun } from "../trials.js";
import { ruling } from "../verdict.js";
import { historyGrounds } from "./grounds.js";
import { type Day, type Reference, type Restart, referenceOf } from "./reference.js";
import { rowAgainst } from "./rows.js";

export interface PatrolInput {
  /** The fingerprint of the sampled traces, each of which is a case of the gate's input. */
  sample: string;
  /** How many traces they were drawn from. */
  population: number;
  /** Oldest first. */
  history: readonly Day[];
  restart?: Restart;
  window: number;
}

/** The verdict on a sample of production, which has no pinned cases and so is compared with earlier samples. */
export function patrolGate(input: GateInput, patrol: PatrolInput): GateResult {
  const { policy, looks } = input;
  const all = input.cases.map((each) => trialsOf(each, input));
  const run = all.filter(wasRun);
  const reference = referenceOf(patrol.history, patrol.sample, patrol.window);
  const look: Look = {
    levels: levelsOf(policy.alpha, looks),
    minDrop: policy.min_drop,
    confirmed: new Set(),
  };
  const rows = tested(
    seriesOf(run, input).map((series) => rowAgainst(reference.days, series, look)),
    look,
  );
  const risk = falsePassOf(run, input.riskEvidence, missedDrop(rows));
  const gaps = missingTraces(all, input);
  const grounds = [
    ...historyGrounds(rows, reference, input, patrol.restart),
    ...input.reasons,
    ...gaps,
    ...checkFloors(all, rows, input, gaps.length === 0),
    ...checkLimits(rows, policy),
    ...checkRisk(risk, policy.max_false_pass, run),
  ];
  const decided = ruling(grounds, input);
  return {
    ...decided,
    counts: countsOf(all),
    ...ratesOf(run, input.canPass),
    metrics: metricsOf(rows, gaps),
    false_pass: risk,
    changes: changesOf(all, input).filter(({ candidate }) => candidate.kept < candidate.trials),
    cases_used: run.length,
    cases_total: all.length,
    stopped_early: false,
    notes: [...notesOn(rows, reference, patrol), ...(gaps.length > 0 ? [] : toleratedErrors(run))],
    patrol: { sample: patrol.sample, population: patrol.population, runs: reference.days.length },
  };
}

function notesOn(
  rows: ComparedMetric[],
  { days, alerted }: Reference,
  { history, sample }: PatrolInput,
): string[] {
  const notes: string[] = [];
  if (history.some((day) => day.sample === sample)) {
    notes.push("An earlier run had these same traces, and they count once. Check that the export is fresh.");
  }
  if (days.length === 0) return notes;
  const traces = sum(days.flatMap(({ scenarios }) => scenarios.map((tally) => tally.traces)));
  notes.push(
    `The baseline is ${count(traces, "trace")} of ${count(days.length, "earlier run")}, reweighted to this sample's mix of scenarios.`,
  );
  if (days.some(({ verdict }) => verdict === "block")) {
    notes.push(
      `${alerted} of those runs blocked. Too few others are left, so their level is now the baseline.`,
    );
  } else if (alerted > 0) notes.push(`It leaves out ${count(alerted, "recent run")} that blocked.`);
  const added = rows.filter(({ metric }) => metric.kind === "scenario" && !metric.comparison);
  if (added.length > 0) {
    notes.push(`New scenarios, and not compared: ${named(added.map(({ metric }) => metric.name))}.`);
  }
  return notes;
}
