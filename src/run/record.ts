import { usedTiers } from "../cascade/policy.js";
import { RULES_VERSION } from "../domain/baseline.js";
import type { Cost, Spend } from "../domain/cost.js";
import type { CaseResults, DecidedTrace } from "../domain/decision.js";
import type { Assessment } from "../domain/gate.js";
import type { GateResult } from "../domain/result.js";
import { type FunnelRow, type Provenance, RECORD_VERSION, type RunResult } from "../domain/run.js";
import type { Tier } from "../domain/signal.js";
import { depthOf } from "../domain/trial.js";
import { countWhere } from "../gate/trials.js";
import { packageVersion } from "../io/host.js";
import type { Gathered } from "../store/shard.js";
import { type RunContext, type RunRequest, runFlags } from "./context.js";
import { asPart, partFlags } from "./part.js";
import { replaySummary } from "./replay.js";
import { commandsOf, configPath } from "./setup.js";
import { whatChanged } from "./what-changed.js";

/** The gate's answer as it stands or, for a part, without its verdict. */
export function standingAnswer(context: RunContext, found: Assessment): Assessment {
  if (!context.request.part) return found;
  // A part's trials were chosen to find a fault, and the verdict is the stage's own.
  return asPart(found, context.cases.length, wholeRun(context, { trials: undefined }));
}

/** The command that runs every case as this run did, but for `changes`. */
export function wholeRun({ setup, request }: RunContext, changes: Partial<RunRequest>): string {
  return commandsOf(setup).of("run", ...["--stage", request.stage, ...runFlags({ ...request, ...changes })]);
}

/** What a run's result has beside the gate's answer: its figures, and where they came from. */
export type RunFigures = Omit<RunResult, keyof GateResult | "causes" | "warnings">;

export function runFigures(
  context: RunContext,
  gathered: Gathered,
  { rounds }: Assessment,
  decisions: DecidedTrace[],
): RunFigures {
  const { request, results, standing, cases, pinned } = context;
  const tiers = usedTiers(results.policy);
  const firstTrials = ({ trials }: CaseResults): number =>
    countWhere(trials, ({ round }) => round === "first");
  return {
    version: RECORD_VERSION,
    stage: request.stage,
    tiers,
    trials: rounds?.run ?? results.cases.reduce((most, each) => Math.max(most, firstTrials(each)), 0),
    what_changed: whatChanged(context, gathered.answers),
    funnel: funnelOf(decisions, tiers),
    cost: costOf(gathered, decisions, results.policy.configured),
    replay: replaySummary(
      results,
      gathered.spend.agent && addSpend([gathered.spend.agent, gathered.spend.user]),
    ),
    rescored: pinned.isRescored || undefined,
    judge_standing: standing,
    provenance: provenanceOf(context),
    bar: request.bar,
    shard: request.shard,
    merged_shards: gathered.shards,
    part: request.part && { cases: results.cases.length, of: cases.length },
  };
}

function provenanceOf(context: RunContext): Provenance {
  const { setup, request, results, pinned } = context;
  const { agent_version, agent_models } = context.header;
  const { thresholds, seed } = results.policy;
  const { checks, judge, verify } = setup.instruments;
  const used = usedTiers(results.policy);
  const judging = (used.includes("L2") && judge) || (used.includes("L3") && verify?.judge) || null;
  const { baseline } = pinned;
  return {
    agent_version,
    agent_models,
    rubric: judging?.rubric ?? null,
    judge_model: judging?.model ?? null,
    judge_fingerprint: judging?.fingerprint ?? null,
    checks_fingerprint: checks,
    rules_version: RULES_VERSION,
    thresholds,
    seed,
    time: setup.host.now().toISOString(),
    tiergate_version: packageVersion(),
    config: configPath(setup),
    invocation: setup.host.invocation,
    baseline: baseline
      ? {
          agent_version: baseline.header.agent_version,
          trials: depthOf(baseline),
          agent_models: baseline.header.agent_models,
        }
      : null,
    pin_command: commandsOf(setup, request).pinThisVersion(),
    command: commandsOf(setup).of(
      "run",
      ...[
        "--stage",
        request.stage,
        "--seed",
        String(seed),
        ...runFlags(request),
        ...(request.shard ? ["--shard", `${request.shard.index}/${request.shard.count}`] : []),
        ...partFlags(request.part ?? {}),
      ],
    ),
  };
}

/** A trace counts as deferred at each tier that it went on from. */
function funnelOf(decisions: DecidedTrace[], used: Tier[]): FunnelRow[] {
  return used.map((tier) => {
    const row = { tier, entered: 0, pass: 0, reject: 0, defer: 0, error: 0 };
    for (const { tiers, decision } of decisions) {
      if (!tiers.includes(tier)) continue;
      row.entered++;
      row[tiers.at(-1) === tier ? decision : "defer"]++;
    }
    return row;
  });
}

function total(amounts: (number | null | undefined)[]): number | null {
  const known = amounts.filter((amount) => typeof amount === "number");
  return known.length === 0 ? null : known.reduce((sum, amount) => sum + amount, 0);
}

export function costOf(
  { agent_runs, spend }: Pick<Gathered, "agent_runs" | "spend">,
  decisions: DecidedTrace[],
  configured: readonly Tier[],
): Cost {
  const spared = (tier: Tier): number =>
    configured.includes(tier)
      ? decisions.filter(({ tiers, decision }) => !tiers.includes(tier) && decision !== "error").length
      : 0;
  // A spared trace is priced at this run's mean, so a tier that was not used adds nothing to the figure.
  const worth = (tier: "L2" | "L3"): number | null => {
    const used = spend[tier];
    return used?.usd == null || used.traces === 0 ? null : (used.usd / used.traces) * spared(tier);
  };
  return {
    agent_runs,
    ...spend,
    usd: total([spend.agent?.usd, spend.user?.usd, spend.L2?.usd, spend.L3?.usd]),
    saving: { judgements: spared("L2"), verifications: spared("L3"), usd: total([worth("L2"), worth("L3")]) },
  };
}

export function addSpend(spends: (Spend | undefined)[]): Spend | undefined {
  const all = spends.filter((spend) => spend !== undefined);
  if (all.length === 0) return undefined;
  const sum = (key: keyof Spend): number => total(all.map((spend) => spend[key])) ?? 0;
  return {
    traces: sum("traces"),
    requests: sum("requests"),
    retries: sum("retries"),
    cached: sum("cached"),
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
    usd: total(all.map(({ usd }) => usd)),
  };
}
