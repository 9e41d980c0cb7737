// Gates both versions of the agent, and fails unless the first passes and the second is blocked.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { startStandIn } from "./judge.js";

const HERE = dirname(fileURLToPath(import.meta.url));
const CLI = resolve(HERE, "../..", process.env.TIERGATE_DIST ?? "dist", "cli.js");
const STAND_IN = "scripted-stand-in-not-a-model";
const EXIT_CODES = { pass: 0, block: 1 };
const VERSIONS = [
  { name: "v1", config: "tiergate.yml", expected: "pass", about: "unchanged since the baseline" },
  {
    name: "v2",
    config: "tiergate.v2.yml",
    expected: "block",
    about: "a wrong argument, an invented fact and a detour",
  },
];

const { values: flags } = parseArgs({
  options: { "stand-in": { type: "boolean" }, pin: { type: "boolean" } },
});
const say = (text) => console.log(`\n▶ ${text}\n`);

async function tiergate({ dir, env }, command, config, ...args) {
  const argv = [CLI, command, "--config", relative(".", join(dir, config)), ...args];
  const [code] = await once(spawn(process.execPath, argv, { env, stdio: "inherit" }), "exit");
  return code;
}

async function withStandIn() {
  const judge = await startStandIn();
  say("The judge is a scripted stand-in on this machine, not a model. Set OPENAI_API_KEY to use a real one.");
  return {
    dir: HERE,
    env: { ...process.env, OPENAI_BASE_URL: judge.url },
    pin: flags.pin,
    close: judge.close,
  };
}

/** A stand-in's scores cannot be compared with a model's, so a copy of the example gets a baseline of its own. */
function withModel() {
  const model = process.env.OPENAI_MODEL || "gpt-4o-mini";
  const { origin, pathname } = new URL(process.env.OPENAI_BASE_URL || "https://api.openai.com/v1");
  const dir = mkdtempSync(join(tmpdir(), "tiergate-weather-"));
  const isSource = (file) => ![".tiergate", "tiergate.baseline.jsonl"].includes(basename(file));
  cpSync(HERE, dir, { recursive: true, filter: isSource });
  for (const { config } of VERSIONS) {
    const text = readFileSync(join(dir, config), "utf8");
    writeFileSync(
      join(dir, config),
      text.replace(STAND_IN, () => JSON.stringify(model)),
    );
  }
  say(`OPENAI_API_KEY is set, so the judge is ${model} at ${origin}${pathname}.
  It gets about 50 requests of about 1,000 tokens each. The files go to ${dir}.
  To spend nothing, press Ctrl-C and run this again with --stand-in.`);
  return { dir, env: process.env, pin: true };
}

async function gate(setup, { name, config, expected, about }) {
  const out = relative(".", join(setup.dir, ".tiergate", name));
  say(`Agent ${name}: ${about}.`);
  rmSync(out, { recursive: true, force: true });
  const code = await tiergate(setup, "run", config, "--stage", "pr", "--out", out);
  if (code !== EXIT_CODES[expected]) throw new Error(`The run on ${name} exited with ${code}.`);
  const { verdict } = JSON.parse(readFileSync(join(out, "result.json"), "utf8"));
  if (verdict !== expected) throw new Error(`The verdict on ${name} is "${verdict}", not "${expected}".`);
  return out;
}

const setup =
  process.env.OPENAI_API_KEY && !flags["stand-in"] && !flags.pin ? withModel() : await withStandIn();
try {
  if (setup.pin) {
    say("Pinning the baseline on agent v1.");
    if ((await tiergate(setup, "pin", "tiergate.yml")) !== 0) throw new Error("No baseline was pinned.");
  }
  await gate(setup, VERSIONS[0]);
  const out = await gate(setup, VERSIONS[1]);
  say(`Version 1 passed, and version 2 was blocked. Its comment.md and report.html are in ${out}.`);
} catch (error) {
  console.error(`\nThe demo failed: ${error.message}`);
  process.exitCode = 1;
} finally {
  setup.close?.();
}
