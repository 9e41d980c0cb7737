import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, openSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

function run(program: string, ...args: string[]): void {
  console.log(`$ ${program} ${args.join(" ")}`);
  execFileSync(program, args, { stdio: ["ignore", "ignore", "inherit"] });
}

function installServer(downloads: string): string {
  const prefix = join(downloads, "llama");
  const program = join(prefix, "bin/llama-server");
  if (!existsSync(program)) {
    run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "llama.cpp=*=cpu*");
  }
  return program;
}

function installModel(downloads: string, model: string): string {
  const file = join(downloads, `${basename(model)}.gguf`);
  if (existsSync(file)) return file;
  const python = join(downloads, "venv/bin/python");
  run("python3", "-m", "venv", join(downloads, "venv"));
  run(python, "-m", "pip", "install", "-q", "-r", beside("requirements.txt"));
  run(python, beside("to_gguf.py"), model, file);
  return file;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Starts llama.cpp with `model` on loopback, until this process ends, and gives its origin. */
export async function startServer(downloads: string, model: string, flags: string[] = []): Promise<string> {
  mkdirSync(downloads, { recursive: true });
  const [program, file, port] = [installServer(downloads), installModel(downloads, model), await freePort()];
  const log = join(downloads, "server.log");
  const output = openSync(log, "w");
  const args = ["-m", file, "--host", "127.0.0.1", "--port", `${port}`, "-c", "4096", "-np", "1"];
  const server = spawn(program, [...args, ...flags], { stdio: ["ignore", output, output] });
  server.unref();
  process.on("exit", () => server.kill());
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(2));
  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if ((server.exitCode ?? server.signalCode) !== null) throw new Error(`llama-server ended: see ${log}.`);
    await sleep(250);
  }
  return origin;
}
