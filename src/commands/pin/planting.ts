// Planting for a pin, and the same with the rules alone for `doctor` and a dry run.

import { askedHash, keptTrace } from "../../agent/kept.js";
import { truthOf } from "../../cascade/cascade.js";
import type { Case } from "../../domain/case.js";
import type { Notice } from "../../domain/notice.js";
import { applying, warning } from "../../domain/notice.js";
import type { Trace } from "../../domain/trace.js";
import type { TrialSet } from "../../domain/trial.js";
import { ids, isError, isRejected } from "../../gate/trials.js";
import { collect, once } from "../../run/collect.js";
import { Examiner } from "../../run/examiner.js";
import { pinPolicy } from "../../run/pinned.js";
import { Planter } from "../../run/planter.js";
import { RunResults, wasEdited } from "../../run/results.js";
import { headerOf, type Setup } from "../../run/setup.js";
import { fromStream } from "../../run/sources.js";
import { openTiers, type Tiers } from "../../run/tiers.js";
import type { Recordings } from "../../store/recordings.js";
import { hasSameJudge, type Pinning } from "./scope.js";

/** It comes after the real trials, so a cap on the judge's spend cuts the copies short and never them. */
export async function plantFaults(
  pinning: Pinning,
  planter: Planter,
  { judges }: Tiers,
  { set, added }: { set: TrialSet; added: RunResults },
): Promise<Notice[]> {
  await planter.plant(set);
  const decisions = added.decisions();
  const willBeRefused = decisions.some(isError) || decisions.every(isRejected);
  if (!judges.L2 || willBeRefused) return [];
  const { request, old } = pinning;
  if (old && hasSameJudge(pinning) && (request.replay || request.rescore))
    planter.reuseRatings(old, (testCase) => !wasEdited(testCase, old));
  const copies = await planter.askJudge(judges.L2, set);
  return applying(copies > 0 && warning("copies_not_judged", { copies }));
}

/** Plants in conversations that exist already. It runs no agent, judge or verifier, and stores nothing. */
export async function plantWithRules(
  setup: Setup,
  cases: Case[],
  traces: AsyncIterable<Trace>,
): Promise<{ planter: Planter; set: TrialSet }> {
  const header = { ...headerOf(setup, null), tiers: ["L1" as const] };
  const results = RunResults.of(cases, undefined, pinPolicy(header), setup.host);
  const planter = new Planter(setup, cases);
  const tiers = await openTiers(setup, results.policy, {});
  const examiner = new Examiner(setup, tiers, { header, cases: results.unrun() }, results, (trial, trace) =>
    planter.offer(trial, trace),
  );
  const set = await collect(fromStream(examiner, traces), once(ids(cases))).finally(tiers.close);
  await planter.plant(set);
  return { planter, set };
}

/** The recorded conversations of some cases, with L3's failures as outcomes. Those of an earlier input, and those that masking changed, are left out. */
export async function* pinnedTraces(
  cases: Case[],
  baseline: TrialSet,
  recordings: Recordings,
): AsyncGenerator<Trace> {
  for (const testCase of cases) {
    const { id } = testCase;
    for (const trial of baseline.cases.get(id)?.trials ?? []) {
      const recording = await recordings.read(trial);
      if (recording?.asked !== askedHash(testCase) || recording.masked === true) continue;
      const trace = keptTrace(recording, id, trial.trial);
      yield truthOf({ L3: trial.findings.L3 })?.good === false ? { ...trace, outcome: false } : trace;
    }
  }
}
