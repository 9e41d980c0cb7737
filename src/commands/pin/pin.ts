import { dirname, resolve } from "node:path";
import { type Agent, openAgent } from "../../agent/agent.js";
import { changedSinceRecording, pinnedFiles, tracesAndAgent } from "../../agent/old-traces.js";
import { userIdentity, userWarnings } from "../../agent/user-settings.js";
import { readCases } from "../../cases/read.js";
import type { Project } from "../../config/load.js";
import {
  BASELINE_VERSION,
  type Baseline,
  type BaselineHeader,
  type FailingCase,
  type PinnedFiles,
  type PinResult,
  pinnedTrials,
  RULES_VERSION,
} from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { Cost } from "../../domain/run.js";
import { slowDecay } from "../../gate/decay.js";
import { ids, isRejected, tally } from "../../gate/trials.js";
import type { Host } from "../../io/host.js";
import { withFolderLock } from "../../io/lock.js";
import { cappedPin, deepening } from "../../report/pin.js";
import {
  causeOf,
  decayed,
  notResumed,
  replacedByShallower,
  worseBaseline,
} from "../../report/wording/warnings.js";
import { affordableRuns } from "../../run/caps.js";
import { Collector, traceFiles } from "../../run/collector.js";
import type { RunRequest } from "../../run/context.js";
import { refuseUnreadExpectations } from "../../run/expectations.js";
import { learningCounts, learningProblems, withLearning } from "../../run/learn.js";
import { baselineFile, baselineTraces, givenFiles, keptTrials, pinPolicy } from "../../run/pinned.js";
import { addSpend, costOf, uncheckedCases } from "../../run/record.js";
import { replaySummary } from "../../run/replay.js";
import { nextTrial, pinOf, RunResults } from "../../run/results.js";
import { agentVersion, type Setup, withSetup } from "../../run/setup.js";
import { openTiers, type Tiers } from "../../run/tiers.js";
import { writeBaseline } from "../../store/baseline-write.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { groupBy } from "../../text/keys.js";
import { maskResult } from "../../text/mask.js";
import { unjudgedCriteria } from "../../tiers/judge/criteria.js";
import { DEPTH_STEP, isDeepEnough, stageOutlooks } from "./depth.js";
import { commonGround, dropIn, forgetEarlier, rememberEarlier } from "./earlier.js";
import { Keeper, type KeepingRequest } from "./keeper.js";
import {
  baselineToAddTo,
  baselineToReplace,
  refuseOtherAgent,
  refuseUnfit,
  repeatedRecordings,
} from "./refusals.js";

const PIN_TRACES = ".tiergate/pin/traces.jsonl";

export interface PinRequest extends KeepingRequest, Pick<RunRequest, "apiKey" | "agentVersion"> {
  baseline?: string;
  /** Lets a significantly worse baseline replace the old one. */
  acceptDrop?: boolean;
}

/** A pin under way. */
interface Pinning {
  setup: Setup;
  request: PinRequest;
  cases: Case[];
  /** The baseline that this pin adds to. A fresh pin has none. */
  kept: Baseline | undefined;
  results: RunResults;
  tiers: Tiers;
  collector: Collector;
  /** The baseline that this pin replaces, or adds to. */
  old: Baseline | undefined;
  keeper: Keeper;
  /** The depth at which a spending cap stopped `auto`. */
  cappedAt?: number;
  /** Once it is opened. Recorded traces need none. */
  agent?: Agent;
  files?: PinnedFiles;
}

/** Runs every configured tier and writes the baseline. Whatever goes wrong, the old baseline stays as it was. */
export function executePin(project: Project, request: PinRequest, host: Host): Promise<PinResult> {
  return withSetup(project, host, request.apiKey, async (setup) => {
    const { config, dir } = project;
    const file = baselineFile(setup, request.baseline);
    const cases = await readCases(config.cases, dir);
    refuseUnreadExpectations(setup, cases);
    const kept = request.add && (await baselineToAddTo(setup, file, cases, request.add));
    const old = kept ?? (await baselineToReplace(setup, file));
    const keeper = new Keeper(setup, request, file, old);
    const lacking = request.add === "cases" ? cases.filter(({ id }) => !kept?.cases.has(id)) : cases;
    const due = request.rescore ? await keeper.casesToRescore(cases) : lacking;
    const policy = pinPolicy({ tiers: setup.instruments.tiers, thresholds: config.thresholds });
    const results = new RunResults(due, undefined, policy, setup.host);
    const tiers = await openTiers(setup, policy, {
      apiKey: request.apiKey,
      mayLackKey: request.replay || request.rescore,
    });
    const pinning = {
      setup,
      request,
      cases,
      kept,
      results,
      tiers,
      collector: new Collector(setup, results, tiers, (_, trace, evidence) =>
        keeper.keep(trace, evidence, results.get(trace.case_id)),
      ),
      old,
      keeper,
    };
    await collect(pinning).finally(tiers.close);
    refuseUnfit(results, kept === undefined);
    if (kept && request.add === "trials") refuseOtherAgent(results, kept);

    const baseline = await baselineSoFar(pinning);
    const weaker = old ? replace(old, baseline, pinning) : [];
    setup.host.signal.throwIfAborted();
    await keeper.write(baseline, () => writeBaseline(file, baseline, config.gate.limits?.seconds));
    return maskResult(
      await pinResult(pinning, baseline, placeFrom(host.cwd, { file }).file, weaker),
      setup.host,
    );
  });
}

/** Refuses a worse baseline, and has a fit one remember the old. It gives the ways in which the new one is weaker. */
function replace(
  old: Baseline,
  baseline: Baseline,
  { setup, request, cases, results, agent }: Pinning,
): string[] {
  const { alpha } = setup.project.config.gate;
  const common = commonGround(old, baseline, cases);
  const isNewPin = !request.add && !request.rescore;
  const drop = isNewPin ? dropIn(ids(results.cases), common, alpha) : undefined;
  if (drop && !request.acceptDrop) {
    const flags = agent ? "--accept-drop --resume, which runs no trial again" : "--accept-drop";
    throw new InputError(
      `${worseBaseline(drop)} The baseline was not written.`,
      `Fix the agent. If the drop is intended, or comes from stricter checks, run the same command with ${flags}.`,
    );
  }
  rememberEarlier(old, baseline, common, isNewPin);
  if (request.acceptDrop) forgetEarlier(old, baseline, ids(results.cases));
  const now = keptTrials(baseline);
  return [
    ...(drop ? [worseBaseline(drop)] : []),
    ...(request.rescore ? [] : replacedByShallower(pinnedTrials(old), pinnedTrials(baseline))),
    ...decayed(slowDecay(baseline, now, now, alpha)),
  ];
}

async function collect(pinning: Pinning): Promise<void> {
  const { setup, request, results, collector, keeper, tiers } = pinning;
  if (request.rescore) return keeper.rescore(results, tiers);
  const { project, host } = setup;
  const files = await traceFiles(setup, request.traces);
  if (files) {
    const found = await tracesAndAgent(project, host.env, files, givenFiles(setup, request));
    const before = pinning.old?.header.files;
    // A pin of traces that are older than the agent cannot vouch for the agent as it is now.
    const isOld = before !== undefined && (await changedSinceRecording(found, before)) !== undefined;
    pinning.files = isOld ? before : await pinnedFiles(found);
    return collector.examineAll(collector.recorded(files));
  }

  const saveTo = resolve(host.cwd, PIN_TRACES);
  const cases = results.cases.map(({ testCase }) => testCase);
  await withFolderLock(dirname(saveTo), async () => {
    const agent = await openAgent(project, host, {
      cases,
      apiKey: request.apiKey,
      saveTo,
      resume: request.resume ? cases : undefined,
      givenFiles: givenFiles(setup, request),
      replay: request.replay ? keeper.replaySource(results) : undefined,
      keepsRecordings: keeper.folder !== undefined,
    });
    pinning.agent = agent;
    keeper.recorder = agent.recorder;
    await runTrials(pinning, agent).finally(() => agent.close());
  });
}

async function runTrials(pinning: Pinning, agent: Agent): Promise<void> {
  const { setup, request, cases, kept, results, collector, old } = pinning;
  const add = (trials: number): Promise<void> =>
    collector.runBatch(agent, { round: "first", ids: ids(results.cases), trials }, undefined, kept);
  const { trials, max_trials } = setup.project.config.pin;
  if (request.replay && old) return await add(request.trials ?? pinnedTrials(old));
  if (request.trials !== undefined || trials !== "auto")
    return await add(request.trials ?? (trials as number));
  if (kept) return await add(request.add === "cases" ? pinnedTrials(kept) : DEPTH_STEP);
  await add(Math.min(DEPTH_STEP, max_trials));
  for (let depth = DEPTH_STEP; depth < max_trials; depth += DEPTH_STEP) {
    refuseUnfit(results, true);
    if (await isDeepEnough(setup, cases, await baselineSoFar(pinning))) break;
    const step = Math.min(DEPTH_STEP, max_trials - depth);
    const cost = costSoFar(pinning);
    if (affordableRuns(setup.project.config, results, cost) < step * results.cases.length) {
      pinning.cappedAt = depth;
      break;
    }
    collector.phase = deepening(depth + step, results.decisions(), cost);
    await add(step);
  }
}

function costSoFar({ tiers: { judges }, collector, results, agent }: Pinning): Cost {
  const spend = { ...agent?.spend(), L2: judges.L2?.spend(), L3: judges.L3?.spend() };
  return costOf({ agent_runs: collector.agentRuns, spend }, results.decisions(), results.policy.configured);
}

/** Added trials are numbered on from the pinned ones. */
async function baselineSoFar({
  setup,
  request,
  kept,
  results,
  collector,
  old,
  keeper,
  agent,
  cases: all,
  files,
}: Pinning): Promise<Baseline> {
  const cases = new Map(kept?.cases);
  for (const { id, testCase, evidence } of results.cases) {
    const pinned = cases.get(id)?.trials;
    const added = pinned
      ? evidence.map((each, at) => ({ ...each, trial: nextTrial(pinned) + at }))
      : evidence;
    if (pinned || added.length > 0) cases.set(id, pinOf(testCase, [...(pinned ?? []), ...added]));
  }
  const { thresholds, gate, stages } = setup.project.config;
  const header: BaselineHeader = kept?.header ?? {
    version: BASELINE_VERSION,
    rules: RULES_VERSION,
    agent_version: await agentVersion(setup, request.agentVersion),
    agent_models: [...collector.models].sort(),
    ...setup.instruments,
    files,
    policy: fingerprint([thresholds, gate, stages]),
    thresholds,
  };
  // The kept traces are still those of the agent that was pinned.
  const pinned = request.rescore && old ? old.header : header;
  const { agent_version, agent_models, user = agent && userIdentity(setup.project.config, all) } = pinned;
  const recorded = await keeper.recorded();
  return { header: { ...header, agent_version, agent_models, recorded, user, files: pinned.files }, cases };
}

async function pinResult(
  pinning: Pinning,
  baseline: Baseline,
  file: string,
  weaker: string[],
): Promise<PinResult> {
  const { setup, request, cases, kept, results, tiers, collector, keeper } = pinning;
  const traces = baselineTraces(baseline);
  const counts = { pass: 0, reject: 0, defer: 0, error: 0 };
  for (const { decision } of traces) counts[decision]++;
  const imperfect = [...groupBy(traces, ({ case_id }) => case_id)].flatMap(([id, trials]): FailingCase[] => {
    const rejected = trials.find(isRejected);
    return rejected ? [{ id, ...tally(trials), detail: causeOf(rejected) }] : [];
  });
  const outlook = await stageOutlooks(setup, cases, baseline, request);
  const learning = setup.project.config.checks.learn
    ? learningCounts(withLearning(baseline, cases, setup), cases)
    : undefined;
  const cost = costSoFar(pinning);
  const addsRecordings = kept && request.add === "trials" && collector.agentRuns === 0;
  return {
    baseline: file,
    recordings: keeper.folder && placeFrom(setup.host.cwd, { file: keeper.folder }).file,
    replay: replaySummary(results, cost.agent && addSpend([cost.agent, cost.user])),
    agent_version: baseline.header.agent_version,
    judge_model: baseline.header.judge?.model ?? null,
    tiers: baseline.header.tiers,
    cases: baseline.cases.size,
    trials: pinnedTrials(baseline),
    traces_added: results.decisions().length,
    counts,
    flaky: imperfect.filter((each) => each.kept > 0),
    failing: imperfect.filter((each) => each.kept === 0),
    outlook,
    learning,
    weaker,
    warnings: [
      ...weaker,
      ...(learning ? learningProblems(learning, setup) : []),
      ...cappedPin(pinning.cappedAt),
      ...keeper.warnings(),
      ...collector.warnings(cases),
      ...(addsRecordings ? repeatedRecordings(results, kept) : []),
      ...notResumed(pinning.agent?.notResumed),
      ...tiers.notes(),
      ...(pinning.agent?.users?.notes() ?? []),
      ...(pinning.agent ? userWarnings(setup.project.config, cases, kept?.header) : []),
      ...uncheckedCases(setup, cases),
      ...unjudgedCriteria(setup.project.config, cases, setup.instruments.tiers, results.decisions()).warnings,
      ...new Set(outlook.flatMap(({ warnings }) => warnings)),
    ],
    cost,
  };
}
