import {
  type Clock,
  type Exchange,
  isModels,
  type RequestDifference,
  SERVICE,
  USER,
} from "../../domain/recording.js";
import type { Crash, Outage } from "../outage.js";
import type { ModelAnswer } from "./apis.js";
import { Parts } from "./parts.js";
import { type Asked, type Match, type MatchSetting, RecordedReplies, type Replayable } from "./replies.js";
import type { SentRequest } from "./request.js";
import { isWrite, writeName, writesIn } from "./services.js";
import { requestMasker, storedExchanges } from "./stored.js";
import { UNSET_HOST } from "./variables.js";
import { ownWords, type Renaming } from "./varying.js";

/** A trial past one of these is in an endless loop. What its requests repeat counts once. */
export const TRIAL_LIMITS = { calls: 2000, bytes: 100 * 2 ** 20 } as const;
/** A client that hangs up on a shorter silence than this did not time out. */
export const SHORTEST_TIMEOUT_MS = 200;
/** A shorter word that a live service gives in place of a replayed one may be an amount, and not an id. */
const SHORTEST_ID = 6;

/** One call of a model or a service in a trial. It has its `reply` once that is whole, or at once if it is replayed. */
export interface ModelCall extends SentRequest, Pick<Exchange, "reply" | "status" | "replyHeaders"> {
  hash: string;
  /** The recorded exchange that it matched. */
  recorded?: Exchange;
  isReplayed?: boolean;
  /** The model or the service has begun to answer it, in this trial. */
  isLive?: boolean;
  answer?: ModelAnswer;
  outage?: Outage;
  /** How long the provider had been silent when the agent hung up, with nothing else to go on. */
  gaveUpAfterMs?: number;
}

/** Where a trial's replies come from. */
export interface TapeStart {
  /** The pinned trial that it follows. */
  twin?: Replayable;
  /** What the services answered in each pinned trial of its case. */
  services?: Replayable[];
  /** What they answered in other cases, to requests that a process makes only once. */
  askedOnce?: Replayable[];
  /** The services that are not replayed, by their hosts. */
  liveHosts?: string[];
  /** For a trial that starts again: its calls so far. They get the same replies, so that it draws no fresh luck. */
  carried?: { calls: ModelCall[]; clock: Clock };
  /** It replays a new recording, to find what varies in it. Nothing is sent, and its result is thrown away. */
  isCheck?: boolean;
}

/** Why a trial has to start again: some services must be live, or all of its model calls. */
export type TrialRestart = { liveHosts: string[] } | "live";

export const wasReplayed = ({ isReplayed }: ModelCall): boolean => isReplayed === true;

/** The calls of one trial, and the recorded replies that are left for it. It knows nothing of HTTP. */
export class Tape {
  readonly calls: ModelCall[] = [];
  /** The keys that the agent sent. It may have read them from a file, so no variable need hold them. */
  readonly credentials = new Set<string>();
  restart: TrialRestart | undefined;
  /** A failure outside `calls`: one that counts in any case, and one that counts only if the agent then crashed. */
  failures: { always?: Outage; ifCrashed?: Outage } = {};
  replyBytes = 0;
  private readonly parts = new Parts();
  /** The calls of the first start, by the exchanges that stand for them. */
  private readonly carried: Map<Exchange, ModelCall>;
  private readonly carriedFrom = new WeakMap<ModelCall, Exchange>();
  private replies: Record<"twin" | "carried", RecordedReplies> &
    Record<"services" | "askedOnce", RecordedReplies[]>;

  constructor(
    readonly start: TapeStart,
    readonly setting: MatchSetting,
  ) {
    this.carried = new Map(start.carried?.calls.map((call) => [{ ...call, hash: undefined }, call]));
    this.replies = this.openReplies();
  }

  /** The new names for those in the twin's recording. */
  get renaming(): Renaming {
    return this.replies.twin.renaming;
  }

  get isTooLarge(): boolean {
    return this.parts.characters + this.replyBytes > TRIAL_LIMITS.bytes;
  }

  /** Adds a call, with its recorded reply if there is one. It gives nothing once the trial is past its limits. */
  add(given: SentRequest): ModelCall | undefined {
    if (this.calls.length >= TRIAL_LIMITS.calls || this.isTooLarge) return undefined;
    const sent = { ...given, request: this.parts.hold(given.request) };
    if (this.isTooLarge) return undefined;
    const call: ModelCall = { ...sent, hash: this.setting.matcher.hash(sent) };
    const asked = { sent, hash: call.hash, whole: given.request };
    const again = this.replies.carried.find(
      asked,
      new Set(this.calls.map((each) => this.carriedFrom.get(each))),
    );
    const match = again ?? (sent.via === SERVICE ? this.serviceReply(asked) : this.modelReply(asked));
    this.calls.push(call);
    if (!match) return call;
    const { exchange, reply, replyHeaders } = match;
    const { recorded, isReplayed, isLive } = this.carried.get(exchange) ?? {
      recorded: exchange,
      isReplayed: true,
    };
    if (again) this.carriedFrom.set(call, exchange);
    const answered = reply && { reply, replyHeaders, status: exchange.status, isReplayed, isLive };
    return Object.assign(call, { recorded }, answered);
  }

  /**
   * Whether the trial has followed its recording for a while. A simulated user's first words are the same for any
   * agent, so they count only where the agent had no calls of its own.
   */
  isPaired(): boolean {
    const counts = this.start.twin?.exchanges.some(isModels)
      ? isModels
      : ({ via }: ModelCall) => via === USER;
    return this.calls.some((call) => counts(call) && wasReplayed(call));
  }

  /** Whether the agent takes something to have happened at this service that never did. */
  hasReplayedWrite(host: string | undefined): boolean {
    return this.calls.some(
      (call) => call.via === SERVICE && call.host === host && wasReplayed(call) && isWrite(call),
    );
  }

  /**
   * The services that gave a read its reply from after a write which this trial never made. The reply would confirm
   * what did not happen. Parallel calls come in any order, so this is known only at the end.
   */
  hostsWithSkippedWrites(): string[] {
    const pinned = this.start.twin?.exchanges ?? [];
    // A process that stays up may have made its first requests in another trial. A tool runs after a model call.
    const ofTools = pinned.slice(Math.max(0, pinned.findIndex(isModels)));
    const made = new Set(this.calls.filter(({ via }) => via === SERVICE).map(writeName));
    const reads = new Set(
      this.calls.filter((call) => wasReplayed(call) && !isWrite(call)).map(({ recorded }) => recorded),
    );
    const isReadAfter = (write: Exchange): boolean =>
      ofTools
        .slice(ofTools.indexOf(write))
        .some((later) => later.via === SERVICE && later.host === write.host && reads.has(later));
    const skipped = writesIn(ofTools).filter((write) => !made.has(writeName(write)) && isReadAfter(write));
    return [...new Set(skipped.map(({ host = "" }) => host))];
  }

  /** Forgets the calls from `start` on, of a try that did not count. Their recorded replies can be taken again. */
  rewind(start: number): void {
    this.calls.length = start;
    this.failures = {};
    if (start === 0) this.replies = this.openReplies();
  }

  /** The outage that the calls from `start` on met and never got over, even if the agent hid it. */
  outage(start: number, crash: Crash | undefined, stallMs: number): Outage | undefined {
    const calls = this.calls.slice(start);
    const unanswered = calls.filter(
      (call, at) =>
        !call.reply && !calls.some((later, after) => after > at && later.hash === call.hash && later.reply),
    );
    const failed = this.failures.always ?? unanswered.findLast(({ outage }) => outage)?.outage;
    if (failed) return failed;
    // An agent that dies of a bug hangs up on its calls too.
    const mayHaveWaited =
      !crash || crash.timedOut || /time.?out|timed out|abort|cancel/i.test(crash.said ?? "");
    const least = crash?.timedOut ? stallMs : SHORTEST_TIMEOUT_MS;
    const waited =
      mayHaveWaited && unanswered.some((call) => isModels(call) && (call.gaveUpAfterMs ?? 0) >= least);
    return waited ? { mayPass: true, said: "It did not answer in time." } : crash && this.failures.ifCrashed;
  }

  /** The calls that were answered. Parallel calls arrive in any order, so a full replay has the recorded one. */
  answered(start = 0): ModelCall[] {
    const calls = this.calls.slice(start).filter(({ reply }) => reply);
    const order = new Map(this.start.twin?.exchanges.map((each, at) => [each, at]));
    const place = ({ recorded }: ModelCall): number => order.get(recorded as Exchange) ?? -1;
    const isInOrder = calls.every((call) => wasReplayed(call) && place(call) >= 0);
    return isInOrder ? calls.sort((a, b) => place(a) - place(b)) : calls;
  }

  /** The first request that was not recorded, against those recorded ones that were still to come. */
  difference(): RequestDifference | undefined {
    const at = this.calls.findIndex(({ recorded, reply, outage }) => !recorded && (reply || outage));
    const missed = this.calls[at];
    if (!missed) return undefined;
    const taken = this.taken();
    const isOfItsKind = (each: Exchange): boolean =>
      isModels(missed) ? isModels(each) : each.via === missed.via;
    const left = (this.start.twin?.exchanges ?? []).filter((each) => !taken.has(each) && isOfItsKind(each));
    // An earlier release masked less, so the recorded side is masked too.
    const masked = requestMasker([missed, ...left], this.setting.masks());
    const found = this.setting.matcher.difference(masked(missed), left.map(masked), this.renaming);
    return found && { request: at + 1, ...found };
  }

  /** The calls as they are stored. */
  exchanges(): Exchange[] {
    const { matcher, newSources, masks } = this.setting;
    const twins = new Set(this.renaming.isUsed || this.start.carried ? [] : this.start.twin?.exchanges);
    const calls = this.answered().map((call) => {
      const { recorded } = call;
      const isUnchanged =
        recorded &&
        wasReplayed(call) &&
        twins.has(recorded) &&
        (recorded.host === call.host || call.host === UNSET_HOST);
      return { ...call, unchanged: isUnchanged ? recorded : undefined };
    });
    return storedExchanges(calls, matcher, newSources(), masks());
  }

  private openReplies(): Tape["replies"] {
    const { twin = { exchanges: [] }, services = [], askedOnce = [], liveHosts = [], isCheck } = this.start;
    const exchanges = [...this.carried.keys()].filter(
      ({ via, host = "" }) => via !== SERVICE || !liveHosts.includes(host),
    );
    // The ids that a service now gives live take the place of the replayed ones.
    const values = [...ownWords(exchanges, [], [])].filter(({ length }) => length >= SHORTEST_ID);
    const carried = { exchanges, varies: { values, clock: this.start.carried?.clock } };
    return {
      twin: new RecordedReplies(twin, this.setting, isCheck),
      carried: new RecordedReplies(carried, this.setting, true),
      services: services.map((each) => new RecordedReplies(each, this.setting)),
      askedOnce: askedOnce.map((each) => new RecordedReplies(each, this.setting)),
    };
  }

  private taken(): Set<Exchange | undefined> {
    return new Set(this.calls.map(({ recorded }) => recorded));
  }

  /**
   * Once a live reply leads the way, whether a request matches depends on how the pinned trial went. Pairing only the
   * trials that happen to match would then favour some results, so such a trial stays live.
   */
  private modelReply(asked: Asked): Match | undefined {
    const isLed = !this.isPaired() && this.calls.some(({ via, isLive }) => via !== SERVICE && isLive);
    return isLed ? undefined : this.replies.twin.find(asked, this.taken());
  }

  /** A request that is made more often than it was recorded gets its last reply again. */
  private serviceReply(asked: Asked): Match | undefined {
    const { host = "" } = asked.sent;
    const wasWrittenTo = this.calls.some(
      (call) => call.via === SERVICE && call.host === host && !wasReplayed(call) && isWrite(call),
    );
    if (wasWrittenTo || this.start.liveHosts?.includes(host)) return undefined;
    const followsWrite = !isWrite(asked.sent) && writesIn(this.calls).some((call) => call.host === host);
    for (const replies of [this.replies.twin, ...this.replies.services]) {
      const next = replies.find(asked, this.taken());
      if (next?.reply && replies === this.replies.twin) return next;
      // Any other read that follows a write must not be told how things stood before it.
      const fits = (match: Match | undefined): Match | undefined =>
        match?.reply && (!followsWrite || replies.followsWrite(match.exchange)) ? match : undefined;
      const match = fits(next) ?? fits(replies.find(asked));
      if (match) return match;
    }
    return this.replies.askedOnce.map((replies) => replies.find(asked)).find((match) => match?.reply);
  }
}
