import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { allowedTiers, usedTiers } from "../cascade/policy.js";
import { byConfidence, CRITICAL_FAILURE } from "../cascade/ruling.js";
import type { Project } from "../config/load.js";
import type { StageConfig } from "../config/stages.js";
import type { Origin } from "../domain/baseline.js";
import type { CascadePolicy, CaseConfidence, Decision, Thresholds } from "../domain/decision.js";
import type { Notice } from "../domain/notice.js";
import { warning } from "../domain/notice.js";
import type { JudgeStanding, Provenance, Shard, Stage } from "../domain/run.js";
import type { RiskEvidence } from "../gate/input.js";
import { ONE_LOOK } from "../gate/looks.js";
import type { RunShape } from "../gate/power.js";
import { JUDGE_STANDING } from "../gate/risk.js";
import { type Distribution, distance, distributionMean } from "../stats/distance.js";
import { type Calibration, type Point, readCalibration } from "../store/calibration.js";
import { groupBy } from "../text/keys.js";
import { originOf, rescoredSince, staleSince } from "./pinned.js";
import type { RunResults } from "./results.js";
import type { Setup } from "./setup.js";
import { judgeStanding } from "./standing.js";

export interface StagePolicy {
  policy: CascadePolicy;
  /** Only where the stage uses L2, whose confidence it was fitted on. */
  calibration?: Calibration;
  /** Whether the calibration's thresholds are in force, which they are not once it is stale. */
  calibrated: boolean;
  standing: JudgeStanding | null;
  notices: Notice[];
}

/** How a stage runs the agent. A shard sees only its own cases, so it can neither stop early nor tell when a verdict is firm. */
export function runShape(
  stage: StageConfig,
  request: { trials?: number; shard?: Shard; part?: object } = {},
): RunShape {
  const { max_trials: last, max_extra_runs } = stage;
  const trials = request.trials ?? stage.trials;
  if (request.part) return { trials, looks: ONE_LOOK };
  const looks = { ...ONE_LOOK, confirming: max_extra_runs !== 0, max_extra_runs };
  if (request.shard || request.trials !== undefined) return { trials, looks };
  const rounds = last > trials && looks.confirming ? { first: trials, last } : undefined;
  return { trials, looks: { ...looks, early_stop: true, rounds } };
}

/** The stage's settings, with what has been measured about the judge laid over them. */
export async function stagePolicy(
  setup: Setup,
  request: { stage: Stage; rulesOnly?: boolean; seed?: number },
): Promise<StagePolicy> {
  const { project, instruments } = setup;
  const { config } = project;
  const stage = config.stages[request.stage];
  const policy: CascadePolicy = {
    configured: instruments.tiers,
    maxTier: request.rulesOnly ? "L1" : stage.max_tier,
    mode: stage.mode,
    thresholds: config.thresholds,
    advisory: false,
    audit: request.rulesOnly ? 0 : stage.audit,
    seed: request.seed ?? config.seed,
  };
  const { command, judge, outcome } = config.verify ?? {};
  if ((command || judge) && !outcome) policy.outranksOutcome = true;
  if (!instruments.judge || !usedTiers(policy).includes("L2")) {
    return { policy, calibrated: false, standing: null, notices: [] };
  }
  const { standing, notices: aboutLabels } = await judgeStanding(setup, instruments.judge);
  const advisory = standing.state === "unusable";
  const calibration = await loadCalibration(project);
  const { thresholds, notices }: ReturnType<typeof applyCalibration> = calibration
    ? applyCalibration(calibration, policy.thresholds, originOf(instruments))
    : { thresholds: policy.thresholds, notices: [] };
  notices.push(...aboutLabels);
  return {
    policy: { ...policy, thresholds, advisory },
    calibration,
    calibrated: thresholds !== policy.thresholds,
    standing,
    notices: advisory
      ? [...notices, warning("advisory_judge", { isVerified: allowedTiers(policy).includes("L3") })]
      : notices,
  };
}

async function loadCalibration(project: Project): Promise<Calibration | undefined> {
  const file = resolve(project.dir, project.config.calibration);
  return existsSync(file) ? readCalibration(file) : undefined;
}

/** The thresholds in force. Where the calibration does not apply, they are `configured` itself. */
function applyCalibration(
  calibration: Calibration,
  configured: Thresholds,
  now: Origin,
): { thresholds: Thresholds; notices: Notice[] } {
  const changes = rescoredSince(calibration.origin, now);
  if (changes.length > 0)
    return { thresholds: configured, notices: [warning("stale_calibration", { changes })] };
  const { accept, reject } = calibration;
  const notices = accept === null ? [warning("no_safe_threshold", {})] : [];
  return { thresholds: { ...configured, accept, reject }, notices };
}

/** The calibration's verified traces, decided again under the thresholds in force. */
export function calibrationEvidence(
  calibration: Calibration,
  { thresholds, advisory }: CascadePolicy,
  now: Origin,
): RiskEvidence {
  return {
    source: "calibration",
    // Its points hold vetoes and passes that an advisory judge no longer gives.
    stale: [...staleSince(calibration.origin, now), ...(advisory ? [JUDGE_STANDING] : [])],
    traces: calibration.points.map((point) => ({
      case_id: point.case_id,
      early: { decision: decisionOf(point, thresholds), confidence: point.confidence, tier: "L2" },
      truth: { good: point.good, probability: point.probability },
    })),
  };
}

const SIGNIFICANCE = 0.01;
/** With thousands of cases, a gap under this is significant and of no consequence. */
const SMALLEST_GAP = 0.1;
const WIDENING = { least: 0.02, most: 0.1 };

/** Each case has an equal share, split among its trials. Confidences are rounded to keep the file small. */
export function distributionOf(traces: readonly CaseConfidence[]): Distribution {
  const trials = groupBy(traces, ({ case_id }) => case_id);
  const shares = new Map<number, number>();
  for (const { case_id, confidence } of traces) {
    const value = Number(confidence.toFixed(2));
    shares.set(value, (shares.get(value) ?? 0) + 1 / (trials.size * (trials.get(case_id)?.length as number)));
  }
  const sorted = [...shares].sort(([a], [b]) => a - b);
  return { cases: trials.size, shares: sorted.map(([value, share]) => [value, Number(share.toFixed(6))]) };
}

function widened(band: number, by: number): number {
  return Math.min(1, Number((band + by).toFixed(3)));
}

/** The most that drift can widen a band to. */
export function widestBand(band: number): number {
  return widened(band, WIDENING.most);
}

/**
 * The wider band, if a run's confidences depart from the calibration's. Like those, `confidences` are L2's, of
 * the traces that no critical signal rejected.
 */
export function drift(
  calibration: Calibration,
  confidences: readonly CaseConfidence[],
  band: number,
): { band: number; notice: Notice } | undefined {
  if (confidences.length === 0) return undefined;
  const [then, now] = [calibration.distribution, distributionOf(confidences)];
  const { gap, shift, p } = distance(then, now);
  if (p >= SIGNIFICANCE || gap < SMALLEST_GAP) return undefined;
  const wider = widened(band, Math.min(WIDENING.most, Math.max(WIDENING.least, shift)));
  return {
    band: wider,
    notice: warning("drift", {
      means: [distributionMean(then), distributionMean(now)],
      gap,
      bands: [band, wider],
    }),
  };
}

/** What the cascade makes of a point under these thresholds. */
export function decisionOf({ confidence, held }: Point, thresholds: Thresholds): Decision {
  return held ?? byConfidence(confidence, thresholds, thresholds.band)[0];
}

/** The wider band that the first round calls for, if its confidences are unlike the calibration's. */
export function driftOf({
  calibration,
  calibrated,
  results,
}: {
  calibration?: Calibration;
  calibrated: boolean;
  results: RunResults;
}): ReturnType<typeof drift> {
  if (!calibration || !calibrated) return undefined;
  const confidences = results
    .decisions()
    .filter(
      ({ round, early }) => round === "first" && early?.tier === "L2" && early.reason !== CRITICAL_FAILURE,
    )
    .flatMap(({ case_id, early }) =>
      early?.confidence == null ? [] : [{ case_id, confidence: early.confidence }],
    );
  return drift(calibration, confidences, results.policy.thresholds.band);
}

/** Gateways put the provider before a model's name, and providers put a date after it. */
function bareModel(name: string): string {
  return name
    .toLowerCase()
    .replace(/^.*\//, "")
    .replace(/-(\d{4}-\d{2}-\d{2}|\d{8}|latest)$/, "");
}

/** A panel's `judge_model` joins its members with " + ". */
export function sameModel({
  judge_model,
  agent_models,
}: Pick<Provenance, "judge_model" | "agent_models">): Notice[] {
  const shared = judge_model
    ?.split(" + ")
    .find((judge) => agent_models.some((model) => bareModel(model) === bareModel(judge)));
  return shared === undefined ? [] : [warning("same_model", { model: shared })];
}
