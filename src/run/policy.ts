import { originOf } from "../baseline/compare.js";
import { type CascadePolicy, usedTiers } from "../cascade/policy.js";
import { judgeStanding } from "../flywheel/agreement/standing.js";
import { applyCalibration, loadCalibration } from "../flywheel/calibration/apply.js";
import type { JudgeStanding } from "../record/record.js";
import type { RunRequest } from "./request.js";
import type { Setup } from "./setup.js";

export type Calibration = NonNullable<Awaited<ReturnType<typeof loadCalibration>>>;

export interface StagePolicy {
  policy: CascadePolicy;
  /** Only where the stage uses L2, whose confidence it was fitted on. */
  calibration?: Calibration;
  /** Whether the calibration's thresholds are in force, which they are not once it is stale. */
  calibrated: boolean;
  standing: JudgeStanding | null;
  warnings: string[];
}

/** The stage's settings, with what has been measured about the judge laid over them. */
export async function stagePolicy(setup: Setup, request: RunRequest): Promise<StagePolicy> {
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
  if (!instruments.judge || !usedTiers(policy).includes("L2")) {
    return { policy, calibrated: false, standing: null, warnings: [] };
  }
  const standing = await judgeStanding(project, instruments.judge.fingerprint);
  const advisory = standing.state === "unusable";
  const calibration = await loadCalibration(project);
  const { thresholds, warnings } = calibration
    ? applyCalibration(calibration, policy.thresholds, originOf(instruments))
    : { thresholds: policy.thresholds, warnings: [] };
  return {
    policy: { ...policy, thresholds, advisory },
    calibration,
    calibrated: thresholds !== policy.thresholds,
    standing,
    warnings: advisory ? [...warnings, advisoryWarning(policy)] : warnings,
  };
}

function advisoryWarning(policy: CascadePolicy): string {
  const rest = policy.maxTier === "L3" && policy.configured.includes("L3") ? "L1 and L3" : "L1";
  return `The judge agrees too little with people, so it is advisory: it passes and vetoes nothing, and the gate rests on ${rest}. Mend the anchors or use a stronger model, then run \`tiergate agree\` again.`;
}
