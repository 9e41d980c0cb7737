import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../examples/weather/stand-in.js";
import { DIST } from "../support/bundle.js";
import { copyExample } from "../support/example.js";
import { workspace, writeFiles } from "../support/workspace.js";

const SLOW = 180_000;

function example() {
  const dir = copyExample(join(workspace(), "examples/weather"));
  return { dir, read: (file) => readFileSync(join(dir, file), "utf8") };
}

function demo(dir, env = {}) {
  const options = {
    cwd: dir,
    env: { PATH: process.env.PATH, TIERGATE_DIST: DIST, TMPDIR: workspace(), ...env },
  };
  return new Promise((resolve) => {
    execFile(process.execPath, ["demo.js"], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

test(
  "the demo passes a refactoring with no model call, and blocks version 2 for each of its faults",
  async () => {
    const { dir, read } = example();
    const baseline = read("tiergate.baseline.jsonl");
    const { code, stdout, stderr } = await demo(dir);
    expect(code, stderr).toBe(0);
    expect(stdout).toContain("a scripted stand-in on this machine, not a model");
    const [same, worse] = ["refactored", "v2"].map((name) =>
      JSON.parse(read(`.tiergate/${name}/result.json`)),
    );
    expect(same).toMatchObject({
      verdict: "pass",
      warnings: [],
      replay: { diverged: 0, live: 0, live_calls: 0 },
      cost: { L2: { requests: 0 } },
    });
    expect(worse.verdict).toBe("block");
    expect(worse.replay.identical).toBeGreaterThanOrEqual(11);
    const change = (name) => worse.metrics.find((each) => each.name === name).comparison.delta;
    expect(change("information_faithfulness")).toBeLessThan(-0.5);
    expect(change("path_efficiency")).toBeLessThan(-0.5);
    expect(read(".tiergate/v2/decisions.jsonl")).toContain('time is \\"03:00\\", expected \\"15:00\\"');
    expect(read(".tiergate/v2/comment.md")).toContain("scripted-stand-in-not-a-model");
    expect(read("tiergate.baseline.jsonl")).toBe(baseline);
  },
  SLOW,
);

test("the demo fails when the refactoring does not pass", async () => {
  const { dir } = example();
  writeFiles(dir, { "tiergate.refactored.yml": "cases: cases.jsonl\nagent: { traces: missing.jsonl }\n" });
  expect(await demo(dir)).toMatchObject({ code: 1, stderr: expect.stringContaining("The demo failed") });
});

test(
  "with a key, the demo names the endpoint and pins that model in a folder of its own",
  async () => {
    const judge = await startStandIn();
    onTestFinished(judge.close);
    const { dir, read } = example();
    const baseline = read("tiergate.baseline.jsonl");
    writeFiles(dir, { "cases.jsonl": read("cases.jsonl").split("\n")[0] });
    const { stdout } = await demo(dir, {
      OPENAI_API_KEY: "test-key",
      OPENAI_BASE_URL: judge.url,
      OPENAI_MODEL: "my-model",
    });
    expect(stdout).toContain(`the judge are my-model at ${judge.url}`);
    expect(stdout).toMatch(/Pinned 1 case.*my-model.*after 0 model calls/s);
    expect(read("tiergate.baseline.jsonl")).toBe(baseline);
  },
  SLOW,
);
