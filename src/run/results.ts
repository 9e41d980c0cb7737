import { decide } from "../cascade/cascade.js";
import { caseFingerprint } from "../cases/record.js";
import type { Baseline } from "../domain/baseline.js";
import type { Case } from "../domain/case.js";
import type { CascadePolicy, DecidedTrace, Evidence } from "../domain/decision.js";
import type { GateCase, GateInput } from "../gate/input.js";
import type { Host } from "../io/host.js";
import { describePlace, placeFrom } from "../text/errors.js";
import { quarantineOf } from "./setup.js";

export interface Entry {
  testCase: Case;
  /** Its place in the regression set. */
  order: number;
  /** By trial, as are the decisions in `gateCase.candidate`. */
  evidence: Evidence[];
  pinned: Evidence[];
  gateCase: Omit<GateCase, "candidate"> & { candidate: DecidedTrace[] };
}

/** Each case's evidence on both sides, decided under one policy. The order that traces arrive in leaves no mark. */
export class RunResults {
  readonly entries = new Map<string, Entry>();

  constructor(
    cases: Case[],
    private readonly baseline: Baseline | undefined,
    public policy: CascadePolicy,
    host: Host,
  ) {
    const today = host.now();
    for (const [order, testCase] of cases.entries()) {
      const { id, scenario, must_pass, expect, place } = testCase;
      const known = baseline?.cases.get(id);
      const changed = known !== undefined && known.fingerprint !== caseFingerprint(testCase);
      const pinned = known && !changed ? known.trials : [];
      const gateCase = {
        id,
        scenario,
        must_pass,
        changed,
        quarantine: quarantineOf(testCase, today),
        place: describePlace(placeFrom(host.cwd, place)),
        tools: [...new Set(expect.calls?.map(({ name }) => name))],
        baseline: this.decided(pinned),
        candidate: [],
      };
      this.entries.set(id, { testCase, order, evidence: [], pinned, gateCase });
    }
  }

  add(entry: Entry, evidence: Evidence): DecidedTrace {
    const decided = decide(evidence, this.policy);
    const at = entry.evidence.findLastIndex(({ trial }) => trial < evidence.trial) + 1;
    entry.evidence.splice(at, 0, evidence);
    entry.gateCase.candidate.splice(at, 0, decided);
    return decided;
  }

  /** Decides both sides again, in place. */
  replay(policy: CascadePolicy): void {
    this.policy = policy;
    for (const { gateCase, pinned, evidence } of this.entries.values()) {
      gateCase.baseline = this.decided(pinned);
      gateCase.candidate = this.decided(evidence);
    }
  }

  gateCases(): GateCase[] {
    return [...this.entries.values()].map(({ gateCase }) => gateCase);
  }

  removed(): GateInput["removed"] {
    return [...(this.baseline?.cases ?? [])]
      .filter(([id]) => !this.entries.has(id))
      .map(([id, { trials }]) => ({ id, scenario: trials[0]?.scenario, baseline: this.decided(trials) }));
  }

  decisions(): DecidedTrace[] {
    return [...this.entries.values()].flatMap(({ gateCase }) => gateCase.candidate);
  }

  private decided(trials: Evidence[]): DecidedTrace[] {
    return trials.map((evidence) => decide(evidence, this.policy));
  }
}
