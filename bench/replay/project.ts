import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { packagePath } from "../../src/io/host.js";
import { CLI, scratchFolder } from "../data.js";

/** Without these, clients upload their own traces, download prices, or ask a cloud's machine for a key. */
const STAY_LOCAL = {
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  AWS_EC2_METADATA_DISABLED: "true",
};

/** Installs the real clients in `downloads`, once, and gives the commands that start an agent on them. */
export function installClients(downloads: string): { python: string[]; node: string[] } {
  const dir = join(downloads, "clients");
  cpSync(packagePath("bench/replay/clients"), dir, { recursive: true });
  const run = (program: string, ...args: string[]): unknown =>
    execFileSync(program, args, { cwd: dir, stdio: ["ignore", "ignore", "inherit"] });
  const python = join(dir, "venv/bin/python");
  const installed = join(dir, "installed");
  const wanted = ["requirements.txt", "package.json"].map((name) => readFileSync(join(dir, name))).join("");
  if (!existsSync(installed) || readFileSync(installed, "utf8") !== wanted) {
    run("python3", "-m", "venv", "venv");
    run(python, "-m", "pip", "install", "-q", "-r", "requirements.txt");
    run("npm", "install", "--ignore-scripts");
    writeFileSync(installed, wanted);
  }
  return { python: [python, join(dir, "agent.py")], node: [process.execPath, join(dir, "agent.mjs")] };
}

/** A project with recordings, in a scratch folder. The CLI sees no variable but those in `env`. */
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
    cli: (line: string, more: Record<string, string> = {}, cwd = dir) =>
      new Promise<ReturnType<typeof JSON.parse>>((resolve, reject) => {
        const options = { cwd, env: { PATH: process.env.PATH, ...STAY_LOCAL, ...env, ...more } };
        execFile(process.execPath, [CLI, ...line.split(" "), "--json"], options, (_, stdout, stderr) => {
          const result = JSON.parse(stdout || "{}");
          return result.cost ? resolve(result) : reject(new Error(`${line}: ${stderr}${stdout}`));
        });
      }),
  };
}
