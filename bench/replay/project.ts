import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { packagePath } from "../../src/io/host.js";
import { CLI, scratchFolder } from "../data.js";

/** Without these, frameworks upload their own traces. */
const NO_UPLOADS = { OPENAI_AGENTS_DISABLE_TRACING: "1", LANGSMITH_TRACING: "false" };

/** Installs the real clients in `downloads`, once, and gives the commands that start an agent on them. */
export function installClients(downloads: string): { python: string[]; node: string[] } {
  const dir = join(downloads, "clients");
  cpSync(packagePath("bench/replay/clients"), dir, { recursive: true });
  const run = (program: string, ...args: string[]): unknown =>
    execFileSync(program, args, { cwd: dir, stdio: ["ignore", "ignore", "inherit"] });
  const python = join(dir, "venv/bin/python");
  if (!existsSync(join(dir, "installed"))) {
    run("python3", "-m", "venv", "venv");
    run(python, "-m", "pip", "install", "-q", "-r", "requirements.txt");
    run("npm", "install", "--ignore-scripts");
    writeFileSync(join(dir, "installed"), "");
  }
  return { python: [python, join(dir, "agent.py")], node: [process.execPath, join(dir, "agent.mjs")] };
}

/** A project with recordings, in a scratch folder. The CLI sees only `env`, which names a model on loopback. */
export function recordedProject(agent: object, cases: object[], env: Record<string, string>) {
  const dir = scratchFolder();
  const config = { cases: "cases.jsonl", agent: { record: true, ...agent }, recordings: "recordings" };
  writeFileSync(join(dir, "tiergate.yml"), stringify(config));
  writeFileSync(join(dir, "cases.jsonl"), cases.map((each) => `${JSON.stringify(each)}\n`).join(""));
  const files = (): string[] =>
    readdirSync(join(dir, "recordings")).map((name) => join(dir, "recordings", name));
  return {
    dir,
    recordings: (): string =>
      files()
        .map((file) => readFileSync(file, "utf8"))
        .join(""),
    /** Runs a command line, and gives its JSON. */
    cli: (line: string, more: Record<string, string> = {}) =>
      new Promise<ReturnType<typeof JSON.parse>>((resolve, reject) => {
        const options = { cwd: dir, env: { PATH: process.env.PATH, ...NO_UPLOADS, ...env, ...more } };
        execFile(process.execPath, [CLI, ...line.split(" "), "--json"], options, (_, stdout, stderr) => {
          const result = JSON.parse(stdout || "{}");
          return result.cost ? resolve(result) : reject(new Error(`${line}: ${stderr}${stdout}`));
        });
      }),
  };
}
