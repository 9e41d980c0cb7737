// The HTTP back ends of the agent's tools, MCP servers among them.

import type { IncomingHttpHeaders } from "node:http";
import { type Exchange, type ModelReply, SERVICE, type TrialReplay } from "../../domain/recording.js";
import { isLoopback, portOf } from "../../io/proxy.js";
import { asFields } from "../../text/json.js";
import type { Mask } from "../../text/mask.js";
import type { Incoming } from "./request.js";

type Sent = Pick<Exchange, "path" | "request">;
type Written = Sent & Pick<Exchange, "via" | "status">;

/** An entry of `agent.record.services` as an address. */
export function serviceUrl(entry: string): URL {
  return new URL(`https://${entry.replace(/^\*\./, "any.")}`);
}

/** An entry without a port stands for every port, and `*.example.com` for every name under that one. */
export function isService(url: URL, entries: string[]): boolean {
  return entries.some((entry) => {
    const [listed, port] = [serviceUrl(entry), /:(\d+)$/.exec(entry)?.[1]];
    if (port !== undefined && port !== portOf(url)) return false;
    if (entry.startsWith("*.")) return url.hostname.endsWith(listed.hostname.replace(/^any/, ""));
    return url.hostname === listed.hostname || (isLoopback(url) && isLoopback(listed));
  });
}

const rpcMethod = ({ request }: Sent): string | undefined => {
  const { jsonrpc, method } = asFields(request);
  return jsonrpc && typeof method === "string" ? method : undefined;
};

const MCP_READ = /^(initialize|ping|notifications\/.*|.*\/(list|read|get))$/;

/** A process that stays up signs in once, in whichever trial comes first. */
export const signsIn = ({ path }: Sent): boolean =>
  /^[^?]*\/(token|login|sign-?in|authenticate)\/?(\?|$)/i.test(path);

/** Doubt means that it writes. */
export function isWrite(sent: Sent): boolean {
  if (/^(GET|HEAD|OPTIONS) /.test(sent.path) || signsIn(sent)) return false;
  return !MCP_READ.test(rpcMethod(sent) ?? "");
}

/** The writes to a service that succeeded, among a trial's calls. */
export function writesIn<Call extends Written>(calls: Call[]): Call[] {
  return calls.filter((each) => each.via === SERVICE && isWrite(each) && (each.status ?? 200) < 400);
}

/** Such as `/orders/…/refunds`. A part of the path with a digit is an id, unless it names a version. */
export function writeName(sent: Sent): string {
  const [path = ""] = sent.path.split("?");
  return path.replace(/\/(?!v\d+\b)[^/]*\d[^/]*/g, "/…");
}

/** A sign-in, or a read that names no record. Its reply belongs to no one case. */
export function isGeneralRead(each: Written): boolean {
  if (each.via !== SERVICE || (each.status ?? 200) >= 400) return false;
  return signsIn(each) || (each.path.startsWith("GET ") && writeName(each) === each.path);
}

/** The writes that a trial made more often than its pinned one, and less often. A tool may pay twice, and say the same. */
export function changedWrites(pinned: Written[], now: Written[], mask: Mask): TrialReplay["writes"] {
  const namesIn = (all: Written[]): string[] => writesIn(all).map((each) => mask(writeName(each)));
  const moreIn = (own: string[], others: string[]): string[] => {
    const times = (names: string[], name: string): number => names.filter((each) => each === name).length;
    return [...new Set(own)].filter((name) => times(own, name) > times(others, name));
  };
  const [before, after] = [namesIn(pinned), namesIn(now)];
  const [appeared, vanished] = [moreIn(after, before), moreIn(before, after)];
  return appeared.length + vanished.length > 0 ? { appeared, vanished } : undefined;
}

/** An outage or a rate limit, which says nothing of what the service would answer. */
export const isPassingFailure = (status: number): boolean => status >= 500 || status === 429;

export const opensSession = (sent: Sent): boolean => rpcMethod(sent) === "initialize";

const SESSION = "mcp-session-id";

/**
 * A request that only keeps up an MCP session: a stream to listen on, a notification, or the session's end. When those
 * come is up to chance, so they are not recorded. It gives the status with which a replayed server answers it.
 */
export function upkeepStatus({ method, headers }: Incoming, sent: Sent): number | undefined {
  if (rpcMethod(sent)?.startsWith("notifications/")) return 202;
  if (method === "DELETE" && SESSION in headers) return 200;
  return method === "GET" && headers.accept === "text/event-stream" ? 405 : undefined;
}

/** A reply of JSON-RPC carries the number of its request, which depends on what the client asked before. */
export function answering(reply: ModelReply, { request }: Sent): ModelReply {
  const { jsonrpc, id } = asFields(request);
  const renumbered = (message: unknown): unknown =>
    "id" in asFields(message) && !("method" in asFields(message)) ? { ...asFields(message), id } : message;
  if (!jsonrpc) return reply;
  if ("json" in reply) return { json: renumbered(reply.json) };
  if (!("events" in reply)) return reply;
  return { ...reply, events: reply.events.map((each) => ({ ...each, data: renumbered(each.data) })) };
}

/** Headers that carry a part of the answer. Any other could hold a credential. */
const PART_OF_THE_ANSWER =
  /^(location|link|etag|last-modified|retry-after|content-(range|disposition)|x-(total|page|next-page|per-page)[\w-]*)$/;

export function storedHeaders(headers: IncomingHttpHeaders): Record<string, string> | undefined {
  const stored = Object.entries(headers).flatMap(([name, value]) => {
    if (name === SESSION) return [[name, "replayed"]];
    return PART_OF_THE_ANSWER.test(name) ? [[name, String(value)]] : [];
  });
  return stored.length > 0 ? Object.fromEntries(stored) : undefined;
}

const TELEMETRY =
  /(^|\.)(smith\.langchain\.com|langfuse\.com|sentry\.io|posthog\.com|datadoghq\.\w+|pydantic\.dev|wandb\.ai)$/;
const SIGN_IN = /^(169\.254\.|metadata\.google|oauth2\.googleapis|login\.microsoftonline|sts\.)/;

export interface OtherHost {
  host: string;
  isLocal: boolean;
  wrote: boolean;
}

/** The hosts that the agent called, and that are neither a model's nor a listed service. */
export class OtherHosts {
  private readonly seen = new Map<string, { isLocal: boolean; wrote: boolean }>();
  readonly ofModels = new Set<string>();

  noteModel({ host }: URL): void {
    this.ofModels.add(host);
  }

  note(url: URL, sent: Sent): void {
    if (TELEMETRY.test(url.hostname) || SIGN_IN.test(url.hostname) || /\/v1\/traces/.test(sent.path)) return;
    const wrote = isWrite(sent) || this.seen.get(url.host)?.wrote === true;
    this.seen.set(url.host, { isLocal: isLoopback(url), wrote });
  }

  /** A provider also takes uploads, which are no tool's. On this machine, one server may well be both. */
  all(): OtherHost[] {
    const hosts = [...this.seen].map(([host, facts]) => ({ host, ...facts }));
    return hosts
      .filter(({ host, isLocal }) => isLocal || !this.ofModels.has(host))
      .sort((a, b) => (a.host < b.host ? -1 : 1));
  }
}
