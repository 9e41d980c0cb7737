// A made-up HTTPS host on loopback, in a network of its own. No client can reach a real provider from there.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createServer, type Server } from "node:https";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { scratchFolder } from "../data.js";

/** The agents in `clients/` have it in their code. */
const HOST = "models.example";

/** Starts this program again with only loopback, and with its own `/etc/hosts`. Only that copy returns. */
export function leaveNetwork(): void {
  if (process.env.TIERGATE_OWN_NETWORK) {
    if (Object.keys(networkInterfaces()).join() !== "lo")
      throw new Error("The network is not only loopback.");
    return;
  }
  const hosts = join(scratchFolder(), "hosts");
  writeFileSync(hosts, `127.0.0.1 localhost ${HOST}\n`);
  const script = 'ip link set lo up && mount --bind "$0" /etc/hosts && exec "$@"';
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status, error } = spawnSync(
    "unshare",
    ["--map-root-user", "--net", "--mount", "sh", "-c", script, hosts, ...again],
    { stdio: "inherit", env: { ...process.env, TIERGATE_OWN_NETWORK: "1" } },
  );
  if (error) throw error;
  process.exit(status ?? 1);
}

/** `env` makes a process trust the host, as a company's own certificate authority would be trusted. */
export async function serveHost(
  listener: RequestListener,
): Promise<{ server: Server; env: Record<string, string> }> {
  const dir = scratchFolder();
  const [key, cert] = [join(dir, "key.pem"), join(dir, "cert.pem")];
  const words = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${HOST} -addext subjectAltName=DNS:${HOST}`;
  execFileSync("openssl", [...words.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, listener);
  await once(server.listen(443, "127.0.0.1"), "listening");
  return { server, env: { NODE_EXTRA_CA_CERTS: cert, SSL_CERT_FILE: cert, AWS_CA_BUNDLE: cert } };
}
