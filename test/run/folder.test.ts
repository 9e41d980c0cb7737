import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { run } from "../../src/index.js";
import { DIST } from "../support/bundle.js";
import { serve } from "../support/server.js";
import { team } from "./team.js";

const REPORTS = ["result.json", "comment.md", "report.html", "junit.xml"];
const OUT = ".tiergate/run";

/** A pinned team with a live agent. After `hold()`, the agent answers only once `release` is called. */
async function live() {
  let [arrived, gate] = [() => {}, undefined];
  const url = await serve(async (_request, _body, response) => {
    arrived();
    await gate;
    response.end("Done.");
  });
  const files = { "cases.jsonl": '{"id": "a", "input": "Go.", "expect": {"contains": ["Done"]}}' };
  const project = team({ config: { agent: { url } }, files });
  await project.cli("pin");
  const hold = () => {
    const held = {};
    gate = new Promise((resolve) => Object.assign(held, { release: resolve }));
    held.started = new Promise((resolve) => {
      arrived = resolve;
    });
    return held;
  };
  const showing = (words, out = OUT) =>
    REPORTS.filter((name) => project.read(`${out}/${name}`).includes(words));
  return { ...project, hold, showing };
}

it.each([
  ["a bad config", "run", { "tiergate.yml": "cases: [" }, "tiergate.yml"],
  ["a bad case", "run", { "cases.jsonl": "{" }, "cases.jsonl:1"],
  ["a bad flag", "run --stage nightly", {}, "nightly"],
  ["a merge of nothing", "merge nowhere", {}, "no shard"],
])("%s replaces the earlier run's reports, and keeps its traces", async (_, line, files, words) => {
  const { cli, write, read, showing, dir } = await live();
  await cli("run");
  const saved = read(`${OUT}/traces.jsonl`);
  write(files);
  expect((await cli(line)).code).toBe(2);
  expect(showing(words)).toEqual(REPORTS);
  expect(JSON.parse(read(`${OUT}/result.json`))).toMatchObject({ verdict: "error", exit_code: 2 });
  expect(read(`${OUT}/junit.xml`)).toContain('tests="1" failures="0" errors="1"');
  expect([read(`${OUT}/traces.jsonl`), existsSync(join(dir, OUT, "decisions.jsonl"))]).toEqual([
    saved,
    false,
  ]);

  expect(await cli(`report ${OUT} --out again`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(words),
  });
  expect(read("again/comment.md")).toBe(read(`${OUT}/comment.md`));
  expect((await cli(`health ${OUT}`)).code).toBe(2);
});

it("the library's error replaces them too, and the next run resumes", async () => {
  const { dir: cwd, showing } = await live();
  await run({ cwd, out: "out" });
  await expect(run({ cwd, out: "out", config: "lost.yml" })).rejects.toThrow("lost.yml");
  expect(showing("lost.yml", "out")).toEqual(REPORTS);
  expect((await run({ cwd, out: "out", resume: true })).cost.agent_runs).toBe(0);
});

it("a shard that stops leaves no earlier shard to be merged", async () => {
  const { cli } = await live();
  await cli("run --shard 1/1 --out part");
  await cli("merge part nowhere --out part");
  expect((await cli("merge part")).code).toBe(0);
  await cli("run --shard 1/1 --out part --traces lost.jsonl");
  expect((await cli("merge part")).stderr).toContain("There is no shard");
});

it("an error leaves alone a folder that holds no run, and a dry run's error any folder", async () => {
  const { cli, write, read, showing, dir } = await live();
  await cli("run");
  write({ "tiergate.yml": "cases: [", "own/result.json": "mine" });
  for (const flags of ["--out own", "--out new", "--dry-run"])
    expect((await cli(`run ${flags}`)).code).toBe(2);
  expect([read("own/result.json"), existsSync(join(dir, "new")), showing("nothing was evaluated")]).toEqual([
    "mine",
    false,
    [],
  ]);
});

it("a result that lacks its metrics is a named error", async () => {
  const { cli, write, read } = await live();
  await cli("run");
  write({
    [`${OUT}/result.json`]: JSON.stringify({ ...JSON.parse(read(`${OUT}/result.json`)), metrics: undefined }),
  });
  const { code, stderr } = await cli("report");
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^Error: .*result\.json.*damaged.*metrics/)]);
});

it.each([
  ["run", "run --out link/run"],
  ["pin", "pin"],
])("a second %s in the same folder is refused, and the first is unharmed", async (first, second) => {
  const { cli, hold, dir, read } = await live();
  symlinkSync(".tiergate", join(dir, "link"));
  await cli("run");
  const result = read(`${OUT}/result.json`);
  const { started, release } = hold();
  const running = cli(first);
  await started;
  expect(await cli(second)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is using this folder"),
  });
  expect(read(`${OUT}/result.json`)).toBe(result);
  const elsewhere = cli("run --out other");
  release();
  expect([(await running).code, (await elsewhere).code, (await cli(second)).code]).toEqual([0, 0, 0]);
});

it("a run in another process holds the folder until it is killed, and no longer", async () => {
  const { cli, hold, dir: cwd } = await live();
  const { started, release } = hold();
  const child = spawn(process.execPath, [join(DIST, "cli.js"), "run"], { cwd, env: {}, stdio: "ignore" });
  onTestFinished(() => child.kill());
  await started;
  expect((await cli("run")).code).toBe(2);
  child.kill("SIGKILL");
  await once(child, "exit");
  release();
  expect((await cli("run")).code).toBe(0);
});
