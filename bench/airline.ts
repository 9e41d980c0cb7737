/** The whole gate, through the bundled CLI, on the public airline traces with their own config. */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { DecidedTrace } from "../src/domain/decision.js";
import type { RunResult } from "../src/domain/run.js";
import { CLI, dataFolder, scratchFolder } from "./data.js";
import { holds } from "./targets.js";

const data = dataFolder("airline");
const scratch = scratchFolder();
const tracesOf = (name: string): string => join(data, "traces", `${name}.jsonl`);
const TRIALS = [0, 1, 2, 3].map((trial) => `gpt-4o.trial-${trial}`);

function tiergate(...args: string[]): RunResult {
  const line = [CLI, ...args, "--config", join(data, "tiergate.yml"), "--json"];
  return JSON.parse(spawnSync(process.execPath, line, { cwd: scratch, encoding: "utf8" }).stdout);
}

function linesOf<T>(file: string): T[] {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const run = (stage: string, baseline: string, files: string[], ...more: string[]): RunResult =>
  tiergate("run", "--stage", stage, "--baseline", baseline, "--traces", ...files, ...more);
const inRun = (out: string, name: string): string => join(scratch, out, name);

tiergate("pin", "--baseline", "all", "--traces", ...TRIALS.map(tracesOf));

// The rules get copies with no outcome, so they cannot have read it.
let [agreed, total, letThrough] = [0, 0, 0];
for (const file of readdirSync(join(data, "traces"))) {
  const traces = linesOf<{ case_id: string; outcome: boolean }>(join(data, "traces", file));
  writeFileSync(
    join(scratch, "blind.jsonl"),
    traces.map((trace) => JSON.stringify({ ...trace, outcome: undefined })).join("\n"),
  );
  run("push", "all", ["blind.jsonl"], "--out", "blind");
  for (const { case_id, decision } of linesOf<DecidedTrace>(inRun("blind", "decisions.jsonl"))) {
    const outcome = traces.find((trace) => String(trace.case_id) === case_id)?.outcome;
    total++;
    if ((decision !== "reject") === outcome) agreed++;
    else if (!outcome) letThrough++;
  }
}
holds(
  `the rules agree with the outcome on ${agreed} of ${total} traces (at least 396), and let ${letThrough} failures through`,
  agreed >= 396,
);

const verdicts = TRIALS.flatMap((base) => {
  tiergate("pin", "--baseline", base, "--traces", tracesOf(base));
  return TRIALS.filter((other) => other !== base).map((other) => run("push", base, [tracesOf(other)]));
});
const red = verdicts.filter(({ exit_code }) => exit_code !== 0).length;
holds(`${red} of ${verdicts.length} ordered pairs of one agent's trials are red (none)`, red === 0);

for (const [name, blocks] of [
  ["gpt-4o-mini", true],
  ["gpt-3.5-turbo", true],
  ["gpt-4o-2025", false],
  ["claude-3.5-sonnet", false],
] as const) {
  const { verdict, reasons, exit_code } = run("push", "all", [tracesOf(name)], "--out", name);
  holds(`${name}: ${verdict}, ${reasons[0]}`, exit_code === (blocks ? 1 : 0));
}

const whole = run("release", "all", TRIALS.map(tracesOf), "--out", "whole");
const passK = whole.pass_k.map((share) => share.toFixed(3)).join(", ");
holds(`pass^1 to pass^4 are ${passK}, as published`, passK === "0.420, 0.273, 0.220, 0.200");

for (const [stage, names] of [
  ["release", TRIALS],
  ["push", ["gpt-4o-mini"]],
] as const) {
  const files = names.map(tracesOf);
  const one = run(stage, "all", files, "--out", "one");
  for (const shard of [1, 2, 3, 4])
    run(stage, "all", files, "--shard", `${shard}/4`, "--out", `${stage}/${shard}`);
  const merged = tiergate("merge", stage, "--baseline", "all", "--out", "merged");
  const [ofOne, ofMerged] = ["one", "merged"].map((out) =>
    readFileSync(inRun(out, "decisions.jsonl"), "utf8"),
  );
  const same =
    ofOne === ofMerged && merged.verdict === one.verdict && merged.reasons.join() === one.reasons.join();
  holds(`four shards at ${stage} give one run's decisions and verdict (${merged.verdict})`, same);
}

if (process.argv.includes("--comment"))
  console.log(`\n${readFileSync(inRun("gpt-4o-mini", "comment.md"), "utf8")}`);
