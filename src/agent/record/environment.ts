// What makes a process send its calls through the proxy, and whom the proxy trusts in its place.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import type { Trust } from "../../io/connection.js";
import type { Environment } from "../../io/host.js";
import { covers, exceptionsIn } from "../../io/proxy.js";
import { fingerprint } from "../../text/fingerprint.js";
import { PRELOAD } from "./preload.js";

/** Each of these names the only file of certificates that some client trusts. */
const BUNDLE_VARIABLES = [
  "SSL_CERT_FILE",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "AWS_CA_BUNDLE",
  "HTTPLIB2_CA_CERTS",
  "GIT_SSL_CAINFO",
  "DENO_CERT",
];
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/cert.pem",
];

function certificatesIn(file: string): string[] {
  try {
    return (
      readFileSync(file, "utf8").match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? []
    );
  } catch {
    return [];
  }
}

function namedCertificates(variables: string[], env: Environment, dir: string): string[] {
  return variables.flatMap((name) => (env[name] ? certificatesIn(resolve(dir, env[name])) : []));
}

/** The authorities that the agent would trust without Tiergate, a company's own among them. */
function usualCertificates(env: Environment, dir: string): string[] {
  const system = SYSTEM_BUNDLES.flatMap(certificatesIn);
  const named = namedCertificates([...BUNDLE_VARIABLES, "NODE_EXTRA_CA_CERTS"], env, dir);
  const all = [...rootCertificates, ...system, ...named];
  return [...new Map(all.map((each) => [each.replace(/\s/g, ""), each])).values()];
}

export function usualTrust(env: Environment, dir: string): Trust {
  let context: SecureContext | undefined;
  return {
    id: fingerprint([dir, [...BUNDLE_VARIABLES, "NODE_EXTRA_CA_CERTS"].map((name) => env[name])]),
    context: () => (context ??= createSecureContext({ ca: usualCertificates(env, dir) })),
  };
}

/** The variables that are the same for each of the agent's processes, and the files that they name. */
export class ProcessFiles {
  readonly env: Environment;
  private readonly folder = mkdtempSync(join(tmpdir(), "tiergate-"));

  constructor(authority: string, services: URL[], env: Environment, dir: string) {
    const bundle = this.write("trusted.pem", [authority, ...usualCertificates(env, dir)]);
    const extra = this.write("extra.pem", [
      authority,
      ...namedCertificates(["NODE_EXTRA_CA_CERTS"], env, dir),
    ]);
    const preload = `--require ${JSON.stringify(this.write("preload.cjs", [PRELOAD]))}`;
    // A service that passed the proxy by would be written to for real, in a run that is meant to replay it.
    const exceptions = exceptionsIn(env).filter((entry) => !services.some((url) => covers(entry, url)));
    const isChanged = exceptions.length < exceptionsIn(env).length;
    const listed = isChanged ? exceptions.join(",") : env.no_proxy || env.NO_PROXY;
    this.env = {
      ...Object.fromEntries(BUNDLE_VARIABLES.map((name) => [name, bundle])),
      NODE_EXTRA_CA_CERTS: extra,
      NODE_OPTIONS: [preload, env.NODE_OPTIONS].filter(Boolean).join(" "),
      // For a command that sets NODE_OPTIONS itself.
      NODE_USE_ENV_PROXY: "1",
      ...(listed !== undefined && { NO_PROXY: listed, no_proxy: listed }),
    };
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private write(name: string, parts: string[]): string {
    writeFileSync(join(this.folder, name), `${parts.join("\n")}\n`);
    return join(this.folder, name);
  }
}

export function proxyVariables(address: string): Environment {
  return { HTTPS_PROXY: address, https_proxy: address, HTTP_PROXY: address, http_proxy: address };
}
