import { decide } from "../cascade/cascade.js";
import type { DecidedTrace } from "../domain/decision.js";
import type { Assessment, GateReason } from "../domain/gate.js";
import type { Notice } from "../domain/notice.js";
import type { Transcript } from "../domain/transcript.js";
import type { Trial } from "../domain/trial.js";
import type { CauseWithExample } from "../gate/causes.js";
import { earlierPins, significantFall, slowDecay } from "../gate/decay.js";
import { gate } from "../gate/gate.js";
import type { PatrolInput } from "../gate/input.js";
import { isCompared, isRejected } from "../gate/trials.js";
import type { Gathered } from "../store/shard.js";
import { fingerprint } from "../text/fingerprint.js";
import { runCauses } from "./causes.js";
import { gateInput, prepareRun, type RunContext, type RunRequest, riskEvidence } from "./context.js";
import { gather } from "./gather.js";
import { comparedCases, uncomparedFailures } from "./known-truth.js";
import { labelsLeftOutOfRisk } from "./label-evidence.js";
import { runNotices } from "./notices.js";
import { keptTrials, pinPolicy } from "./pinned.js";
import { plantedAt, uncheckedChanges, uncheckedWarning } from "./planted.js";
import type { RunFigures } from "./record.js";
import { runFigures, standingAnswer } from "./record.js";
import type { RunCase } from "./results.js";
import type { Setup } from "./setup.js";
import { saveShard } from "./shard.js";
import { TRANSCRIPT_CAP, TRANSCRIPTS_OF_A_PASS } from "./transcripts.js";

/** All that a run found, as data. A shell puts it into words, and writes the run's folder. */
export interface Conclusion {
  context: RunContext;
  assessment: Assessment;
  causes: CauseWithExample[];
  notices: Notice[];
  figures: RunFigures;
  decisions: DecidedTrace[];
  transcripts: Transcript[];
  gathered: Gathered;
}

/** The pipeline: it collects trials, and gates them. */
export async function runPipeline(setup: Setup, request: RunRequest): Promise<Conclusion> {
  const prepared = await prepareRun(setup, request);
  const collected = await gather(prepared);
  await saveShard(prepared, collected);
  return conclude(collected.context, collected.gathered);
}

/** Puts the results to the gate. One run, merged shards and patrol all end here. */
export async function conclude(
  context: RunContext,
  gathered: Gathered,
  patrol?: PatrolInput,
): Promise<Conclusion> {
  context.setup.host.signal.throwIfAborted();
  const compared = comparedCases(context);
  const input = gateInput(context, gathered.looks, compared);
  const uncompared = uncomparedFailures(context, compared);
  const planted = plantedAt(context.setup, context.results.cases, context.results.policy);
  const found = gate({
    ...input,
    reasons: [
      ...input.reasons,
      ...gathered.reasons,
      ...slowFall(context),
      ...uncompared.reasons,
      ...uncheckedChanges(context, planted),
    ],
    riskEvidence: riskEvidence(context),
    shard: context.request.shard,
    patrol,
  });
  const assessment = standingAnswer(context, { ...found, false_pass: { ...found.false_pass, ...planted } });
  const namesUnchecked = assessment.reasons.some(({ code }) => code === "unchecked_cases");
  // Whether most cases are unchecked is a fact about the whole set.
  const isWhole = !context.request.part && !context.request.shard;
  const decisions = context.results.decisions();
  const figures = runFigures(context, gathered, assessment, decisions);
  const notices = [
    ...uncompared.notices,
    ...(isWhole && !namesUnchecked ? uncheckedWarning(planted) : []),
    ...labelsLeftOutOfRisk(context, assessment.false_pass),
    ...runNotices(context, gathered, assessment.verdict, decisions, figures.provenance),
  ];
  const transcripts = await gathered.transcripts(
    assessment.verdict === "pass" ? TRANSCRIPTS_OF_A_PASS : TRANSCRIPT_CAP,
  );
  return {
    transcripts,
    context,
    assessment,
    causes: runCauses(context, gathered, assessment, transcripts),
    notices,
    figures,
    decisions,
    gathered,
  };
}

/** A release is compared with the earlier pins too. Its own trials count only where they were decided as a pin's are. */
function slowFall({
  request,
  pinned: { state, baseline, isRescored },
  results,
  setup,
}: RunContext): GateReason[] {
  if (request.stage !== "release" || request.shard || state !== "compared" || !baseline) return [];
  if (earlierPins(baseline) === 0) return [];
  const pinned = keptTrials(baseline);
  const kept = ({ id, ran }: RunCase): [string, (0 | 1)[]] => [
    id,
    ran
      .filter(({ round }) => round !== "confirming")
      .map((trial) => (isRejected(decide({ ...trial, label: undefined }, results.policy)) ? 0 : 1)),
  ];
  const hasOutcomes = (trials: Trial[]): boolean => trials.some(({ outcome }) => outcome !== undefined);
  const isAlike =
    !isRescored &&
    results.cases.every(
      ({ ran, pinned }) => hasOutcomes(ran) === hasOutcomes(pinned) || pinned.length === 0,
    ) &&
    fingerprint({ ...results.policy, seed: 0, audit: 0, outranksOutcome: undefined }) ===
      fingerprint(pinPolicy(baseline.header));
  // A release that has won the loss back is judged by its own trials.
  const now = isAlike ? new Map(results.cases.filter(isCompared).map(kept)) : undefined;
  const { alpha } = setup.project.config.gate;
  const pinnedFall = slowDecay(baseline, pinned, pinned, alpha);
  const isWonBack = now !== undefined && significantFall(now, pinned, alpha) !== undefined;
  const found = (isWonBack ? undefined : pinnedFall) ?? (now && slowDecay(baseline, pinned, now, alpha));
  return found ? [{ verdict: "block", code: "slow_fall", decay: found, cases: [] }] : [];
}
