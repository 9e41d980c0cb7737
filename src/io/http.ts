// Every request to an agent or a model leaves through `send`.
import { pipeline, type Readable } from "node:stream";
import { codeOf, messageOf } from "../text/errors.js";
import type { Connection, Trust } from "./connection.js";
import type { Environment } from "./host.js";
import { proxyFor } from "./proxy.js";

export interface HttpRequest {
  url: URL;
  /** The default is POST. */
  method?: string;
  headers: Record<string, string>;
  body: string | Uint8Array | Readable;
  signal: AbortSignal;
  /** For its proxy variables. */
  env: Environment;
  /** Opens a new connection. A reused one can fail after the server has acted, and a retry would act twice. */
  newConnection?: boolean;
  trust?: Trust;
}

export interface HttpReply {
  status: number;
  headers: Headers;
  body: string;
}

/** Why there is no whole reply. `timed_out` is for a server that took the connection, and `no_connection` is not. */
export type HttpFailure =
  { failure: "timed_out" | "no_connection" | "too_large" } | { failure: "broken"; cause: string };

/** A reply that has begun. Its body must be read to the end, or the request aborted. */
export interface HttpStream {
  status: number;
  headers: Record<string, string>;
  /** Each `Set-Cookie`, which cannot be joined as other headers can. */
  cookies: string[];
  body: Readable;
}

/** The connections that no request is using, by server and proxy. */
const idle = new Map<string, Connection[]>();

/**
 * Sends a request, and gives the reply as soon as it begins. It follows no redirect, so a key goes only where it
 * was meant to. Only `signal` limits its time.
 */
export async function send(request: HttpRequest, onConnect = (): void => {}): Promise<HttpStream> {
  const { url, method = "POST", body, signal, env, newConnection, trust } = request;
  const { basicAuthorization, openConnection } = await import("./connection.js");
  signal.throwIfAborted();
  const proxy = proxyFor(url, env);
  const route = `${url.origin} ${proxy ?? ""} ${trust?.id ?? ""}`;
  const connection =
    (newConnection ? undefined : idle.get(route)?.pop()) ?? openConnection(url, proxy, trust);
  signal.addEventListener("abort", connection.close);
  const release = (isReusable: boolean): void => {
    signal.removeEventListener("abort", connection.close);
    if (isReusable && !connection.isWorn()) idle.set(route, [...(idle.get(route) ?? []), connection]);
    else connection.close();
  };
  try {
    const dispatcher = connection.dispatcher.compose((dispatch) => (options, handler) => {
      const start = handler.onConnect?.bind(handler);
      handler.onConnect = (abort) => {
        onConnect();
        start?.(abort);
      };
      return dispatch(options, handler);
    });
    const reply = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: method as "POST",
      headers: { authorization: basicAuthorization(url), ...inLowerCase(request.headers) },
      body,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    reply.body.on("error", () => {}).on("close", () => release(reply.body.readableEnded && !newConnection));
    const cookies = [reply.headers["set-cookie"] ?? []].flat();
    return { status: reply.statusCode, headers: asBytes(reply.headers), cookies, body: reply.body };
  } catch (error) {
    release(false);
    throw new Error(proxy ? `${causeOf(error)}, through the proxy ${proxy.host}` : causeOf(error));
  }
}

/** Of two names that differ only in case, the later one counts. */
function inLowerCase(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

/** undici reads a header as UTF-8. `Headers` and Node's server take only its bytes. */
function asBytes(headers: Record<string, unknown>): Record<string, string> {
  const bytes = (value: unknown): string => Buffer.from(String(value)).toString("latin1");
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, bytes(value)]));
}

/** The system's codes, such as ECONNREFUSED, are well known. undici's own say less than its messages. */
export function causeOf(error: unknown): string {
  const code = codeOf(error);
  return code === undefined || code.startsWith("UND_") ? messageOf(error) : code;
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
    return { failure: "broken", cause: causeOf(error) };
  } finally {
    clearTimeout(deadline);
    request.signal.removeEventListener("abort", abort);
  }
}

async function readWhole(response: HttpStream, maxBytes: number): Promise<HttpReply | HttpFailure> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of (await uncompressed(response)) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > maxBytes) return { failure: "too_large" };
    chunks.push(chunk);
  }
  const body = new TextDecoder().decode(Buffer.concat(chunks));
  return { status: response.status, headers: new Headers(response.headers), body };
}

/** Some gateways compress a reply without being asked to. */
async function uncompressed({ headers, body }: HttpStream): Promise<Readable> {
  if (!/^(gzip|deflate)$/i.test(headers["content-encoding"] ?? "")) return body;
  const { createUnzip } = await import("node:zlib");
  return pipeline(body, createUnzip(), () => {});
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
