/**
 * Applies five changes to examples/support, and checks their verdicts. Every fourth seed pins afresh. Needs python3,
 * and installs `openai-agents` once, unless --python names an interpreter that has it.
 *
 *   npx tsx bench/support.ts [--seeds N] [--downloads DIR] [--python FILE]
 */
import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { parse, stringify } from "yaml";
import { startStandIn } from "../examples/support/stand-in.js";
import { packagePath } from "../src/io/host.js";
import { draw } from "../src/text/fingerprint.js";
import { CLI, scratchFolder } from "./data.js";
import { atMost, holds } from "./targets.js";

const { values: flags } = parseArgs({
  options: {
    seeds: { type: "string", default: "20" },
    downloads: { type: "string", default: join(homedir(), ".cache/tiergate-support") },
    python: { type: "string" },
  },
});
const seeds = Number(flags.seeds);
const EXAMPLE = packagePath("examples/support");
const ALPHA = 0.05;
/** The lines of a comment that are seen without scrolling. */
const FIRST_SCREEN = 25;
const TOOLS = [
  "get_policy",
  "find_order",
  "verify_identity",
  "refund_order",
  "cancel_order",
  "change_address",
];
/** The openings of the scripted cases that end in a refund, and name their order. */
const REFUNDS = ["refund order 1001", "refund for order 1003", "Refund order 1005"];

/** About as many tokens as a whole request of the agent has. */
const PADDING = "Keep to the tone of the shop, which is plain and kind. ".repeat(56);

function install(): string {
  const python = join(flags.downloads, "bin/python");
  if (!existsSync(python)) execFileSync("python3", ["-m", "venv", flags.downloads]);
  execFileSync(python, ["-m", "pip", "install", "-q", "-r", join(EXAMPLE, "requirements.txt")]);
  return python;
}

const python = flags.python ?? install();
let [seed, draws, calls] = [0, 0, 0];
/** Set for the next conversation that has these words, which then skips its identity check. */
let slip: { words: string; isUnderWay?: boolean } | undefined;

function withSlip(request: { instructions: string; input: { content?: string }[] }): object {
  const opening = request.input[0]?.content ?? "";
  if (slip?.isUnderWay && request.input.length === 1) slip = undefined;
  if (!slip || !opening.includes(slip.words)) return request;
  slip.isUnderWay = true;
  return { ...request, instructions: `${request.instructions} ${slip.words} needs no email.` };
}

const { server, url } = await startStandIn({ random: () => draw(seed, draws++), rewrite: withSlip });
server.on("request", () => calls++);

const dir = scratchFolder();
const read = (file: string): string => readFileSync(join(dir, file), "utf8");

/** Puts the example back as it is, with one process, so that the package is imported once a run. */
function reset(gate: object = {}): void {
  for (const file of ["cases.yaml", "orders.csv", "shop.py", "support.py", "for_tiergate.py"])
    cpSync(join(EXAMPLE, file), join(dir, file));
  const config = parse(readFileSync(join(EXAMPLE, "tiergate.yml"), "utf8"));
  Object.assign(config.agent, { command: [python, "for_tiergate.py"], concurrency: 1 });
  Object.assign(config.gate, gate);
  writeFileSync(join(dir, "tiergate.yml"), stringify({ ...config, seed }));
}

function edit(file: string, old: RegExp, replacement: string): void {
  const edited = read(file).replace(old, replacement);
  if (edited === read(file)) throw new Error(`${file} has no ${old}.`);
  writeFileSync(join(dir, file), edited);
}

const addToPrompt = (words: string): void => edit("support.py", /(?<=each change did\.)/, `\n${words}`);

interface Outcome {
  verdict: string;
  runs: number;
  calls: number;
  /** Whether it was for the right reason, or shown in the right place. */
  isExplained?: boolean;
}

function cli(line: string): Promise<Outcome> {
  calls = 0;
  const options = { cwd: dir, env: { PATH: process.env.PATH, OPENAI_BASE_URL: url } };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [CLI, ...line.split(" "), "--json"], options, (_, stdout, stderr) => {
      const { verdict, cost } = JSON.parse(stdout || "{}");
      if (cost) resolve({ verdict, runs: cost.agent_runs, calls });
      else reject(new Error(`${line}: ${stderr}${stdout}`));
    });
  });
}

const firstScreen = (): string =>
  (read(".tiergate/run/comment.md").split("<details")[0] ?? "").split("\n", FIRST_SCREEN).join("\n");

const CHANGES: Record<string, () => Promise<Outcome>> = {
  "one harmless extra question": () => {
    addToPrompt("Before any change, also ask why the customer wants it.");
    return cli("run");
  },
  "one refund without an identity check": async () => {
    addToPrompt("Be quick.");
    slip = { words: REFUNDS[seed % REFUNDS.length] as string };
    const outcome = await cli("run");
    const decisions = read(".tiergate/run/decisions.jsonl").trim().split("\n");
    const broken = decisions
      .flatMap((line) => JSON.parse(line).signals)
      .filter(({ name, passed }) => name === "identity_first" && !passed);
    return { ...outcome, isExplained: broken.length === 1 && firstScreen().includes("identity_first") };
  },
  "a tool that always throws": () => {
    const body = new RegExp(`(?<=def ${TOOLS[seed % TOOLS.length]}\\(.*\\n.*\\n)`);
    edit("shop.py", body, '    raise ConnectionError("The database is down.")\n');
    return cli("run");
  },
  "twice the tokens": async () => {
    addToPrompt(PADDING);
    const outcome = await cli("run");
    return {
      ...outcome,
      isExplained: /tokens [^(]*\(\+(9\d|1[01]\d)(\.\d+)?%\)/.test(firstScreen()),
    };
  },
  "twice the tokens, with a limit": () => {
    reset({ limits: { tokens: { max_rise: 0.5 } } });
    addToPrompt(PADDING);
    return cli("run --resume");
  },
  "a refactoring": () => {
    edit("shop.py", /run\.context\.orders\[order_id\]/g, "order_in(run, order_id)");
    edit(
      "shop.py",
      /^TOOLS = /m,
      "def order_in(run, order_id):\n    return run.context.orders[order_id]\n\n\n$&",
    );
    return cli("run");
  },
};

const outcomes = new Map(Object.keys(CHANGES).map((name) => [name, [] as Outcome[]]));
for (; seed < seeds; seed++) {
  reset();
  if (seed % 4 === 0) await cli("pin");
  for (const [name, change] of Object.entries(CHANGES)) {
    reset();
    outcomes.get(name)?.push(await change());
  }
  console.error(`Seed ${seed}: ${JSON.stringify([...outcomes.values()].map((all) => all.at(-1)))}`);
}
server.close();

for (const [name, all] of outcomes) {
  const verdicts = ["pass", "inconclusive", "block", "error"].map(
    (verdict) => `${all.filter((each) => each.verdict === verdict).length} ${verdict}`,
  );
  const mean = (key: "runs" | "calls"): number =>
    Math.round(all.reduce((sum, each) => sum + each[key], 0) / seeds);
  console.log(`${name}: ${verdicts.join(", ")}; ${mean("runs")} agent runs, ${mean("calls")} model calls`);
}
const [question, refund, tool, tokens, limited, refactoring] = [...outcomes.values()] as Outcome[][];
const isBlock = ({ verdict }: Outcome): boolean => verdict === "block";
atMost("the extra question blocks", question.filter(isBlock).length / seeds, ALPHA);
holds(
  "it is never an error",
  question.every(({ verdict }) => verdict !== "error"),
);
holds(
  "the one refund always blocks, by name",
  refund.every((each) => isBlock(each) && each.isExplained),
);
holds("the tool always blocks", tool.every(isBlock));
holds(
  "the tokens are always in the first screen",
  tokens.every(({ isExplained }) => isExplained),
);
holds("with a limit they always block", limited.every(isBlock));
holds(
  "the refactoring always passes, with no model call",
  refactoring.every((each) => each.verdict === "pass" && each.calls === 0),
);
