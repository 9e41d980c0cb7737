import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { ModelReply } from "../../domain/recording.js";
import type { Host } from "../../io/host.js";
import { LIMITS } from "../../text/limits.js";
import { readAnswer } from "./apis.js";
import type { AgentMeter } from "./meter.js";
import { Relay, refuse } from "./relay.js";
import type { ModelCall, Tape } from "./tape.js";
import { type Upstream, whyNoKey, whyNoProvider } from "./upstreams.js";
import { parseRequest, replyOnWire } from "./wire.js";

/** Addresses that are not to be guessed, and the trial that they serve now. A process can keep them for many. */
export interface ProxyLine {
  /** An address for each variable. */
  urls: Record<string, string>;
  tape: Tape | undefined;
  /** Waits for the calls that are still under way, as long as the agent could have. */
  settle: () => Promise<void>;
  /** Ends the trial's calls, and leaves the line free for another. */
  release: () => void;
  close: () => void;
}

interface OpenLine extends ProxyLine {
  relays: Set<Relay>;
}

const KEY_HEADERS = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];
const KEY_PARAMETER = /^(api[-_]?)?key$|token/i;

const basePath = ({ url }: Upstream): string => url?.pathname.replace(/\/+$/, "") ?? "";

/** A server on loopback that answers an agent's model calls from a recording, or passes them on. */
export class RecordingProxy {
  private readonly lines = new Map<string, OpenLine>();
  // Only the agent knows how long it may leave a connection idle, and closing one under it would fail a call.
  private readonly server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  constructor(
    private readonly upstreams: Upstream[],
    private readonly meter: AgentMeter,
    private readonly capReached: () => string | undefined,
    private readonly host: Host,
  ) {}

  async listen(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
  }

  close(): void {
    for (const line of this.lines.values()) line.close();
    this.server.close();
    this.server.closeAllConnections();
  }

  openLine(): ProxyLine {
    const token = randomUUID();
    const origin = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    const urls = this.upstreams.map((each, at) => [
      each.variable,
      `${origin}/${token}/${at}${basePath(each)}`,
    ]);
    const relays = new Set<Relay>();
    const line: OpenLine = {
      urls: Object.fromEntries(urls),
      tape: undefined,
      relays,
      settle: async () => {
        await Promise.all([...relays].map((relay) => relay.settle()));
      },
      release: () => {
        line.tape = undefined;
        for (const relay of relays) relay.stop();
      },
      close: () => {
        this.lines.delete(token);
        line.release();
      },
    };
    this.lines.set(token, line);
    return line;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const asked = new URL(`http://127.0.0.1${request.url}`);
    const [, token = "", at, path = ""] = /^\/([^/]+)\/(\d+)(.*)$/.exec(asked.pathname) ?? [];
    const [line, upstream] = [this.lines.get(token), this.upstreams[Number(at)]];
    const tape = line?.tape;
    if (!line || !tape || !upstream || !`${path}/`.startsWith(`${basePath(upstream)}/`)) {
      return refuse(response, 404, "No trial has this address.");
    }
    const body = await readBody(request);
    const rest = path.slice(basePath(upstream).length);
    const credentials = credentialsIn(request, asked);
    for (const each of credentials) tape.credentials.add(each);
    const sent = body && {
      via: upstream.variable,
      path: keptPath(request, rest, asked),
      request: parseRequest(body),
    };
    const call = sent && tape.add(sent, body.length);
    if (!call) return refuse(response, 413, "The request is too large, or the trial has made too many.");
    if (call.recordedReply) return this.replay(call, call.recordedReply, response);

    const reason = whyNoProvider(upstream, credentials) ?? this.capReached();
    if (reason !== undefined) {
      call.outage = { mayPass: false, said: reason };
      return refuse(response, 400, reason);
    }
    const url = new URL(upstream.url as URL);
    url.pathname = path;
    for (const [name, value] of asked.searchParams) url.searchParams.append(name, value);
    const relay = new Relay(call, tape, this.meter, this.host, whyNoKey(upstream, credentials));
    line.relays.add(relay);
    await relay.run(url, request, body, response).finally(() => line.relays.delete(relay));
  }

  private replay(call: ModelCall, reply: ModelReply, response: ServerResponse): void {
    const { type, body } = replyOnWire(reply);
    response.writeHead(200, { "content-type": type }).end(body);
    const answer = readAnswer(call.path, reply);
    call.reply = reply;
    call.answer = answer && "choices" in answer ? answer : undefined;
    this.meter.spend.cached++;
  }
}

/** A request past the limit is read to its end and dropped, so that its sender gets the refusal. */
async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= LIMITS.traceBytes) chunks.push(chunk);
  }
  return bytes <= LIMITS.traceBytes ? Buffer.concat(chunks) : undefined;
}

function credentialsIn({ headers }: IncomingMessage, { searchParams }: URL): string[] {
  const inHeaders = KEY_HEADERS.flatMap((name) => headers[name] ?? []);
  const inQuery = [...searchParams].flatMap(([name, value]) => (KEY_PARAMETER.test(name) ? [value] : []));
  return [...inHeaders.map((value) => value.replace(/^(Bearer|Basic) +/i, "")), ...inQuery];
}

function keptPath({ method }: IncomingMessage, path: string, { searchParams }: URL): string {
  const query = new URLSearchParams([...searchParams].filter(([name]) => !KEY_PARAMETER.test(name)));
  query.sort();
  return `${method === "POST" ? "" : `${method} `}${path}${query.size > 0 ? `?${query}` : ""}`;
}
