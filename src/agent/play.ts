// One trial of one case, from the reset to its trace. Under the proxy it may have to start again.

import type { Project } from "../config/load.js";
import { type Case, userGoal, userTurns } from "../domain/case.js";
import { isModels, type Recording } from "../domain/recording.js";
import { runCommand } from "../io/command.js";
import type { Host } from "../io/host.js";
import { InputError } from "../text/errors.js";
import { exceptionFirst } from "../text/stack.js";
import type { TraceBody } from "../traces/format.js";
import { runTrial } from "./ask.js";
import { inProject } from "./command.js";
import { converse } from "./conversation.js";
import type { Seat } from "./keep-alive.js";
import { recordingOf } from "./kept.js";
import { endedBy } from "./outage.js";
import type { ReplayedTrial } from "./record/pinned-calls.js";
import type { RecordedTrial } from "./record/recorded-trial.js";
import type { Recorder } from "./record/recorder.js";
import type { SelfCheck } from "./record/self-check.js";
import type { TapeStart } from "./record/tape.js";
import type { Runner } from "./reply.js";
import type { SimulatedUsers } from "./simulated-user.js";
import { scriptedUser, type User } from "./user.js";
import { refuseUnplayedGoals } from "./user-settings.js";

/** What all trials of a run are played with. */
export interface RunParts {
  project: Project;
  host: Host;
  runner: Runner;
  users?: SimulatedUsers;
  recorder?: Recorder;
  /** Only where each trial's recording is wanted. */
  selfCheck?: SelfCheck;
}

export interface Played {
  body: TraceBody;
  /** Also hides the keys that the agent sent. */
  host: Host;
  recording?: Recording;
}

/** Each start leaves one more host live or unread, so a few are enough. */
const MOST_STARTS = 6;

const NO_CALLS =
  "The agent made model calls when it was pinned, and none came through Tiergate now. If its client ignores HTTPS_PROXY, or its host is in NO_PROXY, name the variable that holds its base URL in agent.record.variables. If it needs no model any more, pin again.";

export class TrialPlayer {
  constructor(
    private readonly run: RunParts,
    private readonly testCase: Case,
    private readonly trial: number,
    private readonly seat: Seat | undefined,
  ) {}

  async play(): Promise<Played> {
    const { recorder, host, selfCheck, project } = this.run;
    const withModel = (body: TraceBody): TraceBody => {
      const model = body.model ?? project.config.agent.model;
      return model === undefined ? body : { ...body, model };
    };
    if (!recorder) return { body: withModel(await this.converse(undefined)), host };
    recorder.meter.spend.traces++;
    const { recorded, body: found } = await this.underProxy(recorder);
    const body = withModel((await this.lacksCalls(recorder, recorded, found)) ? withoutCalls(found) : found);
    const recording = selfCheck && (await this.recording(recorder, selfCheck, recorded, body));
    return { body, host: recorded.host, recording };
  }

  private async underProxy(recorder: Recorder): Promise<{ recorded: RecordedTrial; body: TraceBody }> {
    const { id } = this.testCase;
    const twin = await recorder.pinned.twin(id, this.trial, recorder.surroundings());
    recorder.refuseUnseenModels(twin);
    const replies = await this.serviceReplies(recorder);
    let [from, followed]: [TapeStart, ReplayedTrial | undefined] = [replies, twin];
    for (let starts = 1; ; starts++) {
      const recorded = this.start(recorder, from, followed);
      const printed = await this.converse(recorded);
      const restart = starts < MOST_STARTS ? recorded.mustRestart() : undefined;
      if (!restart) {
        const body = recorded.complete(printed, id);
        if (twin && !followed) body.replay = restartedFrom(twin);
        return { recorded, body };
      }
      this.seat?.replaceProcess();
      if (restart === "live") {
        recorder.pinned.liveCases.add(id);
        [from, followed] = [{ ...replies, liveHosts: from.liveHosts }, undefined];
      } else {
        const liveHosts = [...(from.liveHosts ?? []), ...restart.liveHosts];
        from = {
          ...replies,
          liveHosts,
          carried: { calls: recorded.tape.answered(), clock: recorded.tape.setting.clock() },
        };
      }
    }
  }

  private async serviceReplies({ options, pinned }: Recorder): Promise<TapeStart> {
    if (options.services.length === 0) return { services: [] };
    const services = await pinned.services(this.testCase.id);
    return { services, askedOnce: this.seat && (await pinned.askedOnce()) };
  }

  private start(recorder: Recorder, from: TapeStart, twin: ReplayedTrial | undefined): RecordedTrial {
    const line = this.seat?.lineOfProcess(() => recorder.proxy.openLine());
    return recorder.start(this.testCase, from, twin, line);
  }

  /** What the model did would go unseen, so the trace would prove nothing. */
  private async lacksCalls(
    { pinned }: Recorder,
    { tape, twin }: RecordedTrial,
    body: TraceBody,
  ): Promise<boolean> {
    if (tape.calls.some(isModels) || body.outage) return false;
    if (body.crash === undefined) return pinned.alwaysCallsModel(this.testCase.id);
    // The release that made recordings with no host set these variables by itself, and an agent may count on that.
    const variables =
      twin?.recording.exchanges.filter((each) => isModels(each) && each.host === undefined) ?? [];
    const { crash } = body;
    return variables.some(
      ({ via }) => !this.run.host.env[via] && (crash.includes(via) || /undefined\//.test(crash)),
    );
  }

  private async recording(
    recorder: Recorder,
    selfCheck: SelfCheck,
    { tape, twin, host }: RecordedTrial,
    body: TraceBody,
  ): Promise<Recording> {
    const { testCase, trial } = this;
    const trace = { case_id: testCase.id, trial, ...body };
    const isAsPinned = twin && body.replay?.identical && tape.calls.every(({ isReplayed }) => isReplayed);
    // Its trace has the pinned names, so its calls keep them too.
    if (isAsPinned && tape.renaming.isUsed) return recordingOf(trace, testCase, host, twin.recording);
    const recording = recordingOf(trace, testCase, host, { exchanges: tape.exchanges() });
    if (isAsPinned && twin.recording.varies) return { ...recording, varies: twin.recording.varies };
    if (body.outage) return recording;
    const varies = await selfCheck.whatVaries(recording, testCase, tape.setting, async (mayVary) => {
      const own = { trial, hash: "", recording: { ...recording, varies: mayVary } };
      const check = this.start(recorder, { isCheck: true }, own);
      const { replay } = check.complete(await this.converse(check), testCase.id);
      if (replay?.difference) recorder.unreplayable.set(testCase.id, replay.difference.at);
      return check.tape.renaming.renamedValues;
    });
    return { ...recording, varies };
  }

  private converse(recorded: RecordedTrial | undefined): Promise<TraceBody> {
    const { project, host, runner } = this.run;
    const { retries, reset } = project.config.agent;
    return runTrial((ask) => converse(this.testCase, this.trial, ask, this.user(recorded)), {
      run: runner,
      retries,
      host,
      recorded,
      seat: this.seat,
      reset: reset === undefined ? undefined : () => this.reset(reset),
    }).finally(() => recorded?.close());
  }

  private async reset(command: string | string[]): Promise<void> {
    const { project, host } = this.run;
    const { id, metadata } = this.testCase;
    const result = await runCommand(
      inProject(command, { id, trial: this.trial, metadata }, project, host, undefined),
    );
    if (result.status === "exited" && result.code === 0) return;
    const cause = result.status === "exited" ? `exited with code ${result.code}` : host.mask(result.cause);
    throw new InputError(
      `agent.reset ${cause}, before case ${JSON.stringify(id)}. ${exceptionFirst(host.mask(result.stderr).trim())}`.trim(),
      "Fix that command. It runs in the config file's folder, and must exit with 0.",
      { file: project.file },
    );
  }

  private user(recorded: RecordedTrial | undefined): User | undefined {
    const { config } = this.run.project;
    const [turns, goal] = [userTurns(this.testCase), userGoal(this.testCase)];
    if (!goal) return turns && scriptedUser(turns, config.user.max_turns);
    refuseUnplayedGoals(config, [this.testCase]);
    return this.run.users?.play(goal, recorded);
  }
}

function withoutCalls(body: TraceBody): TraceBody {
  return { ...body, ...endedBy({ cause: "agent_call_not_recorded", said: NO_CALLS }, String) };
}

function restartedFrom({ trial, hash }: ReplayedTrial): TraceBody["replay"] {
  return { trial, recording: hash, replayed: 0, identical: false, tokens: 0, usd: null, restarted: true };
}
