// Every request to an agent or a model leaves through `send`.
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { codeOf, messageOf } from "../text/errors.js";
import type { Environment } from "./host.js";
import { proxyAgent, proxyFor } from "./proxy.js";

export interface HttpRequest {
  url: URL;
  /** The default is POST. */
  method?: string;
  headers: Record<string, string>;
  body: string | Uint8Array;
  signal: AbortSignal;
  /** For its proxy variables. */
  env: Environment;
  /** Opens a new connection. A reused one can fail after the server has acted, and a retry would act twice. */
  newConnection?: boolean;
}

export interface HttpReply {
  status: number;
  headers: Headers;
  body: string;
}

/** Why there is no whole reply. `timed_out` is for a server that took the connection, and `no_connection` is not. */
export type HttpFailure =
  { failure: "timed_out" | "no_connection" | "too_large" } | { failure: "broken"; cause: string };

/**
 * Sends a request, and gives the response as soon as it begins, with its body as a stream. It follows no redirect,
 * so a key goes only where it was meant to. It does not use `fetch`, which gives up on a silent server at 300 s.
 */
export async function send(request: HttpRequest, onConnect = (): void => {}): Promise<IncomingMessage> {
  const { url, method = "POST", headers, body, signal, env, newConnection } = request;
  const transport = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const proxy = proxyFor(url, env);
  const direct = newConnection ? false : undefined;
  const agent = proxy ? await proxyAgent(proxy, url, signal) : direct;
  const sent = transport.request(url, { method, headers, signal, agent });
  sent.on("socket", (socket) => (socket.connecting ? socket.once("connect", onConnect) : onConnect()));
  // Otherwise the proxy's refusal to open a tunnel would pass for the server's own answer.
  let refusal: Error | undefined;
  sent.on("proxyConnect", ({ statusCode }: { statusCode: number }) => {
    if (statusCode !== 200) refusal = new Error(`HTTP ${statusCode}`);
  });
  // After the response has begun, reading its body raises the same error.
  sent.on("error", () => {}).end(body);
  try {
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    if (proxy && response.statusCode === 407) refusal ??= new Error("HTTP 407");
    if (!refusal) return response;
    sent.destroy();
    throw refusal;
  } catch (error) {
    if (!proxy || signal.aborted) throw error;
    throw new Error(`${codeOf(error) ?? messageOf(error)}, through the proxy ${proxy.host}`);
  }
}

/** Posts JSON and reads the whole reply, within a time and a size. It throws only when `signal` is aborted. */
export async function postJson(
  request: HttpRequest,
  { timeoutSeconds, maxBytes }: { timeoutSeconds: number; maxBytes: number },
): Promise<HttpReply | HttpFailure> {
  request.signal.throwIfAborted();
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const deadline = setTimeout(abort, timeoutSeconds * 1000);
  request.signal.addEventListener("abort", abort);
  let isConnected = false;
  try {
    const headers = { "content-type": "application/json", ...request.headers };
    const response = await send({ ...request, headers, signal: stop.signal }, () => {
      isConnected = true;
    });
    return await readWhole(response, maxBytes);
  } catch (error) {
    request.signal.throwIfAborted();
    if (stop.signal.aborted) return { failure: isConnected ? "timed_out" : "no_connection" };
    return { failure: "broken", cause: codeOf(error) ?? messageOf(error) };
  } finally {
    clearTimeout(deadline);
    request.signal.removeEventListener("abort", abort);
  }
}

async function readWhole(response: IncomingMessage, maxBytes: number): Promise<HttpReply | HttpFailure> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of (await uncompressed(response)) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > maxBytes) return { failure: "too_large" };
    chunks.push(chunk);
  }
  const headers = new Headers(Object.entries(response.headers).map(([name, value]) => [name, String(value)]));
  return { status: response.statusCode ?? 0, headers, body: new TextDecoder().decode(Buffer.concat(chunks)) };
}

/** Some gateways compress a reply without being asked to. */
async function uncompressed(response: IncomingMessage): Promise<Readable> {
  if (!/^(gzip|deflate)$/i.test(response.headers["content-encoding"] ?? "")) return response;
  const { createUnzip } = await import("node:zlib");
  return pipeline(response, createUnzip(), () => {});
}

/** The wait that a reply asks for. `Retry-After` holds seconds, or a date by the server's own clock. */
export function retryAfterMs(headers: Headers): number | undefined {
  const after = headers.get("retry-after") ?? "";
  const readings = [
    Number(headers.get("retry-after-ms") || Number.NaN),
    Number(after || Number.NaN) * 1000,
    Date.parse(after) - Date.parse(headers.get("date") ?? ""),
  ];
  return readings.find((ms) => ms >= 0);
}
