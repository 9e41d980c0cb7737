import { audits, usedTiers } from "../cascade/policy.js";
import { pinnedTrials } from "../domain/baseline.js";
import type { DecidedTrace } from "../domain/decision.js";
import type { GateResult } from "../domain/result.js";
import { type Provenance, RECORD_VERSION, type RunResult } from "../domain/run.js";
import { packageVersion } from "../io/host.js";
import { maskDeep } from "../text/mask.js";
import { costOf, funnelOf } from "./accounts.js";
import { endedQuarantines, uncheckedCases } from "./case-warnings.js";
import { commandLine, configPath } from "./command-line.js";
import type { RunContext } from "./context.js";
import type { Gathered } from "./gather.js";

type Facts = Pick<Gathered, "agent_models" | "agent_runs" | "spend" | "warnings" | "notes">;

/** The gate's verdict, with all that says where it came from. */
export function resultOf(
  context: RunContext,
  facts: Facts,
  verdict: GateResult,
  decisions: DecidedTrace[],
): RunResult {
  const { setup, request, ledger, standing } = context;
  const tiers = usedTiers(ledger.policy);
  const provenance = provenanceOf(context, facts.agent_models);
  const firstTrials = ({ candidate }: { candidate: { round: string }[] }): number =>
    candidate.filter(({ round }) => round === "first").length;
  const result: RunResult = {
    version: RECORD_VERSION,
    stage: request.stage,
    ...verdict,
    notes: [...verdict.notes, ...endedQuarantines(setup, context.cases), ...facts.notes],
    warnings: [
      ...(request.warnings ?? []),
      ...context.warnings,
      ...facts.warnings,
      ...sameModel(provenance),
      ...(request.stage === "patrol" ? [] : uncheckedCases(setup, context.cases)),
      ...emptyAudit(context, decisions),
    ],
    tiers,
    trials: ledger.gateCases().reduce((most, each) => Math.max(most, firstTrials(each)), 0),
    funnel: funnelOf(decisions, tiers),
    cost: costOf(facts, decisions, ledger.policy.configured),
    judge_standing: standing,
    provenance,
    bar: request.bar,
    shard: request.shard,
  };
  return maskDeep(result, setup.host.mask);
}

function provenanceOf(context: RunContext, agent_models: string[]): Provenance {
  const { setup, request, ledger, pinned, agentVersion } = context;
  const { thresholds, seed } = ledger.policy;
  const { checks, judge, verify } = setup.instruments;
  const used = usedTiers(ledger.policy);
  const judging = (used.includes("L2") && judge) || (used.includes("L3") && verify?.judge) || null;
  const { baseline } = pinned;
  return {
    agent_version: agentVersion,
    agent_models,
    rubric: judging?.rubric ?? null,
    judge_model: judging?.model ?? null,
    judge_fingerprint: judging?.fingerprint ?? null,
    checks_fingerprint: checks,
    thresholds,
    seed,
    time: setup.host.now().toISOString(),
    tiergate_version: packageVersion(),
    config: configPath(setup),
    baseline: baseline
      ? { agent_version: baseline.header.agent_version, trials: pinnedTrials(baseline) }
      : null,
    command: commandLine("run", setup, [
      "--stage",
      request.stage,
      "--seed",
      String(seed),
      ...(request.flags ?? []),
    ]),
  };
}

function emptyAudit({ ledger: { policy }, request }: RunContext, decisions: DecidedTrace[]): string[] {
  const through = decisions.some(({ decision }) => decision === "pass" || decision === "defer");
  if (!audits(policy) || !through || decisions.some(({ tiers }) => tiers.includes("L3"))) return [];
  return [
    `The audit drew none of this run's traces, so the false-pass risk is not this agent's. Raise stages.${request.stage}.audit.`,
  ];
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
}: Pick<Provenance, "judge_model" | "agent_models">): string[] {
  const shared = judge_model
    ?.split(" + ")
    .find((judge) => agent_models.some((model) => bareModel(model) === bareModel(judge)));
  if (shared === undefined) return [];
  return [
    `The judge and the agent are the same model, ${shared}. A model misses its own mistakes and favours its own style: use a clearly stronger judge.`,
  ];
}
