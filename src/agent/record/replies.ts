import { type Exchange, isModels, type ModelReply, type Recording } from "../../domain/recording.js";
import type { SecretSources } from "../../store/masked-trace.js";
import type { Masks } from "../../text/mask.js";
import { asRecorded, type RequestMatcher } from "./matching.js";
import type { SentRequest } from "./request.js";
import { filledReply } from "./secret-replies.js";
import { answering, writesIn } from "./services.js";
import { requestMasker } from "./stored.js";
import { Renaming, type Surroundings } from "./varying.js";

/** The calls of one earlier trial. */
export type Replayable = Pick<Recording, "exchanges" | "varies">;

/** What a trial needs to match its requests. */
export interface MatchSetting extends Surroundings {
  matcher: RequestMatcher;
  newSources: () => SecretSources;
  masks: () => Masks;
}

/** A request, its hash, and its body with the files still in it, which is how recordings of version 1 have it. */
export interface Asked {
  sent: SentRequest;
  hash: string;
  whole: unknown;
}

export interface Match {
  exchange: Exchange;
  /** With its secrets and its new names filled in. Undefined where a secret cannot be found. */
  reply: ModelReply | undefined;
  replyHeaders: Exchange["replyHeaders"];
}

const kindOf = (sent: Pick<Exchange, "via">): string => (isModels(sent) ? "model" : sent.via);

/** Finds the reply that one earlier trial got to a request. */
export class RecordedReplies {
  readonly renaming: Renaming;
  private readonly sources: SecretSources;
  private readonly hashes = new Map<Exchange, string>();

  constructor(
    private readonly recording: Replayable,
    private readonly setting: MatchSetting,
    isLearning = false,
  ) {
    this.renaming = new Renaming(recording.varies ?? {}, setting, isLearning);
    this.sources = setting.newSources();
  }

  /** Equal requests get their replies in the recorded order. Without `taken`, it is the last of them. */
  find(asked: Asked, taken?: ReadonlySet<Exchange | undefined>): Match | undefined {
    const { matcher } = this.setting;
    const own = this.recording.exchanges.filter((each) => kindOf(each) === kindOf(asked.sent));
    const left = taken ? own.filter((each) => !taken.has(each)) : own.toReversed();
    const viewFor = (each: Exchange): SentRequest =>
      asRecorded(each.host === undefined ? { ...asked.sent, request: asked.whole } : asked.sent, each);
    const hashes = new Map<string, string>();
    const hashFor = (each: Exchange): string => {
      const [view, place] = [viewFor(each), `${each.host} ${each.path}`];
      if (view === asked.sent) return asked.hash;
      if (!hashes.has(place)) hashes.set(place, matcher.hash(view));
      return hashes.get(place) as string;
    };
    const exchange =
      left.find((each) => this.hashOf(each) === hashFor(each)) ??
      (this.recording.varies && left.find((each) => this.fitsRenamed(viewFor(each), each)));
    if (!exchange) return undefined;

    const view = viewFor(exchange);
    this.sources.add(this.hashOf(exchange), () => matcher.body(this.renaming.asPinned(view)));
    const filled = filledReply(exchange, this.sources);
    const reply = filled && answering(this.renaming.inReply(filled, isModels(exchange)), view);
    const headers = Object.entries(exchange.replyHeaders ?? {});
    const renamed = headers.map(([name, value]) => [name, this.renaming.inText(value)]);
    return { exchange, reply, replyHeaders: exchange.replyHeaders && Object.fromEntries(renamed) };
  }

  /** Whether its service had been written to when it gave this reply. */
  followsWrite(exchange: Exchange): boolean {
    const { exchanges } = this.recording;
    return writesIn(exchanges.slice(0, exchanges.indexOf(exchange))).some(
      ({ host }) => host === exchange.host,
    );
  }

  private hashOf(exchange: Exchange): string {
    if (!this.hashes.has(exchange))
      this.hashes.set(exchange, exchange.hash ?? this.setting.matcher.hash(exchange));
    return this.hashes.get(exchange) as string;
  }

  /** A masked request shows the new names, and only its hash shows that its secrets are the same too. */
  private fitsRenamed(sent: SentRequest, exchange: Exchange): boolean {
    const { matcher, masks } = this.setting;
    if (sent.host !== exchange.host) return false;
    const old = matcher.compared(exchange);
    if (exchange.hash === undefined) return this.renaming.fits(old, matcher.compared(sent));
    const now = matcher.compared(requestMasker([sent], masks())(sent));
    if (!this.renaming.couldFit(old, now)) return false;
    return (
      matcher.hash(this.renaming.asPinned(sent, { old, now })) === exchange.hash &&
      this.renaming.fits(old, now)
    );
  }
}
