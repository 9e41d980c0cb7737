// A label or an outcome that only some of a case's trials have would make one side look worse, or hide that it is.

import { decide } from "../cascade/cascade.js";
import type { StageConfig } from "../config/stages.js";
import { RULES_VERSION } from "../domain/baseline.js";
import type { CascadePolicy, Observation } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import type { Notice } from "../domain/notice.js";
import { applying, note, warning } from "../domain/notice.js";
import type { Shard, Stage } from "../domain/run.js";
import type { Trial } from "../domain/trial.js";
import { countWhere, isRejected } from "../gate/trials.js";
import { isTiedToSource, type MergedLabel } from "./labels.js";
import type { Pinned } from "./pinned.js";
import type { RunCase, RunResults } from "./results.js";
import type { Setup } from "./setup.js";

interface ComparedRun {
  setup: Setup;
  request: { traces?: string[]; stage: Stage; shard?: Shard };
  stage: StageConfig;
  results: RunResults;
  pinned: Pinned;
}

const SOURCES = ["label", "outcome"] as const;
type Source = (typeof SOURCES)[number];

/** The run's cases as they are compared: each source of truth counts only in a case whose trials all have it. */
export function comparedCases({ results, request }: ComparedRun): RunCase[] {
  return results.cases.map((each) => {
    // Earlier samples of production are compared by their counts, which no label was a part of.
    const uneven = SOURCES.filter((source) =>
      request.stage === "patrol" ? source === "label" : isUneven(each, source),
    );
    return uneven.length === 0 ? each : without(uneven, each, results.policy);
  });
}

/** A `must_pass` case needs no comparison: one trial that is known to be bad fails it. */
function isUneven({ pinned, ran, must_pass }: RunCase, source: Source): boolean {
  const has = (trial: Trial): boolean => trial[source] !== undefined;
  if (must_pass || pinned.length === 0 || !(pinned.some(has) || ran.some(has))) return false;
  const lacks = (trial: Trial): boolean => !has(trial) && !isSettledByRules(trial);
  return pinned.some(lacks) || ran.some(lacks);
}

function isSettledByRules({ findings: { L1 } }: Trial): boolean {
  return L1?.status !== "checked" || L1.signals.some(({ critical, passed }) => critical && !passed);
}

/** Only the decisions change. What is known of a trace still counts toward the false-pass risk. */
function without(sources: Source[], each: RunCase, policy: CascadePolicy): RunCase {
  const again = <T extends Observation>(traces: T[], trials: Trial[]): T[] =>
    traces.map((trace) => {
      const evidence = trials.find(({ trial }) => trial === trace.trial) as Trial;
      if (!evidence.label && evidence.outcome !== false) return trace;
      const bare = { ...evidence };
      for (const source of sources) bare[source] = undefined;
      return { ...trace, decision: decide(bare, policy).decision };
    });
  return {
    ...each,
    baseline: again(each.baseline, each.pinned),
    trials: again(each.trials, each.ran),
    confirming: again(each.confirming, each.ran),
  };
}

/** An agent fails with no comparison if most of a run is known to be bad, and under this share of what is known is good. */
const FEW_GOOD = 0.1;

/** Where an inconclusive run fails the check, it takes this share, so that a few labels never stop a release. */
const MANY_BAD = 0.25;

/** What the run says of the bad traces that the comparison left out. The baseline may be just as bad, so they prove no drop. */
export function uncomparedFailures(
  context: ComparedRun,
  compared: RunCase[],
): { reasons: GateReason[]; notices: Notice[] } {
  const { results, request, setup, stage, pinned } = context;
  const uncompared = compared.flatMap(({ id, trials, quarantine }) => {
    const decided = results.get(id).trials;
    if (quarantine || trials === decided) return [];
    return trials.filter((trace, at) => !isRejected(trace) && isRejected(decided[at] as Observation));
  });
  if (uncompared.length === 0 || request.shard) return { reasons: [], notices: [] };
  const all = results.cases.flatMap(({ trials, quarantine }) => (quarantine ? [] : trials));
  const found = {
    bad: uncompared.length,
    traces: all.length,
    cases: [...new Set(uncompared.map(({ case_id }) => case_id))],
    canPin: request.stage !== "patrol",
  };
  const good = countWhere(all, ({ truth }) => truth?.good === true);
  const isMostlyBad = found.bad > all.length / 2 && good < FEW_GOOD * (good + found.bad);
  if (isMostlyBad) return { reasons: [{ verdict: "block", code: "known_bad", ...found }], notices: [] };
  const share = found.bad / all.length;
  // An earlier release pinned no outcomes, and an upgrade must not fail an unchanged agent.
  const isFromEarlierRelease = (pinned.baseline?.header.rules ?? 0) < RULES_VERSION;
  const isTooMany = stage.on_inconclusive === "warn" || (share >= MANY_BAD && !isFromEarlierRelease);
  if (share >= setup.project.config.gate.margin && isTooMany)
    return { reasons: [{ verdict: "inconclusive", code: "known_bad_uncompared", ...found }], notices: [] };
  return { reasons: [], notices: [warning("known_bad", found)] };
}

/**
 * Names the labels that match none of their case's trials. Most are of conversations that did not recur,
 * which is only a note. A label with no source, beside recorded traces, may be of one that is now read differently.
 */
export function unusedLabels({ results, request, setup }: ComparedRun): Notice[] {
  const unused = results.cases.flatMap(({ id, ran }) => {
    // Once every trial has a label, an older one that matches none has been replaced.
    if (ran.every(({ label }) => label)) return [];
    return setup.labels
      .ofCase(id)
      .filter((label) => !ran.some(({ trace_hash }) => trace_hash === label.trace_hash));
  });
  const isRecorded = request.stage !== "patrol" && (request.traces ?? setup.project.config.agent.traces);
  const mayBeLost = (label: MergedLabel): boolean => Boolean(isRecorded) && !isTiedToSource(label);
  const casesOf = (labels: MergedLabel[]): string[] => labels.map(({ case_id }) => case_id);
  const [lost, others] = [
    casesOf(unused.filter(mayBeLost)),
    casesOf(unused.filter((label) => !mayBeLost(label))),
  ];
  return applying(
    lost.length > 0 && warning("lost_labels", { cases: lost, traces: request.traces ?? [] }),
    others.length > 0 && note("unmatched_labels", { cases: others }),
  );
}
