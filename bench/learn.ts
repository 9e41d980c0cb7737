/** `checks.learn` on the public airline traces, with every `expect` removed from the cases. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { pin, run } from "../src/index.js";
import { dataFolder, scratchFolder } from "./data.js";
import { holds } from "./targets.js";

const data = dataFolder("airline");
const cwd = scratchFolder();
const tracesOf = (name: string): string => join(data, "traces", `${name}.jsonl`);
const TRIALS = [0, 1, 2, 3].map((trial) => `gpt-4o.trial-${trial}`);

const rewritten = (file: string, change: object): string =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => `${JSON.stringify({ ...JSON.parse(line), ...change })}\n`)
    .join("");

const config = parse(readFileSync(join(data, "tiergate.yml"), "utf8"));
const checks = { ...config.checks, learn: true };
writeFileSync(join(cwd, "tiergate.yml"), stringify({ ...config, tools: join(data, config.tools), checks }));
writeFileSync(join(cwd, config.cases), rewritten(join(data, config.cases), { expect: undefined }));

async function pinInOrder(names: string[]): Promise<void> {
  const traces = join(cwd, "pinned.jsonl");
  writeFileSync(traces, names.map((name, trial) => rewritten(tracesOf(name), { trial })).join(""));
  await pin({ config: join(cwd, "tiergate.yml"), traces: [traces] });
}

const push = (name: string) =>
  run({ config: join(cwd, "tiergate.yml"), stage: "push", traces: [tracesOf(name)], out: join(cwd, "run") });

await pinInOrder(TRIALS);
for (const [name, blocks] of [
  ["gpt-4o-mini", true],
  ["gpt-3.5-turbo", true],
  ["gpt-4o-2025", false],
] as const) {
  const { verdict, metrics, reasons } = await push(name);
  const p = metrics[0]?.comparison?.p?.toPrecision(2);
  holds(`${name}: ${verdict} (p = ${p}), ${reasons[0]}`, (verdict === "block") === blocks);
}

const longer = (orders: string[][]): string[][] =>
  orders.flatMap((order) => TRIALS.filter((name) => !order.includes(name)).map((name) => [...order, name]));
const singles = longer([[]]);
const verdicts: string[] = [];
for (const order of [singles, longer(singles), longer(longer(singles))].flat()) {
  await pinInOrder(order);
  for (const other of TRIALS.filter((name) => !order.includes(name)))
    verdicts.push((await push(other)).verdict);
}
const blocked = verdicts.filter((verdict) => verdict === "block").length;
const red = verdicts.filter((verdict) => verdict === "error").length + blocked;
holds(
  `gpt-4o against itself: ${blocked} of ${verdicts.length} splits block, ${red} are red (at most 3)`,
  red <= 3,
);
