// What a request is matched by, and the credentials in it, which are never stored.

import type { IncomingHttpHeaders } from "node:http";
import { type Exchange, SERVICE } from "../../domain/recording.js";
import { isLoopback } from "../../io/proxy.js";
import { fingerprint } from "../../text/fingerprint.js";
import { HIDDEN, type Mask, maskDeep } from "../../text/mask.js";
import { isSecretField } from "../../text/secret-fields.js";
import { missingKey, PLACEHOLDERS } from "./variables.js";

export type SentRequest = Pick<Exchange, "via" | "host" | "path" | "headers" | "request">;

/** A request as the agent sent it. */
export interface Incoming {
  url: URL;
  method: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

const KEY_HEADER =
  /^authorization$|(?<!idempotency)-key$|^apikey$|(?<!(page|next|client))-token$|-auth$|-secret$/;
const KEY_PARAMETER = /^(api[-_]?)?key$|token/i;

const anyOf = (...parts: RegExp[]): RegExp => new RegExp(parts.map(({ source }) => source).join("|"));

/** Any other header may choose a model, a route or a feature, and so is compared. */
const NOT_COMPARED = anyOf(
  // The connection and the body's form
  /^(host|connection|keep-alive|te|trailer|expect|upgrade|priority|pragma|origin|via)$/,
  /^(proxy|content|accept|transfer|cache|sec|x-forwarded)(-|$)/,
  // Who asks
  /auth|key|token|secret|password|signature|cookie|credential|session|^openai-(organization|project)$|user-project/,
  // The client, and its logs
  /agent$|client|sdk|stainless|telemetry|referer|title$|helper|mcp-protocol-version/,
  /trace|span-?id|^(x-)?b3|baggage|sentry|datadog|(request|correlation|invocation)-?id|idempotency/,
  /date$|time(stamp|out)|retry|attempt|^x-amz-content-sha256$/,
);
/** These are stored as they are. Another could hold a credential, so only its hash is. */
const SHOWN = /model|deployment|beta|version|provider|rout|target|action/;

/** A port on this machine is often another in each run. */
export function hostOf(url: URL): string {
  return isLoopback(url) ? "localhost" : url.host;
}

/** A service may well have a `key` or a `page_token` that opens nothing. */
function isCredential(name: string, value: string, via: string): boolean {
  if (via !== SERVICE) return KEY_PARAMETER.test(name);
  return missingKey([value]) !== undefined || isSecretField(name, value, true);
}

/** With its query. Any method but POST stands before it. */
export function pathOf({ url, method }: Pick<Incoming, "url" | "method">, via: string): string {
  const query = new URLSearchParams(
    [...url.searchParams].filter(([name, value]) => !isCredential(name, value, via)),
  );
  query.sort();
  return `${method === "POST" ? "" : `${method} `}${url.pathname}${query.size > 0 ? `?${query}` : ""}`;
}

export function credentialsIn({ url, headers }: Pick<Incoming, "url" | "headers">, via: string): string[] {
  const inHeaders = Object.entries(headers).filter(([name]) => KEY_HEADER.test(name));
  const inQuery = [...url.searchParams].filter(([name, value]) => isCredential(name, value, via));
  return [...inHeaders, ...inQuery].flatMap(([, value]) => keysIn(String(value))).filter(Boolean);
}

function keysIn(value: string): string[] {
  const [, amazon] = /^AWS4-\S+ Credential=([^/]+)/.exec(value) ?? [];
  if (amazon) return [amazon];
  const bare = value.replace(/^(Bearer|Basic|Token)( +|$)/i, "");
  if (!/^Basic /i.test(value)) return [bare];
  const [user = "", ...password] = Buffer.from(bare, "base64").toString().split(":");
  return [bare, password.join(":") || user];
}

/** `hide` takes out the secrets that the environment holds. */
export function sentRequest(incoming: Incoming, via: string, request: unknown, hide: Mask): SentRequest {
  const withoutKeys = (text: string): string => hide(text).replace(PLACEHOLDERS, HIDDEN);
  const compared = Object.entries(incoming.headers)
    .filter(([name]) => !NOT_COMPARED.test(name))
    .map(([name, value]) => [name, withoutKeys(String(value))] as const)
    .map(([name, value]) => [name, SHOWN.test(name) ? value : fingerprint(value)]);
  const sent = {
    via,
    host: hostOf(incoming.url),
    path: pathOf(incoming, via),
    headers: compared.length > 0 ? Object.fromEntries(compared.sort()) : undefined,
    request,
  };
  if (via !== SERVICE) return sent;
  // Some services take their key in the path or the body. Another key must not make it another request.
  return { ...sent, path: withoutKeys(sent.path), request: maskDeep(request, withoutKeys) };
}
