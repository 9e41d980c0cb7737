import { randomUUID } from "node:crypto";
import type { Duplex } from "node:stream";
import { type Clock, SERVICE } from "../../domain/recording.js";
import { textsIn } from "../../text/mask.js";
import type { Relay } from "./relay.js";
import type { Incoming } from "./request.js";
import { opensSession } from "./services.js";
import type { ModelCall, Tape } from "./tape.js";

const REMEMBERED_INPUTS = 200;
/** A shorter input turns up in other requests by chance. */
const SHORTEST_INPUT = 8;

/** One process's way to the proxy, and the trial that it serves now. A process that stays up has one for many. */
export class ProxyLine {
  /** It cannot be guessed, so only the process that was given it is served. */
  readonly token = randomUUID();
  tape: Tape | undefined;
  readonly relays = new Set<Relay>();
  readonly tunnels = new Set<Duplex>();
  /** When its first trial ran. A process may read the clock once, as it starts. */
  firstSpan: Clock["spans"][number] | undefined;
  /** What the process may hold that only a replayed service gave it: MCP sessions, and stand-ins with their hosts. */
  readonly replayedSessions = new Set<string>();
  private readonly standIns = new Map<string, string>();
  private inputs: { now: string[]; earlier: string[] } = { now: [], earlier: [] };

  constructor(private readonly onClose: () => void) {}

  /** Notes what the user says in the trial that it serves. */
  hear(input: unknown): void {
    this.inputs.now.push(textsIn(input).reduce((a, b) => (b.length > a.length ? b : a), ""));
  }

  /** Whether a request quotes the user of an earlier trial, and not the user of this one. */
  isOfEarlierTrial(request: unknown): boolean {
    const { now, earlier } = this.inputs;
    if (earlier.length === 0) return false;
    const texts = textsIn(request);
    const isQuoted = (input: string): boolean => texts.some((text) => text.includes(input));
    return !now.some(isQuoted) && earlier.some(isQuoted);
  }

  noteReplayed(call: ModelCall): void {
    const { host = "", recorded } = call;
    if (opensSession(call)) this.replayedSessions.add(host);
    for (const { mark, from } of recorded?.gaps ?? []) if (from === undefined) this.standIns.set(mark, host);
  }

  /** The services whose replayed replies a live call would build on. They have never heard of what those said. */
  replayedHostsBehind(call: ModelCall, { url, headers, body }: Incoming): string[] {
    const { host = "", via } = call;
    const isInReplayedSession = this.replayedSessions.has(host) && !opensSession(call);
    const own = via === SERVICE && (isInReplayedSession || this.tape?.hasReplayedWrite(host)) ? [host] : [];
    if (this.standIns.size === 0) return own;
    // A model may be told a stand-in, but cannot take one for a key.
    const sent = `${url.href} ${Object.values(headers).join(" ")} ${via === SERVICE ? body : ""}`;
    return [...own, ...[...this.standIns].filter(([mark]) => sent.includes(mark)).map(([, from]) => from)];
  }

  /** Waits for the calls that are still under way, as long as the agent could have. */
  async settle(stallMs?: number): Promise<void> {
    await Promise.all([...this.relays].map((relay) => relay.settle(stallMs)));
  }

  /** Ends the trial's calls, and leaves the line free for another. */
  release(): void {
    this.tape = undefined;
    for (const relay of this.relays) relay.stop();
    const { now, earlier } = this.inputs;
    const opening = now.slice(0, 1).filter(({ length }) => length >= SHORTEST_INPUT);
    this.inputs = { now: [], earlier: [...new Set([...opening, ...earlier])].slice(0, REMEMBERED_INPUTS) };
  }

  close(): void {
    this.release();
    for (const tunnel of this.tunnels) tunnel.destroy();
    this.onClose();
  }
}
