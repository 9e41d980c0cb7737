import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { trialsOf } from "../src/domain/trial.js";
import { readBaseline } from "../src/store/baseline.js";
import { writeBaseline } from "../src/store/baseline-write.js";
import { readHistory } from "../src/store/history.js";
import { readRunFolder } from "../src/store/run-folder.js";
import { readSavedAgent } from "../src/store/saved-traces.js";
import { readShard, writeShard } from "../src/store/shard.js";
import { ROOT } from "./support/bundle.js";
import { tiergate } from "./support/cli.js";
import { mockJudge } from "./support/judge.js";
import { workspace } from "./support/workspace.js";

const linesIn = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A project as the first release left it: pinned, run, sharded and labelled. */
function stored() {
  const cwd = workspace();
  cpSync(join(ROOT, "test/fixtures/formats/project-1"), cwd, { recursive: true });
  return cwd;
}

it("a stored baseline and label still match the cases, the checks, the rubric and the traces", async () => {
  const env = { OPENAI_BASE_URL: (await mockJudge()).url };
  const { json } = await tiergate(["run", "--stage", "release", "--json"], { cwd: stored(), env });
  expect(json.grounds.filter(({ verdict }) => verdict === "error")).toEqual([]);
  expect(json.metrics[0]).toMatchObject({ cases: 4, comparison: { delta: 0 } });
  // One trace fails the rules. Another is rejected only by its label.
  expect(json.changes.map(({ id, kind }) => [id, kind])).toEqual([
    ["case-00", "failing"],
    ["case-01", "failing"],
  ]);
});

it("a stored run opens whole, and renders", async () => {
  const cwd = stored();
  const { result, decisions, transcripts, trend } = await readRunFolder(join(cwd, "run"));
  expect(result).toMatchObject(JSON.parse(readFileSync(join(cwd, "run/result.json"), "utf8")));
  expect([decisions.length, transcripts.length, trend.length]).toEqual([4, 1, 1]);
  expect((await tiergate(["report", "run"], { cwd })).code).toBe(0);
  expect(readFileSync(join(cwd, "run/report.html"), "utf8")).toContain("Order 0 has been refunded in full.");
});

it("a baseline of format version 2 opens whole, with what it keeps of the pin before it", async () => {
  const sample = join(ROOT, "test/fixtures/formats/baseline-2.jsonl");
  const baseline = await readBaseline(sample);
  expect([baseline.header.rules, baseline.cases.get("case-01").earlier]).toEqual([2, { 0: [[1, 1]] }]);
  const copy = join(workspace(), "baseline.jsonl");
  await writeBaseline(copy, baseline);
  expect(await readBaseline(copy)).toEqual(baseline);
  expect(readFileSync(copy, "utf8")).toBe(
    readFileSync(join(ROOT, "test/fixtures/formats/baseline-3.jsonl"), "utf8"),
  );
});

it("a stored shard opens whole", async () => {
  const file = join(stored(), "shard.jsonl");
  const shard = await readShard(file);
  const [, ...trials] = linesIn(file);
  expect(shard.set.header.shard).toEqual({ index: 1, count: 1 });
  expect(trialsOf(shard.set)).toMatchObject(trials);
  await writeShard(file, shard);
  const whole = async ({ gathered, ...rest }) => ({
    ...rest,
    ...gathered,
    transcripts: await gathered.transcripts(99),
  });
  expect(await whole(await readShard(file))).toEqual(await whole(shard));
});

it("a stored run that stopped on an error opens, and renders", async () => {
  const cwd = workspace({
    "run/result.json": readFileSync(join(ROOT, "test/fixtures/formats/stopped-run-1.json")),
  });
  expect((await tiergate(["report", "run"], { cwd })).code).toBe(0);
  expect(readFileSync(join(cwd, "run/comment.md"), "utf8")).toContain("There is no shard");
});

it("a shard, a history and a note of the agent's files open whole in today's formats", async () => {
  const sample = (name) => join(ROOT, "test/fixtures/formats", name);
  const copy = join(workspace(), "shard.jsonl");
  await writeShard(copy, await readShard(sample("shard-2.jsonl")));
  expect(linesIn(copy)).toEqual(linesIn(sample("shard-2.jsonl")));
  expect(await readHistory(sample("history-2.jsonl"))).toEqual(linesIn(sample("history-2.jsonl")));
  expect([await readSavedAgent(sample("agent-1/traces.jsonl"))]).toEqual(
    linesIn(sample("agent-1/agent.json")),
  );
});

it("the second release's shard of a project with recordings is merged", async () => {
  const cwd = workspace();
  cpSync(join(ROOT, "test/fixtures/formats/project-2"), cwd, { recursive: true });
  const { json } = await tiergate(["merge", "shards", "--json"], { cwd });
  expect([json.exit_code, json.metrics[0]]).toMatchObject([0, { cases: 2, comparison: { delta: 0 } }]);
});
