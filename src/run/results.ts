import { decide, truthOf } from "../cascade/cascade.js";
import { caseFingerprint } from "../cases/record.js";
import type { Case } from "../domain/case.js";
import type { CascadePolicy, CaseResults, DecidedTrace } from "../domain/decision.js";
import type { Signal } from "../domain/signal.js";
import type { CaseTrials, Trial, TrialSet } from "../domain/trial.js";
import type { GateInput } from "../gate/input.js";
import { addBehaviour, newFailures, pinnedFailures } from "../gate/usual.js";
import type { Host } from "../io/host.js";
import { describePlace, placeFrom } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { memoize } from "../text/keys.js";
import { withBehaviourDetail } from "../tiers/rules/behaviour-detail.js";

/** A case of this run: what the gate reads, and the trials that it was decided from. */
export interface RunCase extends CaseResults {
  testCase: Case;
  /** Its place in the regression set. */
  order: number;
  /** This run's trials of every round, and the baseline's. */
  ran: Trial[];
  pinned: Trial[];
  /** The checks that the pinned trials were never put to. Empty for a case that is not compared. */
  unpinnedChecks: readonly string[];
  baseline: DecidedTrace[];
  trials: DecidedTrace[];
  confirming: DecidedTrace[];
}

/** The quarantine of a case, if it still holds today. */
export function quarantineOf({ quarantine }: Case, now: Date): Case["quarantine"] {
  return quarantine && now.toISOString().slice(0, 10) <= quarantine.until ? quarantine : undefined;
}

/** How a case stands in a set. A new name for its scenario changes nothing that the case asks or expects. */
export function caseTrials(testCase: Case, trials: Trial[] = []): CaseTrials {
  const fields = Object.keys(testCase.metadata).length > 0 ? fingerprint(testCase.metadata) : undefined;
  const { scenario } = testCase;
  return {
    fingerprint: caseFingerprint(testCase),
    fields,
    trials: trials.map((each) => (each.scenario === scenario ? each : { ...each, scenario })),
  };
}

/** Whether a case was edited after it was pinned, so that its pinned trials no longer speak for it. */
export function wasEdited(testCase: Case, { cases }: TrialSet): boolean {
  const pinned = cases.get(testCase.id);
  if (!pinned) return false;
  const now = caseTrials({ ...testCase, scenario: pinned.trials[0]?.scenario });
  return now.fingerprint !== pinned.fingerprint || (pinned.fields !== null && now.fields !== pinned.fields);
}

/** The signals of the checks that compare trials come after the decision, and have no part in it. */
function addFailures(decided: DecidedTrace, failures: Signal[]): void {
  if (failures.length > 0) decided.signals = [...decided.signals, ...failures.map(withBehaviourDetail)];
}

export function decidePinned(pinned: Trial[], policy: CascadePolicy): DecidedTrace[] {
  const decided = pinned.map((trial) => addBehaviour(decide(trial, policy), trial));
  for (const [at, failures] of pinnedFailures(decided).entries())
    addFailures(decided[at] as DecidedTrace, failures);
  return decided;
}

/** A trial of a new pin, held against the old one. A pull request's run has no verifier to excuse a change, so nor has this. */
export function decideRepinned(trial: Trial, pinned: DecidedTrace[], policy: CascadePolicy): DecidedTrace {
  const decided = addBehaviour(decide(trial, policy), trial);
  if (decided.known_good && !trial.label && !trial.outcome) decided.known_good = undefined;
  addFailures(decided, newFailures(decided, pinned));
  return decided;
}

/** Some cases, with their trials on both sides decided under one policy. It never changes: its methods give new ones. */
export class RunResults {
  readonly byId: Map<string, RunCase>;

  private constructor(
    readonly cases: RunCase[],
    private readonly baseline: TrialSet | undefined,
    readonly policy: CascadePolicy,
    /** A plan looks at the results again and again, and each trial is decided once. */
    private readonly decided = new Map<Trial, DecidedTrace>(),
  ) {
    this.byId = new Map(cases.map((each) => [each.id, each]));
  }

  /** The cases beside their pinned trials, before any has been run. */
  static of(cases: Case[], baseline: TrialSet | undefined, policy: CascadePolicy, host: Host): RunResults {
    const today = host.now();
    const named = memoize((file) => placeFrom(host.cwd, { file }).file);
    const runCase = (testCase: Case, order: number): RunCase => {
      const { id, scenario, must_pass, expect, place } = testCase;
      const changed = baseline !== undefined && wasEdited(testCase, baseline);
      const { trials: pinned = [], lacks = [] } = (changed ? undefined : baseline?.cases.get(id)) ?? {};
      return {
        id,
        scenario,
        must_pass,
        changed,
        quarantine: quarantineOf(testCase, today),
        place: describePlace({ file: named(place.file), line: place.line }),
        tools: [...new Set(expect.calls?.map(({ name }) => name))],
        testCase,
        order,
        pinned,
        unpinnedChecks: lacks,
        baseline: decidePinned(pinned, policy),
        ran: [],
        trials: [],
        confirming: [],
      };
    };
    return new RunResults(cases.map(runCase), baseline, policy);
  }

  /** The same cases with the trials that a set has of them. */
  with(set: TrialSet): RunResults {
    const cases = this.cases.map((each) => this.withTrials(each, set.cases.get(each.id)?.trials ?? []));
    return new RunResults(cases, this.baseline, this.policy, this.decided);
  }

  /** Both sides, decided again under another policy. */
  under(policy: CascadePolicy): RunResults {
    const other = new RunResults([], this.baseline, policy);
    const cases = this.cases.map((each) =>
      other.withTrials({ ...each, baseline: decidePinned(each.pinned, policy) }, each.ran),
    );
    return new RunResults(cases, this.baseline, policy, other.decided);
  }

  private withTrials(each: RunCase, ran: Trial[]): RunCase {
    const all = ran.map((trial) => this.decide(trial, each.baseline));
    // A trial that began again live drew fresh luck. Beside it, those that replay carried through are a chosen sample.
    const hasRestarted = ran.some(({ round, replay }) => replay?.restarted && round !== "confirming");
    const isChosen = ({ round, paired_with }: DecidedTrace): boolean =>
      round === "confirming" || (hasRestarted && paired_with !== undefined);
    const confirming = all.filter(isChosen);
    const trials = confirming.length === 0 ? all : all.filter((trace) => !isChosen(trace));
    return { ...each, ran, trials, confirming };
  }

  decide(trial: Trial, pinned = this.byId.get(trial.case_id)?.baseline ?? []): DecidedTrace {
    let decided = this.decided.get(trial);
    if (!decided) {
      decided = addBehaviour(decide(trial, this.policy), trial);
      addFailures(decided, newFailures(decided, pinned));
      this.decided.set(trial, decided);
    }
    return decided;
  }

  get(id: string): RunCase {
    const found = this.byId.get(id);
    if (!found) throw new Error(`The run has no case ${id}.`);
    return found;
  }

  /** The cases as a set has them before their first trial. */
  unrun(): TrialSet["cases"] {
    const start = ({ id, testCase, pinned }: RunCase): CaseTrials => {
      const known = pinned.length > 0 ? this.baseline?.cases.get(id) : undefined;
      return known
        ? { fingerprint: known.fingerprint, fields: known.fields, trials: [] }
        : caseTrials(testCase);
    };
    return new Map(this.cases.map((each) => [each.id, start(each)]));
  }

  verifiedPins(cases = this.cases): GateInput["verifiedPins"] {
    if (!this.baseline?.header.tiers.includes("L3")) return undefined;
    return cases
      .filter(({ quarantine }) => !quarantine)
      .map(({ pinned, baseline }) => {
        const isBad = pinned.map(({ findings }) => truthOf(findings)?.good === false);
        return { bad: baseline.filter((_, at) => isBad[at]), others: baseline.filter((_, at) => !isBad[at]) };
      });
  }

  removed(): GateInput["removed"] {
    return [...(this.baseline?.cases ?? [])]
      .filter(([id]) => !this.byId.has(id))
      .map(([id, { trials }]) => ({
        id,
        scenario: trials[0]?.scenario,
        baseline: trials.map((trial) => decide(trial, this.policy)),
      }));
  }

  /** By case, and then by trial. */
  decisions(): DecidedTrace[] {
    return this.cases.flatMap(({ ran }) => ran.map((trial) => this.decide(trial)));
  }
}
