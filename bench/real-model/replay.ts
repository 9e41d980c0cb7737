/**
 * Records a real model's random replies behind llama.cpp, through the `openai` packages, and replays them.
 * It needs what run.ts needs.
 *
 *   npx tsx bench/real-model/replay.ts [--model SMOLLM2_MODEL] [--downloads DIR]
 */
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { installClients, recordedProject } from "../replay/project.js";
import { holds } from "../targets.js";
import { startServer } from "./server.js";

const { values: flags } = parseArgs({
  options: {
    model: { type: "string", default: "HuggingFaceTB/SmolLM2-135M-Instruct" },
    downloads: { type: "string", default: join(homedir(), ".cache/tiergate-real-model") },
  },
});

const TRIALS = 4;
const cases = ["Paris", "Oslo", "Lima"].map((id) => ({
  id,
  input: `What is the weather like in ${id} in May?`,
}));
const { node, python } = installClients(flags.downloads);
const origin = await startServer(flags.downloads, flags.model, [
  "--temp",
  "0.9",
  "--n-predict",
  "60",
  "--metrics",
]);

/** By the server's own count. */
async function tokensMade(): Promise<number> {
  const metrics = await (await fetch(`${origin}/metrics`)).text();
  return Number(/^llamacpp:tokens_predicted_total (\S+)/m.exec(metrics)?.[1]);
}

function answers(file: string): string[] {
  const traces = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return traces
    .map(({ case_id, trial, messages }) => `${case_id} ${trial}\t${messages.at(-1).content}`)
    .sort();
}

const AGENTS = {
  "Node, streamed": [...node, "openai_chat", "streamed", origin],
  Python: [...python, "openai_chat", origin],
};
for (const [name, command] of Object.entries(AGENTS)) {
  const { dir, cli, recordings } = recordedProject({ command, concurrency: 1 }, cases, {
    OPENAI_API_KEY: "sk-bench-0001",
  });
  const run = async (line: string): Promise<{ same: number; tokens: number }> => {
    const before = await tokensMade();
    await cli(line);
    const same = answers(join(dir, ".tiergate/run/traces.jsonl")).filter((each) => pinned.includes(each));
    return { same: same.length, tokens: (await tokensMade()) - before };
  };
  await cli(`pin --trials ${TRIALS}`);
  const pinned = answers(join(dir, ".tiergate/pin/traces.jsonl"));
  const distinct = new Set(pinned.map((each) => each.split("\t")[1])).size;
  console.log(
    `${name}: ${distinct} distinct answers in ${pinned.length} trials, ${recordings().length} bytes.`,
  );
  const [replayed, live] = [
    await run(`run --trials ${TRIALS}`),
    await run(`run --trials ${TRIALS} --no-replay`),
  ];
  holds(
    `replayed: ${replayed.same} answers as pinned, ${replayed.tokens} tokens made`,
    replayed.same === pinned.length && replayed.tokens === 0,
  );
  holds(
    `live: ${live.same} answers as pinned, ${live.tokens} tokens made`,
    live.same < pinned.length && live.tokens > 0,
  );
}
process.exit();
