// Where a pin's trials come from, and how many it asks for.

import { dirname, resolve } from "node:path";
import { type Agent, openAgent } from "../../agent/agent.js";
import { askedHash } from "../../agent/kept.js";
import { changedSinceRecording, pinnedFiles, tracesAndAgent } from "../../agent/old-traces.js";
import { userIdentity, userNotices } from "../../agent/user-settings.js";
import type { Case } from "../../domain/case.js";
import type { Notice } from "../../domain/notice.js";
import { applying, note, warning } from "../../domain/notice.js";
import type { Recording } from "../../domain/recording.js";
import {
  type CaseTrials,
  depthOf,
  type Plan,
  type Trial,
  type TrialSet,
  trialsOf,
} from "../../domain/trial.js";
import { ids, isError, isKept } from "../../gate/trials.js";
import { withFolderLock } from "../../io/lock.js";
import { affordableRuns } from "../../run/caps.js";
import { collect, once } from "../../run/collect.js";
import { Examiner } from "../../run/examiner.js";
import { givenFiles, pinPolicy } from "../../run/pinned.js";
import type { Planter } from "../../run/planter.js";
import { costOf } from "../../run/record.js";
import { replaySource } from "../../run/replay.js";
import { fromRecordings, keepsFindings, type StillHolding } from "../../run/rescore.js";
import { type RunCase, RunResults, wasEdited } from "../../run/results.js";
import { fromAgent, fromStream, LeftOut, traceFiles, tracesOfCases } from "../../run/sources.js";
import { openTiers, type Tiers } from "../../run/tiers.js";
import type { Gathered } from "../../store/shard.js";
import { InputError } from "../../text/errors.js";
import { DEPTH_STEP, deepening, isDeepEnough } from "./depth.js";
import type { Keeper } from "./keeper.js";
import { plantFaults } from "./planting.js";
import { addsToOld, hasSameJudge, type Pinning, startOf } from "./scope.js";

/** A pin with its trials. */
export interface PinnedSet extends Pick<Gathered, "agent_runs" | "spend" | "notices"> {
  set: TrialSet;
  /** The trials that this pin made. */
  added: RunResults;
  /** Where the agent's traces were saved, if it was run. */
  savedTo?: string;
}

/** Collects from the kept traces, from files or from the agent. */
export async function collectPin(pinning: Pinning, keeper: Keeper, planter: Planter): Promise<PinnedSet> {
  const { setup, request, due, old } = pinning;
  const start = await startOf(pinning);
  const policy = pinPolicy({ tiers: setup.instruments.tiers, thresholds: setup.project.config.thresholds });
  const results = RunResults.of(
    due,
    request.replay && old ? toReplay(pinning, old) : undefined,
    policy,
    setup.host,
  );
  const files = request.rescore ? undefined : await traceFiles(setup, request);
  const tiers = await openTiers(setup, policy, {
    apiKey: request.apiKey,
    mayLackKey: request.replay || request.rescore,
  });
  const examiner = new Examiner(setup, tiers, start, results, (trial, trace, each) => {
    keeper.keep(trial, trace, each);
    planter.offer(trial, trace);
  });
  try {
    const found = request.rescore
      ? await rescore(pinning, examiner, keeper, planter)
      : await (files ? readFiles(pinning, examiner, files) : runAgent(pinning, examiner, keeper));
    // The judge's notices are of the real trials alone, and its spend includes the copies.
    const notices = [...found.notices, ...examiner.notices(pinning.cases), ...tiers.notices()];
    notices.push(...(await plantFaults(pinning, planter, tiers, found)));
    return { ...found, spend: { ...found.spend, L2: tiers.judges.L2?.spend() }, notices };
  } finally {
    await tiers.close();
  }
}

/** An identical trace keeps its ratings, where they are from the same judge. */
function toReplay(pinning: Pinning, old: TrialSet): TrialSet {
  if (hasSameJudge(pinning)) return old;
  const unrated = (trial: Trial): Trial => ({ ...trial, findings: { L1: trial.findings.L1 } });
  const cases = [...old.cases].map(([id, each]): [string, CaseTrials] => [
    id,
    { ...each, trials: each.trials.map(unrated) },
  ]);
  return { ...old, cases: new Map(cases) };
}

function addedIn(set: TrialSet, { start, results }: Examiner): RunResults {
  const cases = [...set.cases].map(([id, each]): [string, CaseTrials] => [
    id,
    { ...each, trials: each.trials.slice(start.cases.get(id)?.trials.length) },
  ]);
  return results.with({ ...set, cases: new Map(cases) });
}

function spendOf({ judges }: Tiers, agent?: Agent): Pick<PinnedSet, "agent_runs" | "spend"> {
  return {
    agent_runs: agent?.trials.run ?? 0,
    spend: { ...agent?.spend(), L2: judges.L2?.spend(), L3: judges.L3?.spend() },
  };
}

async function readFiles(pinning: Pinning, examiner: Examiner, files: string[]): Promise<PinnedSet> {
  const { setup, request, cases, due, old } = pinning;
  const leftOut = new LeftOut();
  const traces = tracesOfCases(setup, files, examiner.results.byId, leftOut);
  const set = await collect(fromStream(examiner, traces), once(ids(due)));
  if (!addsToOld(pinning)) {
    const found = await tracesAndAgent(setup.project, setup.host.env, files, givenFiles(setup, request));
    const before = old?.header.files;
    // A pin of traces that are older than the agent cannot vouch for the agent as it is now.
    const areOld = before !== undefined && (await changedSinceRecording(found, before)) !== undefined;
    set.header.files = areOld ? before : await pinnedFiles(found);
  }
  return {
    set,
    added: addedIn(set, examiner),
    ...spendOf(examiner.tiers),
    notices: leftOut.notices(cases, setup.host.cwd),
  };
}

/** Each kind of pin saves its trials apart, so that a pin of one case spares those of an unfinished whole one. */
function savingFolder({ does, request: { shard } }: Pinning): string {
  if (shard) return `pin-${shard.index}-of-${shard.count}`;
  return addsToOld({ does }) ? `pin-${does}` : "pin";
}

async function runAgent(pinning: Pinning, examiner: Examiner, keeper: Keeper): Promise<PinnedSet> {
  const { setup, request, cases, due, old } = pinning;
  const { project, host } = setup;
  const savedTo = resolve(host.cwd, `.tiergate/${savingFolder(pinning)}/traces.jsonl`);
  return withFolderLock(dirname(savedTo), async () => {
    if (due.length > 0)
      host.say(
        note("tools_will_run", {
          services: project.config.agent.record?.services,
          isReplayed: request.replay,
        }),
      );
    const agent = await openAgent(project, host, {
      cases: due,
      apiKey: request.apiKey,
      saveTo: savedTo,
      resume: request.resume === false ? undefined : due,
      onlyUnfinished: request.resume === undefined,
      givenFiles: givenFiles(setup, request),
      replay: request.replay ? replaySource(examiner.results, old, keeper.earlier) : undefined,
      pinned:
        request.replay && keeper.earlier
          ? {
              recordings: keeper.earlier,
              trialsOf: (id) => examiner.results.get(id).pinned,
              everyTrial: () => (old ? trialsOf(old) : []),
            }
          : undefined,
      keepsRecordings: keeper.folder !== undefined,
    });
    keeper.recorder = agent.recorder;
    const notices = applying(agent.notResumed && warning("not_resumed", { why: agent.notResumed }));
    const fixed = fixedTrials(pinning);
    const plan = fixed === undefined ? untilFirm(pinning, examiner, agent, notices) : once(ids(due), fixed);
    const set = await collect(fromAgent(examiner, agent), plan).finally(() => agent.close());
    set.header.user ??= userIdentity(project.config, cases);
    notices.push(
      ...applying(
        !request.resume &&
          agent.trials.reused > 0 &&
          warning("reused_trials", { trials: agent.trials.reused, by: "unfinished_pin" }),
      ),
      ...unseenCalls(pinning, agent),
      ...agent.notices(),
      ...userNotices(project.config, cases, addsToOld(pinning) ? old?.header : undefined),
    );
    return { set, added: addedIn(set, examiner), ...spendOf(examiner.tiers, agent), notices, savedTo };
  });
}

/** A few cases need not call every service. */
function unseenCalls({ does }: Pinning, { recorder }: Agent): Notice[] {
  if (!recorder?.meter.spend.traces) return [];
  const [{ requests, cached }, hosts] = [recorder.meter.spend, recorder.calls.unseenServices];
  return applying(
    requests + cached === 0 && warning("no_calls_seen", {}),
    does === "all" && hosts.length > 0 && warning("unseen_services", { hosts }),
  );
}

/** Undefined where the pin finds its own depth. */
export function fixedTrials({ setup, request, does, old }: Pinning): number | undefined {
  const configured = setup.project.config.pin.trials;
  if (request.trials !== undefined) return request.trials;
  if (old && (request.replay || (request.cases && does === "cases"))) return depthOf(old);
  if (configured !== "auto") return configured;
  if (old && does === "cases") return depthOf(old);
  return does === "trials" ? DEPTH_STEP : undefined;
}

/** The plan of `pin.trials: auto`: a few more trials of every case, until the set can give firm verdicts. */
function untilFirm(
  { setup, request, due }: Pinning,
  examiner: Examiner,
  agent: Agent,
  notices: Notice[],
): Plan {
  const { config } = setup.project;
  return async (soFar) => {
    const depth = depthOf(soFar);
    const trials = Math.min(DEPTH_STEP, config.pin.max_trials - depth);
    if (trials <= 0 || due.length === 0) return undefined;
    const batch = { round: "first" as const, ids: ids(due), trials };
    if (depth === 0) return batch;
    const results = examiner.results.with(soFar);
    // The pin will be refused, and more trials would only be paid for.
    if (!results.decisions().some(isKept) || results.decisions().some(isError)) return undefined;
    if (await isDeepEnough(setup, due, soFar, request.shard?.count ?? 1)) return undefined;
    const cost = costOf(spendOf(examiner.tiers, agent), results.decisions(), results.policy.configured);
    if (affordableRuns(config, results, cost) < trials * due.length) {
      notices.push(warning("capped_pin", { trials: depth }));
      return undefined;
    }
    examiner.phase = deepening(depth + trials, results.decisions(), cost);
    return batch;
  };
}

/** Evaluates the kept traces again. Only the L2 judge is spared, where neither it nor the case has changed. */
async function rescore(
  pinning: Pinning,
  { tiers, start, results: all }: Examiner,
  keeper: Keeper,
  planter: Planter,
): Promise<PinnedSet> {
  const { setup, cases } = pinning;
  const { old, recordings } = keeper.kept();
  const fitting: Case[] = [];
  for (const each of cases) if (await isStillAnswered(each, pinning, keeper)) fitting.push(each);
  keeper.refuseLost();
  if (fitting.length === 0)
    throw new InputError(
      "Every case is new, or asks something else than when it was pinned.",
      ({ pin }) => `Run \`${pin()}\`.`,
    );

  const results = RunResults.of(fitting, undefined, all.policy, setup.host);
  const holds = ({ testCase }: RunCase): StillHolding => ({
    judge: hasSameJudge(pinning) && !wasEdited(testCase, old),
    verifier: false,
    tools: false,
    unreached: false,
  });
  const masked: string[] = [];
  const set = await collect(
    fromRecordings({ setup, tiers, results, old, recordings, holds, planter, masked }, start),
    once(ids(fitting)),
  );
  keeper.refuseLost();
  const others = cases.filter(({ id }) => !results.byId.has(id));
  const notices = applying(
    others.length > 0 && warning("not_rescored", { ids: ids(others) }),
    masked.length > 0 && warning("masked_kept_findings", { traces: masked.length }),
  );
  return { set, added: results.with(set), ...spendOf(tiers), notices };
}

/** Whether a case's pinned traces still answer it: only what it expects may have changed since. */
async function isStillAnswered(testCase: Case, { setup }: Pinning, keeper: Keeper): Promise<boolean> {
  const { old, recordings } = keeper.kept();
  const kept = await Promise.all(
    (old.cases.get(testCase.id)?.trials ?? []).map((trial) => recordings.read(trial)),
  );
  // A check or the verifier may have to read what masking took out of the trace.
  const needsOriginal = (recording: Recording): boolean =>
    keepsFindings(recording, setup) ||
    (recording.masked !== undefined && setup.project.config.verify !== undefined);
  const fits = (recording?: Recording): boolean =>
    recording?.asked === askedHash(testCase) && !needsOriginal(recording);
  return kept.length > 0 && (!wasEdited(testCase, old) || kept.every(fits));
}
