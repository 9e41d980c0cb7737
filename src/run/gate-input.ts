import { decide, truthOf } from "../cascade/cascade.js";
import { allowedTiers, canPass, usedTiers } from "../cascade/policy.js";
import type { Evidence, Looks, Observation } from "../domain/decision.js";
import type { GateInput, RiskEvidence } from "../gate/input.js";
import { unapprovedSettings } from "../report/wording/warnings.js";
import { calibrationEvidence } from "./calibration.js";
import type { RunContext } from "./context.js";
import { originOf, staleSince } from "./instruments.js";

/** What the gate and the scheduler are told about the run so far. */
export function gateInput(context: RunContext, looks: Looks): GateInput {
  const { setup, request, stage, pinned, results } = context;
  return {
    cases: results.cases,
    baseline: pinned.state,
    removed: request.shard ? [] : results.removed(),
    policy: setup.project.config.gate,
    onInconclusive: stage.on_inconclusive,
    canPass: canPass(results.policy),
    advisoryJudge: results.policy.advisory,
    looks,
    seed: results.policy.seed,
    riskEvidence: [],
    reasons: [...(request.reasons ?? []), ...pinned.reasons, ...unapprovedSettings(request.bar)],
    override: request.override,
  };
}

/** What earlier verified traces say about this policy's false passes. Evidence that still holds comes first. */
export function riskEvidence(context: RunContext, agentModels: string[]): RiskEvidence[] {
  const { setup, calibration, results } = context;
  const now = originOf(setup.instruments, agentModels);
  const found = [
    calibration && calibrationEvidence(calibration, results.policy.thresholds, now),
    baselineEvidence(context, agentModels),
  ].filter((evidence) => evidence !== undefined);
  return found.sort((a, b) => Number(a.stale.length > 0) - Number(b.stale.length > 0));
}

function baselineEvidence(context: RunContext, agent_models: string[]): RiskEvidence | undefined {
  const { setup, pinned, results } = context;
  const { policy } = results;
  if (!pinned.baseline) return undefined;
  const { header, cases } = pinned.baseline;
  if (![...allowedTiers(policy), "L3" as const].every((tier) => header.tiers.includes(tier)))
    return undefined;
  const earlyOf = (evidence: Evidence, at: number): Observation["early"] =>
    (results.byId.get(evidence.case_id)?.baseline[at] ?? decide(evidence, policy)).early;
  // At a stage without L2, a new judge changes nothing that was measured.
  const now = usedTiers(policy).includes("L2")
    ? setup.instruments
    : { ...setup.instruments, judge: header.judge };
  return {
    source: "baseline",
    stale: staleSince(originOf(header, header.agent_models), originOf(now, agent_models)),
    traces: [...cases].flatMap(([case_id, { trials }]) =>
      trials.map((evidence, at) => ({
        case_id,
        early: earlyOf(evidence, at),
        truth: truthOf(evidence.findings),
      })),
    ),
  };
}
