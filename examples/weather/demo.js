// Gates a refactoring of the agent and a worse version. With the stand-ins, it fails unless the first passes with no
// model call and the second is blocked.
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { startStandIn } from "./stand-in.js";

const HERE = dirname(fileURLToPath(import.meta.url));
const CLI = resolve(HERE, "../..", process.env.TIERGATE_DIST ?? "dist", "cli.js");
const STAND_IN = "scripted-stand-in-not-a-model";
const CONFIGS = ["tiergate.yml", "tiergate.refactored.yml", "tiergate.v2.yml"];

const { values: flags } = parseArgs({
  options: { "stand-in": { type: "boolean" }, pin: { type: "boolean" } },
});
const say = (text) => console.log(`\n▶ ${text}\n`);

/** The folder that holds the `openai` package, which is installed here if need be. */
function installedPackages() {
  try {
    return dirname(dirname(createRequire(import.meta.url).resolve("openai")));
  } catch {
    say(`The agent needs the openai package, so npm installs it in ${relative(".", HERE) || "this folder"}.`);
    execSync("npm install --ignore-scripts", { cwd: HERE, stdio: "inherit" });
    return join(HERE, "node_modules");
  }
}

async function tiergate({ dir, env }, command, config, ...args) {
  const argv = [CLI, command, "--config", relative(".", join(dir, config)), ...args];
  const [code] = await once(spawn(process.execPath, argv, { env, stdio: "inherit" }), "exit");
  return code;
}

async function withStandIn() {
  const { url, close } = await startStandIn();
  say(`The agent's model and the judge are each a scripted stand-in on this machine, not a model.
  Set OPENAI_API_KEY to use a real one.`);
  const env = { ...process.env, OPENAI_BASE_URL: url, OPENAI_API_KEY: "none", OPENAI_MODEL: "" };
  return { dir: HERE, env, pin: flags.pin, isScripted: true, close };
}

/** A script's answers cannot be compared with a model's, so a copy of the example gets a baseline of its own. */
function withModel(packages) {
  const model = process.env.OPENAI_MODEL || "gpt-4o-mini";
  const { origin, pathname } = new URL(process.env.OPENAI_BASE_URL || "https://api.openai.com/v1");
  const dir = mkdtempSync(join(tmpdir(), "tiergate-weather-"));
  const leftOut = [".tiergate", "tiergate.baseline.jsonl", "tiergate.recordings", "node_modules"];
  cpSync(HERE, dir, { recursive: true, filter: (file) => !leftOut.includes(basename(file)) });
  symlinkSync(packages, join(dir, "node_modules"), "junction");
  for (const config of CONFIGS) {
    const text = readFileSync(join(dir, config), "utf8");
    writeFileSync(
      join(dir, config),
      text.replace(STAND_IN, () => JSON.stringify(model)),
    );
  }
  say(`OPENAI_API_KEY is set, so the agent's model and the judge are ${model} at ${origin}${pathname}.
  It gets about 500 requests of up to about 1,000 tokens each. The files go to ${dir}.
  To spend nothing, press Ctrl-C and run this again with --stand-in.`);
  return { dir, env: { ...process.env, OPENAI_MODEL: model }, pin: true };
}

async function gate(setup, name) {
  const out = relative(".", join(setup.dir, ".tiergate", name));
  rmSync(out, { recursive: true, force: true });
  const code = await tiergate(setup, "run", `tiergate.${name}.yml`, "--stage", "pr", "--out", out);
  if (code !== 0 && code !== 1) throw new Error(`The run on the ${name} agent exited with ${code}.`);
  const { verdict, cost } = JSON.parse(readFileSync(join(out, "result.json"), "utf8"));
  return { out, verdict, calls: cost.agent.requests + cost.L2.requests };
}

let setup;
try {
  const packages = installedPackages();
  const isReal = process.env.OPENAI_API_KEY && !flags["stand-in"] && !flags.pin;
  setup = isReal ? withModel(packages) : await withStandIn();
  if (setup.pin) {
    say("Pinning the baseline on version 1.");
    if ((await tiergate(setup, "pin", "tiergate.yml")) !== 0) throw new Error("No baseline was pinned.");
  }
  say("A refactoring: other code, which asks the model the same things.");
  const same = await gate(setup, "refactored");
  say("Version 2: new prompts, which lead to a wrong argument, an invented fact and a detour.");
  const worse = await gate(setup, "v2");
  const found = `The refactoring's verdict is "${same.verdict}", after ${same.calls} model calls. Version 2's is "${worse.verdict}".`;
  // A real model may cope with version 2's prompts.
  if (setup.isScripted && !(same.verdict === "pass" && same.calls === 0 && worse.verdict === "block"))
    throw new Error(found);
  say(`${found}\n  Its comment.md and report.html are in ${worse.out}.`);
} catch (error) {
  console.error(`\nThe demo failed: ${error.message}`);
  process.exitCode = 1;
} finally {
  setup?.close?.();
}
