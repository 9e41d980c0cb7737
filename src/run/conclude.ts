import type { RunRecord } from "../domain/run.js";
import { gate } from "../gate/gate.js";
import type { RunContext } from "./context.js";
import { gateInput, riskEvidence } from "./gate-input.js";
import type { Gathered } from "./gather.js";
import { resultOf } from "./result.js";

/** Puts a filled ledger to the gate. One run and merged shards both end here. */
export function conclude(context: RunContext, gathered: Gathered): RunRecord {
  const verdict = gate({
    ...gateInput(context, gathered.looks),
    riskEvidence: riskEvidence(context, gathered.agent_models),
    shard: context.request.shard,
  });
  const decisions = context.ledger.decisions();
  return {
    result: resultOf(context, gathered, verdict, decisions),
    decisions,
    transcripts: gathered.transcripts,
  };
}
