import { decide, truthOf } from "../cascade/cascade.js";
import { caseFingerprint } from "../cases/record.js";
import { CHECK_NAMES } from "../config/checks.js";
import type { Baseline, Learned, PinnedCase } from "../domain/baseline.js";
import type { Case } from "../domain/case.js";
import type { CascadePolicy, CaseResults, DecidedTrace, Evidence } from "../domain/decision.js";
import { TIERS } from "../domain/signal.js";
import type { GateInput } from "../gate/input.js";
import type { Host } from "../io/host.js";
import { describePlace, placeFrom } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { memoize } from "../text/keys.js";

/** A case of this run: what the gate reads, and the evidence that it was decided from. */
export interface RunCase extends CaseResults {
  testCase: Case;
  /** Its place in the regression set. */
  order: number;
  /** This run's evidence of every round, by trial. */
  evidence: Evidence[];
  pinned: Evidence[];
  /** The built-in checks that the baseline has no signal of. Empty for a case that is not compared. */
  unpinnedChecks: readonly string[];
  learned?: Learned;
  trials: DecidedTrace[];
  confirming: DecidedTrace[];
}

/** The quarantine of a case, if it still holds today. */
export function quarantineOf({ quarantine }: Case, now: Date): Case["quarantine"] {
  return quarantine && now.toISOString().slice(0, 10) <= quarantine.until ? quarantine : undefined;
}

/** How a case stands in a baseline. A new name for its scenario changes nothing that the case asks or expects. */
export function pinOf(testCase: Case, trials: Evidence[]): PinnedCase {
  const fields = Object.keys(testCase.metadata).length > 0 ? fingerprint(testCase.metadata) : undefined;
  const { scenario } = testCase;
  return {
    fingerprint: caseFingerprint(testCase),
    fields,
    trials: trials.map((each) => (each.scenario === scenario ? each : { ...each, scenario })),
  };
}

/** Whether a case was edited after it was pinned, so that its pinned trials no longer speak for it. */
export function wasEdited(testCase: Case, { header, cases }: Baseline): boolean {
  const pinned = cases.get(testCase.id);
  if (!pinned) return false;
  const now = pinOf({ ...testCase, scenario: pinned.trials[0]?.scenario }, []);
  const knowsFields = header.version > 1 || pinned.fields !== undefined;
  return now.fingerprint !== pinned.fingerprint || (knowsFields && now.fields !== pinned.fields);
}

/** These give no signal on a trace without calls, so a baseline without calls says that they never failed. */
const CHECKS_ON_CALLS = ["valid_arguments", "repeated_calls", "tool_errors"];

/** A check that came after the pin, with a release or a tools file, would fail traces that were never put to it. */
function checksLackedBy({ cases }: Baseline): string[] {
  const seen = new Set<string>();
  let hasCalls = false;
  for (const { trials } of cases.values()) {
    for (const { findings, facts } of trials) {
      hasCalls ||= facts.measures.tool_calls > 0;
      for (const tier of TIERS) for (const { name } of findings[tier]?.signals ?? []) seen.add(name);
    }
  }
  return CHECK_NAMES.filter((name) => !seen.has(name) && (hasCalls || !CHECKS_ON_CALLS.includes(name)));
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
    const lacked = baseline ? checksLackedBy(baseline) : [];
    this.cases = cases.map((testCase, order) => {
      const { id, scenario, must_pass, expect, place } = testCase;
      const known = baseline?.cases.get(id);
      const changed = baseline !== undefined && wasEdited(testCase, baseline);
      const pinned = known && !changed ? known.trials : [];
      const learned = changed ? undefined : known?.learned;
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
        learned,
        unpinnedChecks:
          pinned.length === 0 ? [] : learned?.isCompared === false ? [...lacked, "expected_calls"] : lacked,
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

  /** A case that learned nothing for never being good has nothing to lose, and is left out. */
  badPinned(cases = this.cases): GateInput["badPinned"] {
    if (!this.baseline?.header.tiers.includes("L3")) return undefined;
    return cases
      .filter(({ id, quarantine }) => !quarantine && !this.baseline?.cases.get(id)?.neverGood)
      .map(({ pinned, baseline }) =>
        baseline.filter((_, at) => truthOf((pinned[at] as Evidence).findings)?.good === false),
      );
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
