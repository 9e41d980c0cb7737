/**
 * What a turn through `agent.keep_alive` costs. The agent answers at once, so all of the time counts as Tiergate's,
 * saving the traces included.
 *
 *   npx tsx bench/keep-alive.ts
 */
import { join } from "node:path";
import { stringify } from "yaml";
import { openAgent } from "../src/agent/agent.js";
import { parseCases } from "../src/cases/read.js";
import { parseConfig } from "../src/config/load.js";
import { createHost } from "../src/io/host.js";
import { scratchFolder } from "./data.js";
import { holds, median, quantile } from "./targets.js";

const [TRIALS, TURNS, MOST_MS] = [300, 10, 10];
const AGENT = `readline.createInterface({ input: process.stdin }).on("line", () =>
  console.log(JSON.stringify({ output: "A short answer. ".repeat(20), state: { orders: { 1: "open" } } })))`;

const dir = scratchFolder();
const file = join(dir, "tiergate.yml");
const turns = Array.from({ length: TURNS }, (_, turn) => `Question ${turn}`);
const [testCase] = await parseCases(JSON.stringify({ id: "talk", turns }), "cases.jsonl");

for (const record of [false, true]) {
  const agent = { command: [process.execPath, "-e", AGENT], keep_alive: true, record };
  const project = { file, dir, config: parseConfig(stringify({ cases: "cases.jsonl", agent }), file) };
  const opened = await openAgent(project, createHost({ env: {} }), { saveTo: join(dir, "traces.jsonl") });
  // The first trial starts the process.
  await opened.run(testCase, 0);
  const times: number[] = [];
  for (let trial = 1; trial <= TRIALS; trial++) {
    const started = performance.now();
    const { crash } = await opened.run(testCase, trial);
    if (crash) throw new Error(crash);
    times.push((performance.now() - started) / TURNS);
  }
  await opened.close();
  const [usual, slow] = [median(times), quantile(times, 0.95)];
  const figures = `${usual.toFixed(2)} ms, and ${slow.toFixed(2)} ms at the 95th percentile`;
  holds(`a turn ${record ? "with" : "without"} record: ${figures} (at most ${MOST_MS})`, slow <= MOST_MS);
}
