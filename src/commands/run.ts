import { dueTier } from "../cascade/cascade.js";
import { usedTiers } from "../cascade/policy.js";
import type { JudgeConfig } from "../config/judge.js";
import type { Project } from "../config/load.js";
import type { CascadePolicy } from "../domain/decision.js";
import type { Notice } from "../domain/notice.js";
import { warning } from "../domain/notice.js";
import type { Estimate, JudgeEstimate } from "../domain/run.js";
import type { Trace } from "../domain/trace.js";
import type { Trial } from "../domain/trial.js";
import type { Host } from "../io/host.js";
import { prepareRun, type RunContext, type RunRequest } from "../run/context.js";
import { PART_FLAGS } from "../run/part.js";
import type { RunCase } from "../run/results.js";
import type { Conclusion } from "../run/run.js";
import { runPipeline } from "../run/run.js";
import { withSetup } from "../run/setup.js";
import { traceFiles, tracesOfCases } from "../run/sources.js";
import { openTiers, type Tiers } from "../run/tiers.js";
import { sum } from "../stats/paired.js";
import { InputError } from "../text/errors.js";
import type { Judge } from "../tiers/judge/judge.js";

/** Evaluates and gates. The Action, the CLI and the library all come through here. */
export async function evaluate(project: Project, request: RunRequest, host: Host): Promise<Conclusion> {
  refusePartOfPatrol(request);
  return withSetup(project, host, request.apiKey, async (setup) =>
    request.stage === "patrol"
      ? (await import("./patrol/patrol.js")).runPatrol(setup, request)
      : runPipeline(setup, request),
  );
}

export type Estimated = Omit<Estimate, "warnings"> & { notices: Notice[] };

function refusePartOfPatrol({ stage, part }: RunRequest): void {
  if (stage === "patrol" && part)
    throw new InputError(
      "Patrol samples production, and has no cases to choose from.",
      `Leave out ${PART_FLAGS}.`,
    );
}

/** What a run would ask of the judges. It runs the rules, and neither the agent nor a judge. */
export async function estimateRun(project: Project, request: RunRequest, host: Host): Promise<Estimated> {
  refusePartOfPatrol(request);
  return withSetup(project, host, request.apiKey, async (setup) => {
    const patrol =
      request.stage === "patrol"
        ? await (await import("./patrol/patrol.js")).preparePatrol(setup, request)
        : undefined;
    const context = patrol?.context ?? (await prepareRun(setup, request));
    const { results } = context;
    const files = patrol ? undefined : await traceFiles(setup, request);
    const recorded = patrol?.sample.traces ?? (files && tracesOfCases(setup, files, results.byId));
    const tiers = await openTiers(setup, results.policy, { ...request, dryRun: true });
    const work = { recorded, trials: request.trials ?? context.stage.trials };
    const found = await estimate({ setup, results, stage: request.stage }, tiers, work).finally(tiers.close);
    return { ...found, notices: [...(patrol?.sample.notices ?? []), ...found.notices] };
  });
}

interface Work {
  /** Without these, the agent would run each case `trials` times. */
  recorded: AsyncIterable<Trace> | Trace[] | undefined;
  trials: number;
  /** Copies with planted faults, which only the L2 judge sees. */
  copies?: Trace[];
}

export async function estimate(
  { setup, results, stage }: Pick<RunContext, "setup" | "results"> & Pick<Estimate, "stage">,
  tiers: Tiers,
  { recorded, trials, copies }: Work,
): Promise<Estimated> {
  const rulesAlone: CascadePolicy = { ...results.policy, maxTier: "L1", audit: 0 };
  const result: Omit<Estimate, "warnings"> = {
    stage,
    tiers: usedTiers(results.policy),
    traces: 0,
    agent_runs: 0,
    requests: 0,
  };
  for await (const trace of recorded ?? unansweredTraces(results.byId.keys(), trials)) {
    const each = results.get(trace.case_id);
    const evidence = recorded && (await tiers.examine(trace, each, "first", rulesAlone));
    result.traces++;
    if (evidence && !dueTier(evidence, results.policy)) continue;
    for (const judge of judgesToAsk(tiers, evidence, each)) {
      result[judge.tier] = added(result[judge.tier], await judge.estimate(trace, each.testCase));
    }
  }
  if (tiers.judges.L2 && copies) {
    result.planted_copies = copies.length;
    for (const copy of copies)
      result.L2 = added(result.L2, await tiers.judges.L2.estimate(copy, results.get(copy.case_id).testCase));
  }
  const { judge, verify } = setup.project.config;
  const notices = [
    ...overCaps("judge", result.L2, judge?.limits),
    ...overCaps("verify.judge", result.L3, verify?.judge?.limits),
  ];
  const requests = sum([result.L2, result.L3].map((each) => each?.requests ?? 0));
  return { ...result, agent_runs: recorded ? 0 : result.traces, requests, notices };
}

/** A trace that is just like a pinned one keeps that one's ratings. */
function judgesToAsk({ judges, pinnedRatings }: Tiers, evidence: Trial | undefined, each: RunCase): Judge[] {
  const isRated = evidence && pinnedRatings(evidence, each);
  return [isRated ? undefined : judges.L2, judges.L3].filter((judge) => judge !== undefined);
}

function overCaps(
  key: string,
  planned: JudgeEstimate | undefined,
  limits: JudgeConfig["limits"] = {},
): Notice[] {
  if (!planned) return [];
  const amounts = {
    requests: planned.requests,
    tokens: planned.input_tokens + planned.output_tokens,
    usd: planned.usd ?? 0,
  };
  return (["requests", "tokens", "usd"] as const)
    .filter((cap) => amounts[cap] > (limits[cap] ?? Number.POSITIVE_INFINITY))
    .map((cap) => warning("over_cap", { key: `${key}.limits.${cap}` }));
}

/** For an agent that has not run, only the case's side of each trace is known. */
export function* unansweredTraces(ids: Iterable<string>, trials: number): Generator<Trace> {
  for (const case_id of ids) {
    for (let trial = 0; trial < trials; trial++) {
      const steps = [{ role: "assistant" as const, text: `${case_id} ${trial}`, calls: [] }];
      yield { case_id, trial, steps, usage: {}, metadata: {} };
    }
  }
}

function added(total: JudgeEstimate | undefined, one: Awaited<ReturnType<Judge["estimate"]>>): JudgeEstimate {
  return {
    traces: (total?.traces ?? 0) + 1,
    requests: (total?.requests ?? 0) + one.requests,
    cached: (total?.cached ?? 0) + one.cached,
    input_tokens: (total?.input_tokens ?? 0) + one.input_tokens,
    output_tokens: (total?.output_tokens ?? 0) + one.output_tokens,
    usd: one.usd === null ? null : (total?.usd ?? 0) + one.usd,
  };
}
