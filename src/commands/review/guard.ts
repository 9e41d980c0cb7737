import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** On every response: nothing loads from elsewhere, and no other page may frame, embed or keep hold of it. */
export const GUARD_HEADERS = {
  "content-security-policy":
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
} as const;

/** Any port will do, so that the page works through a forwarded one. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

/**
 * The path after the secret, if the request is the reviewer's own. The secret keeps out other pages and other
 * accounts on the machine. Should it leak, the host still stops a rebound DNS name, and the origin a forged write.
 */
export function admittedPath(
  { url = "", method, headers }: IncomingMessage,
  secret: string,
): string | undefined {
  const { host = "", origin } = headers;
  const prefix = Buffer.from(`/${secret}/`);
  const given = Buffer.from(url).subarray(0, prefix.length);
  const knowsSecret = given.length === prefix.length && timingSafeEqual(given, prefix);
  const isOwnPage = origin === `http://${host}` || (origin === undefined && method === "GET");
  return knowsSecret && LOOPBACK.test(host) && isOwnPage ? url.slice(prefix.length).split("?")[0] : undefined;
}
