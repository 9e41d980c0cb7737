import { isDeepStrictEqual } from "node:util";
import type { Exchange, ModelReply, RequestDifference } from "../../domain/recording.js";
import type { SecretSources } from "../../store/masked-trace.js";
import { groupBy, memoize } from "../../text/keys.js";
import { LIMITS } from "../../text/limits.js";
import { type Masks, maskData, masksFor, secretsOf } from "../../text/mask.js";
import type { Outage } from "../outage.js";
import type { ModelAnswer } from "./apis.js";
import type { RequestMatcher } from "./matching.js";
import { filledReply, ReplyMasker, swapped } from "./secret-replies.js";

/** A trial past one of these is in an endless loop. */
const MOST = { calls: 2000, bytes: LIMITS.fileBytes };
/** A client that hangs up on a shorter silence than this did not time out. */
export const SHORTEST_TIMEOUT_MS = 200;

/** One call of a model in a trial. */
export interface ModelCall extends Pick<Exchange, "via" | "path" | "request"> {
  hash: string;
  /** The recorded exchange that it matched. */
  recorded?: Exchange;
  /** That exchange's reply, with its secrets filled in. The call is replayed if it has one. */
  recordedReply?: ModelReply;
  /** The model has begun to answer it, in this run. */
  isLive?: boolean;
  /** Set once a reply is whole and good. */
  reply?: ModelReply;
  answer?: ModelAnswer;
  outage?: Outage;
  /** How long the provider had been silent when the agent hung up, with nothing else to go on. */
  gaveUpAfterMs?: number;
}

/** The `via` and the `path` of the calls of the model that plays the user. */
export const USER = "user";

export const isAgents = ({ via }: Pick<Exchange, "via">): boolean => via !== USER;

export const wasReplayed = ({ recordedReply }: ModelCall): boolean => recordedReply !== undefined;

/** The model calls of one trial, and the recorded replies that are left for it. It knows nothing of HTTP. */
export class Tape {
  readonly calls: ModelCall[] = [];
  /** The keys that the agent sent. It may have read them from a file, so no variable need hold them. */
  readonly credentials = new Set<string>();
  private readonly byHash: Map<string, Exchange[]>;
  private readonly sources: SecretSources;
  private bytes = 0;

  constructor(
    readonly matcher: RequestMatcher,
    readonly recorded: Exchange[],
    private readonly newSources: () => SecretSources,
  ) {
    this.sources = newSources();
    this.byHash = groupBy(recorded, (each) => each.hash ?? matcher.hash(each));
  }

  /** Adds a call, with its recorded reply if there is one. It gives nothing once the trial is past its limits. */
  add(sent: Pick<Exchange, "via" | "path" | "request">, bytes: number): ModelCall | undefined {
    this.bytes += bytes;
    if (this.calls.length >= MOST.calls || this.bytes > MOST.bytes) return undefined;
    const hash = this.matcher.hash(sent);
    // Once a live reply leads the way, whether a request matches depends on how the pinned trial went. Pairing only
    // the trials that happen to match would then favour some results, so such a trial stays live.
    const mayReplay = this.isPaired() || !this.calls.some(({ isLive }) => isLive);
    const earlier = this.calls.filter((each) => each.hash === hash && each.recorded).length;
    const recorded = mayReplay ? this.byHash.get(hash)?.[earlier] : undefined;
    this.sources.add(hash, () => this.matcher.compared(sent));
    const call = { ...sent, hash, recorded, recordedReply: recorded && filledReply(recorded, this.sources) };
    this.calls.push(call);
    return call;
  }

  /**
   * Whether the trial has followed its recording for a while. A simulated user's first words are the same for any
   * agent, so they count only where the agent had no calls of its own.
   */
  isPaired(): boolean {
    const counted = this.recorded.some(isAgents) ? this.calls.filter(isAgents) : this.calls;
    return counted.some(wasReplayed);
  }

  /** Forgets the calls from `start` on, of a try that did not count. Their recorded replies can be taken again. */
  rewind(start: number): void {
    this.calls.length = start;
  }

  /** The outage that the calls from `start` on met and never got over, even if the agent hid it. */
  outage(start: number, crash: string | undefined, timeoutSeconds: number): Outage | undefined {
    const calls = this.calls.slice(start);
    const unanswered = calls.filter(
      (call, at) => !calls.some((later, after) => after > at && later.hash === call.hash && later.reply),
    );
    const failed = unanswered.findLast(({ outage }) => outage)?.outage;
    if (failed) return failed;
    // An agent that is ended, or that dies of a bug, hangs up on its calls too.
    const isEnded = crash?.startsWith("The agent timed out");
    const mayHaveWaited = crash === undefined || /time.?out|timed out|abort|cancel/i.test(crash);
    const least = isEnded ? timeoutSeconds * 500 : SHORTEST_TIMEOUT_MS;
    const waited = mayHaveWaited && unanswered.some(({ gaveUpAfterMs = 0 }) => gaveUpAfterMs >= least);
    return waited ? { mayPass: true, said: "It did not answer in time." } : undefined;
  }

  /** The calls that were answered. Parallel calls arrive in any order, so a full replay has the recorded one. */
  answered(start = 0): ModelCall[] {
    const calls = this.calls.slice(start).filter(({ reply }) => reply);
    const order = new Map(this.recorded.map((each, at) => [each, at]));
    const place = ({ recorded }: ModelCall): number => order.get(recorded as Exchange) as number;
    return calls.every(wasReplayed) ? calls.sort((a, b) => place(a) - place(b)) : calls;
  }

  /** The first request that was not recorded, against those recorded ones that were still to come. */
  difference(masks: Masks): RequestDifference | undefined {
    const at = this.calls.findIndex(({ recorded, reply, outage }) => !recorded && (reply || outage));
    const missed = this.calls[at];
    if (!missed) return undefined;
    const taken = new Set(this.calls.map(({ recorded }) => recorded));
    const left = this.recorded.filter((each) => !taken.has(each) && isAgents(each) === isAgents(missed));
    // An earlier release masked less, so the recorded side is masked too.
    const masked = requestMasker([missed, ...left], masks);
    const found = this.matcher.difference(masked(missed), left.map(masked));
    return found && { request: at + 1, ...found };
  }

  /** The stand-ins that replayed replies had in place of values that the model made up. */
  standIns(): string[] {
    const gaps = this.calls.filter(wasReplayed).flatMap(({ recorded }) => recorded?.gaps ?? []);
    return gaps.filter(({ from }) => from === undefined).map(({ mark }) => mark);
  }

  /** The calls as they are kept. A replayed one stays as it was recorded, so that its lines do not change. */
  exchanges(masks: Masks): Exchange[] {
    const calls = this.answered();
    const masked = requestMasker(calls, masks);
    const sources = this.newSources();
    const said = calls.map(({ request, answer, reply }) => [request, answer ?? reply]);
    const replies = new ReplyMasker(secretsOf(said, masks), sources);
    return calls.map((call) => {
      const { via, path, recorded } = call;
      const sent = {
        path,
        request: replies.madeUp.size > 0 ? swapped(call.request, [...replies.madeUp]) : call.request,
      };
      const hash = sent.request === call.request ? call.hash : this.matcher.hash(sent);
      sources.add(hash, () => this.matcher.compared(sent));
      const kept = replies.keep(path, call.reply as ModelReply);
      if (recorded && wasReplayed(call)) {
        const isClean = recorded.gaps !== undefined || kept.reply === call.reply;
        if (isClean && isDeepStrictEqual(masked(recorded).request, recorded.request)) return recorded;
      }
      const safe = masked(call);
      return { via, ...safe, hash: isDeepStrictEqual(safe, sent) ? undefined : hash, ...kept };
    });
  }
}

type Sent = Pick<Exchange, "path" | "request">;

/** Each request repeats the conversation so far, so each text is masked only once. */
function requestMasker(calls: (Sent & Pick<ModelCall, "answer">)[], masks: Masks): (sent: Sent) => Sent {
  const mask = memoize(
    masksFor(
      calls.map(({ request, answer }) => [request, answer]),
      masks,
    ).mask,
  );
  return ({ path, request }) => ({ path: mask(path), request: maskData(request, mask) });
}
