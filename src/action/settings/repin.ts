// A new pin needs approval only where it makes the gate easier: where it measures less, or expects less of the agent.
import type { CaseResults } from "../../domain/decision.js";
import type { GatePolicy } from "../../domain/gate.js";
import { type Metric, TINY } from "../../domain/metric.js";
import { BEHAVIOUR_CHECKS, HARD_ERRORS, TIERS } from "../../domain/signal.js";
import type { CaseTrials, TrialSet } from "../../domain/trial.js";
import {
  earlierPins,
  type KeptTrials,
  PINS_KEPT,
  rememberedPins,
  significantFall,
} from "../../gate/decay.js";
import { gate } from "../../gate/gate.js";
import { ONE_LOOK } from "../../gate/looks.js";
import { failsCheck } from "../../gate/trials.js";
import { keptTrials, pinPolicy } from "../../run/pinned.js";
import { decidePinned, decideRepinned } from "../../run/results.js";
import { fingerprint } from "../../text/fingerprint.js";

/** The cases that both baselines have, and that differ. */
export function repinnedCases(before: TrialSet, after: TrialSet): string[] {
  return [...before.cases.keys()]
    .filter(
      (id) => after.cases.has(id) && fingerprint(before.cases.get(id)) !== fingerprint(after.cases.get(id)),
    )
    .sort();
}

export function evaluators({ header: { tiers, checks, judge, verify } }: TrialSet): unknown {
  return { tiers, checks, judge, verify };
}

/** Whether `after` can replace `before` without making the gate easier. `policy` is the base's. */
export function isNoWorse(before: TrialSet, after: TrialSet, policy: GatePolicy): boolean {
  if (!measuresAsMuch(before, after) || hasNewHardError(before, after)) return false;
  // The new header's thresholds must not decide what counts as a failure.
  const now = { header: before.header, cases: after.cases };
  return !fellFromAnyPin(before, now, policy) && passesAgainst(before, now, policy);
}

/** The same cases and evaluators, with no fewer trials, recordings, checks or measures. */
function measuresAsMuch(before: TrialSet, after: TrialSet): boolean {
  const setUp = (side: TrialSet): string =>
    fingerprint([evaluators(side), side.header.user, side.cases.size]);
  const measured = measuredIn(after);
  return (
    setUp(before) === setUp(after) &&
    after.header.rules >= before.header.rules &&
    (!before.header.recorded || after.header.recorded !== undefined) &&
    [...before.cases].every(([id, old]) => isSameCase(old, after.cases.get(id))) &&
    [...measuredIn(before)].every((name) => measured.has(name))
  );
}

function isSameCase(old: CaseTrials, now: CaseTrials | undefined): boolean {
  const recorded = ({ trials }: CaseTrials): number => trials.filter(({ recording }) => recording).length;
  if (now?.fingerprint !== old.fingerprint || (old.fields !== null && now.fields !== old.fields))
    return false;
  return now.trials.length >= old.trials.length && recorded(now) >= recorded(old);
}

/** A check or a measure that a baseline lacks is not compared. */
function measuredIn({ cases }: TrialSet): Set<string> {
  const trials = [...cases.values()].flatMap((pinned) => pinned.trials);
  return new Set(
    trials.flatMap(({ findings, facts, planted }) => [
      ...(planted ? ["planted faults"] : []),
      ...TIERS.flatMap((tier) => findings[tier]?.signals ?? []).map(({ name }) => name),
      ...Object.keys(facts.measures),
    ]),
  );
}

/** One pinned trial with a hard error is enough to keep that kind from blocking as new. */
function hasNewHardError(before: TrialSet, after: TrialSet): boolean {
  const kindsIn = ({ cases }: TrialSet): string[] =>
    [...cases.values()]
      .flatMap(({ trials }) => trials.flatMap(({ findings }) => findings.L1?.signals ?? []))
      .filter(({ name, passed }) => !passed && HARD_ERRORS.some((hard) => hard === name))
      .flatMap(({ name, faults = [] }) => [
        name,
        ...faults.map(({ tool, path }) => `${name} ${tool} ${path}`),
      ]);
  const known = new Set(kindsIn(before));
  return kindsIn(after).some((kind) => !known.has(kind));
}

/**
 * Holds the new pin to the base's and to each that the base remembers, so that small falls cannot add up. That works
 * for the next pin too only if this one remembers them, so it may forget a case's result only by matching it.
 */
function fellFromAnyPin(before: TrialSet, after: TrialSet, policy: GatePolicy): boolean {
  const [old, now] = [keptTrials(before), keptTrials(after)];
  const latest = earlierPins(before) + 1;
  const pins = rememberedPins(before, old).set(latest, old);
  // The new pin pushes the oldest one out of a full memory.
  pins.delete(latest - PINS_KEPT);
  const remembered = rememberedPins(after, now);
  const alpha = policy.alpha / pins.size;
  return [...pins].some(([pin, then]) => {
    const lower = [...then.keys()].filter((id) => drop(then, now, id) > TINY);
    const isForgotten = (id: string): boolean =>
      String(remembered.get(pin)?.get(id)) !== String(then.get(id));
    return (
      lower.length > 0 && (lower.some(isForgotten) || isBeyondNoise(then, now, lower, alpha, policy.margin))
    );
  });
}

/** `lower` names the cases that pass less often now. */
function isBeyondNoise(
  then: KeptTrials,
  now: KeptTrials,
  lower: string[],
  alpha: number,
  margin: number,
): boolean {
  const ids = [...then.keys()].filter((id) => then.get(id)?.length);
  const wasNoisy = [...then.values()].some((trials) => trials.includes(0) && trials.includes(1));
  const meanDrop = ids.reduce((sum, id) => sum + drop(then, now, id), 0) / ids.length;
  const fellAlone = (id: string): boolean =>
    drop(then, now, id) === 1 ||
    significantFall(new Map([[id, then.get(id) ?? []]]), now, alpha / ids.length) !== undefined;
  return (
    !wasNoisy ||
    meanDrop >= margin / 2 - TINY ||
    significantFall(then, now, alpha) !== undefined ||
    lower.some(fellAlone)
  );
}

/** In the share of a case's trials that were not rejected. It is 0 for a case that had no trials then. */
function drop(then: KeptTrials, now: KeptTrials, id: string): number {
  const share = (trials: (0 | 1)[] = []): number => trials.filter(Boolean).length / trials.length;
  return share(then.get(id)) - share(now.get(id)) || 0;
}

/** A run proves this with confirming trials, which a pin lacks. It would block, and only an approval lets it through. */
function changedSteadily({ baseline, trials }: CaseResults): boolean {
  return BEHAVIOUR_CHECKS.map(failsCheck).some((fails) => !baseline.some(fails) && trials.every(fails));
}

/** Gates the new pin against the old one, for ratings, single checks, actions, scenarios and the measures that have a limit. */
function passesAgainst(before: TrialSet, after: TrialSet, policy: GatePolicy): boolean {
  const cascade = pinPolicy(before.header);
  const cases = [...before.cases].map(([id, pinned]): CaseResults => {
    const baseline = decidePinned(pinned.trials, cascade);
    const now = after.cases.get(id)?.trials ?? [];
    const trials = now.map((trial) => decideRepinned(trial, baseline, cascade));
    const scenario = pinned.trials[0]?.scenario;
    return { id, scenario, must_pass: false, tools: [], baseline, trials, confirming: [] };
  });
  if (cases.some((each) => each.baseline.length > 1 && changedSteadily(each))) return false;
  const { verdict, metrics } = gate({
    cases,
    policy: { ...policy, min_drop: 0 },
    baseline: "compared",
    removed: [],
    onInconclusive: "warn",
    canPass: true,
    claimsRulesOnly: true,
    looks: ONE_LOOK,
    seed: 1,
    riskEvidence: [],
    reasons: [],
    scores: policy.scores,
  });
  // A limit on a rise is measured from the pin, so rises that each stay under it would add up.
  const hasRisen = ({ kind, name, comparison }: Metric): boolean =>
    kind === "measure" && Object.hasOwn(policy.limits ?? {}, name) && (comparison?.interval?.low ?? 0) > 0;
  return verdict !== "block" && verdict !== "error" && !metrics.some(hasRisen);
}
