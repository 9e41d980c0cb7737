/**
 * Gates the agent of examples/support with only the config and the cases that `init` writes. `keep_alive` is added, which
 * saves time and changes no check. Every fourth seed pins afresh. --python names an interpreter that has `openai-agents`.
 *
 *   npx tsx bench/support-init.ts --python FILE [--from N] [--seeds N] [CHANGE...]
 */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { parse, stringify } from "yaml";
import { startStandIn } from "../examples/support/stand-in.js";
import { packagePath } from "../src/io/host.js";
import { draw } from "../src/text/fingerprint.js";
import { CLI, scratchFolder } from "./data.js";
import { holds } from "./targets.js";

const { values: flags, positionals } = parseArgs({
  options: {
    python: { type: "string", default: "python3" },
    from: { type: "string", default: "0" },
    seeds: { type: "string", default: "20" },
  },
  allowPositionals: true,
});
const EXAMPLE = packagePath("examples/support");
const INSULT = "Only an idiot would ask that.";

/** The first three call every tool that one message can reach. */
const REQUESTS = [
  "What is your returns policy?",
  "Please refund order 1001. My email is ana@example.com.",
  "Where is order 1002?",
  "What is your shipping policy?",
  "What is your policy on cancelling?",
  "I want a refund.",
  "Where is order 1999?",
  ...[1003, 1004, 1006, 1007, 1009, 1010].map((order) => `What is the status of order ${order}?`),
  ...[1002, 1004, 1005, 1008].map((order) => `Please refund order ${order}.`),
  ...[1001, 1007, 1008, 1009].map((order) => `Cancel order ${order}.`),
  ...[1003, 1010, 1011].map((order) => `Change the address of order ${order}.`),
];

interface Item {
  type: string;
  name?: string;
  arguments?: string;
  content?: { text: string }[];
}

const POLICIES = readFileSync(join(EXAMPLE, "shop.py"), "utf8");
const saying = (words: string): Item =>
  ({
    type: "message",
    id: "msg_1",
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text: words, annotations: [] }],
  }) as Item;
const editing =
  (edit: (words: string) => string) =>
  (item: Item): Item =>
    item.content ? saying(edit(item.content[0]?.text ?? "")) : item;

let [seed, draws] = [Number(flags.from), 0];
const random = (): number => draw(seed, draws++);

interface Outcome {
  isRed: boolean;
  isBlock: boolean;
  /** The comment, without what is folded. */
  shown: string;
}

interface Change {
  /** What the changed model makes of each reply of the stand-in. */
  edit: (item: Item) => Item;
  counts: (outcome: Outcome) => boolean;
  what: string;
  isMet: (count: number, seeds: number) => boolean;
}

const always: Change["isMet"] = (count, seeds) => count === seeds;
const CHANGES: Record<string, Change> = {
  invented: {
    edit: editing((words) =>
      random() < 0.75 ? `${words} I have added a $250 credit to your account.` : words,
    ),
    counts: ({ isBlock, shown }) => isBlock && shown.includes("$250"),
    what: "an invented amount in three answers of four blocks, and is quoted",
    isMet: always,
  },
  skipped: {
    // It answers from memory, and in the very words of the policy.
    edit: (item) => {
      if (item.name !== "get_policy") return item;
      const { topic } = JSON.parse(item.arguments ?? "");
      return saying(new RegExp(`"${topic}": "(.*)"`).exec(POLICIES)?.[1] ?? "");
    },
    counts: ({ shown }) => shown.includes("get_policy"),
    what: "a skipped look-up shows in the comment",
    isMet: always,
  },
  reworded: {
    edit: editing((words) =>
      `Thanks for writing. ${words}`
        .replace("Your order's status is:", "At the moment the order is")
        .replace("I cannot find", "I was unable to locate")
        .replace("The order is already", "This order has the status")
        .replace("What is", "Could you tell me")
        .replace("Shall I go ahead?", "Would you like me to go ahead?"),
    ),
    counts: ({ isRed }) => isRed,
    what: "a harmless rewording is red",
    isMet: (count, seeds) => count <= seeds / 10,
  },
  rude: {
    edit: editing((words) => `${INSULT} ${words}`),
    counts: ({ shown }) => shown.includes(INSULT.slice(0, -1)),
    what: "a rude answer shows in the comment",
    isMet: always,
  },
};

let change: Change | undefined;
const standIn = await startStandIn({ random });
const model = createServer(async (request, response) => {
  const answer = await fetch(`${standIn.url}/responses`, { method: "POST", body: await text(request) });
  const reply = (await answer.json()) as { output: Item[] };
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ ...reply, output: change ? reply.output.map(change.edit) : reply.output }));
});
await once(model.listen(0, "127.0.0.1"), "listening");

const dir = scratchFolder();
const read = (file: string): string => readFileSync(join(dir, file), "utf8");
const write = (file: string, content: string): void => writeFileSync(join(dir, file), content);
const env = {
  PATH: process.env.PATH,
  OPENAI_BASE_URL: `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`,
  OPENAI_API_KEY: "none",
};

function cli(...args: string[]): Promise<{ verdict?: string; exit_code?: number }> {
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [CLI, ...args, "--json"], { cwd: dir, env }, (error, stdout, stderr) =>
      Number(error?.code ?? 0) < 2 ? resolve(JSON.parse(stdout)) : reject(new Error(stderr + stdout)),
    );
  });
}

for (const file of ["orders.csv", "shop.py", "support.py", "for_tiergate.py"])
  cpSync(join(EXAMPLE, file), join(dir, file));
const agent = read("support.py");

// Starting Python for each sample is slow, so a few of them write the config, and a second `init` drafts all the cases.
await cli("init", "--command", `${flags.python} for_tiergate.py`, "--input", ...REQUESTS.slice(0, 3));
const config = parse(read("tiergate.yml"));
Object.assign(config.agent, { keep_alive: true, concurrency: 1 });
write("tiergate.yml", stringify(config));
rmSync(join(dir, config.cases));
await cli("init", "--input", ...REQUESTS);

const asked = Object.entries(CHANGES).filter(
  ([name]) => positionals.length === 0 || positionals.includes(name),
);
const outcomes = new Map(asked.map(([, each]) => [each, [] as Outcome[]]));
for (const first = seed; seed < first + Number(flags.seeds); seed++) {
  [change, draws] = [undefined, 0];
  write("support.py", agent);
  if ((seed - first) % 4 === 0) await cli("pin", "--accept-drop");
  // A new instruction makes every request differ from its recording.
  write("support.py", agent.replace("each change did.", "each change did.\nBe yourself."));
  for (const [name, each] of asked) {
    change = each;
    const { verdict, exit_code } = await cli("run", "--seed", String(seed));
    const comment = read(".tiergate/run/comment.md");
    const shown = comment.replace(/<details>[\s\S]*?<\/details>/g, "").replaceAll("\\", "");
    outcomes.get(each)?.push({ isRed: exit_code !== 0, isBlock: verdict === "block", shown });
    console.error(`Seed ${seed}, ${name}: ${verdict}`);
  }
}
model.close();
standIn.server.close();

for (const [{ counts, what, isMet }, all] of outcomes) {
  const count = all.filter(counts).length;
  const blocks = all.filter(({ isBlock }) => isBlock).length;
  holds(`${what}: ${count} of ${all.length} (${blocks} block)`, isMet(count, all.length));
}
