import type { Observation } from "../domain/decision.js";
import { meanOf } from "../stats/paired.js";
import type { GateCase, GateInput } from "./input.js";

/** A case, with its trials sorted by what they may be used for. */
export interface CaseTrials {
  of: GateCase;
  /** Empty where there is nothing to compare with. */
  baseline: Observation[];
  /** The first and the further round. */
  trials: Observation[];
  confirming: Observation[];
}

export const isRejected = ({ decision }: Observation): boolean => decision === "reject";
export const isError = ({ decision }: Observation): boolean => decision === "error";
export const isPassed = ({ decision }: Observation): boolean => decision === "pass";
/** Evaluated, and not rejected. */
export const isKept = ({ decision }: Observation): boolean => decision === "pass" || decision === "defer";

const isEvaluated = (trace: Observation): boolean => !isError(trace);
const isConfirming = ({ round }: Observation): boolean => round === "confirming";
const isRegular = (trace: Observation): boolean => !isConfirming(trace);

const NONE: Observation[] = [];

/** Most lists need no filtering, and a large set is spared the copies. */
function only(traces: Observation[], wanted: (trace: Observation) => boolean): Observation[] {
  return traces.every(wanted) ? traces : traces.filter(wanted);
}

export function trialsOf(of: GateCase, { baseline }: Pick<GateInput, "baseline">): CaseTrials {
  return {
    of,
    baseline: baseline === "compared" ? only(of.baseline, isEvaluated) : [],
    trials: only(of.candidate, isRegular),
    confirming: of.candidate.some(isConfirming) ? of.candidate.filter(isConfirming) : NONE,
  };
}

export const wasRun = ({ trials }: CaseTrials): boolean => trials.length > 0;
export const isCompared = (each: CaseTrials): boolean => each.baseline.length > 0 && wasRun(each);
export const idOf = ({ of }: CaseTrials): string => of.id;

export function countOf(traces: readonly Observation[], wanted: (trace: Observation) => boolean): number {
  let found = 0;
  for (const trace of traces) if (wanted(trace)) found++;
  return found;
}

export function shareOf(traces: readonly Observation[], wanted: (trace: Observation) => boolean): number {
  return countOf(traces, wanted) / traces.length;
}

/** Averaged over cases, so that a case with more trials weighs no more. */
export function rateOf(cases: readonly CaseTrials[], wanted: (trace: Observation) => boolean): number {
  return meanOf(cases, ({ trials }) => shareOf(trials, wanted));
}

/** Whether a case earns confirming trials for the test. It must not depend on which side did worse. */
export function disagrees({ baseline, trials }: CaseTrials): boolean {
  const rejected = countOf(baseline, isRejected) + countOf(trials, isRejected);
  return baseline.length > 1 && rejected > 0 && rejected < baseline.length + trials.length;
}

export function scenarioOf({ scenario }: Pick<GateCase, "scenario">): string[] {
  return scenario === undefined ? [] : [scenario];
}
