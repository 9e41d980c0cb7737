import type { Gathered, RunRecord } from "../domain/run.js";
import { gate } from "../gate/gate.js";
import type { PatrolInput } from "../gate/input.js";
import { wordAssessment } from "../report/wording/assessment.js";
import { gateInput, prepareRun, type RunContext, type RunRequest, riskEvidence } from "./context.js";
import { gather } from "./gather.js";
import { publish } from "./publish.js";
import { runResult } from "./record.js";
import type { Setup } from "./setup.js";
import { writeShard } from "./shard.js";

/** The pipeline: it gets traces, evaluates them, gates, and writes the run's folder. */
export async function runPipeline(setup: Setup, request: RunRequest): Promise<RunRecord> {
  const context = await prepareRun(setup, request);
  const gathered = await gather(context);
  await writeShard(context, gathered);
  return publish(context, gathered, conclude(context, gathered));
}

/** Puts the results to the gate. One run, merged shards and patrol all end here. */
export function conclude(context: RunContext, gathered: Gathered, patrol?: PatrolInput): RunRecord {
  const assessment = gate({
    ...gateInput(context, gathered.looks),
    riskEvidence: riskEvidence(context, gathered.agent_models),
    shard: context.request.shard,
    patrol,
  });
  const decisions = context.results.decisions();
  const verdict = wordAssessment(assessment, patrol ? "patrol" : "run");
  return {
    result: runResult(context, gathered, verdict, decisions),
    decisions,
    transcripts: gathered.transcripts,
  };
}
