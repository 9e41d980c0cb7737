// The usual proxy variables. They are read from the host's environment, which need not be the process's.
// undici's own reader would send loopback to the proxy, and knows no ranges of addresses in NO_PROXY.
import { BlockList, isIP } from "node:net";
import type { Environment } from "./host.js";

/** Browsers take this entry of NO_PROXY to mean that even loopback goes through the proxy. */
const PROXY_LOOPBACK = "<-loopback>";

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(hostname);
}

export function portOf({ port, protocol }: URL): string {
  return port || (protocol === "https:" ? "443" : "80");
}

/** Without the brackets of an IPv6 address. */
export function bareHost({ hostname }: Pick<URL, "hostname">): string {
  return hostname.replace(/^\[|\]$/g, "");
}

/** The entries of NO_PROXY. */
export function exceptionsIn(env: Environment): string[] {
  return (env.no_proxy?.trim() || env.NO_PROXY || "").toLowerCase().match(/[^\s,]+/g) ?? [];
}

/** The proxy that a request to `url` must go through, if any. */
export function proxyFor(url: URL, env: Environment): URL | undefined {
  const read = (name: string): string => env[name.toLowerCase()]?.trim() || env[name]?.trim() || "";
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const written = read(variable);
  if (written === "") return undefined;
  const exceptions = exceptionsIn(env);
  if (isLoopback(url) && !exceptions.includes(PROXY_LOOPBACK)) return undefined;
  if (exceptions.some((entry) => covers(entry, url))) return undefined;
  const address = written.includes("://") ? written : `http://${written}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new Error(`${variable} is not an http:// or https:// address`);
}

/** An entry is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
export function covers(entry: string, url: URL): boolean {
  const host = bareHost(url);
  const [, network = "", bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (isIP(network)) return isInRange(host, network, Number(bits));
  const [, name = entry, port] = isIP(entry) ? [] : (/^(.+):(\d+)$/.exec(entry) ?? []);
  if (port !== undefined && port !== portOf(url)) return false;
  return name === "*" || `.${host}`.endsWith(`.${bareHost({ hostname: name }).replace(/^\*?\./, "")}`);
}

function isInRange(host: string, network: string, bits: number): boolean {
  const [family, most] = isIP(network) === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const range = new BlockList();
  range.addSubnet(network, Math.min(bits, most), family);
  return range.check(host, family);
}
