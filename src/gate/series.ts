import type { CaseResults, Observation } from "../domain/decision.js";
import { MEASURES, METRICS, type MetricSpec, TINY } from "../domain/metric.js";
import { differenceOf, type Paired, sum } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import type { GateInput } from "./input.js";
import {
  checkSignal,
  failedChecks,
  isCompared,
  isError,
  isPassed,
  isRejected,
  isReplayed,
  type Test,
  twinOf,
} from "./trials.js";

/** One case's values of a metric, a value a trial. */
export interface Sample extends Paired {
  results: CaseResults;
  /** Only where a trial is an error: the candidate's values if every error went well, and if none did. */
  unsure?: { best: number[]; worst: number[] };
}

/** A metric's row of the table, with its values on the cases for which this run has any. */
export interface Series extends MetricSpec {
  name: string;
  samples: Sample[];
  /** For a score: a trial's value. */
  score?: Value;
  /** The p-value of a drop, where a trial's value depends on the other trials. Such a metric has no interval. */
  ownTest?: () => number;
}

type Value = (trace: Observation) => number | undefined;

/** An outage or a cap ended it before any rule ran, so its length and cost are not the agent's. */
const wasCutOff: Test = (trace) => isError(trace) && trace.signals?.length === 0;

/** The metrics that a pass rests on: the primary one and, where some traces are left undecided, the share passed. */
export function measureShares(cases: CaseResults[], { canPass }: GateInput): [Series, ...Series[]] {
  const samples = cases.map((each) => decisions(each, (trace) => !isRejected(trace)));
  const deferred = ({ decision }: Observation): boolean => decision === "defer";
  const defers = cases.some(({ baseline, trials }) => baseline.some(deferred) || trials.some(deferred));
  const name = canPass && !defers && !samples.some(({ unsure }) => unsure) ? "passed" : "not rejected";
  return [{ ...METRICS.primary, name, samples }, ...(canPass && defers ? [passed(cases)] : [])];
}

/**
 * Every metric of a run, the primary one first. `cases` all have traces. To test one more value of a trial, give it a row
 * in METRICS and a series here. Its value must not depend on which side the trial is on.
 */
export function measureAll(cases: CaseResults[], input: GateInput): Series[] {
  const shares = measureShares(cases, input);
  const notRejected = shares[0].samples;
  const measured = cases.filter(({ trials }) => trials.some(({ measures }) => measures));
  const handedOver: Value = ({ handed_over }) => (handed_over === undefined ? undefined : +handed_over);
  const all: Series[] = [
    ...shares,
    {
      ...METRICS.handover,
      name: "handed over",
      samples: values(
        cases.filter(({ trials }) => trials.some((trace) => handedOver(trace) !== undefined)),
        handedOver,
      ),
    },
    answered(cases),
    ...dimensions(cases, input),
    ...scores(cases, input),
    ...slices(METRICS.scenario, notRejected, ({ scenario }) => (scenario === undefined ? [] : [scenario])),
    ...checks(cases),
    ...slices(METRICS.tool, notRejected, toolsUsed),
    ...MEASURES.map((name) => ({
      ...METRICS[name],
      name,
      samples: values(measured, (trace) => (wasCutOff(trace) ? undefined : trace.measures?.[name])),
    })),
  ];
  return all.filter(({ samples }) => samples.length > 0);
}

/** A share passed that was already nothing cannot fall, so it is no evidence and is not tested. */
function passed(cases: CaseResults[]): Series {
  const tested = cases.some(({ baseline }) => baseline.some(isPassed));
  return {
    ...METRICS.passed,
    name: "passed",
    tested,
    samples: cases.map((each) => decisions(each, isPassed)),
  };
}

/** Only a pin that noted unsourced facts has noted silence too. Where nobody is silent, there is nothing to test. */
function answered(cases: CaseResults[]): Series {
  // "None" can be the right answer, where the case expects it or a verifier accepts it.
  const isSilent: Test = ({ silent, truth, signals }) =>
    silent === true &&
    !truth?.good &&
    !signals?.some(({ name, passed }) => passed && name === "required_facts");
  const known = cases.filter(
    ({ baseline }) => baseline.length > 0 && baseline.every(({ unsourced }) => unsourced),
  );
  const isTested = known.some(({ baseline, trials }) => trials.some(isSilent) || baseline.some(isSilent));
  // Where the right thing is a call and no words, a rejected trial's words must not count for it.
  const hasAnswer: Value = (trace) => (isError(trace) || isRejected(trace) ? undefined : +!isSilent(trace));
  const samples = isTested ? values(known, hasAnswer) : [];
  return { ...METRICS.answered, name: "answered", samples };
}

function dimensions(cases: CaseResults[], { columns, advisoryJudge }: GateInput): Series[] {
  const names = new Set<string>();
  for (const { trials } of cases)
    for (const trace of trials) for (const name in trace.dimensions) names.add(name);
  return [...names].map((name) => {
    const score: Value = (trace) => (trace.unproven?.includes(name) ? undefined : trace.dimensions[name]);
    return {
      ...(columns ? METRICS.column : METRICS.dimension),
      name,
      score,
      samples: values(cases, score),
      tested: !advisoryJudge,
      better: columns?.lowerIsBetter.includes(name) ? "lower" : "higher",
    };
  });
}

/** A score that only repeats pass or fail is left to the check's own metric, unless the gate is told to hold it. */
function scores(cases: CaseResults[], { scores = [], policy }: GateInput): Series[] {
  return scores.flatMap((name) => {
    const score: Value = (trace) => checkSignal(trace, name)?.score;
    const isOwn: Test = ({ signals }) =>
      signals?.some((each) => each.name === name && each.score !== +each.passed) ?? false;
    const tested = policy.scores?.includes(name) ?? false;
    const isShown =
      tested ||
      policy.floors?.dimensions?.[name] !== undefined ||
      cases.some(({ baseline, trials }) => baseline.some(isOwn) || trials.some(isOwn));
    return isShown ? [{ ...METRICS.score, name, tested, score, samples: values(cases, score) }] : [];
  });
}

/** A check that never fails on either side can show nothing, and would only take a share of alpha. */
function checks(cases: CaseResults[]): Series[] {
  const names = new Set<string>();
  for (const { baseline, trials } of cases) failedChecks(trials, failedChecks(baseline, names));
  return [...names].sort().map((name) => {
    const passes: Value = (trace) => {
      const signal = checkSignal(trace, name);
      return signal && !signal.not_pinned ? +signal.passed : undefined;
    };
    // A check may not apply to a trace, as when no refund was made. In a case where it ever applies, that is no failure.
    const isChecked: Test = (trace) => passes(trace) !== undefined;
    const applies = cases.filter(
      ({ baseline, trials }) => trials.some(isChecked) || baseline.some(isChecked),
    );
    const samples = values(applies, (trace) => passes(trace) ?? (isError(trace) ? undefined : 1));
    return { ...METRICS.check, name, samples };
  });
}

/** A slice that holds every case is the primary metric again, and testing it twice would waste alpha. */
function slices(spec: MetricSpec, all: Sample[], namesOf: (each: CaseResults) => string[]): Series[] {
  const members = all.flatMap((sample) => namesOf(sample.results).map((name) => ({ name, sample })));
  return [...groupBy(members, ({ name }) => name)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, group]) => {
      const tested = spec.tested && group.length < all.length;
      return { ...spec, name, tested, samples: group.map(({ sample }) => sample) };
    });
}

/** The tools that a case expects or, failing those, the ones that either side called. */
function toolsUsed({ tools, baseline, trials }: CaseResults): string[] {
  if (tools.length > 0 || !trials.some((trace) => trace.tools)) return tools;
  const called = new Set<string>();
  for (const trace of baseline.concat(trials)) for (const tool of trace.tools ?? []) called.add(tool);
  return [...called];
}

function decisions(results: CaseResults, good: (trace: Observation) => boolean): Sample {
  const { trials } = results;
  const value = (trace: Observation): number => +good(trace);
  const replayed = isReplayed(results);
  const baseline = replayed ? twinsOf(trials, results) : results.baseline;
  const sample = { results, replayed, baseline: baseline.map(value), candidate: trials.map(value) };
  if (!trials.some(isError)) return sample;
  const errorsAs = (guess: number): number[] =>
    trials.map((trace) => (isError(trace) ? guess : value(trace)));
  return { ...sample, unsure: { best: errorsAs(1), worst: errorsAs(0) } };
}

export function values(cases: CaseResults[], value: Value): Sample[] {
  // The type is checked because a dimension may be named `constructor`, which every object answers to.
  const isNumber = (found: unknown): found is number => typeof found === "number";
  const numbers = (traces: Observation[]): number[] => {
    const found = traces.map(value);
    return found.every(isNumber) ? found : found.filter(isNumber);
  };
  // A pair counts only where both of its trials have a value. With no such pair, the case is compared as a whole.
  const pairedIn = (results: CaseResults): Observation[] =>
    results.trials.filter((trace) => [trace, ...twinsOf([trace], results)].map(value).every(isNumber));
  const samples: Sample[] = [];
  for (const results of cases) {
    const paired = isReplayed(results) ? pairedIn(results) : [];
    const replayed = paired.length > 0;
    const candidate = numbers(replayed ? paired : results.trials);
    if (candidate.length === 0) continue;
    const baseline = numbers(replayed ? twinsOf(paired, results) : results.baseline);
    samples.push({ results, replayed, baseline, candidate });
  }
  return samples;
}

function twinsOf(trials: Observation[], results: CaseResults): Observation[] {
  return trials.map((trace) => twinOf(trace, results) as Observation);
}

/**
 * Whether a score fell only because failures became passes, as when a retry mends them by a longer path. So it is if
 * fewer trials are rejected, and the score held once each rejected trial counts as the lowest.
 */
export function fellByFixes({ score, lowest, samples }: Series): boolean {
  if (!score || lowest === undefined) return false;
  const cases = samples.map(({ results }) => results).filter(isCompared);
  const change = (value: Value): number =>
    sum(values(cases, value).map((pair) => (pair.baseline.length > 0 ? differenceOf(pair) : 0)));
  return (
    change((trace) => +isRejected(trace)) < -TINY &&
    change((trace) => (isRejected(trace) ? lowest : score(trace))) > -TINY
  );
}

export function sampleIds(samples: readonly Sample[]): string[] {
  return samples.map(({ results }) => results.id);
}
