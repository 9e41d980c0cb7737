import pMap from "p-map";
import type { ReplaySource } from "../../agent/agent.js";
import { askedHash, recordingOf } from "../../agent/kept.js";
import type { Recorder } from "../../agent/record/recorder.js";
import type { Baseline, BaselineHeader } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { Evidence } from "../../domain/decision.js";
import type { Recording } from "../../domain/recording.js";
import type { Trace } from "../../domain/trace.js";
import { ids } from "../../gate/trials.js";
import {
  lostRecordings,
  maskedKeptFindings,
  NO_CALLS_SEEN,
  notRescored,
  RECORDINGS_LEFT,
  tokensEstimated,
} from "../../report/wording/replay.js";
import { tracesInHand } from "../../run/collector.js";
import type { RunRequest } from "../../run/context.js";
import { baselineFile, recordingsFolder } from "../../run/pinned.js";
import { replaySource } from "../../run/replay.js";
import { keepsFindings, rescored, toolsHash } from "../../run/rescore.js";
import { type RunCase, type RunResults, wasEdited } from "../../run/results.js";
import { commandLine, type Setup } from "../../run/setup.js";
import type { Tiers } from "../../run/tiers.js";
import { Recordings } from "../../store/recordings.js";
import { NewRecordings } from "../../store/recordings-write.js";
import { InputError } from "../../text/errors.js";

/** The part of a pin's request that bears on the recordings. */
export interface KeepingRequest extends Pick<RunRequest, "traces" | "trials" | "resume"> {
  /** `trials` pools these trials with the pinned ones; `cases` pins only the cases that are new. */
  add?: "trials" | "cases";
  recordings?: string;
  /** Answer the agent's model calls from the old recordings, as far as they go. */
  replay?: boolean;
  /** Evaluate the kept traces again, and do not run the agent. */
  rescore?: boolean;
}

/** A pin's dealings with the recordings: keeping new ones, and `--replay` and `--rescore` on the old ones. */
export class Keeper {
  /** Undefined where this pin keeps no recordings. */
  readonly folder: string | undefined;
  /** Set once the agent is running with `agent.record`. */
  recorder: Recorder | undefined;
  private readonly earlier: Recordings | undefined;
  private readonly fresh: NewRecordings | undefined;
  /** The base-URL variables that the kept calls went through. */
  private readonly used = new Set<string>();
  private readonly said: string[] = [];

  constructor(
    private readonly setup: Setup,
    private readonly request: KeepingRequest,
    file: string,
    private readonly old: Baseline | undefined,
  ) {
    const folder = recordingsFolder(setup, request.recordings);
    const isAnothers = request.recordings === undefined && file !== baselineFile(setup, undefined);
    if (folder !== undefined && isAnothers) this.said.push(RECORDINGS_LEFT);
    this.folder = isAnothers ? undefined : folder;
    refuseUnkept(setup, request, old, this.folder);
    if (this.folder === undefined) return;
    this.earlier = new Recordings(this.folder);
    this.fresh = new NewRecordings(this.folder, setup.host.signal);
  }

  keep(trace: Trace, evidence: Evidence, { testCase, pinned }: RunCase): void {
    if (!this.fresh) return;
    const recording = trace.recording ?? recordingOf(trace, testCase, this.setup.host);
    evidence.recording = this.fresh.add(recording);
    for (const { via } of recording.exchanges) this.used.add(via);
    // A replayed trial has no time of its own. One that went just as before keeps the time that it took then.
    const seconds = trace.replay?.identical ? pinned[trace.trial]?.facts.measures.seconds : undefined;
    if (seconds !== undefined) evidence.facts.measures.seconds = seconds;
  }

  /** What the baseline's first line says of the recordings. */
  async recorded(): Promise<BaselineHeader["recorded"]> {
    const { add, replay, rescore } = this.request;
    const before = add || replay || rescore ? this.old?.header.recorded : undefined;
    if (!this.fresh) return before;
    const lists = [before?.keys, this.recorder?.keys(this.used)].filter((keys) => keys !== undefined);
    const keys = lists.length > 0 ? [...new Set(lists.flat())].sort() : undefined;
    return { keys, tools: add && before ? before.tools : await toolsHash(this.setup.project) };
  }

  write(baseline: Baseline, writeBaseline: () => Promise<void>): Promise<void> {
    if (!this.fresh || !this.earlier) return writeBaseline();
    return this.fresh.write(baseline, this.earlier, [...(this.old?.cases.keys() ?? [])], writeBaseline);
  }

  warnings(): string[] {
    const { spend, unreported = 0 } = this.recorder?.meter ?? {};
    const sawNone = spend && spend.traces > 0 && spend.requests + spend.cached === 0;
    return [
      ...this.said,
      ...(sawNone ? [NO_CALLS_SEEN] : []),
      ...lostRecordings(this.earlier?.lost ?? new Map()),
      ...tokensEstimated(unreported),
    ];
  }

  /** Gives each case the old trials that it is replayed from. An identical trace keeps its ratings from the same judge. */
  replaySource(results: RunResults): ReplaySource | undefined {
    const withoutRatings = (each: Evidence): Evidence => ({ ...each, findings: { L1: each.findings.L1 } });
    for (const each of results.cases) {
      const trials = this.wasEdited(each.testCase) ? [] : this.oldTrials(each);
      each.pinned = this.hasSameJudge() ? trials : trials.map(withoutRatings);
    }
    return replaySource(results, this.old, this.earlier);
  }

  /** The cases whose pinned traces still answer them: only what they expect may have changed since. */
  async casesToRescore(cases: Case[]): Promise<Case[]> {
    const [fitting, others]: [Case[], Case[]] = [[], []];
    for (const each of cases) {
      const kept = await Promise.all(this.oldTrials(each).map((trial) => this.earlier?.read(trial)));
      const fits = (recording?: Recording): boolean =>
        recording?.asked === askedHash(each) && !this.needsOriginal(recording);
      (kept.length > 0 && (!this.wasEdited(each) || kept.every(fits)) ? fitting : others).push(each);
    }
    this.refuseLost();
    if (fitting.length === 0) {
      throw new InputError(
        "Every case is new, or asks something else than when it was pinned.",
        "Run `tiergate pin`.",
      );
    }
    this.said.push(...notRescored(ids(others), commandLine("pin", this.setup, ["--new-cases"])));
    return fitting;
  }

  /** Evaluates the kept traces again. Only the L2 judge is spared, where neither it nor the case has changed. */
  async rescore(results: RunResults, tiers: Tiers): Promise<void> {
    let [masked, done] = [0, 0];
    const rescoreCase = async (each: RunCase): Promise<void> => {
      const holds = {
        judge: this.hasSameJudge() && !this.wasEdited(each.testCase),
        verifier: false,
        tools: false,
      };
      for (const trial of this.oldTrials(each)) {
        const recording = await this.earlier?.read(trial);
        if (keepsFindings(recording, this.setup)) masked++;
        if (recording)
          results.add(
            await rescored(
              trial,
              recording,
              { setup: this.setup, tiers, each, policy: results.policy },
              holds,
            ),
          );
      }
      this.setup.host.onProgress({ phase: "Evaluating", done: ++done, total: results.cases.length });
    };
    await pMap(results.cases, rescoreCase, { concurrency: tracesInHand(this.setup) });
    this.refuseLost();
    this.said.push(...maskedKeptFindings(masked));
  }

  /** Going on would drop pinned trials that nothing but new runs of the agent could bring back. */
  private refuseLost(): void {
    const [problem] = lostRecordings(this.earlier?.lost ?? new Map());
    if (problem === undefined) return;
    throw new InputError(
      `${problem} The baseline was not written.`,
      "Restore them from git, or run `tiergate pin`.",
    );
  }

  /** Whether a check or the verifier would have to read what masking took out of the trace. */
  private needsOriginal(recording: Recording): boolean {
    if (keepsFindings(recording, this.setup)) return true;
    return recording.masked !== undefined && this.setup.project.config.verify !== undefined;
  }

  private oldTrials({ id }: { id: string }): Evidence[] {
    return this.old?.cases.get(id)?.trials ?? [];
  }

  private wasEdited(testCase: Case): boolean {
    return this.old !== undefined && wasEdited(testCase, this.old);
  }

  private hasSameJudge(): boolean {
    return this.old?.header.judge?.fingerprint === this.setup.instruments.judge?.fingerprint;
  }
}

/** Throws unless the request's options go together, and the project has what they need. */
function refuseUnkept(
  { project }: Setup,
  request: KeepingRequest,
  old: Baseline | undefined,
  folder: string | undefined,
): void {
  const { replay, rescore, add, traces, trials, resume } = request;
  if (!replay && !rescore) return;
  const [flag, others, job] = rescore
    ? ["--rescore", [add, traces, replay, trials, resume], "takes the pinned traces as they are"]
    : ["--replay", [add, traces], "runs the agent again on the pinned trials"];
  if (others.some(Boolean)) {
    throw new InputError(
      `${flag} does not go with the other options that were given.`,
      `It ${job}, so leave them out.`,
    );
  }
  const place = { file: project.file };
  if (folder === undefined) {
    const fix =
      "Set `recordings` to a folder, and run `tiergate pin`. With --baseline, name the folder with --recordings.";
    throw new InputError(`${flag} needs recordings.`, fix, place);
  }
  if (replay && !project.config.agent.record) {
    throw new InputError(
      "--replay needs the agent's model calls.",
      "Set agent.record, and run `tiergate pin`.",
      place,
    );
  }
  const recorded = old?.header.recorded;
  if (!recorded || (replay && !recorded.keys)) {
    const needs = replay ? "recordings and agent.record" : "recordings";
    throw new InputError(
      `${flag} needs a baseline that was pinned with ${needs}.`,
      "Run `tiergate pin` first.",
    );
  }
}
