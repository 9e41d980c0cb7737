/** `usual_actions` and `unsourced_facts` on the public airline traces, with no expectations and no outcomes. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { pin, type RunResult, run } from "../src/index.js";
import { dataFolder, scratchFolder } from "./data.js";
import { linesOf } from "./speed/workload.js";
import { holds } from "./targets.js";

type Fields = Record<string, unknown>;

const data = dataFolder("airline");
const cwd = scratchFolder();
const config = join(cwd, "tiergate.yml");
const TRIALS = [0, 1, 2, 3].map((trial) => `gpt-4o.trial-${trial}`);

function write(name: string, records: Fields[]): string {
  writeFileSync(join(cwd, name), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return join(cwd, name);
}

const { verify, tools, ...settings } = parse(readFileSync(join(data, "tiergate.yml"), "utf8"));
writeFileSync(config, stringify({ ...settings, tools: join(data, tools) }));
write(
  settings.cases,
  linesOf(join(data, settings.cases)).map(({ expect, ...rest }) => rest),
);

type Edit = (messages: Fields[], at: number) => Fields[];
const asItIs: Edit = (messages) => messages;
const withoutPrompt: Edit = (messages) => messages.filter(({ role }) => role !== "system");
const inventing: Edit = (messages, at) =>
  at % 8 === 0 ? messages : [...messages, { role: "assistant", content: "I have also added a $250 credit." }];

function tracesOf(names: string[], edit: Edit): Fields[] {
  return names.flatMap((name, trial) =>
    linesOf(join(data, "traces", `${name}.jsonl`)).map(({ outcome, messages, ...rest }, at) => ({
      ...rest,
      trial,
      messages: messages && edit(messages as Fields[], at),
    })),
  );
}

const pinOf = (names: string[], edit = asItIs): Promise<unknown> =>
  pin({ config, traces: [write("pinned.jsonl", tracesOf(names, edit))] });
const push = (name: string, edit = asItIs): Promise<RunResult> =>
  run({ config, stage: "push", traces: [write("now.jsonl", tracesOf([name], edit))], out: join(cwd, "run") });

function figures({ verdict, metrics }: RunResult): string {
  const tested = metrics.filter(({ name }) => name === "usual_actions" || name === "unsourced_facts");
  return [
    verdict,
    ...tested.map(({ name, comparison }) => `${name} p = ${comparison?.p?.toPrecision(2)}`),
  ].join(", ");
}

/** The older models also call tools with invalid arguments, which blocks by itself. */
const blocksOnBehaviour = ({ metrics }: RunResult): boolean =>
  metrics.some(({ name, comparison }) => /^(usual|unsourced)_/.test(name) && comparison?.reading === "worse");

for (const [shape, edit] of Object.entries({
  "as recorded": asItIs,
  "with no system prompt": withoutPrompt,
})) {
  console.log(`The traces ${shape}:`);
  await pinOf(TRIALS, edit);
  for (const name of ["gpt-4o-mini", "gpt-3.5-turbo"]) {
    const result = await push(name, edit);
    holds(`${name}: ${figures(result)}`, result.verdict === "block" && blocksOnBehaviour(result));
  }
  for (const name of ["gpt-4o-2025", "claude-3.5-sonnet"]) {
    const result = await push(name, edit);
    holds(`${name}: ${figures(result)}`, result.exit_code === 0);
  }
  const invented = await push("gpt-4o-2025", (messages, at) => inventing(edit(messages, at), at));
  holds(`an invented credit in 43 of 50: ${figures(invented)}`, blocksOnBehaviour(invented));

  const own: RunResult[] = [];
  for (const name of TRIALS) {
    await pinOf(
      TRIALS.filter((other) => other !== name),
      edit,
    );
    own.push(await push(name, edit));
  }
  holds(`gpt-4o against its other trials: ${own.map(figures).join("; ")}`, !own.some(blocksOnBehaviour));
}
