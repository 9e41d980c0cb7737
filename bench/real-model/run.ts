/**
 * Judges the weather example with a small real model behind llama.cpp: pins version 1, then gates both versions.
 * Needs micromamba and python3, and downloads about 0.5 GB once. It takes N cases of each scenario.
 *
 *   npx tsx bench/real-model/run.ts [--cases N] [--model SMOLLM2_MODEL] [--downloads DIR]
 */
import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { parse, stringify } from "yaml";
import { startStandIn } from "../../examples/weather/stand-in.js";
import { loadProject, type Project } from "../../src/config/load.js";
import { loadRubric } from "../../src/config/rubric.js";
import type { RunRecord } from "../../src/domain/run.js";
import { createHost } from "../../src/io/host.js";
import { executePin } from "../../src/shell/pin.js";
import { executeRun } from "../../src/shell/run.js";
import { readJudgeReply } from "../../src/tiers/judge/ask.js";
import { copyExample, PINNED } from "../../test/support/example.js";
import { scratchFolder } from "../data.js";
import { holds } from "../targets.js";
import { startRelay } from "./relay.js";
import { startServer } from "./server.js";

const { values: flags } = parseArgs({
  options: {
    cases: { type: "string", default: "1" },
    model: { type: "string", default: "HuggingFaceTB/SmolLM2-135M-Instruct" },
    downloads: { type: "string", default: join(homedir(), ".cache/tiergate-real-model") },
  },
});

/** A copy of the example with the first cases of each scenario. */
function smallExample(casesAScenario: number): string {
  const dir = copyExample(scratchFolder(), PINNED);
  const lines = readFileSync(join(dir, "cases.jsonl"), "utf8").trim().split("\n");
  const scenarios = lines.map((line) => JSON.parse(line).scenario);
  const kept = lines.filter(
    (_, at) => scenarios.slice(0, at).filter((other) => other === scenarios[at]).length < casesAScenario,
  );
  writeFileSync(join(dir, "cases.jsonl"), kept.join("\n"));
  return dir;
}

function withJudge(dir: string, config: string, url: string): Promise<Project> {
  const file = join(dir, config);
  const judge = { model: flags.model, base_url: url, concurrency: 1, timeout: 300, max_output_tokens: 800 };
  writeFileSync(file, stringify({ ...parse(readFileSync(file, "utf8")), judge }));
  return loadProject(file, dir);
}

function describe(version: string, { result, decisions }: RunRecord): void {
  console.log(`${version}: ${result.verdict}, ${JSON.stringify(result.counts)}`);
  for (const { case_id, decision, reason } of decisions) console.log(`  ${case_id}: ${decision}, ${reason}`);
  for (const said of [...result.reasons, ...result.warnings, ...result.notes]) console.log(`  ${said}`);
}

const relay = await startRelay(await startServer(flags.downloads, flags.model));
const dir = smallExample(Number(flags.cases));
// The agent keeps its stand-in model.
const env = { PATH: process.env.PATH, OPENAI_BASE_URL: (await startStandIn()).url };
const host = createHost({ cwd: dir, env });
const versions = {
  v1: await withJudge(dir, "tiergate.yml", relay.url),
  v2: await withJudge(dir, "tiergate.v2.yml", relay.url),
};

console.log(`Pinning version 1, judged by ${flags.model}.`);
const pinned = await executePin(versions.v1, { trials: 1 }, host);
for (const warning of pinned.warnings) console.log(`  ${warning}`);
const records: RunRecord[] = [];
for (const [version, project] of Object.entries(versions)) {
  const record = await executeRun(project, { stage: "pr", trials: 1, out: version }, host);
  describe(version, record);
  records.push(record);
}

const names = (await loadRubric(versions.v1)).dimensions.map(({ name }) => name);
const valid = relay.outcomes.filter(
  (each) => each.kind === "completion" && "reply" in readJudgeReply(each.text, names),
);
const traces = records.flatMap(({ decisions }) => decisions);
const scores = traces.flatMap(({ signals }) => signals.flatMap(({ judgement }) => judgement ?? []));
console.log(`Valid replies: ${valid.length} of ${relay.outcomes.length}`);
console.log(
  `Quotes found in the two runs: ${scores.filter((score) => score.quote_found).length} of ${scores.length}`,
);
console.log(`Some quotes: ${JSON.stringify([...new Set(scores.map(({ quote }) => quote))].slice(0, 8))}`);
const unfounded = traces.filter(
  ({ decision, signals }) =>
    decision === "pass" && signals.some(({ judgement }) => judgement?.quote_found === false),
);
holds(`traces passed on a quote that was not found: ${unfounded.length} (none)`, unfounded.length === 0);
holds(
  `the unchanged version: ${records[0]?.result.verdict} (no block)`,
  records[0]?.result.verdict !== "block",
);
process.exit();
