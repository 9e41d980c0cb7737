// A forward proxy on loopback. It never changes where a request goes. It serves only the run's own processes, and
// gives each request that it can read to its handler.

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIP, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { connect as connectTls, TLSSocket } from "node:tls";
import { openSocket } from "../../io/connection.js";
import { bareHost, portOf, proxyFor } from "../../io/proxy.js";
import { codeOf } from "../../text/errors.js";
import type { Authority } from "./certificates.js";
import { ProxyLine } from "./line.js";
import { type Onward, refuse } from "./relay.js";
import type { BaseUrl } from "./variables.js";

/** Whose a request is, and where it goes. `variable` is set where it came to a base URL that Tiergate gave out. */
export interface Route {
  line: ProxyLine;
  url: URL;
  variable?: string;
}

export interface ProxyHandler {
  onward: Onward;
  serve: (route: Route, request: IncomingMessage, response: ServerResponse) => Promise<void>;
  /** Whether the traffic to a host is passed on unread. */
  isLeftAlone: (url: URL) => boolean;
  /** The agent's client for this host does not trust the run's authority. */
  onDistrust: (url: URL, line: ProxyLine) => void;
}

const LOG_IN = 'Basic realm="Tiergate"';
const TLS_HANDSHAKE = 0x16;
/** The start of TLS lists the protocols that the client speaks. gRPC's has only HTTP/2, which is not read. */
const ONLY_HTTP2 = ["\x00\x03\x02h2", "\x08grpc-exp"];

const basePath = ({ url }: BaseUrl): string => url.pathname.replace(/\/+$/, "");

export class RecordingProxy {
  private readonly lines = new Map<string, ProxyLine>();
  /** The line and the origin of each connection that came through a tunnel. */
  private readonly tunnelled = new WeakMap<Duplex, { line: ProxyLine; origin: string }>();
  // Only the agent knows how long it may leave a connection idle, and closing one under it would fail a call.
  private readonly server = createServer({ keepAliveTimeout: 0, requestTimeout: 0, maxHeaderSize: 1 << 17 });
  private host = "";

  /** Without an authority, as for an agent behind a URL, it serves only the base URLs. */
  constructor(
    private readonly handler: ProxyHandler,
    private readonly baseUrls: BaseUrl[],
    private readonly authority: Authority | undefined,
  ) {
    const guarded =
      (serve: (request: IncomingMessage, socket: Socket, head: Buffer) => Promise<void>) =>
      (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
        socket.on("error", () => socket.destroy());
        serve(request, socket as Socket, head).catch(() => socket.destroy());
      };
    this.server
      .on(
        "request",
        (request, response) => void this.serve(request, response).catch(() => response.destroy()),
      )
      .on("connect", guarded(this.tunnel.bind(this)))
      .on("upgrade", guarded(this.upgrade.bind(this)));
  }

  async listen(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.host = `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Ends the calls of every trial that is under way. */
  release(): void {
    for (const line of this.lines.values()) line.release();
  }

  close(): void {
    for (const line of this.lines.values()) line.close();
    this.server.close();
    this.server.closeAllConnections();
  }

  openLine(): ProxyLine {
    const line: ProxyLine = new ProxyLine(() => this.lines.delete(line.token));
    this.lines.set(line.token, line);
    return line;
  }

  /** What a process on this line is told: the proxy's address, and an address for each base URL. */
  addresses({ token }: ProxyLine): { proxy: string; urls: Record<string, string> } {
    const urls = this.baseUrls.map((each, at) => [
      each.variable,
      `http://${this.host}/${token}/${at}${basePath(each)}`,
    ]);
    return { proxy: `http://tiergate:${token}@${this.host}`, urls: Object.fromEntries(urls) };
  }

  private lineOf({ headers }: IncomingMessage): ProxyLine | undefined {
    const login = Buffer.from(
      headers["proxy-authorization"]?.replace(/^Basic /i, "") ?? "",
      "base64",
    ).toString();
    return this.authority && this.lines.get(login.replace(/^tiergate:/, ""));
  }

  private routeOf(request: IncomingMessage): Route | 404 | 407 {
    const [tunnel, target = ""] = [this.tunnelled.get(request.socket), request.url];
    const url = new URL(
      target.startsWith("/") ? `${tunnel?.origin ?? `http://${this.host}`}${target}` : target,
    );
    if (url.host === this.host) return this.behindBaseUrl(url, request) ?? 404;
    const line = tunnel?.line ?? this.lineOf(request);
    return line ? { line, url } : 407;
  }

  private behindBaseUrl(asked: URL, { headers }: IncomingMessage): Route | undefined {
    const [, token = "", at, path = ""] = /^\/([^/]+)\/(\d+)(.*)$/.exec(asked.pathname) ?? [];
    const [line, base] = [this.lines.get(token), this.baseUrls[Number(at)]];
    if (!line || !base || !`${path}/`.startsWith(`${basePath(base)}/`)) return undefined;
    const url = new URL(base.url);
    url.pathname = path;
    for (const [name, value] of asked.searchParams) url.searchParams.append(name, value);
    headers.host = url.host;
    return { line, url, variable: base.variable };
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = this.routeOf(request);
    if (typeof route !== "number") return this.handler.serve(route, request, response);
    if (route === 407) response.setHeader("proxy-authenticate", LOG_IN);
    refuse(response, route, "No trial has this address.");
  }

  /** A client asks for a tunnel whatever it means to send, so its first bytes show whether that can be read. */
  private async tunnel(request: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    const line = this.lineOf(request);
    if (!line) return void socket.end(`HTTP/1.1 407 Not served\r\nProxy-Authenticate: ${LOG_IN}\r\n\r\n`);
    line.tunnels.add(socket.on("close", () => line.tunnels.delete(socket)));
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const first = head.length > 0 ? head : await firstBytes(socket);
    socket.unshift(first);
    const [isTls, start] = [first[0] === TLS_HANDSHAKE, first.toString("latin1")];
    const isHttp = isTls
      ? !ONLY_HTTP2.some((mark) => start.includes(mark))
      : /^(?!PRI )[A-Z]{3,9} \S/.test(start);
    const url = new URL(`${isHttp && !isTls ? "http" : "https"}://${request.url}`);
    if (!isHttp || this.handler.isLeftAlone(url)) return join(socket, await this.dial(url));
    const inner = isTls ? await this.decrypted(socket, url, line) : socket;
    this.tunnelled.set(inner, { line, origin: url.origin });
    this.server.emit("connection", inner);
    inner.resume();
  }

  private async decrypted(socket: Socket, url: URL, line: ProxyLine): Promise<TLSSocket> {
    const secureContext = await this.authority?.contextFor(bareHost(url));
    const inner = new TLSSocket(socket, { isServer: true, secureContext, ALPNProtocols: ["http/1.1"] });
    line.tunnels.add(inner.on("close", () => line.tunnels.delete(inner)));
    return inner.on("error", (error) => {
      if (/ALERT_(UNKNOWN_CA|BAD_CERTIFICATE|CERTIFICATE_UNKNOWN)/.test(codeOf(error) ?? ""))
        this.handler.onDistrust(url, line);
    });
  }

  /** A WebSocket is passed on, and not read. */
  private async upgrade(request: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    const route = this.routeOf(request);
    if (typeof route === "number") return void socket.end("HTTP/1.1 403 Not served\r\n\r\n");
    const { url, line } = route;
    line.tunnels.add(socket.on("close", () => line.tunnels.delete(socket)));
    const [plain, host] = [await this.dial(url), bareHost(url)];
    const tls = { socket: plain, host, servername: isIP(host) ? undefined : host };
    const onward =
      url.protocol === "https:"
        ? connectTls({ ...tls, secureContext: this.handler.onward.trust.context() })
        : plain;
    const headers = Object.entries(request.headers).filter(([name]) => !name.startsWith("proxy-"));
    const lines = headers.map(([name, value]) => `${name}: ${value}\r\n`).join("");
    onward.write(
      Buffer.from(`${request.method} ${url.pathname}${url.search} HTTP/1.1\r\n${lines}\r\n`, "latin1"),
    );
    socket.unshift(head);
    join(socket, onward);
  }

  private dial(url: URL): Promise<Duplex> {
    const { env, trust } = this.handler.onward;
    return openSocket(url.hostname, portOf(url), proxyFor(url, env), trust);
  }
}

function firstBytes(socket: Socket): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    socket.once("close", reject).once("data", (bytes: Buffer) => {
      socket.pause();
      resolve(bytes);
    });
  });
}

/** Each side gets what the other sends, and ends when the other has. */
function join(a: Duplex, b: Duplex): void {
  const passOn = (from: Duplex, to: Duplex): void => {
    from.on("error", () => to.destroy()).pipe(to);
    from.on("close", () => to.end(() => to.destroy()));
  };
  passOn(a, b);
  passOn(b, a);
  if (a.destroyed) b.destroy();
}
