import { decide } from "../cascade/cascade.js";
import { caseFingerprint } from "../cases/record.js";
import type { Baseline } from "../domain/baseline.js";
import type { Case } from "../domain/case.js";
import type { CascadePolicy, CaseResults, DecidedTrace, Evidence } from "../domain/decision.js";
import type { GateInput } from "../gate/input.js";
import type { Host } from "../io/host.js";
import { describePlace, placeFrom } from "../text/errors.js";
import { memoize } from "../text/keys.js";

/** A case of this run: what the gate reads, and the evidence that it was decided from. */
export interface RunCase extends CaseResults {
  testCase: Case;
  /** Its place in the regression set. */
  order: number;
  /** This run's evidence of every round, by trial. */
  evidence: Evidence[];
  pinned: Evidence[];
  trials: DecidedTrace[];
  confirming: DecidedTrace[];
}

/** The quarantine of a case, if it still holds today. */
export function quarantineOf({ quarantine }: Case, now: Date): Case["quarantine"] {
  return quarantine && now.toISOString().slice(0, 10) <= quarantine.until ? quarantine : undefined;
}

/** Each case's evidence on both sides, decided under one policy. The order that traces arrive in leaves no mark. */
export class RunResults {
  readonly cases: RunCase[];
  readonly byId: Map<string, RunCase>;

  constructor(
    cases: Case[],
    private readonly baseline: Baseline | undefined,
    public policy: CascadePolicy,
    host: Host,
  ) {
    const today = host.now();
    const named = memoize((file) => placeFrom(host.cwd, { file }).file);
    this.cases = cases.map((testCase, order) => {
      const { id, scenario, must_pass, expect, place } = testCase;
      const known = baseline?.cases.get(id);
      const changed = known !== undefined && known.fingerprint !== caseFingerprint(testCase);
      const pinned = known && !changed ? known.trials : [];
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
        baseline: this.decided(pinned),
        evidence: [],
        trials: [],
        confirming: [],
      };
    });
    this.byId = new Map(this.cases.map((each) => [each.id, each]));
  }

  get(id: string): RunCase {
    const found = this.byId.get(id);
    if (!found) throw new Error(`The run has no case ${id}.`);
    return found;
  }

  add(evidence: Evidence): DecidedTrace {
    const each = this.get(evidence.case_id);
    const decided = decide(evidence, this.policy);
    insertByTrial(each.evidence, evidence);
    insertByTrial(evidence.round === "confirming" ? each.confirming : each.trials, decided);
    return decided;
  }

  /** Decides both sides again, under another policy. */
  decideAgain(policy: CascadePolicy): void {
    this.policy = policy;
    for (const each of this.cases) {
      const { evidence } = each;
      Object.assign(each, { baseline: this.decided(each.pinned), evidence: [], trials: [], confirming: [] });
      for (const trial of evidence) this.add(trial);
    }
  }

  removed(): GateInput["removed"] {
    return [...(this.baseline?.cases ?? [])]
      .filter(([id]) => !this.byId.has(id))
      .map(([id, { trials }]) => ({ id, scenario: trials[0]?.scenario, baseline: this.decided(trials) }));
  }

  /** By case, and then by trial. */
  decisions(): DecidedTrace[] {
    return this.cases.flatMap(({ trials, confirming }) =>
      confirming.length === 0 ? trials : trials.concat(confirming).sort((a, b) => a.trial - b.trial),
    );
  }

  private decided(trials: Evidence[]): DecidedTrace[] {
    return trials.map((evidence) => decide(evidence, this.policy));
  }
}

function insertByTrial<T extends { trial: number }>(trials: T[], added: T): void {
  trials.splice(trials.findLastIndex(({ trial }) => trial < added.trial) + 1, 0, added);
}

/** The number that the trial after these gets. */
export function nextTrial(trials: readonly { trial: number }[] = []): number {
  return trials.reduce((next, { trial }) => Math.max(next, trial + 1), 0);
}
