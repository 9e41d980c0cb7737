import { decide, truthOf } from "../cascade/cascade.js";
import { allowedTiers, canPass, usedTiers } from "../cascade/policy.js";
import type { Evidence, Observation } from "../domain/decision.js";
import type { Reason } from "../domain/result.js";
import type { GateInput, Looks, RiskEvidence } from "../gate/input.js";
import { count } from "../text/phrases.js";
import { calibrationEvidence } from "./calibration.js";
import type { RunContext } from "./context.js";
import { originOf, staleSince } from "./instruments.js";

/** The gate's view of the ledger. Its cases are the ledger's own, so they fill as traces are examined. */
export function gateInput(context: RunContext, looks: Looks): GateInput {
  const { setup, request, stage, pinned, ledger } = context;
  return {
    cases: ledger.gateCases(),
    baseline: pinned.state,
    removed: request.shard ? [] : ledger.removed(),
    policy: setup.project.config.gate,
    onInconclusive: stage.on_inconclusive,
    canPass: canPass(ledger.policy),
    advisoryJudge: ledger.policy.advisory,
    looks,
    seed: ledger.policy.seed,
    riskEvidence: [],
    reasons: [...(request.reasons ?? []), ...pinned.reasons, ...movedBar(context)],
    override: request.override,
  };
}

function movedBar({ request: { bar } }: RunContext): Reason[] {
  if (!bar || bar.approved || bar.changes.length === 0) return [];
  const message = `this pull request moves the bar that it is measured against (${count(bar.changes.length, "change")})`;
  const next = `Review what changed, then add the label ${bar.label} to approve it.`;
  return [{ verdict: "block", code: "bar_moved", message, next, cases: [] }];
}

/** What earlier verified traces say about this policy's false passes. Evidence that still holds comes first. */
export function riskEvidence(context: RunContext, agentModels: string[]): RiskEvidence[] {
  const { setup, calibration, ledger } = context;
  const now = originOf(setup.instruments, agentModels);
  const found = [
    calibration && calibrationEvidence(calibration, ledger.policy.thresholds, now),
    baselineEvidence(context, agentModels),
  ].filter((evidence) => evidence !== undefined);
  return found.sort((a, b) => Number(a.stale.length > 0) - Number(b.stale.length > 0));
}

function baselineEvidence(context: RunContext, agent_models: string[]): RiskEvidence | undefined {
  const { setup, pinned, ledger } = context;
  const { policy } = ledger;
  if (!pinned.baseline) return undefined;
  const { header, cases } = pinned.baseline;
  if (![...allowedTiers(policy), "L3" as const].every((tier) => header.tiers.includes(tier)))
    return undefined;
  const earlyOf = (evidence: Evidence, at: number): Observation["early"] =>
    (ledger.entries.get(evidence.case_id)?.gateCase.baseline[at] ?? decide(evidence, policy)).early;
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
