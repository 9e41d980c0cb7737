/** Whether the first cause is the true one, whether noise is called a cause, and what causes cost. */
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadProject } from "../src/config/load.js";
import type { Cause } from "../src/domain/result.js";
import { gate } from "../src/gate/gate.js";
import { pin, type Run, run } from "../src/index.js";
import { createHost } from "../src/io/host.js";
import { runCauses } from "../src/run/causes.js";
import { gateInput, prepareRun } from "../src/run/context.js";
import { gather } from "../src/run/gather.js";
import { withSetup } from "../src/run/setup.js";
import { readRunFolder } from "../src/store/run-folder.js";
import { FAULTS, type FaultName, noisyShop, withoutFaults } from "../test/support/noisy-shop.js";
import { CLI, dataFolder, scratchFolder } from "./data.js";
import { race } from "./speed/measure.js";
import { writeProject } from "./speed/workload.js";
import { atLeast, atMost, holds } from "./targets.js";

const scratch = scratchFolder();
const BASELINES = { "today's": "tiergate.baseline.jsonl", "the first release's": "old.jsonl" };

function writeOldBaseline(cwd: string): void {
  writeFileSync(
    join(cwd, "old.jsonl"),
    withoutFaults(readFileSync(join(cwd, "tiergate.baseline.jsonl"), "utf8")),
  );
}

async function pinnedShop(size: number, seed: number) {
  const cwd = join(scratch, "shop");
  const shop = noisyShop(size, seed);
  mkdirSync(cwd, { recursive: true });
  for (const [name, text] of Object.entries(shop.files)) writeFileSync(join(cwd, name), text);
  // Only a pin with recordings quotes recorded traces, as a baseline of format version 1 does.
  appendFileSync(join(cwd, "tiergate.yml"), "recordings: kept\n");
  await pin({ cwd, acceptDrop: true });
  writeOldBaseline(cwd);
  const evaluate = (traces: string, baseline: string): Promise<Run> => {
    writeFileSync(join(cwd, "now.jsonl"), traces);
    return run({ cwd, stage: "push", traces: "now.jsonl", baseline });
  };
  return { rerun: shop.rerun, evaluate };
}

const share = (found: boolean[]): number => found.filter(Boolean).length / found.length;

/** The first cause is the planted fault if it has most of those cases, and names the tool or the text. */
function isPlanted(cause: Cause | undefined, fault: FaultName, planted: string[]): boolean {
  const [name = ""] = /`[^`]+`|crash/.exec(FAULTS[fault].words) ?? [];
  const held = planted.filter((id) => cause?.cases.includes(id)).length;
  return cause?.summary.includes(name) === true && held >= 0.7 * planted.length;
}

async function planting(size: number, faulty: number, seeds: number): Promise<void> {
  const trials: { baseline: string; isFirst: boolean; isExact: boolean }[] = [];
  const unchanged: Run[] = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const { rerun, evaluate } = await pinnedShop(size, seed);
    for (const baseline of Object.values(BASELINES)) {
      for (const fault of Object.keys(FAULTS) as FaultName[]) {
        const { traces, planted } = rerun(fault, faulty / size);
        const [first] = (await evaluate(traces, baseline)).causes;
        const isExact = first?.summary.includes(FAULTS[fault].words) === true;
        trials.push({ baseline, isFirst: isPlanted(first, fault, planted), isExact });
      }
      for (let again = 0; again < 3; again++) unchanged.push(await evaluate(rerun().traces, baseline));
    }
  }
  for (const [name, file] of Object.entries(BASELINES)) {
    const own = trials.filter(({ baseline }) => baseline === file);
    const what = `a fault in ${faulty} of ${size} cases, ${name} baseline, ${own.length} runs`;
    atLeast(`${what}: it is the first cause`, share(own.map(({ isFirst }) => isFirst)), 0.95);
    atLeast(`${what}: it is named exactly`, share(own.map(({ isExact }) => isExact)), 0.85);
  }
  const unblocked = unchanged.filter(({ verdict }) => verdict !== "block");
  const what = `${unblocked.length} unchanged runs of ${size} cases that do not block, with a cause`;
  atMost(what, share(unblocked.map(({ causes }) => causes.length > 0)), 0.05);
}

async function airline(data: string): Promise<void> {
  const cwd = join(scratch, "airline");
  mkdirSync(cwd);
  const options = { cwd, config: join(data, "tiergate.yml"), baseline: "tiergate.baseline.jsonl" };
  const file = (name: string): string => join(data, "traces", `${name}.jsonl`);
  const trials = [0, 1, 2, 3].map((trial) => file(`gpt-4o.trial-${trial}`));
  let named = 0;
  for (const left of trials) {
    await pin({ ...options, traces: trials.filter((each) => each !== left) });
    named += (await run({ ...options, stage: "push", traces: left })).causes.length;
  }
  holds(`each trial of gpt-4o against the other three: ${named} causes`, named === 0);

  await pin({ ...options, traces: trials, recordings: "kept" });
  writeOldBaseline(cwd);
  for (const [name, baseline] of Object.entries(BASELINES)) {
    const { causes } = await run({ ...options, baseline, stage: "push", traces: file("gpt-4o-mini") });
    const first = causes[0]?.summary ?? "none";
    holds(`gpt-4o-mini, ${name} baseline: ${first}`, /unexpected calls|should not/.test(first));
  }
  const { decisions, transcripts } = await readRunFolder(join(cwd, ".tiergate/run"));
  const rejected = decisions.filter(({ decision }) => decision === "reject");
  const marks = rejected.map(({ case_id, signals }) => {
    const { steps = [] } = transcripts.find((each) => each.case_id === case_id) ?? {};
    const faults = signals.flatMap(({ critical, faults = [] }) => (critical ? faults : []));
    const inCalls = faults.filter(({ kind, tool }) => tool && kind !== "missing_call");
    return inCalls.map(({ step = -1, call = -1, tool }) => steps[step]?.calls[call]?.name === tool);
  });
  const withStep = marks.filter(({ length }) => length > 0);
  holds(
    `of ${rejected.length} rejected conversations, ${withStep.length} have a faulty call, and each is pointed at; the others only left something out`,
    withStep.length > 0 && withStep.flat().every(Boolean),
  );
}

/** Causes are timed on their first call, as a run meets them, against the whole process. */
async function speed(data: string): Promise<void> {
  const cwd = writeProject(data, join(scratch, "speed"), 10_000);
  await pin({ cwd });
  const seconds = await withSetup(
    await loadProject(undefined, cwd),
    createHost({ cwd }),
    undefined,
    async (setup) => {
      const { context, gathered } = await gather(await prepareRun(setup, { stage: "push" }));
      const assessment = gate(gateInput(context, gathered.looks));
      const transcripts = await gathered.transcripts(200);
      const started = performance.now();
      runCauses(context, gathered, assessment, transcripts);
      return (performance.now() - started) / 1000;
    },
  );
  const { push } = await race(3, { push: { cwd, line: [process.execPath, CLI, "run", "--stage", "push"] } });
  const what = `causes take ${(1000 * seconds).toFixed(0)} ms of ${push.seconds.toFixed(2)} s, push on 10,000 traces`;
  atMost(what, seconds / (push.seconds - seconds), 0.1);
}

await planting(50, 15, 20);
await planting(1300, 300, 2);
const data = dataFolder("airline");
await airline(data);
await speed(data);
