// `checks.learn`: which pinned trial each case learns from, and which trials are then left to compare with.

import { truthOf } from "../cascade/cascade.js";
import type { LearningCounts } from "../domain/baseline.js";
import type { Case } from "../domain/case.js";
import type { CascadePolicy, Change } from "../domain/decision.js";
import type { Notice } from "../domain/notice.js";
import { applying, note, warning } from "../domain/notice.js";
import type { Signals } from "../domain/signal.js";
import type { Trace } from "../domain/trace.js";
import type { CaseTrials, Trial, TrialSet } from "../domain/trial.js";
import { expectedFrom, varyingArguments } from "../tiers/rules/learned.js";
import type { Setup } from "./setup.js";

/** At least this share of a case's pinned trials, the last ones, is always left to compare with. */
const SHARE_LEFT = 1 / 3;

/** Where L3 verifies every trace it needs no stand-in, and every pinned trial can be compared. */
export function learns({ project }: Setup, { mode, maxTier, configured }: CascadePolicy): boolean {
  return project.config.checks.learn && !(mode === "full" && maxTier === "L3" && configured.includes("L3"));
}

const isGood = ({ findings }: Trial): boolean => truthOf(findings)?.good === true;

/**
 * The baseline as a run that learns sees it. A reference matches itself, and the trials before it were passed over
 * for being bad, so none of those is a fair sample of the agent. Only trials that played no part in the choice stay.
 */
export function withLearning(baseline: TrialSet, cases: Case[], setup: Setup): TrialSet {
  const learners = cases.flatMap((testCase) => {
    const pinned = baseline.cases.get(testCase.id);
    const isReady = pinned?.trials.every(({ changes }) => changes);
    const isVerified = pinned?.trials.some(({ findings }) => truthOf({ L3: findings.L3 }));
    return pinned && isReady && isVerified && !testCase.expect.calls ? [{ testCase, pinned }] : [];
  });
  const varying = varyingArguments(
    learners.map(({ pinned }) => pinned.trials.filter(isGood).map(({ changes = [] }) => changes)),
  );
  const learned = learners.map(({ testCase, pinned }): [string, CaseTrials] => {
    const { trials } = pinned;
    const searched = trials.length - Math.max(1, Math.floor(trials.length * SHARE_LEFT));
    const at = trials.findIndex(isGood);
    const reference = trials[at];
    if (!reference) return [testCase.id, { ...pinned, trials: trials.slice(searched), neverGood: true }];
    const calls = expectedFrom(reference.changes ?? [], varying);
    const learned = { trial: reference.trial, calls, isCompared: at < searched };
    if (!learned.isCompared) return [testCase.id, { ...pinned, trials: trials.slice(searched), learned }];
    const checked = trials.slice(at + 1).map((trial): Trial => {
      const L1 = trial.findings.L1 as Signals;
      const signals = setup.rules.checkLearned(traceOf(trial.changes ?? []), testCase, learned).signals;
      return {
        ...trial,
        findings: { ...trial.findings, L1: { ...L1, signals: [...L1.signals, ...signals] } },
      };
    });
    const lacks = pinned.lacks?.filter((name) => name !== "expected_calls");
    return [testCase.id, { ...pinned, trials: checked, learned, lacks }];
  });
  return { ...baseline, cases: new Map([...baseline.cases, ...learned]) };
}

function traceOf(calls: Change[]): Trace {
  return { case_id: "", trial: 0, steps: [{ role: "assistant", text: "", calls }], usage: {}, metadata: {} };
}

export function learningCounts(baseline: TrialSet, cases: Case[]): LearningCounts {
  const pinned = cases.flatMap(({ id, expect }) => {
    const found = expect.calls ? undefined : baseline.cases.get(id);
    return found ? [{ id, ...found }] : [];
  });
  const tooLate = pinned.filter(({ learned }) => learned?.isCompared === false);
  return {
    cases: pinned.length,
    learned: pinned.filter(({ learned }) => learned?.isCompared).length,
    tooLate: tooLate.map(({ id }) => id),
    single: tooLate.filter(({ trials }) => trials[0]?.trial === 0).length,
    neverGood: pinned.filter(({ neverGood }) => neverGood).length,
  };
}

export function learningNotices(counts: LearningCounts, { project }: Setup): Notice[] {
  const { cases, learned, tooLate, neverGood } = counts;
  return applying(
    cases > 0 && learned + tooLate.length + neverGood === 0 && warning("nothing_learned", {}),
    learned > 0 && project.config.checks.read_only_tools.length === 0 && warning("learns_look_ups", {}),
    learned + tooLate.length > 0 && note("learned", counts),
  );
}
