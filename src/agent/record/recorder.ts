import type { AgentConfig, RecordConfig } from "../../config/agent.js";
import type { Project } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import type { Exchange, Recording } from "../../domain/recording.js";
import type { Spend } from "../../domain/run.js";
import { callsOf, type Step, type Usage } from "../../domain/trace.js";
import { type Environment, type Host, withSecrets } from "../../io/host.js";
import { costInDollars } from "../../llm/meter.js";
import { sum } from "../../stats/paired.js";
import { SecretSources } from "../../store/masked-trace.js";
import { InputError } from "../../text/errors.js";
import { asFields } from "../../text/json.js";
import { maskTrace } from "../../text/mask.js";
import type { TraceBody } from "../../traces/format.js";
import { unreadTextCalls } from "../../traces/text-calls.js";
import { noteUnread } from "../../traces/unread.js";
import { usageFrom } from "../../traces/usage.js";
import { keptTrace } from "../kept.js";
import type { Outage } from "../outage.js";
import type { Wiring } from "../reply.js";
import { ignoring, RequestMatcher } from "./matching.js";
import { AgentMeter } from "./meter.js";
import { type ProxyLine, RecordingProxy } from "./proxy.js";
import { conversationIn, type Turn } from "./steps.js";
import { isAgents, type ModelCall, Tape, USER, wasReplayed } from "./tape.js";
import { findUpstreams, placeholders, proxyExceptions, type Upstream } from "./upstreams.js";

/** A pinned trial that a trial is replayed from. */
export interface ReplayedTrial {
  trial: number;
  /** Of its recording. */
  hash: string;
  recording: Recording;
}

/** One call of the model that plays the user. */
export interface UserCall {
  /** Its recorded reply, if it has one. */
  recorded: unknown;
  /** Notes the reply that the conversation goes on with. */
  answer: (reply: unknown) => void;
}

/** Stands between the agent and its models for a whole run. */
export class Recorder {
  readonly meter: AgentMeter;
  readonly proxy: RecordingProxy;
  /** What the agent's environment gets beside its addresses. */
  readonly env: Environment;
  /** What the simulated user has spent, which counts toward the agent's caps. */
  userSpend?: () => Spend | undefined;
  private readonly patterns: ReturnType<typeof ignoring>[];
  private lastHiding?: { known: string; host: Host };

  private constructor(
    readonly agent: AgentConfig,
    private readonly options: RecordConfig,
    private readonly upstreams: Upstream[],
    private readonly host: Host,
    pinnedKeys: readonly string[],
  ) {
    this.meter = new AgentMeter(agent);
    this.proxy = new RecordingProxy(upstreams, this.meter, () => this.capReached(), host);
    this.env = { ...placeholders(upstreams, pinnedKeys), ...proxyExceptions(host.env) };
    this.patterns = options.ignore.map(ignoring);
  }

  /** `pinnedKeys` are the key variables that the agent had when it was pinned. Missing ones get a placeholder. */
  static async open(
    project: Project,
    options: RecordConfig,
    host: Host,
    pinnedKeys: readonly string[] = [],
  ): Promise<Recorder> {
    const upstreams = await findUpstreams(project, options, host.env);
    const recorder = new Recorder(project.config.agent, options, upstreams, host, pinnedKeys);
    await recorder.proxy.listen();
    return recorder;
  }

  capReached(): string | undefined {
    return this.meter.capReached(this.userSpend?.());
  }

  /** `line` is that of a process which stays up. Without it, the trial gets one of its own. */
  start(testCase: Case, pinned: ReplayedTrial | undefined, line?: ProxyLine): RecordedTrial {
    this.meter.spend.traces++;
    const tape = new Tape(
      new RequestMatcher(this.patterns, this.options.ignore_fields),
      pinned?.recording.exchanges ?? [],
      () => new SecretSources(this.host.known, testCase),
    );
    return new RecordedTrial(this, tape, pinned, line);
  }

  /** Making a mask takes time, and nearly every trial sends the same keys. */
  hiding(keys: string[]): Host {
    const known = keys.join("\n");
    if (this.lastHiding?.known !== known) this.lastHiding = { known, host: withSecrets(this.host, keys) };
    return this.lastHiding.host;
  }

  /** The key variables that a later replay must set, for the agent to start as it did now. */
  keys(used: ReadonlySet<string>): string[] {
    const had = this.upstreams.filter(({ hasKey, variable }) => hasKey || used.has(variable));
    return [...new Set(had.map(({ keys }) => keys[0]))].sort();
  }
}

/** One trial under the proxy. Each try at a turn is begun and then settled, and the last try is kept. */
export class RecordedTrial {
  readonly wiring: Wiring;
  private readonly line: ProxyLine;
  private readonly turns: Turn[] = [];
  /** How many of the tape's calls belong to the turns that were kept. */
  private kept = 0;

  constructor(
    private readonly recorder: Recorder,
    private readonly tape: Tape,
    private readonly pinned: ReplayedTrial | undefined,
    private readonly borrowed: ProxyLine | undefined,
  ) {
    this.line = borrowed ?? recorder.proxy.openLine();
    this.line.tape = tape;
    this.wiring = { urls: this.line.urls, env: { ...recorder.env, ...this.line.urls } };
  }

  /** The run's host, also hiding the keys that the agent has sent, and what stood in for a secret. */
  get host(): Host {
    return this.recorder.hiding([...this.tape.credentials, ...this.tape.standIns()]);
  }

  begin(): void {
    this.tape.rewind(this.kept);
  }

  /** Forgets the whole conversation, for another try at it. */
  startOver(): void {
    this.turns.length = 0;
    this.kept = 0;
    this.begin();
  }

  /** The user's calls stand between the turns. They have no `answer`, so they add no steps and no tokens. */
  userCall(request: unknown): UserCall {
    const call = this.tape.add({ via: USER, path: USER, request }, 0);
    this.kept = this.tape.calls.length;
    const answer = (json: unknown): void => {
      if (call) Object.assign(call, { reply: { json }, isLive: !wasReplayed(call) });
    };
    return { recorded: asFields(call?.recordedReply).json, answer };
  }

  capReached(): string | undefined {
    return this.recorder.capReached();
  }

  /** Gives the outage that this try met, if it met one. */
  async settle(crash: string | undefined): Promise<Outage | undefined> {
    await this.line.settle();
    return this.tape.outage(this.kept, crash, this.recorder.agent.timeout);
  }

  keep(said: unknown, printed: TraceBody): void {
    this.turns.push({ said, printed, calls: this.tape.answered(this.kept) });
    this.kept = this.tape.calls.length;
  }

  close(): void {
    if (this.borrowed) this.line.release();
    else this.line.close();
  }

  /** Whether the agent was replayed a stand-in, and then asked something new. The stand-in may be why. */
  strayedAfterStandIn(): boolean {
    return this.tape.standIns().length > 0 && !this.tape.calls.every(wasReplayed);
  }

  exchanges(): Exchange[] {
    return this.tape.exchanges(this.host);
  }

  /** The trace that the agent printed, completed with what its model calls show. */
  complete(printed: TraceBody, id: string): TraceBody {
    const calls = this.tape.answered();
    const body = {
      ...printed,
      ...this.conversation(printed, id),
      usage: { ...this.usage(calls), ...printed.usage },
    };
    if (!this.pinned) return body;

    const replayed = this.tape.isPaired() ? calls.filter(wasReplayed) : [];
    const { trial, hash, recording } = this.pinned;
    const before = keptTrace(recording, id, trial);
    // An earlier release masked less, so the pinned side is masked again.
    const masked = (steps: Step[]): Step[] => (recording.masked ? maskTrace(steps, this.host) : steps);
    const identical =
      replayed.length > 0 &&
      (body.crash === undefined) === (before.crash === undefined) &&
      this.tape.matcher.isSame(masked(body.steps), masked(before.steps));
    // What is ignored then leaves no mark, so the trace keeps its pinned ratings and labels, and its lines in git.
    if (identical && !recording.masked) body.steps = before.steps;
    if (replayed.some(isAgents)) delete body.usage.seconds;
    const { tokens = 0, cost = null } = this.usage(replayed);
    const difference = this.tape.difference(this.host);
    const replay = {
      trial,
      recording: hash,
      replayed: replayed.length,
      identical,
      tokens,
      usd: cost,
      difference,
    };
    return { ...body, replay };
  }

  /** An agent that prints its own calls knows best. One that prints only what was said gets the calls added. */
  private conversation(printed: TraceBody, id: string): Partial<TraceBody> {
    const answers = this.turns.flatMap(({ calls }) => calls.flatMap(({ answer }) => answer ?? []));
    if (answers.length === 0) return {};
    const model = printed.model ?? answers.at(-1)?.model;
    if (callsOf(printed).length > 0) return { model };
    try {
      const found = conversationIn(this.turns);
      const isOwnTrace = this.turns.some((turn) => turn.printed.steps.some(({ role }) => role === "user"));
      if (isOwnTrace && callsOf(found).length === 0) return { model };
      // A call that the agent only named is no longer unread once its model calls show it.
      const seen = new Set<unknown>(callsOf(found).map(({ name }) => name));
      const left = printed.unread?.filter(({ kind, name }) => kind !== "calls" || !seen.has(name));
      const { unread } = noteUnread({ unread: left }, unreadTextCalls(found.steps));
      return {
        steps: found.steps,
        tools: printed.tools ?? found.tools,
        model: printed.model ?? found.model,
        unread,
      };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const place = { file: `The agent's model calls in case ${JSON.stringify(id)}` };
      throw new InputError(error.problem, "Have the agent print its own trace.", place);
    }
  }

  /** Replies that were thrown away were paid for too. One reply with no counts leaves the sum unknown. */
  private usage(calls: ModelCall[]): Usage {
    const counts = calls.flatMap(({ answer }) => (answer ? [answer.tokens] : []));
    if (counts.length === 0 || !counts.every((each) => each !== undefined)) return {};
    const { prices } = this.recorder.agent;
    const cost = prices && Number(sum(counts.map((each) => costInDollars(each, prices))).toFixed(9));
    return usageFrom(sum(counts.map(({ input, output }) => input + output)), cost);
  }
}
