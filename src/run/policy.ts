import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { usedTiers } from "../cascade/policy.js";
import type { Project } from "../config/load.js";
import type { CascadePolicy } from "../domain/decision.js";
import type { JudgeStanding, Stage } from "../domain/run.js";
import { advisoryJudge } from "../report/wording/warnings.js";
import { readStanding } from "../store/agreement.js";
import type { Calibration } from "../store/calibration.js";
import { applyCalibration, loadCalibration } from "./calibration.js";
import { originOf } from "./instruments.js";
import type { Setup } from "./setup.js";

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
    warnings: advisory ? [...warnings, advisoryJudge(policy)] : warnings,
  };
}

export async function judgeStanding(project: Project, judgeFingerprint: string): Promise<JudgeStanding> {
  const file = resolve(project.dir, project.config.agreement);
  if (!existsSync(file)) return { state: "never_checked" };
  const { state, kappa, dimensions, judge_fingerprint } = await readStanding(file);
  return judge_fingerprint === judgeFingerprint ? { state, kappa, dimensions } : { state: "stale" };
}
