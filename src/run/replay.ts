import type { ReplaySource } from "../agent/agent.js";
import type { Spend } from "../domain/cost.js";
import type { ReplaySummary } from "../domain/recording.js";
import type { Batch, Trial, TrialSet } from "../domain/trial.js";
import type { Environment } from "../io/host.js";
import { sum } from "../stats/paired.js";
import type { Recordings } from "../store/recordings.js";
import { total } from "../traces/usage.js";
import type { RunRequest } from "./context.js";
import { recordingsFolder } from "./pinned.js";
import type { RunResults } from "./results.js";
import type { Setup } from "./setup.js";

/** Replay cannot see a provider change its model, which is what a scheduled run is for. */
function isScheduled({ GITHUB_EVENT_NAME, CI_PIPELINE_SOURCE }: Environment): boolean {
  return GITHUB_EVENT_NAME === "schedule" || CI_PIPELINE_SOURCE === "schedule";
}

/** Whether a run is to answer the agent's model calls from the recordings, as far as it has them. */
export function replays(setup: Pick<Setup, "project" | "host">, request: RunRequest): boolean {
  const { agent, stages } = setup.project.config;
  if (!agent.record || request.traces || recordingsFolder(setup, request.recordings) === undefined)
    return false;
  return stages[request.stage].replay && request.replay !== false && !isScheduled(setup.host.env);
}

export interface Replays extends ReplaySource {
  /** Says which pinned trial a trial is replayed from: the k-th, or the one with a number, or with neither, none. */
  choose: (id: string, trial: number, source: { index?: number; from?: number }) => void;
}

/** Unless another is chosen, the k-th trial of a case is replayed from the k-th pinned one. A new or edited case has none. */
export function replaySource(
  results: RunResults,
  baseline: TrialSet | undefined,
  recordings: Recordings | undefined,
): Replays | undefined {
  const keys = baseline?.header.recorded?.keys;
  if (!keys || !recordings) return undefined;
  const pinnedOf = (id: string): Trial[] => results.byId.get(id)?.pinned ?? [];
  const chosen = new Map<string, number>();
  return {
    recordings,
    keys,
    choose: (id, trial, { index, from }) =>
      chosen.set(`${trial} ${id}`, index ?? pinnedOf(id).findIndex((each) => each.trial === from)),
    pinned: (id, trial) => pinnedOf(id)[chosen.get(`${trial} ${id}`) ?? trial],
    has: (id, { trial, recording }) =>
      pinnedOf(id).some((each) => each.trial === trial && each.recording === recording),
  };
}

/** Undefined where no trial had a recording. The order that trials ended in leaves no mark. */
export function replaySummary({ cases }: RunResults, spend: Spend | undefined): ReplaySummary | undefined {
  if (!spend) return undefined;
  const trials = cases.flatMap(({ ran }) => ran);
  const tried = trials.flatMap(({ case_id, trial, replay }) =>
    replay ? [{ ...replay, case_id, trial }] : [],
  );
  if (tried.length === 0) return undefined;
  const paired = tried.filter(({ replayed }) => replayed > 0);
  const identical = paired.filter((each) => each.identical).length;
  const differing = tried.filter(({ difference }) => difference);
  const first = differing.find(({ replayed }) => replayed === 0) ?? differing[0];
  const usd = total(paired.map((each) => each.usd ?? undefined)) ?? null;
  return {
    identical,
    diverged: paired.length - identical,
    live: trials.length - paired.length,
    unmatched: tried.length - paired.length,
    replayed_calls: sum(paired.map(({ replayed }) => replayed)),
    live_calls: spend.requests,
    saved: { tokens: sum(paired.map(({ tokens }) => tokens)), usd },
    difference: first?.difference && { case_id: first.case_id, trial: first.trial, ...first.difference },
  };
}

/** Of a batch after the first, the trials that have a pinned one to be replayed from. */
export function replayablePart(
  { ids, reruns = [], ...batch }: Batch,
  results: RunResults,
): Batch | undefined {
  const isLeft = (id: string, at: number): boolean => {
    const { trials, pinned } = results.get(id);
    return trials.length + ids.slice(0, at).filter((each) => each === id).length < pinned.length;
  };
  const part = { ...batch, ids: ids.filter(isLeft), reruns: reruns.filter(({ from }) => from !== undefined) };
  return part.ids.length + part.reruns.length > 0 ? part : undefined;
}

/** Whether every trial of a pinned case did just what its recording has. Live trials would then only measure the model's noise. */
export function isAllIdentical({ cases }: RunResults): boolean {
  const trials = cases.flatMap(({ pinned, ran }) => (pinned.length > 0 ? ran : []));
  return trials.length > 0 && trials.every(({ replay }) => replay?.identical);
}
