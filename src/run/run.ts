import { decide } from "../cascade/cascade.js";
import { usedTiers } from "../cascade/policy.js";
import type { DecidedTrace } from "../domain/decision.js";
import type { Assessment } from "../domain/gate.js";
import type { Reason } from "../domain/result.js";
import type { Gathered, RunRecord } from "../domain/run.js";
import type { Trial } from "../domain/trial.js";
import { earlierPins, significantFall, slowDecay } from "../gate/decay.js";
import { gate } from "../gate/gate.js";
import type { PatrolInput } from "../gate/input.js";
import { isCompared, isRejected } from "../gate/trials.js";
import { wordAssessment, wordWarnings } from "../report/wording/assessment.js";
import { laterRunsPay, NO_LONGER_RECORDED, rescoreEdited } from "../report/wording/replay.js";
import { fellSlowly, timeUnchecked } from "../report/wording/warnings.js";
import { fingerprint } from "../text/fingerprint.js";
import { runCauses } from "./causes.js";
import { gateInput, prepareRun, type RunContext, type RunRequest, riskEvidence } from "./context.js";
import { gather } from "./gather.js";
import { comparedCases, uncomparedFailures, unusedLabels } from "./known-truth.js";
import { keptTrials, pinPolicy } from "./pinned.js";
import { publish } from "./publish.js";
import { runResult, standingAnswer, wholeRun } from "./record.js";
import type { RunCase } from "./results.js";
import { forProject, pinCommand, pinCommands, type Setup } from "./setup.js";
import { saveShard } from "./shard.js";

/** The pipeline: it gets traces, evaluates them, gates, and writes the run's folder. */
export async function runPipeline(setup: Setup, request: RunRequest): Promise<RunRecord> {
  const prepared = await prepareRun(setup, request);
  const collected = await gather(prepared);
  await saveShard(prepared, collected);
  const { context, gathered } = collected;
  return publish(context, gathered, conclude(context, gathered));
}

/** Puts the results to the gate. One run, merged shards and patrol all end here. */
export function conclude(context: RunContext, gathered: Gathered, patrol?: PatrolInput): RunRecord {
  const compared = comparedCases(context);
  const input = gateInput(context, gathered.looks, compared);
  const uncompared = uncomparedFailures(context, compared);
  const found = gate({
    ...input,
    reasons: [...input.reasons, ...gathered.reasons, ...slowFall(context), ...uncompared.reasons],
    riskEvidence: riskEvidence(context),
    shard: context.request.shard,
    patrol,
  });
  const assessment = standingAnswer(context, found);
  const decisions = context.results.decisions();
  const pin = pinCommands(context.setup, context.request);
  const verdict = wordAssessment(assessment, patrol ? "patrol" : "run", pin, {
    scores: context.setup.rules.ownNames,
    hasJudge: usedTiers(context.results.policy).length > 1,
    withTrials: (trials) => wholeRun(context, { trials }),
  });
  const unused = unusedLabels(context);
  const warnings = [
    ...wordWarnings(assessment, pin),
    ...uncompared.warnings,
    ...unused.warnings,
    ...aboutRecordings(context, gathered, assessment),
    ...replayedTime(context, decisions),
    ...paidUntilPinned(context, assessment),
  ];
  const result = runResult(
    context,
    {
      ...gathered,
      warnings: [...warnings, ...gathered.warnings],
      notes: [...gathered.notes, ...unused.notes],
    },
    { ...verdict, causes: runCauses(context, gathered, assessment) },
    decisions,
  );
  const whole = (advice: string): string => forProject(context.setup, advice);
  return {
    result: {
      ...result,
      grounds: result.grounds.map((reason) => ({ ...reason, next: whole(reason.next) })),
      warnings: result.warnings.map(whole),
      notes: result.notes.map(whole),
    },
    decisions,
    transcripts: gathered.transcripts,
  };
}

/** A limit on time cannot see a replayed trial. That prevents no pass, so the pass has to say it. */
function replayedTime(context: RunContext, decisions: DecidedTrace[]): string[] {
  const { gate: policy, checks } = context.setup.project.config;
  const keys = [
    ...(policy.limits?.seconds ? ["gate.limits.seconds"] : []),
    ...(checks.budgets.seconds === undefined ? [] : ["checks.budgets.seconds"]),
  ];
  if (keys.length === 0 || context.request.shard) return [];
  const replayed = decisions.filter(
    ({ paired_with, measures }) => paired_with !== undefined && measures?.seconds === undefined,
  );
  return timeUnchecked(keys, replayed.length, decisions.length, wholeRun(context, { replay: false }));
}

/** Where a change keeps many trials from replaying, every later run pays for them too. */
function paidUntilPinned({ results, request, setup }: RunContext, { verdict }: Assessment): string[] {
  if (verdict === "block" || verdict === "error" || request.shard || request.part) return [];
  const replays = results.cases.flatMap(({ ran }) => ran.flatMap(({ replay }) => replay ?? []));
  const differing = replays.filter(({ difference }) => difference).length;
  const pin = pinCommand(setup, { flags: [...(request.flags ?? []), "--replay"] });
  return differing > 0 ? [laterRunsPay(differing, replays.length, pin)] : [];
}

/** What the recordings can spare after cases were edited, and what is lost where the agent is no longer recorded. */
function aboutRecordings(
  { pinned, results, setup }: RunContext,
  { agent_runs }: Gathered,
  { verdict }: Assessment,
): string[] {
  const edited = pinned.recordings ? results.cases.filter(({ changed }) => changed).length : 0;
  const wasRecorded = pinned.baseline?.header.recorded?.keys !== undefined;
  const isUnrecorded = wasRecorded && agent_runs > 0 && !setup.project.config.agent.record;
  return [...rescoreEdited(edited), ...(isUnrecorded && verdict === "block" ? [NO_LONGER_RECORDED] : [])];
}

/** A release is compared with the earlier pins too. Its own trials count only where they were decided as a pin's are. */
function slowFall({
  request,
  pinned: { state, baseline, isRescored, learning },
  results,
  setup,
}: RunContext): Reason[] {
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
    !learning &&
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
  return found ? [fellSlowly(found, pinCommand(setup, request))] : [];
}
