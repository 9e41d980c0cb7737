// This is the only file that imports undici, and it is loaded with the first request.
import { getEventListeners, once } from "node:events";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import type { SecureContext } from "node:tls";
import { Client, type Dispatcher, Pool, ProxyAgent } from "undici";
import { messageOf } from "../text/errors.js";
import { bareHost } from "./proxy.js";

/** The authorities to trust, in place of Node's own. Connections are shared only under one `id`. */
export interface Trust {
  id: string;
  context: () => SecureContext;
}

/** Carries one request at a time to one server, and connects again if the server has hung up. */
export interface Connection {
  dispatcher: Dispatcher;
  /** Also ends a socket that is still connecting, which undici would leave to keep the process alive. */
  close: () => void;
  /** Node never takes a dead socket off its signal, so a connection that has had several is not used again. */
  isWorn: () => boolean;
}

const MOST_LISTENERS = 5;

export function openConnection(url: URL, proxy: URL | undefined, trust?: Trust): Connection {
  const closed = new AbortController();
  const isSecure = url.protocol === "https:" || proxy?.protocol === "https:";
  const socket = {
    signal: closed.signal,
    timeout: 0,
    secureContext: isSecure ? trust?.context() : undefined,
  };
  const dispatcher = proxy
    ? new ProxyAgent({
        uri: proxy.origin,
        token: basicAuthorization(proxy),
        proxyTls: socket,
        requestTls: socket,
        // Many proxies open tunnels to port 443 only, so plain HTTP is forwarded.
        proxyTunnel: false,
        clientFactory: (origin, options) => new Tunnels(origin, options),
      })
    : new Client(url.origin, { connect: socket });
  const close = (): void => {
    dispatcher.destroy().catch(() => {});
    closed.abort();
  };
  return {
    dispatcher,
    close,
    isWorn: () => getEventListeners(closed.signal, "abort").length > MOST_LISTENERS,
  };
}

/** A bare connection to a server, through a tunnel where there is a proxy. */
export async function openSocket(
  hostname: string,
  port: string,
  proxy: URL | undefined,
  trust: Trust,
): Promise<Duplex> {
  if (!proxy) {
    const socket = connect({ host: bareHost({ hostname }), port: Number(port), noDelay: true });
    await once(socket, "connect");
    return socket;
  }
  const secureContext = proxy.protocol === "https:" ? trust.context() : undefined;
  const tunnels = new Tunnels(proxy.origin, { connect: { secureContext } });
  const target = `${hostname}:${port}`;
  const headers = { host: target, "proxy-authorization": basicAuthorization(proxy) };
  const { socket } = await tunnels
    .connect({ origin: proxy.origin, path: target, headers })
    .finally(() => tunnels.close());
  return socket;
}

/** Left alone, undici 6 connects again without end to a proxy that hangs up on a tunnel. A plain error stops it. */
class Tunnels extends Pool {
  override async connect(options: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> {
    const tunnel = await super.connect(options).catch((error) => Promise.reject(new Error(messageOf(error))));
    if (tunnel.statusCode === 200) return tunnel;
    tunnel.socket.on("error", () => {}).destroy();
    throw new Error(`HTTP ${tunnel.statusCode}`);
  }
}

/** The header for a URL's user and password, which undici does not send by itself. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}`;
}
