import type { Observation } from "../domain/decision.js";
import type { Measures, Metric } from "../domain/metric.js";
import type { Paired } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import type { GateInput } from "./input.js";
import { type CaseTrials, isError, isPassed, isRejected, scenarioOf } from "./trials.js";

/** One case's values of a metric. */
export interface Sample extends Paired {
  of: CaseTrials;
  /** Only where a trial is an error: the candidate's values if every error went well, and if none did. */
  unsure?: { best: number[]; worst: number[] };
}

/** A metric's values, on the cases for which this run has any. */
export interface Series extends Pick<Metric, "kind" | "name" | "unit"> {
  samples: Sample[];
  tested: boolean;
  lowerIsBetter?: boolean;
}

type Value = (trace: Observation) => number | undefined;

export const MEASURES = [
  "turns",
  "tool_calls",
  "repeated_calls",
  "tool_errors",
  "tokens",
  "cost",
  "seconds",
] as const satisfies (keyof Measures)[];

/** Every metric of a run, the primary one first. `cases` all have traces. */
export function seriesOf(cases: CaseTrials[], input: GateInput): Series[] {
  const kept = cases.map((each) => decided(each, (trace) => !isRejected(trace)));
  const deferred = ({ decision }: Observation): boolean => decision === "defer";
  const defers = cases.some(({ baseline, trials }) => baseline.some(deferred) || trials.some(deferred));
  const name = input.canPass && !defers && !kept.some(({ unsure }) => unsure) ? "passed" : "not rejected";
  const all: Series[] = [
    { kind: "primary", name, unit: "share", samples: kept, tested: true },
    ...(input.canPass && defers ? passed(cases) : []),
    handover(cases),
    ...dimensions(cases, input),
    ...slices("scenario", kept, ({ of }) => scenarioOf(of.of)),
    ...slices("tool", kept, ({ of }) => toolsOf(of)),
    ...measures(cases),
  ];
  return all.filter(({ samples }) => samples.length > 0);
}

/** A share passed that was already nothing cannot fall, so it is no evidence and is not tested. */
function passed(cases: CaseTrials[]): Series[] {
  const samples = cases.map((each) => decided(each, isPassed));
  const tested = cases.some(({ baseline }) => baseline.some(isPassed));
  return [{ kind: "passed", name: "passed", unit: "share", samples, tested }];
}

function handover(cases: CaseTrials[]): Series {
  const watched = cases.filter(({ trials }) => trials.some(({ handed_over }) => handed_over !== undefined));
  const samples = valued(watched, ({ handed_over }) =>
    handed_over === undefined ? undefined : +handed_over,
  );
  return { kind: "handover", name: "handed over", unit: "share", samples, tested: true, lowerIsBetter: true };
}

function dimensions(cases: CaseTrials[], { lowerIsBetter = [], advisoryJudge }: GateInput): Series[] {
  const names = new Set<string>();
  for (const { trials } of cases)
    for (const trace of trials) for (const name in trace.dimensions) names.add(name);
  return [...names].map((name) => ({
    kind: "dimension",
    name,
    unit: "score",
    samples: valued(cases, (trace) => (trace.unproven?.includes(name) ? undefined : trace.dimensions[name])),
    tested: !advisoryJudge,
    lowerIsBetter: lowerIsBetter.includes(name),
  }));
}

function measures(cases: CaseTrials[]): Series[] {
  const measured = cases.filter(({ trials }) => trials.some((trace) => trace.measures));
  return MEASURES.map((name) => {
    const samples = valued(measured, (trace) => trace.measures?.[name]);
    return { kind: "measure", name, unit: "amount", samples, tested: false, lowerIsBetter: true };
  });
}

/** A scenario that holds every case is the primary metric again, and testing it twice would waste alpha. */
function slices(
  kind: "scenario" | "tool",
  all: Sample[],
  names: (sample: Sample) => Iterable<string>,
): Series[] {
  const pairs = all.flatMap((sample) => [...names(sample)].map((name) => ({ name, sample })));
  return [...groupBy(pairs, ({ name }) => name)]
    .map(([name, group]) => [name, group.map(({ sample }) => sample)] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, samples]) => {
      const tested = kind === "scenario" && samples.length < all.length;
      return { kind, name, unit: "share", samples, tested };
    });
}

/** The tools that a case expects or, failing those, the ones that either side called. */
function toolsOf({ of, baseline, trials }: CaseTrials): Iterable<string> {
  if (of.tools.length > 0) return new Set(of.tools);
  if (!trials.some(({ tools }) => tools)) return [];
  const called = new Set<string>();
  for (const trace of baseline.concat(trials)) for (const tool of trace.tools ?? []) called.add(tool);
  return called;
}

function decided(of: CaseTrials, good: (trace: Observation) => boolean): Sample {
  const value = (trace: Observation): number => +good(trace);
  const sample = { of, baseline: of.baseline.map(value), candidate: of.trials.map(value) };
  if (!of.trials.some(isError)) return sample;
  const errorsAs = (guess: number): number[] =>
    of.trials.map((trace) => (isError(trace) ? guess : value(trace)));
  return { ...sample, unsure: { best: errorsAs(1), worst: errorsAs(0) } };
}

function valued(cases: CaseTrials[], value: Value): Sample[] {
  const samples: Sample[] = [];
  for (const of of cases) {
    const candidate = valuesOf(of.trials, value);
    if (candidate.length > 0) samples.push({ of, baseline: valuesOf(of.baseline, value), candidate });
  }
  return samples;
}

/** The type is checked because a dimension may be named `constructor`, which every object answers to. */
function valuesOf(traces: Observation[], value: Value): number[] {
  const values = traces.map(value);
  return values.every(isNumber) ? values : values.filter(isNumber);
}

const isNumber = (value: unknown): value is number => typeof value === "number";
