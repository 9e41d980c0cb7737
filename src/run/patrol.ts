import type { Case } from "../cases/case.js";
import { InputError } from "../errors.js";
import type { RunRecord } from "../record/record.js";
import type { Trace } from "../traces/trace.js";
import { conclude } from "./conclude.js";
import { prepareRun, type RunContext } from "./context.js";
import { gather } from "./gather.js";
import { type Sample, sampleProduction, scenarioOf } from "./patrol-sample.js";
import { publish } from "./publish.js";
import type { RunRequest } from "./request.js";
import type { Setup } from "./setup.js";

/** Production has no regression set, so each sampled trace stands as its own case, with nothing expected. */
function caseOf(trace: Trace, setup: Setup): Case {
  return {
    id: trace.case_id,
    input: trace.steps.find(({ role }) => role === "user")?.text ?? "",
    scenario: scenarioOf(trace, setup) || undefined,
    must_pass: false,
    expect: {},
    metadata: {},
    place: trace.place ?? { file: setup.project.file },
  };
}

export async function preparePatrol(
  setup: Setup,
  request: RunRequest,
): Promise<{ context: RunContext; sample: Sample }> {
  if (request.shard)
    throw new InputError("Patrol cannot be sharded.", "Its sample is small: leave --shard out.");
  const sample = await sampleProduction(setup, request.traces, request.seed ?? setup.project.config.seed);
  const cases = sample.traces.map((trace) => caseOf(trace, setup));
  return { context: await prepareRun(setup, { ...request, baseline: null }, cases), sample };
}

export async function executePatrol(setup: Setup, request: RunRequest): Promise<RunRecord> {
  const { context, sample } = await preparePatrol(setup, request);
  const gathered = await gather(context, sample.traces);
  return publish(context, gathered, conclude(context, gathered));
}
