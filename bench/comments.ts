/**
 * Comments of real runs on the public airline traces, to be looked at: `npx tsx bench/comments.ts [FOLDER]`.
 * It writes each as Markdown and as pictures, wide and on a phone. Needs Chromium.
 */
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { photographComments } from "../scripts/comment-page.js";
import { tiergate } from "../test/support/cli.js";
import { startJudge } from "../test/support/judge.js";
import { dataFolder, scratchFolder } from "./data.js";

interface Reply {
  dimensions: Record<string, { evidence: string }>;
}

const [data, cwd] = [dataFolder("airline"), scratchFolder()];
const folder = process.argv[2] ?? ".tiergate/comments";
const read = (name: string): string => readFileSync(join(cwd, name), "utf8");
const linesOf = (name: string) =>
  read(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const trials = (...numbers: number[]): string =>
  numbers.map((at) => `traces/gpt-4o.trial-${at}.jsonl`).join(" ");
const comments: Record<string, string> = {};

async function cli(line: string): Promise<void> {
  const { code, stdout, stderr } = await tiergate(line.split(" "), { cwd });
  if (code === 2) throw new Error(`tiergate ${line}\n${stdout}${stderr}`);
}

async function comment(name: string, flags: string): Promise<void> {
  await cli(`run ${flags}`);
  comments[name] = read(".tiergate/run/comment.md");
  console.log(`${name}: ${comments[name].split("\n", 2).join("")}`);
}

cpSync(data, cwd, { recursive: true });
await cli(`pin --traces ${trials(0, 1, 2, 3)}`);
await comment("gpt-4o-mini", "--traces traces/gpt-4o-mini.jsonl");
await comment("gpt-4o-2025", "--traces traces/gpt-4o-2025.jsonl");
await comment("claude-3.5-sonnet", "--traces traces/claude-3.5-sonnet.jsonl");
await comment("unchanged", `--traces ${trials(0, 1, 2, 3)}`);

// Only trial 0 has a model's replies. So the baseline is trial 1 with top marks, and the drop is staged: what is
// real is the judge's wording. The cases expect nothing, so that every trace reaches the judge.
const replies: Reply[] = linesOf("model-judge-replies.jsonl").map(({ reply }) => reply);
const quotesIn = (prompt: string, { dimensions }: Reply): number =>
  Object.values(dimensions).reduce(
    (size, { evidence }) => size + (prompt.includes(evidence) ? evidence.length : 0),
    0,
  );
const judge = await startJudge();
try {
  const cases = linesOf("cases.jsonl").map((each) => JSON.stringify({ ...each, expect: undefined }));
  writeFileSync(join(cwd, "bare.jsonl"), cases.join("\n"));
  const config = read("tiergate.yml").replace("cases.jsonl", "bare.jsonl");
  writeFileSync(join(cwd, "judged.yml"), `${config}\njudge: { model: recorded, base_url: "${judge.url}" }\n`);
  await cli(`pin --config judged.yml --baseline judged.jsonl --traces ${trials(1)}`);
  judge.script = ({ prompt }: { prompt: string }) => ({
    content: JSON.stringify(replies.toSorted((a, b) => quotesIn(prompt, b) - quotesIn(prompt, a))[0]),
  });
  await comment("judged", `--config judged.yml --baseline judged.jsonl --traces ${trials(0)}`);
} finally {
  judge.close();
}

mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(comments)) writeFileSync(join(folder, `${name}.md`), text);
await photographComments(comments, folder);
console.log(`Wrote the comments and their pictures to ${folder}.`);
