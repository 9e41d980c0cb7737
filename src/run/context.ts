import { resolve } from "node:path";
import { decide, truthOf } from "../cascade/cascade.js";
import { allowedTiers, canPass, usedTiers } from "../cascade/policy.js";
import { readCases } from "../cases/read.js";
import type { StageConfig } from "../config/stages.js";
import type { Case } from "../domain/case.js";
import type { Looks, Observation } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import type { BarChange, Stage } from "../domain/run.js";
import type { SetHeader, Trial } from "../domain/trial.js";
import type { GateInput, RiskEvidence } from "../gate/input.js";
import { DEFAULT_OUT } from "../store/run-folder.js";
import { listFlag } from "../text/commands.js";
import { refuseUnreadExpectations } from "./expectations.js";
import { comparedCases } from "./known-truth.js";
import { labelEvidence } from "./label-evidence.js";
import { casesOfShard, chosenCases, type PartRequest } from "./part.js";
import { loadPinned, originOf, type Pinned, staleSince } from "./pinned.js";
import { calibrationEvidence, type StagePolicy, stagePolicy } from "./policy.js";
import { RunResults } from "./results.js";
import { agentVersion, headerOf, type Setup, unusedTrials } from "./setup.js";

/** What a shell asks of the pipeline. Paths are relative to the host's working directory. */
export interface RunRequest {
  stage: Stage;
  /** Recorded traces, in place of the config's agent. */
  traces?: string[];
  /** In place of the config's baseline. Null: there is none, whatever the working tree holds. */
  baseline?: string | null;
  /** In place of the config's folder of recordings. Null: there is none, whatever the working tree holds. */
  recordings?: string | null;
  /** False: every model call is live, whatever the stage allows. */
  replay?: boolean;
  /** Nothing is spent: a call that has no recorded reply is an error. */
  replayOnly?: boolean;
  /** The run's folder. */
  out?: string;
  shard?: { index: number; count: number };
  /** Run only these cases, and give no verdict. */
  part?: PartRequest;
  seed?: number;
  /** Runs of the agent on each case, in place of the stage's. */
  trials?: number;
  /** Reuse the traces that an interrupted run saved in `out`. */
  resume?: boolean;
  /** The shell has made sure that those traces are of this very agent, its variables included. */
  sameAgent?: boolean;
  /** Gate on the rules alone, whatever the stage allows. */
  rulesOnly?: boolean;
  /** The judges' key, in place of the one in the environment. */
  apiKey?: string;
  /** `write` asks the judge afresh and still saves its replies. That is the default at `release`. */
  cache?: "use" | "write";
  /** The version of the agent, where the config names none. The default is the checked-out commit. */
  agentVersion?: string;
  /** The commit that the change is compared with, where the shell knows one. */
  baseCommit?: string;
  bar?: BarChange;
  /** The label that lets a block through. */
  override?: string;
  /** What the shell has to say itself, in its own words. */
  warnings?: string[];
}

/** The flags that make another run evaluate what this one did, beside its stage and its seed. */
export function runFlags({ traces, replay, replayOnly, trials, rulesOnly }: RunRequest): string[] {
  return [
    ...listFlag("--traces", traces ?? []),
    ...(replay === false ? ["--no-replay"] : []),
    ...(replayOnly ? ["--replay-only"] : []),
    ...(trials ? ["--trials", String(trials)] : []),
    ...(rulesOnly ? ["--rules-only"] : []),
  ];
}

/** What a run evaluates, under which policy and against what. Once its trials are collected, `results` has them. */
export interface RunContext extends Omit<StagePolicy, "policy"> {
  setup: Setup;
  request: RunRequest;
  stage: StageConfig;
  /** The whole regression set. The results of a shard, or of a part, have only its own cases. */
  cases: Case[];
  pinned: Pinned;
  results: RunResults;
  /** What measures the run's trials, and which agent they are of. */
  header: SetHeader;
  out: string;
}

/** `given` stands in for the regression set, for traces that have none. */
export async function prepareRun(usual: Setup, asked: RunRequest, given?: Case[]): Promise<RunContext> {
  const unused = unusedTrials(usual, asked);
  const request = unused.length > 0 ? { ...asked, trials: undefined } : asked;
  const setup = request.replayOnly ? { ...usual, host: { ...usual.host, replayOnly: true } } : usual;
  const { project, host } = setup;
  const { shard, part } = request;
  const stage = project.config.stages[request.stage];
  const out = resolve(host.cwd, request.out ?? DEFAULT_OUT);
  const version = agentVersion(setup, request.agentVersion);
  const cases = given ?? (await readCases(project.config.cases, project.dir));
  if (!given) refuseUnreadExpectations(setup, cases);
  const chosen = part ? await chosenCases(cases, part, { ...request, out }) : cases;
  const { policy, ...measured } = await stagePolicy(setup, request);
  const pinned = await loadPinned(setup, request, policy, cases);
  const own = shard ? casesOfShard(cases, shard) : chosen;
  return {
    ...measured,
    notices: [...unused, ...measured.notices],
    setup,
    request,
    stage,
    cases,
    pinned,
    results: RunResults.of(own, pinned.state === "compared" ? pinned.baseline : undefined, policy, host),
    header: headerOf(setup, await version, shard),
    out,
  };
}

/** What the gate and the plan are told about the run so far. */
export function gateInput(context: RunContext, looks: Looks, cases = comparedCases(context)): GateInput {
  const { setup, request, stage, pinned, results } = context;
  return {
    scores: setup.rules.ownNames,
    cases,
    decided: results.cases,
    baseline: pinned.state,
    removed: request.shard || request.part ? [] : results.removed(),
    policy: setup.project.config.gate,
    onInconclusive: stage.on_inconclusive,
    canPass: canPass(results.policy),
    advisoryJudge: results.policy.advisory,
    looks,
    testsSlowFall: request.stage === "release",
    seed: results.policy.seed,
    riskEvidence: [],
    corrected: pinned.corrected,
    verifiedPins: results.verifiedPins(cases),
    claimsRulesOnly: request.stage === "push" && usedTiers(results.policy).length === 1,
    reasons: [...pinned.reasons, ...unapproved(request.bar)],
    override: request.override,
  };
}

function unapproved(bar: BarChange | undefined): GateReason[] {
  if (!bar || bar.approved || bar.changes.length === 0) return [];
  return [{ verdict: "block", code: "bar_moved", changes: bar.changes.length, label: bar.label, cases: [] }];
}

/** What earlier verified traces say about this policy's false passes. Evidence that still holds comes first. */
export function riskEvidence(context: RunContext): RiskEvidence[] {
  const { setup, calibration, results } = context;
  const now = originOf(setup.instruments, context.header.agent_models);
  const found = [
    calibration && calibrationEvidence(calibration, results.policy, now),
    baselineEvidence(context),
    labelEvidence(context),
  ].filter((evidence) => evidence !== undefined);
  return found.sort((a, b) => Number(a.stale.length > 0) - Number(b.stale.length > 0));
}

function baselineEvidence(context: RunContext): RiskEvidence | undefined {
  const { setup, pinned, results } = context;
  const { policy } = results;
  if (!pinned.baseline) return undefined;
  const { header, cases } = pinned.baseline;
  if (![...allowedTiers(policy), "L3" as const].every((tier) => header.tiers.includes(tier)))
    return undefined;
  const earlyOf = (evidence: Trial, at: number): Observation["early"] =>
    (results.byId.get(evidence.case_id)?.baseline[at] ?? decide(evidence, policy)).early;
  // At a stage without L2, a new judge changes nothing that was measured.
  const now = usedTiers(policy).includes("L2")
    ? setup.instruments
    : { ...setup.instruments, judge: header.judge };
  return {
    source: "baseline",
    stale: staleSince(originOf(header, header.agent_models), originOf(now, context.header.agent_models)),
    traces: [...cases].flatMap(([case_id, { trials }]) =>
      trials.map((evidence, at) => ({
        case_id,
        early: earlyOf(evidence, at),
        truth: truthOf(evidence.findings),
      })),
    ),
  };
}
