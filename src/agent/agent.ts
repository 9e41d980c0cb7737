import { setMaxListeners } from "node:events";
import type { LimitFunction } from "p-limit";
import pLimit from "p-limit";
import type { Project } from "../config/load.js";
import { userEndpoint } from "../config/user.js";
import type { Case } from "../domain/case.js";
import type { Spend } from "../domain/cost.js";
import type { Round } from "../domain/decision.js";
import type { Notice } from "../domain/notice.js";
import type { Trace } from "../domain/trace.js";
import { type Environment, type Host, withSecrets } from "../io/host.js";
import { endpointSecrets } from "../llm/endpoint.js";
import { InputError } from "../text/errors.js";
import type { TraceBody } from "../traces/format.js";
import { commandRunner } from "./command.js";
import { httpRunner } from "./http.js";
import { type Seat, Seats } from "./keep-alive.js";
import { moduleRunner } from "./module.js";
import { type Played, type RunParts, TrialPlayer } from "./play.js";
import type { PinnedSource } from "./record/pinned-calls.js";
import type { Recorder } from "./record/recorder.js";
import type { Runner } from "./reply.js";
import { SavedTrials, type SavingOptions } from "./saved-trials.js";
import type { SimulatedUsers } from "./simulated-user.js";
import { refuseUnplayedGoals, userEnvironment } from "./user-settings.js";

export type { ReplaySource } from "./record/pinned-calls.js";

export interface AgentOptions extends SavingOptions {
  /** The cases that will be run, so that one which cannot be is refused before anything is spent. */
  cases?: readonly Case[];
  /** The judge's key, which the simulated user may share. The agent never gets it. */
  apiKey?: string;
  /** A JSONL file that gets each trace, masked, as it finishes. */
  saveTo?: string;
  pinned?: PinnedSource;
}

/** After this many outages in a row, beyond the errors that the gate allows, the agent is not run any more. */
const OUTAGES_IN_A_ROW = 8;

/** The keys of the agent, and of the model that plays the user. */
export function agentSecrets({ config: { agent, user } }: Project, env: Environment): string[] {
  const key = agent.api_key_env === undefined ? undefined : env[agent.api_key_env];
  const endpoint = userEndpoint(user);
  return [...(key ? [key] : []), ...(endpoint ? endpointSecrets(endpoint, env) : [])];
}

export async function openAgent(project: Project, outer: Host, options: AgentOptions = {}): Promise<Agent> {
  const agent = new Agent(project, outer, options);
  await agent.start();
  return agent;
}

/** Runs the user's agent, a few trials at a time. */
export class Agent {
  /** The trials that it ran, and those that it took from the saved ones. */
  readonly trials = { run: 0, reused: 0 };

  private readonly parts: RunParts;
  private readonly seats: Seats | undefined;
  private readonly saved: SavedTrials | undefined;
  private readonly limit: LimitFunction;
  private readonly stop = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  private outages: Pick<TraceBody, "crash" | "outage">[] = [];

  constructor(
    private readonly project: Project,
    outer: Host,
    private readonly options: AgentOptions,
  ) {
    const signal = AbortSignal.any([outer.signal, this.stop.signal]);
    setMaxListeners(0, signal);
    const { keep_alive, concurrency } = project.config.agent;
    const host = { ...withSecrets(outer, agentSecrets(project, outer.env)), signal };
    this.parts = { project, host, runner: runnerFor(project, host) };
    this.seats = keep_alive ? new Seats(project) : undefined;
    this.saved =
      options.saveTo === undefined ? undefined : new SavedTrials(options.saveTo, project, host, options);
    this.limit = pLimit(concurrency);
  }

  /** Only with `agent.record`. */
  get recorder(): Recorder | undefined {
    return this.parts.recorder;
  }

  /** Only with `user.model`. */
  get users(): SimulatedUsers | undefined {
    return this.parts.users;
  }

  get notResumed(): SavedTrials["notResumed"] {
    return this.saved?.notResumed;
  }

  async start(): Promise<void> {
    const { cases = [], apiKey, replay, keepsRecordings } = this.options;
    const { project, parts } = this;
    const { agent, user } = project.config;
    refuseUnplayedGoals(project.config, cases);
    if (parts.host.replayOnly && !replay) {
      throw new InputError(
        "--replay-only needs recorded model calls, and this run replays none.",
        ({ pin }) =>
          `Set agent.record and recordings, and run \`${pin()}\`. A release and a scheduled run are always live.`,
      );
    }
    await this.saved?.open();
    const endpoint = userEndpoint(user);
    if (endpoint) {
      const { SimulatedUsers } = await import("./simulated-user.js");
      const env = userEnvironment(project.config, parts.host.env, apiKey);
      parts.users = new SimulatedUsers(endpoint, user, agent.concurrency, { ...parts.host, env });
    }
    if (!agent.record) return;
    const { Recorder } = await import("./record/recorder.js");
    if (keepsRecordings) parts.selfCheck = new (await import("./record/self-check.js")).SelfCheck();
    parts.recorder = await Recorder.open(project, agent.record, parts.host, this.options);
    parts.recorder.userSpend = () => this.spend().user;
  }

  /** The model calls so far: the agent's, where they are recorded, and the simulated user's, where one has played. */
  spend(): { agent?: Spend; user?: Spend } {
    const user = this.users?.spend();
    return { agent: this.recorder?.meter.spend, user: user?.traces ? user : undefined };
  }

  notices(): Notice[] {
    return [...(this.recorder?.notices() ?? []), ...(this.users?.notices() ?? [])];
  }

  /** A crash or a time-out is a trace. A fault of the set-up is an InputError, and ends every other run too. */
  run(testCase: Case, trial: number, round: Round = "first"): Promise<Trace> {
    const run = this.limit(async () => {
      this.parts.host.signal.throwIfAborted();
      const saved = this.saved?.find(testCase, trial, this.recorder?.keys.had);
      if (saved) this.trials.reused++;
      return saved ?? this.runAndSave(testCase, trial, round);
    });
    const ended: Promise<unknown> = run
      .catch((error) => this.stop.abort(error))
      .finally(() => this.running.delete(ended));
    this.running.add(ended);
    return run;
  }

  /** Ends the runs that are still going, and the processes that stayed up. It throws if one of those made a late call. */
  async close(): Promise<void> {
    const hasFailed = this.parts.host.signal.aborted;
    this.stop.abort();
    this.users?.close();
    if (this.running.size > 0) this.recorder?.proxy.release();
    await Promise.all(this.running);
    await this.seats?.close();
    this.recorder?.close();
    await this.saved?.close();
    if (!hasFailed && this.recorder?.calls.fault) throw this.recorder.calls.fault;
  }

  private async runAndSave(testCase: Case, trial: number, round: Round): Promise<Trace> {
    const { body, host, recording } = await this.playUnlessDown(testCase, trial);
    const trace: Trace = { case_id: testCase.id, trial, ...body, ...(recording && { recording }) };
    if (trace.crash !== undefined) trace.crash = host.mask(trace.crash);
    await this.saved?.save(trace, testCase, round, host, this.recorder?.keys.had);
    return trace;
  }

  private async playUnlessDown(testCase: Case, trial: number): Promise<Played> {
    const isDown = (): boolean =>
      this.outages.length >= OUTAGES_IN_A_ROW + this.project.config.gate.max_errors;
    if (isDown())
      return { body: { steps: [], usage: {}, metadata: {}, ...this.outages.at(-1) }, host: this.parts.host };
    this.trials.run++;
    const play = (seat?: Seat): Promise<Played> => new TrialPlayer(this.parts, testCase, trial, seat).play();
    const played = await (this.seats ? this.seats.lend(play) : play());
    const { crash, outage } = played.body;
    if (outage) this.outages.push({ crash, outage });
    else if (!isDown()) this.outages = [];
    return played;
  }
}

function runnerFor(project: Project, host: Host): Runner {
  const { command, url, module } = project.config.agent;
  if (command !== undefined) return commandRunner(command, project, host);
  if (url !== undefined) return httpRunner(url, project, host);
  if (module !== undefined) return moduleRunner(module, project, host);
  const fix = "Set agent.command, agent.url or agent.module.";
  throw new InputError("The agent has only recorded traces, and cannot be run.", fix, {
    file: project.file,
  });
}
