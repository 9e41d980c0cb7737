// Counting a case's trials, and the rates and changes that are plain counts.

import type { CaseResults, Decision, Observation } from "../domain/decision.js";
import type { ChangedCase } from "../domain/gate.js";
import { CHANGE_KINDS, type GateResult, type Tally } from "../domain/result.js";
import type { Signal } from "../domain/signal.js";
import type { GateInput } from "./input.js";

export type Test = (trace: Observation) => boolean;

export const isRejected: Test = ({ decision }) => decision === "reject";
export const isError: Test = ({ decision }) => decision === "error";
export const isPassed: Test = ({ decision }) => decision === "pass";
/** Evaluated, and not rejected. */
export const isKept: Test = ({ decision }) => decision === "pass" || decision === "defer";

export const wasRun = ({ trials }: CaseResults): boolean => trials.length > 0;
export const isCompared = (each: CaseResults): boolean => each.baseline.length > 0 && wasRun(each);
export const ids = (cases: readonly { id: string }[]): string[] => cases.map(({ id }) => id);

/** This run's trials of a case, the confirming ones too. */
export function everyTrial({ trials, confirming }: CaseResults): Observation[] {
  return confirming.length === 0 ? trials : trials.concat(confirming);
}

export function countWhere(traces: readonly Observation[], wanted: Test): number {
  let found = 0;
  for (const trace of traces) if (wanted(trace)) found++;
  return found;
}

export function shareWhere(traces: readonly Observation[], wanted: Test): number {
  return countWhere(traces, wanted) / traces.length;
}

export function errorCount(cases: readonly CaseResults[]): number {
  return cases.reduce((total, each) => total + countWhere(everyTrial(each), isError), 0);
}

/** The pinned trial that a trial was replayed from, and whose luck it shares. */
export function twinOf({ paired_with }: Observation, { baseline }: CaseResults): Observation | undefined {
  return paired_with === undefined ? undefined : baseline.find(({ trial }) => trial === paired_with);
}

/** Whether each of a case's trials was replayed from a pinned one. That is known before any result is. */
export function isReplayed(each: CaseResults): boolean {
  return wasRun(each) && each.trials.every((trace) => twinOf(trace, each));
}

/** A check's signal in a trace. A rubric's dimension of the same name is not it. */
export function checkSignal({ signals }: Observation, name: string): Signal | undefined {
  return signals?.find((signal) => signal.name === name && !signal.judgement);
}

export function failsCheck(name: string): Test {
  return ({ signals }) =>
    signals?.some((signal) => !signal.passed && signal.name === name && !signal.judgement) ?? false;
}

/** The critical checks that fail in any of these traces. A rubric's dimensions are metrics of their own. */
export function failedChecks(traces: readonly Observation[], names = new Set<string>()): Set<string> {
  for (const { signals = [] } of traces) {
    for (const signal of signals)
      if (!signal.passed && signal.critical && !signal.judgement) names.add(signal.name);
  }
  return names;
}

export function countDecisions(cases: readonly CaseResults[]): Record<Decision, number> {
  const counts = { pass: 0, reject: 0, defer: 0, error: 0 };
  for (const { trials } of cases) for (const { decision } of trials) counts[decision]++;
  return counts;
}

/**
 * pass^k is the chance that k trials of a case, drawn from those it has, all pass. It runs up to the fewest
 * trials that a case has. An error stays in the denominator. `cases` all have traces.
 */
export function passRates(
  cases: CaseResults[],
  canPass: boolean,
): Pick<GateResult, "rate_of" | "pass_rate" | "pass_k"> {
  const fewest = cases.reduce(
    (least, { trials }) => Math.min(least, trials.length),
    cases[0]?.trials.length ?? 0,
  );
  const sums = new Array<number>(fewest).fill(0);
  for (const { trials } of cases) {
    const good = countWhere(trials, canPass ? isPassed : isKept);
    let chance = 1;
    for (let drawn = 0; drawn < Math.min(fewest, good); drawn++) {
      chance *= (good - drawn) / (trials.length - drawn);
      sums[drawn] = (sums[drawn] as number) + chance;
    }
  }
  const pass_k = sums.map((sum) => sum / cases.length);
  return { rate_of: canPass ? "passed" : "not rejected", pass_rate: pass_k[0] ?? null, pass_k };
}

export function tally(traces: Observation[]): Tally {
  return { kept: traces.length - countWhere(traces, isRejected), trials: traces.length };
}

/** By kind, and within a kind in the order of the set. `broken` are the cases that block by themselves. */
export function changedCases({ cases, removed }: GateInput, broken: string[]): ChangedCase[] {
  const blocking = new Set(broken);
  const changes: ChangedCase[] = [];
  const add = (
    kind: ChangedCase["kind"] | undefined,
    each: GateInput["removed"][0] & Partial<CaseResults>,
  ): void => {
    if (!kind) return;
    const { id, scenario, quarantine, baseline, trials = [], confirming = [] } = each;
    changes.push({
      id,
      scenario,
      kind,
      baseline: tally(baseline),
      candidate: tally(trials),
      confirming: tally(confirming),
      quarantine,
    });
  };
  for (const each of cases) add(kindOfChange(each, blocking.has(each.id)), each);
  for (const each of removed) add("removed", each);
  return CHANGE_KINDS.flatMap((kind) => changes.filter((change) => change.kind === kind));
}

function kindOfChange(each: CaseResults, blocks: boolean): ChangedCase["kind"] | undefined {
  const { quarantine, changed, baseline, trials } = each;
  if (quarantine) return "quarantined";
  if (changed) return "changed";
  if (trials.length === 0) return undefined;
  if (baseline.length === 0) return "new";
  return kindOfCompared(each, blocks);
}

/** The confirming trials count, so that no label says what they disproved. */
function kindOfCompared(each: CaseResults, blocks: boolean): ChangedCase["kind"] | undefined {
  const { baseline, trials } = each;
  const all = everyTrial(each);
  if (!(blocks || baseline.every(isKept) ? all : trials).some(isRejected)) {
    if (!baseline.every(isRejected) || !trials.some(isKept)) return undefined;
    return all.some(isRejected) ? "flaky" : "fixed";
  }
  if (!baseline.some(isKept)) return "failing";
  const wasCleared = each.confirming.length > 0 && each.confirming.every(isKept);
  const keepsFailing =
    baseline.every(isKept) && !wasCleared && countWhere(all, isRejected) > countWhere(all, isKept);
  return blocks || keepsFailing ? "broken" : "flaky";
}
