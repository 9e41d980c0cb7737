import { once } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { LIMITS } from "../text/limits.js";

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Undefined if it was over the limit of a trace's size. */
  body: string | undefined;
}

/** Follows no redirect, so a key goes only where it was meant to. `fetch` would cut an agent off at 300 s. */
export async function postJson(
  url: URL,
  value: unknown,
  headers: Record<string, string>,
  { signal, onConnect }: { signal: AbortSignal; onConnect: () => void },
): Promise<HttpReply> {
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const sent = request(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    agent: false,
    signal,
  });
  sent.on("socket", (socket) => socket.once("connect", onConnect));
  // After the response has begun, a fault is also raised by reading its body.
  sent.on("error", () => {}).end(JSON.stringify(value));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode ?? 0, headers: response.headers, body: await bodyOf(response) };
}

async function bodyOf(response: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > LIMITS.traceBytes) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
