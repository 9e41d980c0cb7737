import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import type { ModelReply } from "../../domain/recording.js";
import type { Host } from "../../io/host.js";
import { causeOf, type HttpStream, send } from "../../io/http.js";
import { LIMITS } from "../../text/limits.js";
import { type Outage, outageInReply } from "../outage.js";
import { readAnswer } from "./apis.js";
import type { AgentMeter } from "./meter.js";
import { type ModelCall, SHORTEST_TIMEOUT_MS, type Tape, wasReplayed } from "./tape.js";
import { keptReply } from "./wire.js";

/** Headers about one connection, which a proxy does not pass on. */
const OF_THE_CONNECTION =
  /^(host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|content-length)$/;
/** How long a trial waits for a reply that the agent no longer wants, so that a replay will have it too. */
const LONGEST_WAIT_MS = 30_000;
const UNZIP: Record<string, typeof unzipSync> = {
  gzip: unzipSync,
  deflate: unzipSync,
  br: brotliDecompressSync,
};

/** Answers in a form that every provider's SDK shows as an error. */
export function refuse(response: ServerResponse, code: number, problem: string): void {
  const error = { type: "tiergate_error", code, message: `Tiergate: ${problem}` };
  response
    .writeHead(code, { "content-type": "application/json" })
    .end(JSON.stringify({ type: "error", error }));
}

function passedOn(headers: IncomingHttpHeaders): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => !OF_THE_CONNECTION.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}

/** One live call. It passes the reply on as it arrives, and notes on the call what came of it. */
export class Relay {
  private readonly stopped = new AbortController();
  private ended: Promise<void> = Promise.resolve();
  private heardAt = performance.now();
  private readonly answeredBefore: number;

  constructor(
    private readonly call: ModelCall,
    private readonly tape: Tape,
    private readonly meter: AgentMeter,
    private readonly host: Host,
    /** What a refused key means, where the call has only the placeholder. */
    private readonly noKey: string | undefined,
  ) {
    this.answeredBefore = this.answeredCalls();
  }

  run(url: URL, request: IncomingMessage, body: Buffer, response: ServerResponse): Promise<void> {
    response.on("close", () => response.writableFinished || this.hangUp());
    this.meter.spend.requests++;
    const headers = { ...passedOn(request.headers), "accept-encoding": "identity" };
    const { signal } = this.stopped;
    this.ended = send({ url, method: request.method, headers, body, signal, env: this.host.env })
      .then((reply) => this.passOn(reply, response, body.length))
      .catch((error: unknown) => {
        const said = `The connection to ${url.host} failed (${causeOf(error)}).`;
        if (!signal.aborted) this.fail({ mayPass: true, said });
        if (response.headersSent) response.destroy();
        else refuse(response, 502, said);
      });
    return this.ended;
  }

  /** Called when the agent has answered or ended, whether or not it has hung up. */
  async settle(): Promise<void> {
    this.hangUp();
    const timer = setTimeout(() => this.stop(), LONGEST_WAIT_MS);
    await this.ended;
    clearTimeout(timer);
  }

  stop(): void {
    this.stopped.abort();
  }

  private answeredCalls(): number {
    return this.tape.calls.filter(({ reply }) => reply).length;
  }

  /** An agent that got another reply meanwhile has dropped this call by choice. Otherwise it may have timed out. */
  private hangUp(): void {
    const isByChoice = this.answeredCalls() > this.answeredBefore;
    this.call.gaveUpAfterMs ??= isByChoice ? 0 : performance.now() - this.heardAt;
    if (this.call.gaveUpAfterMs >= SHORTEST_TIMEOUT_MS) this.stop();
  }

  private async passOn(reply: HttpStream, response: ServerResponse, sentBytes: number): Promise<void> {
    const { status, headers } = reply;
    this.call.isLive = status < 300;
    response.writeHead(status, passedOn(headers));
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of reply.body as AsyncIterable<Buffer>) {
      this.heardAt = performance.now();
      response.write(chunk);
      bytes += chunk.length;
      if (bytes <= LIMITS.traceBytes) chunks.push(chunk);
    }
    response.end();
    if (bytes > LIMITS.traceBytes) return;
    const unzip = UNZIP[headers["content-encoding"] ?? ""];
    const body =
      unzip?.(Buffer.concat(chunks), { maxOutputLength: LIMITS.traceBytes }) ?? Buffer.concat(chunks);
    if (status >= 400) this.fail(this.outageIn(status, body.toString()));
    else if (status === 200) this.keep(keptReply(body, headers["content-type"] ?? "text/plain"), sentBytes);
  }

  private outageIn(status: number, body: string): Outage | undefined {
    // Google refuses a key with a 400.
    const isKeyRefused = status === 401 || status === 403 || (status === 400 && /api.?key/i.test(body));
    if (this.noKey !== undefined && isKeyRefused) return { mayPass: false, said: this.noKey };
    return outageInReply(status, body) ?? this.forgotten(body);
  }

  private keep(reply: ModelReply | undefined, sentBytes: number): void {
    const answer = reply && readAnswer(this.call.path, reply);
    if (answer && "failed" in answer) this.fail(answer.failed);
    else Object.assign(this.call, { reply, answer });
    if (this.call.answer) this.meter.bill(this.call.answer, sentBytes);
  }

  /** A failed look at a list of models, or the like, says nothing about the conversation. */
  private fail(outage: Outage | undefined): void {
    this.call.isLive = false;
    if (this.call.path.startsWith("/")) this.call.outage = outage;
  }

  /** The Responses API lets a request name an earlier reply, and the provider keeps those only for a time. */
  private forgotten(said: string): Outage | undefined {
    const id = /not.found/i.test(said) && /\b(?:resp|rs|msg|fc|conv)_\w{3,}/.exec(said)?.[0];
    const isOurs =
      id && this.tape.calls.some((each) => wasReplayed(each) && JSON.stringify(each.reply).includes(id));
    return isOurs
      ? { mayPass: false, said: "It no longer has a recorded reply that a call builds on. Pin again." }
      : undefined;
  }
}
