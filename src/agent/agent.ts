import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { LimitFunction } from "p-limit";
import pLimit from "p-limit";
import { caseFingerprint } from "../cases/record.js";
import type { AgentConfig } from "../config/agent.js";
import type { Project } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { userEndpoint } from "../config/user.js";
import { type Case, isInteractive, userGoal, userTurns } from "../domain/case.js";
import type { Round } from "../domain/decision.js";
import type { Spend } from "../domain/run.js";
import type { Trace } from "../domain/trace.js";
import type { Trial } from "../domain/trial.js";
import { type Environment, type Host, withSecrets } from "../io/host.js";
import { endpointSecrets } from "../llm/endpoint.js";
import { exchangeLines, exchangesIn } from "../store/exchanges.js";
import { findGaps, SecretSources, unmasked } from "../store/masked-trace.js";
import type { Recordings } from "../store/recordings.js";
import {
  isUnchanged,
  readSavedAgent,
  type SavedAgent,
  type SavedLine,
  SavedTraces,
} from "../store/saved-traces.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { maskTrace, secretsOf } from "../text/mask.js";
import type { TraceBody } from "../traces/format.js";
import { readOneRun } from "../traces/read.js";
import { toChatRecord } from "../traces/write.js";
import { runTrial } from "./ask.js";
import { commandRunner } from "./command.js";
import { converse } from "./conversation.js";
import { agentFiles, fingerprintOf } from "./files.js";
import { httpRunner } from "./http.js";
import { type Seat, Seats } from "./keep-alive.js";
import { recordingOf } from "./kept.js";
import { moduleRunner } from "./module.js";
import { outageIn } from "./outage.js";
import type { RecordedTrial, Recorder, ReplayedTrial } from "./record/recorder.js";
import { crashed, type Runner } from "./reply.js";
import type { SimulatedUsers } from "./simulated-user.js";
import { scriptedUser, type User } from "./user.js";
import { refuseUnplayedGoals, userEnvironment } from "./user-settings.js";

/** The pinned trials that a run replays. */
export interface ReplaySource {
  pinned: (caseId: string, trial: number) => Trial | undefined;
  recordings: Recordings;
  /** The key variables that the agent had when it was pinned. */
  keys: readonly string[];
}

export interface AgentOptions {
  /** The cases that will be run, so that one which cannot be is refused before anything is spent. */
  cases?: readonly Case[];
  /** The judge's key, which the simulated user may share. The agent never gets it. */
  apiKey?: string;
  /** A JSONL file that gets each trace, masked, as it finishes. */
  saveTo?: string;
  /** The cases whose traces are taken from that file, as far as it has them. */
  resume?: readonly Case[];
  /** Nobody asked for that, so only an unfinished pin's traces are taken, and no crash, which a mended set-up may end. */
  onlyUnfinished?: boolean;
  /** The shell knows that those traces are of this very agent. Otherwise its files must be as they were. */
  isSameAgent?: boolean;
  /** Files and folders that the command was given, which are not the agent's. */
  givenFiles?: string[];
  /** With `agent.record`: where recorded replies come from. */
  replay?: ReplaySource;
  /** With `agent.record`: whether each trace comes with its `recording`, for `pin`. */
  keepsRecordings?: boolean;
}

interface Played {
  printed: TraceBody;
  recorded: RecordedTrial | undefined;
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
  /** Only with `agent.record`. */
  recorder: Recorder | undefined;
  /** Only with `user.model`. */
  users: SimulatedUsers | undefined;
  /** Why the saved traces were not taken up, though they were asked for. */
  notResumed: "changed" | "unknown" | undefined;
  /** The trials that it ran, and those that it took from the saved ones. */
  readonly trials = { run: 0, reused: 0 };

  private readonly config: AgentConfig;
  private readonly host: Host;
  private readonly runner: Runner;
  private readonly seats: Seats | undefined;
  private readonly saved: SavedTraces | undefined;
  private readonly limit: LimitFunction;
  private readonly stop = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  private outages: string[] = [];

  constructor(
    private readonly project: Project,
    outer: Host,
    private readonly options: AgentOptions,
  ) {
    const signal = AbortSignal.any([outer.signal, this.stop.signal]);
    setMaxListeners(0, signal);
    this.config = project.config.agent;
    this.host = { ...withSecrets(outer, agentSecrets(project, outer.env)), signal };
    this.runner = runnerFor(project, this.host);
    this.seats = this.config.keep_alive ? new Seats(project) : undefined;
    this.saved = options.saveTo === undefined ? undefined : new SavedTraces(options.saveTo);
    this.limit = pLimit(this.config.concurrency);
  }

  async start(): Promise<void> {
    const { cases = [], apiKey, replay } = this.options;
    refuseUnplayedGoals(this.project.config, cases);
    if (this.saved) await this.openSaved(this.saved);
    const { user } = this.project.config;
    const endpoint = userEndpoint(user);
    if (endpoint) {
      const { SimulatedUsers } = await import("./simulated-user.js");
      const env = userEnvironment(this.project.config, this.host.env, apiKey);
      this.users = new SimulatedUsers(endpoint, user, this.config.concurrency, { ...this.host, env });
    }
    if (!this.config.record) return;
    const { Recorder } = await import("./record/recorder.js");
    this.recorder = await Recorder.open(this.project, this.config.record, this.host, replay?.keys);
    this.recorder.userSpend = () => this.spend().user;
  }

  private async openSaved(saved: SavedTraces): Promise<void> {
    const { resume, isSameAgent, onlyUnfinished } = this.options;
    saved.agent = await this.filesNow(saved);
    if (!resume || !existsSync(saved.file)) return;
    const then = isSameAgent ? saved.agent : await readSavedAgent(saved.file);
    if (onlyUnfinished && (!then || then.finished)) return;
    if (!then) this.notResumed = "unknown";
    else if (!isUnchanged(then, saved.agent)) this.notResumed = "changed";
    if (this.notResumed) return;
    const byId = new Map(resume.map((each) => [each.id, each]));
    await saved.resume((line) => this.stillHolds(line, byId.get(line.case_id)));
  }

  /** The agent may read its tools' definitions, so here they count as its own. */
  private async filesNow({ file }: SavedTraces): Promise<SavedAgent> {
    const project = { ...this.project, config: { ...this.project.config, tools: undefined } };
    const others = [dirname(file), ...(this.options.givenFiles ?? [])];
    const { source, text } = await agentFiles(project, this.host.env, others);
    return { source: fingerprintOf(source), text: Object.fromEntries(text) };
  }

  /** The model calls so far: the agent's, where they are recorded, and the simulated user's, where one has played. */
  spend(): { agent?: Spend; user?: Spend } {
    const user = this.users?.spend();
    return { agent: this.recorder?.meter.spend, user: user?.traces ? user : undefined };
  }

  /** A crash or a time-out is a trace. A fault of the set-up is an InputError, and ends every other run too. */
  run(testCase: Case, trial: number, round: Round = "first"): Promise<Trace> {
    const run = this.limit(async () => {
      this.host.signal.throwIfAborted();
      return this.reuse(testCase, trial) ?? this.runUnlessDown(testCase, trial, round);
    });
    const ended: Promise<unknown> = run
      .catch((error) => this.stop.abort(error))
      .finally(() => this.running.delete(ended));
    this.running.add(ended);
    return run;
  }

  /** Ends the runs that are still going, and the processes that stayed up. */
  async close(): Promise<void> {
    this.stop.abort();
    this.recorder?.proxy.close();
    this.users?.close();
    await Promise.all(this.running);
    await this.seats?.close();
    if (this.saved) await this.saved.close(await this.filesNow(this.saved));
  }

  /**
   * Whether a saved trace can stand for its trial. One that ended in an outage never can, nor one that stays masked,
   * nor one that was replayed from a recording which this run would not replay.
   */
  private stillHolds(line: SavedLine, testCase: Case | undefined): boolean {
    const { case_id, trial, crash, tiergate } = line;
    if (this.options.onlyUnfinished && crash !== undefined) return false;
    const stamp = testCase ? stampFor(testCase, this.project.config) : tiergate.of;
    if (tiergate.of !== stamp || (typeof crash === "string" && outageIn(crash))) return false;
    if (this.config.record && this.options.keepsRecordings && !tiergate.exchanges) return false;
    const [pinned, from] = [this.options.replay?.pinned(case_id, trial), tiergate.replay];
    if (from && (from.recording !== pinned?.recording || from.trial !== pinned.trial)) return false;
    return unmasked(line, new SecretSources(this.host.known, testCase)) !== undefined;
  }

  private reuse(testCase: Case, trial: number): Trace | undefined {
    const line = this.saved?.find(testCase.id, trial);
    if (!this.saved || !line) return undefined;
    const sources = new SecretSources(this.host.known, testCase);
    const [body] = readOneRun([unmasked(line, sources)], { file: this.saved.file });
    if (!body) return undefined;
    const { replay, exchanges } = line.tiergate;
    const trace: Trace = { case_id: testCase.id, trial, ...body, replay };
    const recording = exchanges && recordingOf(trace, testCase, this.host, exchangesIn(exchanges));
    this.trials.reused++;
    return { ...trace, recording };
  }

  private async runUnlessDown(testCase: Case, trial: number, round: Round): Promise<Trace> {
    const isDown = (): boolean =>
      this.outages.length >= OUTAGES_IN_A_ROW + this.project.config.gate.max_errors;
    if (isDown()) {
      const body = crashed(this.outages.at(-1) as string);
      return this.save({ case_id: testCase.id, trial, ...body }, testCase, round);
    }
    this.trials.run++;
    const pinned = await this.pinnedTrial(testCase, trial);
    const play = (seat?: Seat): Promise<Played> => this.play(testCase, trial, pinned, seat);
    const { printed, recorded } = await (this.seats ? this.seats.lend(play) : play());
    if (printed.crash !== undefined && outageIn(printed.crash)) this.outages.push(printed.crash);
    else if (!isDown()) this.outages = [];
    const body = recorded?.complete(printed, testCase.id) ?? printed;
    return this.save({ case_id: testCase.id, trial, ...body }, testCase, round, recorded);
  }

  private async play(testCase: Case, trial: number, pinned?: ReplayedTrial, seat?: Seat): Promise<Played> {
    if (seat) seat.line ??= this.recorder?.proxy.openLine();
    const recorded = this.recorder?.start(testCase, pinned, seat?.line);
    const printed = await runTrial((ask) => converse(testCase, trial, ask, this.userOf(testCase, recorded)), {
      run: this.runner,
      retries: this.config.retries,
      host: this.host,
      recorded,
      seat,
    }).finally(() => recorded?.close());
    if (recorded?.strayedAfterStandIn()) return this.play(testCase, trial, undefined, seat);
    return { printed, recorded };
  }

  private userOf(testCase: Case, recorded: RecordedTrial | undefined): User | undefined {
    const [turns, goal] = [userTurns(testCase), userGoal(testCase)];
    if (!goal) return turns && scriptedUser(turns, this.project.config.user.max_turns);
    refuseUnplayedGoals(this.project.config, [testCase]);
    return this.users?.play(goal, recorded);
  }

  private async pinnedTrial({ id }: Case, trial: number): Promise<ReplayedTrial | undefined> {
    const pinned = this.options.replay?.pinned(id, trial);
    const recording = pinned && (await this.options.replay?.recordings.read(pinned));
    return recording && { trial: pinned.trial, hash: pinned.recording as string, recording };
  }

  private async save(trace: Trace, testCase: Case, round: Round, recorded?: RecordedTrial): Promise<Trace> {
    const host = recorded?.host ?? this.host;
    if (this.config.model !== undefined) trace.model ??= this.config.model;
    if (trace.crash !== undefined) trace.crash = host.mask(trace.crash);
    const exchanges = this.options.keepsRecordings ? recorded?.exchanges() : undefined;
    const masked = toChatRecord(maskTrace(trace, host));
    await this.saved?.save(masked, stampFor(testCase, this.project.config), round, {
      masked: findGaps(
        toChatRecord(trace),
        masked,
        () => secretsOf(trace, host),
        new SecretSources(host.known, testCase),
      ),
      replay: trace.replay,
      exchanges: exchanges && exchangeLines(exchanges),
    });
    return exchanges ? { ...trace, recording: recordingOf(trace, testCase, host, exchanges) } : trace;
  }
}

/** A saved trace is reused only while its case and these settings stay the same. */
function stampFor(testCase: Case, { agent, user }: Config): string {
  const { command, url, module, model, version, record, prices } = agent;
  return fingerprint([
    caseFingerprint(testCase),
    testCase.metadata,
    { command, url, module, model, version, record, prices },
    ...(isInteractive(testCase) ? [user.max_turns] : []),
    ...(userGoal(testCase) ? [user.model, user.body] : []),
  ]);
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
