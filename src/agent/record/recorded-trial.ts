import type { AgentConfig } from "../../config/agent.js";
import { isModels, SERVICE, type TrialReplay, USER } from "../../domain/recording.js";
import { callsOf, type Step } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { asFields } from "../../text/json.js";
import { maskTrace } from "../../text/mask.js";
import type { TraceBody } from "../../traces/format.js";
import { unreadTextCalls } from "../../traces/text-calls.js";
import { noteUnread } from "../../traces/unread.js";
import { keptTrace } from "../kept.js";
import type { Crash, Outage } from "../outage.js";
import type { Wiring } from "../reply.js";
import type { ProxyLine } from "./line.js";
import { usageOf } from "./meter.js";
import { replayedOnlyOnTheSide } from "./pairing.js";
import type { ReplayedTrial } from "./pinned-calls.js";
import { changedModelCalls } from "./purposes.js";
import { changedWrites } from "./services.js";
import { conversationIn, isAnswerCutOff, type Turn } from "./steps.js";
import { type ModelCall, type Tape, type TrialRestart, wasReplayed } from "./tape.js";
import { notRecorded } from "./variables.js";

/** One call of the model that plays the user. */
export interface UserCall {
  /** Its recorded reply, if it has one. */
  recorded: unknown;
  /** Why the model may not be asked, if it may not. */
  refusal: Outage | undefined;
  /** Notes the reply that the conversation goes on with. */
  answer: (reply: unknown) => void;
}

/** What a trial needs from its run. */
export interface TrialSetting {
  agent: AgentConfig;
  wiring: Wiring;
  ownsLine: boolean;
  keepsRecordings: boolean;
  hiding: (keys: string[]) => Host;
  capReached: () => Outage | undefined;
  fault: () => InputError | undefined;
}

const CUT_OFF = "The answer was cut short, because the model reached its limit of output tokens.";

/** The stand-ins that replayed replies had in place of values that a model or a service made up. */
function standInsOf(calls: ModelCall[]): string[] {
  const gaps = calls.filter(wasReplayed).flatMap(({ recorded }) => recorded?.gaps ?? []);
  return gaps.filter(({ from }) => from === undefined).map(({ mark }) => mark);
}

function sameSteps(old: unknown[], now: unknown[], { renaming }: Tape): number {
  const first = now.findIndex((step, at) => !renaming.couldFit(old[at], step));
  return first === -1 ? now.length : first;
}

function callsSameTools(now: TraceBody, before: Pick<TraceBody, "steps">): boolean {
  const [own, pinned] = [now, before].map((trace) =>
    callsOf(trace)
      .map(({ name }) => name)
      .join(),
  );
  return now.crash === undefined && own === pinned;
}

/** One trial under the proxy. Each try at a turn is begun and then settled, and the last try counts. */
export class RecordedTrial {
  readonly wiring: Wiring;
  private readonly turns: Turn[] = [];
  /** Where the calls of this turn start on the tape, and those of a try at it that is under way. */
  private turnStart = 0;
  private tryStart: number | undefined;

  constructor(
    readonly tape: Tape,
    private readonly line: ProxyLine,
    readonly twin: ReplayedTrial | undefined,
    private readonly setting: TrialSetting,
  ) {
    line.tape = tape;
    this.wiring = setting.wiring;
  }

  /** The run's host, also hiding the keys that the agent has sent, and what stood in for a secret. */
  get host(): Host {
    return this.setting.hiding([...this.tape.credentials, ...standInsOf(this.tape.calls)]);
  }

  begin(input: unknown): void {
    if (this.tryStart !== undefined) this.tape.rewind(this.tryStart);
    this.tryStart = this.tape.calls.length;
    this.line.hear(input);
  }

  /** Forgets the whole conversation, for another try at it. */
  startOver(): void {
    [this.turns.length, this.turnStart, this.tryStart] = [0, 0, undefined];
    if (this.tape.calls.length > 0) this.tape.rewind(0);
  }

  /** The user's calls stand between the turns. They add no steps and no tokens. */
  userCall(request: unknown): UserCall {
    const call = this.tape.add({ via: USER, path: USER, request });
    const answer = (json: unknown): void => {
      if (call) Object.assign(call, { reply: { json }, isLive: !wasReplayed(call) });
    };
    const refusal = this.tape.start.isCheck ? notRecorded("none is sent.") : this.setting.capReached();
    return { recorded: asFields(call?.reply).json, refusal, answer };
  }

  /** Gives the outage that this try met, if it met one. A trial that must start again ends as if it had. */
  async settle(crash: Crash | undefined): Promise<Outage | undefined> {
    const stallMs = this.setting.agent.timeout * 500;
    await this.line.settle(crash?.timedOut && stallMs);
    const fault = this.setting.fault();
    if (fault) throw fault;
    if (this.tape.restart) return notRecorded("the trial could not be started again.");
    return this.tape.outage(this.turnStart, crash, stallMs);
  }

  endTurn(said: unknown, printed: TraceBody): void {
    this.turns.push({ said, printed, calls: this.tape.answered(this.turnStart).filter(isModels) });
    [this.turnStart, this.tryStart] = [this.tape.calls.length, undefined];
  }

  close(): void {
    this.line.firstSpan ??= this.tape.setting.clock().spans[0];
    if (this.setting.ownsLine) this.line.close();
    else this.line.release();
  }

  /** An agent that was replayed a stand-in, and then asked something new, may have done so because of it. */
  mustRestart(): TrialRestart | undefined {
    const calls = this.tape.calls.filter(({ via }) => via !== SERVICE);
    const hasStrayed = standInsOf(calls).length > 0 && !calls.every(wasReplayed);
    if (this.tape.restart) return this.tape.restart;
    if (hasStrayed) return "live";
    const liveHosts = this.tape.hostsWithSkippedWrites();
    return liveHosts.length > 0 ? { liveHosts } : undefined;
  }

  /** The trace that the agent printed, completed with what its model calls show. */
  complete(printed: TraceBody, id: string): TraceBody {
    const calls = this.tape.answered().filter(({ via }) => via !== SERVICE);
    // Labels are tied to this, so it is made of what was sent and printed, and not of what was read from that.
    const source = fingerprint([printed.source?.(), calls.map(({ hash, reply }) => [hash, reply])]);
    const body = {
      ...printed,
      ...this.conversation(printed, id),
      usage: { ...usageOf(calls, this.setting.agent.prices), ...printed.usage },
      source: constant(source),
    };
    if (this.turns.some(isAnswerCutOff)) body.crash ??= CUT_OFF;
    return this.twin ? this.withReplay(body, calls, this.twin, id) : body;
  }

  private withReplay(body: TraceBody, calls: ModelCall[], twin: ReplayedTrial, id: string): TraceBody {
    const { tape } = this;
    const replayed = tape.isPaired() ? calls.filter(wasReplayed) : [];
    const { trial, hash, recording } = twin;
    const before = keptTrace(recording, id, trial);
    // An earlier release did not note an answer that was cut short, and its replay is no worse than it was.
    if (body.crash === CUT_OFF && before.crash === undefined && calls.every(wasReplayed)) delete body.crash;
    // An earlier release masked less, so the pinned side is masked again.
    const compared = (steps: Step[]): unknown[] =>
      tape.setting.matcher.comparedSteps(recording.masked ? maskTrace(steps, this.host) : steps);
    const [old, now] = [compared(before.steps), compared(body.steps)];
    const identical =
      (replayed.length > 0 || tape.start.isCheck === true) &&
      (body.crash === undefined) === (before.crash === undefined) &&
      tape.renaming.fits(old, now);
    // What is ignored or renamed then leaves no mark, so the trace keeps its ratings, its labels and its lines in git.
    if (identical && !recording.masked && this.mayTakePinnedNames()) {
      const { metadata, state } = tape.renaming.asPinned({ metadata: body.metadata, state: body.state });
      Object.assign(body, { steps: before.steps, metadata }, state && { state });
    }
    if (replayed.some(isModels)) delete body.usage.seconds;
    const { tokens = 0, cost = null } = usageOf(replayed, this.setting.agent.prices);
    const replay: TrialReplay = {
      trial,
      recording: hash,
      replayed: replayed.length,
      identical,
      tokens,
      usd: cost,
      difference: tape.difference(),
      model_calls:
        body.crash === undefined ? changedModelCalls(recording.exchanges, calls, this.host.mask) : undefined,
    };
    if (identical || callsSameTools(body, before))
      replay.writes = changedWrites(recording.exchanges, tape.answered(), this.host.mask);
    if (!identical) replay.same_steps = sameSteps(old, now, tape);
    if (replayed.length > 0 && replayedOnlyOnTheSide(calls, replay.difference)) replay.side_only = true;
    return { ...body, replay };
  }

  /** A new recording with a live call in it has this trial's own names, and its trace must have the same. */
  private mayTakePinnedNames(): boolean {
    return !this.setting.keepsRecordings || this.tape.calls.every(wasReplayed);
  }

  /** An agent that prints its own calls knows best. One that prints only what was said gets the calls added. */
  private conversation(printed: TraceBody, id: string): Partial<TraceBody> {
    const answers = this.turns.flatMap(({ calls }) => calls.flatMap(({ answer }) => answer ?? []));
    if (answers.length === 0) return {};
    const model = printed.model ?? answers.findLast((each) => each.model)?.model;
    if (callsOf(printed).length > 0) return { model };
    try {
      const found = conversationIn(this.turns);
      const isOwnTrace = this.turns.some((turn) => turn.printed.steps.some(({ role }) => role === "user"));
      if (isOwnTrace && callsOf(found).length === 0) return { model };
      // A call that the agent only named, or wrote in its text, is no longer unread once its model calls show it.
      const seen = new Set<unknown>(callsOf(found).map(({ name }) => name));
      const left = printed.unread?.filter(({ kind, name }) => kind !== "text_calls" && !seen.has(name));
      const mentions = printed.mentions?.filter((name) => !seen.has(name));
      const { unread } = noteUnread(
        { unread: left?.length ? left : undefined },
        unreadTextCalls(found.steps),
      );
      return {
        steps: found.steps,
        tools: printed.tools ?? found.tools,
        model: printed.model ?? found.model,
        unread,
        mentions: mentions?.length ? mentions : undefined,
      };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const place = { file: `The agent's model calls in case ${JSON.stringify(id)}` };
      throw new InputError(
        error.problem,
        "Have the agent print its own trace. If it does, put that model's host in NO_PROXY.",
        place,
      );
    }
  }
}

/** A function that is made here holds nothing of the trial, which can then be let go. */
function constant(value: string): () => string {
  return () => value;
}
