import { isDeepStrictEqual } from "node:util";
import type { Exchange, ModelReply, RequestDifference } from "../../domain/recording.js";
import { groupBy } from "../../text/keys.js";
import { LIMITS } from "../../text/limits.js";
import { type Mask, maskDeep } from "../../text/mask.js";
import type { Outage } from "../outage.js";
import type { ModelAnswer } from "./apis.js";
import type { RequestMatcher } from "./matching.js";

/** A trial past one of these is in an endless loop. */
const MOST = { calls: 2000, bytes: LIMITS.fileBytes };
/** A client that hangs up on a shorter silence than this did not time out. */
export const SHORTEST_TIMEOUT_MS = 200;

/** One call of a model in a trial. */
export interface ModelCall extends Pick<Exchange, "via" | "path" | "request"> {
  hash: string;
  /** The recorded exchange that it matched. It was replayed if that has a reply. */
  recorded?: Exchange;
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

export const wasReplayed = ({ recorded }: ModelCall): boolean => recorded?.reply !== undefined;

/** The model calls of one trial, and the recorded replies that are left for it. It knows nothing of HTTP. */
export class Tape {
  readonly calls: ModelCall[] = [];
  /** The keys that the agent sent. It may have read them from a file, so no variable need hold them. */
  readonly credentials = new Set<string>();
  private readonly byHash: Map<string, Exchange[]>;
  private bytes = 0;

  constructor(
    readonly matcher: RequestMatcher,
    readonly recorded: Exchange[],
  ) {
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
    const call = { ...sent, hash, recorded: mayReplay ? this.byHash.get(hash)?.[earlier] : undefined };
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
  difference(mask: Mask): RequestDifference | undefined {
    const at = this.calls.findIndex(({ recorded, reply, outage }) => !recorded && (reply || outage));
    const missed = this.calls[at];
    if (!missed) return undefined;
    const taken = new Set(this.calls.map(({ recorded }) => recorded));
    const left = this.recorded.filter((each) => !taken.has(each) && isAgents(each) === isAgents(missed));
    const found = this.matcher.difference(masked(missed, mask), left);
    return found && { request: at + 1, ...found };
  }

  /** The calls as they are kept. A replayed one stays as it was recorded, so that its lines do not change. */
  exchanges(mask: Mask): Exchange[] {
    return this.answered().map((call) => {
      if (call.recorded?.reply) return call.recorded;
      const { via, hash, reply, answer } = call;
      const { path, request } = masked(call, mask);
      const isSame = path === call.path && isDeepStrictEqual(request, call.request);
      // A stream may cut a secret in two, which only the whole answer shows.
      const isClean = isDeepStrictEqual(maskDeep([reply, answer], mask), [reply, answer]);
      return { via, path, request, hash: isSame ? undefined : hash, reply: isClean ? reply : undefined };
    });
  }
}

function masked({ path, request }: ModelCall, mask: Mask): Pick<Exchange, "path" | "request"> {
  return { path: mask(path), request: maskDeep(request, mask) };
}
