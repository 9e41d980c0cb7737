// Pins the agent, and gates four changes to it. Each step runs the real CLI in a copy of the agent.
// With the stand-in, it exits with 1 unless each change gets the verdict that demo-changes.js expects.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { CHANGES } from "./demo-changes.js";
import { startStandIn } from "./stand-in.js";

const HERE = dirname(fileURLToPath(import.meta.url));
const CLI = resolve(HERE, "../..", process.env.TIERGATE_DIST ?? "dist", "cli.js");
const COPIES = join(HERE, ".tiergate", "demo");
const PINNED = join(COPIES, "pinned");
const FILES = [
  "agent.js",
  "chat.js",
  "prompts.js",
  "tools.js",
  "tools.json",
  "world.js",
  "cases.jsonl",
  "package.json",
];

/** Runs a command in `dir`, saves all that it said there, and prints the paragraphs that `shown` picks. */
async function tiergate(command, dir, env, shown) {
  const child = spawn(process.execPath, [CLI, command], { cwd: dir, env, stdio: ["ignore", "pipe", "pipe"] });
  const [output, errors, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  writeFileSync(join(dir, "output.txt"), output);
  const hasVerdict = code === 0 || (command === "run" && code === 1 && output !== "");
  if (!hasVerdict) throw new Error(`\`${command}\` exited with ${code}.\n${output}${errors}`);
  const paragraphs = output.trim().split("\n\n");
  const picked = shown.flatMap((start) => paragraphs.find((each) => start.test(each)) ?? []);
  console.log(picked.join("\n").replace(/^/gm, "  │ "));
}

async function pin(env) {
  console.log("\n▶ Pin a baseline. Tiergate plants faults in copies of it, to learn what the checks catch.");
  rmSync(COPIES, { recursive: true, force: true });
  mkdirSync(PINNED, { recursive: true });
  for (const file of FILES) copyFileSync(join(HERE, file), join(PINNED, file));
  copyFileSync(join(HERE, "demo.yml"), join(PINNED, "tiergate.yml"));
  await tiergate("pin", PINNED, env, [/^What the checks catch/]);
}

function apply({ file, replacement, from, to }, dir) {
  if (replacement) return copyFileSync(join(HERE, replacement), join(dir, file));
  const before = readFileSync(join(dir, file), "utf8");
  if (!before.includes(from)) throw new Error(`${file} no longer has "${from}", which the demo replaces.`);
  writeFileSync(join(dir, file), before.replace(from, to));
  console.log(`  In ${file}, "${from}" becomes "${to}"`);
}

async function gate(change, env) {
  console.log(`\n▶ ${change.title}`);
  const dir = join(COPIES, change.name);
  cpSync(PINNED, dir, { recursive: true });
  apply(change, dir);
  await tiergate("run", dir, env, change.shown);
  const { verdict, cost } = JSON.parse(readFileSync(join(dir, ".tiergate", "run", "result.json"), "utf8"));
  console.log(`  That took ${cost.agent.requests} model calls.`);
  return { verdict, calls: cost.agent.requests };
}

function check({ name, expected }, { verdict, calls }) {
  if (verdict !== expected.verdict)
    throw new Error(`"${name}" got the verdict ${verdict}, and not ${expected.verdict}.`);
  if (expected.isFree && calls > 0) throw new Error(`"${name}" took ${calls} model calls, and not none.`);
}

/** A key in the environment is neither used nor passed on. */
async function scriptedModel() {
  const { url, close } = await startStandIn();
  const env = { OPENAI_BASE_URL: url, OPENAI_API_KEY: "none", OPENAI_MODEL: "" };
  return { description: "a script on this machine, so nothing is sent or spent", env, close };
}

function realModel(name) {
  const { origin, pathname } = new URL(process.env.OPENAI_BASE_URL || "https://api.openai.com/v1");
  return { description: `${name} at ${origin}${pathname}`, env: { OPENAI_MODEL: name } };
}

let model;
try {
  const { values: flags } = parseArgs({ options: { model: { type: "string" } } });
  model = flags.model ? realModel(flags.model) : await scriptedModel();
  const env = { ...process.env, ...model.env, NO_COLOR: "1", FORCE_COLOR: undefined };
  console.log("Tiergate gates a weather and calendar agent, with no labels and no judge.");
  console.log(`The agent's model is ${model.description}.`);
  console.log("The lines after │ are from Tiergate's output.");
  await pin(env);
  for (const change of CHANGES) {
    const found = await gate(change, env);
    // A real model may cope with a change.
    if (!flags.model) check(change, found);
  }
  console.log(`\nEach step has a folder in ${relative(".", COPIES)}, with the whole output in output.txt.`);
  console.log("The pull request comment and report.html are in its .tiergate/run.");
} catch (error) {
  console.error(`\nThe demo failed: ${error.message}`);
  process.exitCode = 1;
} finally {
  model?.close?.();
}
