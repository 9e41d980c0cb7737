// `usual_actions` and `unsourced_facts` as metrics that the gate tests. usual.ts gives single trials their signals.

import type { CaseResults, Observation } from "../domain/decision.js";
import type { GateNote } from "../domain/gate.js";
import { METRICS } from "../domain/metric.js";
import type { BehaviourCheck } from "../domain/signal.js";
import { type AlikeTrials, agreementDropP } from "../stats/agreement-test.js";
import { meanOf } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import { type Sample, type Series, values } from "./series.js";
import { everyTrial, failsCheck, ids, isCompared, isReplayed, twinOf } from "./trials.js";
import { isReference, whatWasDone } from "./usual.js";

const SPEC = { ...METRICS.check, family: "behaviour" } as const;

/** A check that fails on neither side can show nothing, and would only take a share of alpha. */
export function behaviourSeries(cases: CaseResults[]): Series[] {
  const fails = (name: BehaviourCheck): boolean =>
    cases.some((each) => everyTrial(each).some(failsCheck(name)) || each.baseline.some(failsCheck(name)));
  const all = [
    ...(fails("usual_actions") ? [usualActions(cases)] : []),
    ...(fails("unsourced_facts") ? [unsourcedFacts(cases)] : []),
  ];
  return all.filter(({ samples }) => samples.length > 0);
}

function unsourcedFacts(cases: CaseResults[]): Series {
  const fails = failsCheck("unsourced_facts");
  const read = cases.filter(({ baseline }) => baseline.every(({ unsourced }) => unsourced));
  const samples = values(read, (trace) => trace.unsourced && Number(!fails(trace)));
  return { ...SPEC, name: "unsourced_facts", samples };
}

const hasActions = ({ actions }: Observation): boolean => actions !== undefined;

const hasPinnedActions = ({ baseline }: CaseResults): boolean =>
  baseline.length > 1 && baseline.every(hasActions);

/** Where every new trial is known to be good or bad, the primary metric has all that actions could tell. */
function usualActions(cases: CaseResults[]): Series {
  const compared = cases.filter(
    (each) => hasPinnedActions(each) && each.baseline.some(isReference) && each.trials.some(hasActions),
  );
  const isAllKnown = compared.every(({ trials }) =>
    trials.every(({ known_good }) => known_good !== undefined),
  );
  const found = isAllKnown ? [] : compared.map(agreementIn);
  const whole = found.filter(({ sample }) => !sample.replayed).map(({ groups }) => groups);
  const pairs = found.flatMap(({ changes }) => changes);
  const samples = found.map(({ sample }) => sample);
  return { ...SPEC, name: "usual_actions", samples, ownTest: () => agreementDropP(whole, pairs) };
}

interface CaseAgreement {
  /** For the figures: each trial's agreement with the other pinned trials that are references. */
  sample: Sample;
  /** For the test: the whole case or, after a replay, the change in each pair. */
  groups: AlikeTrials[];
  changes: number[];
}

function agreementIn(results: CaseResults): CaseAgreement {
  const { baseline } = results;
  const trials = results.trials.filter(hasActions);
  const all = [...baseline, ...trials];
  const keys = new Map(whatWasDone(all).map(({ key }, at) => [all[at], key]));
  const references = groupBy(baseline.filter(isReference), (trace) => keys.get(trace));
  const [commonest] = [...references].reduce((most, each) => (each[1].length > most[1].length ? each : most));
  // A new trial that is known to be good never counts against the run.
  for (const trace of trials) if (trace.known_good) keys.set(trace, commonest as string);

  const agreement = (trace: Observation, leftOut?: Observation): number => {
    const alike = references.get(keys.get(trace))?.filter((other) => other !== leftOut) ?? [];
    return alike.length / (baseline.length - (leftOut ? 1 : 0));
  };
  const replayed = isReplayed(results);
  const twins = replayed ? trials.map((trace) => twinOf(trace, results) as Observation) : undefined;
  const before = (twins ?? baseline).map((trace) => agreement(trace, trace));
  const now = trials.map((trace, at) => agreement(trace, twins?.[at]));
  const shareOfReferences = meanOf(baseline, (trace) => Number(isReference(trace)));
  const scaled = (each: number): number => each / shareOfReferences;

  const byKey = groupBy([...all.keys()], (at) => keys.get(all[at]));
  const groups = [...byKey].map(([key, members]) => {
    const pinned = members.filter((at) => at < baseline.length).length;
    const weight = pinned === 0 ? 1 : (references.get(key)?.length ?? 0) / pinned;
    return { pinned, now: members.length - pinned, weight };
  });
  return {
    sample: { results, replayed, baseline: before.map(scaled), candidate: now.map(scaled) },
    groups,
    changes: replayed ? now.map((each, at) => each - (before[at] as number)) : [],
  };
}

/** Names the cases whose actions the baseline cannot vouch for, where the agent has tools. */
export function actionNotes(run: CaseResults[]): GateNote[] {
  const uncompared = run.filter(
    (each) => isCompared(each) && !hasPinnedActions(each) && each.trials.some(hasActions),
  );
  const callsTools = uncompared.some((each) =>
    each.baseline.concat(each.trials).some(({ tools }) => tools?.length),
  );
  return callsTools ? [{ code: "actions_not_compared", names: ids(uncompared) }] : [];
}
