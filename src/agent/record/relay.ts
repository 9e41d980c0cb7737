// Sends the agent's requests on to where it sent them.

import { once } from "node:events";
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Trust } from "../../io/connection.js";
import type { Environment } from "../../io/host.js";
import { causeOf, type HttpStream, send } from "../../io/http.js";
import { LIMITS } from "../../text/limits.js";
import type { Incoming } from "./request.js";
import { type ModelCall, SHORTEST_TIMEOUT_MS } from "./tape.js";

/** Headers about one connection, which a proxy does not pass on. */
const OF_THE_CONNECTION = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/;
/** How long a trial waits for a reply that the agent no longer wants, so that a replay will have it too. */
const LONGEST_WAIT_MS = 30_000;
/** An agent that is ended hangs up a moment before that is known. */
const HANG_UP_GRACE_MS = 1000;
/** Empty lines, comments and pings, which a provider sends to keep a connection open while it has nothing to say. */
const FILLER = /^(?:\s|:[^\n]*\n|event: ?ping\b|data: ?\{"type": ?"ping"\})*$/;

/** How the proxy reaches other hosts: through the user's own proxy, if any, and trusting whom the agent would. */
export interface Onward {
  env: Environment;
  trust: Trust;
}

/** What came of a live call. `too_large`: its reply went past the limit. */
export type LiveOutcome =
  | { status: number; headers: IncomingHttpHeaders; body: Buffer }
  | { failure: "broken"; cause: string }
  | { failure: "too_large" };

/** Answers in a form that every provider's SDK shows as an error. */
export function refuse(response: ServerResponse, code: number, problem: string): void {
  const error = { type: "tiergate_error", code, message: `Tiergate: ${problem}` };
  response
    .writeHead(code, { "content-type": "application/json" })
    .end(JSON.stringify({ type: "error", error }));
}

function passedOn(headers: IncomingHttpHeaders): Record<string, string> {
  const passed = Object.entries(headers).filter(([name]) => !OF_THE_CONNECTION.test(name));
  return Object.fromEntries(passed.map(([name, value]) => [name, String(value)]));
}

function replyHeaders({ headers, cookies }: HttpStream): IncomingHttpHeaders {
  return { ...passedOn(headers), ...(cookies.length > 0 && { "set-cookie": cookies }) };
}

/** Passes on a request that is not recorded. It gives the reply's status, or why there was no reply. */
export async function passThrough(
  { url, method, headers, body }: Omit<Incoming, "body"> & { body: Buffer | Readable },
  response: ServerResponse,
  onward: Onward,
): Promise<{ status: number } | { cause: string }> {
  const left = new AbortController();
  response.on("close", () => response.writableFinished || left.abort());
  try {
    const reply = await send({
      url,
      method,
      headers: passedOn(headers),
      body,
      signal: left.signal,
      ...onward,
    });
    response.writeHead(reply.status, replyHeaders(reply)).flushHeaders();
    pipeline(reply.body, response).catch(() => {});
    return { status: reply.status };
  } catch (error) {
    // The agent sees a connection that fails, as it would without a proxy.
    response.destroy();
    return { cause: causeOf(error) };
  }
}

/** One live call that is recorded. It passes the reply on as it arrives. */
export class Relay {
  private readonly stopped = new AbortController();
  private ended: Promise<void> = Promise.resolve();
  private heardAt = performance.now();
  private timer: NodeJS.Timeout | undefined;
  private onHeard: (() => void) | undefined;
  private readonly answeredBefore: number;

  /** `answeredCalls` counts the trial's replies so far. A model's reply ends at the limit, and a service's goes on. */
  constructor(
    private readonly call: Pick<ModelCall, "isLive" | "gaveUpAfterMs">,
    private readonly answeredCalls: () => number,
    private readonly endsAtLimit: boolean,
  ) {
    this.answeredBefore = answeredCalls();
  }

  /** `note` gets the outcome, unless the agent gave the call up or the trial ended. Without `response`, only it does. */
  run(
    { url, method, headers, body }: Incoming,
    response: ServerResponse | undefined,
    onward: Onward,
    note: (outcome: LiveOutcome) => void,
  ): Promise<void> {
    response?.on("close", () => response.writableFinished || this.hangUp());
    const { signal } = this.stopped;
    const sent = { ...passedOn(headers), "accept-encoding": "identity" };
    this.ended = send({ url, method, headers: sent, body, signal, ...onward })
      .then((reply) => this.passOn(reply, response))
      .catch((error: unknown): LiveOutcome => ({ failure: "broken", cause: causeOf(error) }))
      .then((outcome) => {
        clearTimeout(this.timer);
        if (!signal.aborted && !this.isGivenUp()) note(outcome);
        if (response && !response.writableEnded) response.destroy();
      });
    return this.ended;
  }

  /**
   * Called when the agent has answered or ended, whether or not it has hung up. `stallMs` is given for an agent that
   * ran out of time. It may have met a stall only just before, so the provider is given that long in all to go on.
   */
  async settle(stallMs?: number): Promise<void> {
    this.hangUp();
    clearTimeout(this.timer);
    if (stallMs !== undefined) {
      this.onHeard = () => this.stop();
      const stalled = (): void => {
        this.call.gaveUpAfterMs = stallMs;
        this.stop();
      };
      this.timer = setTimeout(stalled, Math.max(0, stallMs - (performance.now() - this.heardAt)));
    } else if (this.isGivenUp()) this.stop();
    else this.timer = setTimeout(() => this.stop(), LONGEST_WAIT_MS);
    await this.ended;
  }

  stop(): void {
    this.stopped.abort();
  }

  private isGivenUp(): boolean {
    return (this.call.gaveUpAfterMs ?? 0) >= SHORTEST_TIMEOUT_MS;
  }

  /** An agent that got another reply meanwhile has dropped this call by choice. Otherwise it may have timed out. */
  private hangUp(): void {
    if (this.call.gaveUpAfterMs !== undefined) return;
    const isByChoice = this.answeredCalls() > this.answeredBefore;
    this.call.gaveUpAfterMs = isByChoice ? 0 : performance.now() - this.heardAt;
    if (this.isGivenUp()) this.timer = setTimeout(() => this.stop(), HANG_UP_GRACE_MS).unref();
  }

  private async passOn(reply: HttpStream, response: ServerResponse | undefined): Promise<LiveOutcome> {
    const { status, headers } = reply;
    this.call.isLive = status < 300;
    // Without a length, the agent sees the reply's end only once the call has been noted.
    const { "content-length": _, ...passed } = replyHeaders(reply);
    response?.writeHead(status, passed);
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of reply.body as AsyncIterable<Buffer>) {
      if (chunk.length > 1000 || !FILLER.test(chunk.toString())) {
        this.heardAt = performance.now();
        this.onHeard?.();
      }
      bytes += chunk.length;
      const isPast = bytes > LIMITS.traceBytes;
      if (isPast && this.endsAtLimit) return { failure: "too_large" };
      if (!isPast) chunks.push(chunk);
      if (response?.write(chunk) === false && isPast)
        await once(response, "drain", { signal: this.stopped.signal });
    }
    response?.end();
    return bytes > LIMITS.traceBytes
      ? { failure: "too_large" }
      : { status, headers, body: Buffer.concat(chunks) };
  }
}
