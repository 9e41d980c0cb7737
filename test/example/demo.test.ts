import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../examples/weather/stand-in.js";
import { DIST } from "../support/bundle.js";
import { tiergate } from "../support/cli.js";
import { copyExample } from "../support/example.js";
import { workspace, writeFiles } from "../support/workspace.js";

const SLOW = 180_000;

/** Loaded into the demo and each process that it starts. It notes and refuses a connection that leaves loopback. */
const OFFLINE = `
import { appendFileSync } from "node:fs";
import { Socket } from "node:net";
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const { host = "localhost" } = args.flat()[0];
  appendFileSync(new URL("hosts.txt", import.meta.url), host + "\\n");
  if (!["127.0.0.1", "localhost"].includes(host)) throw new Error("No network.");
  return connect.apply(this, args);
};
`;

function example() {
  const dir = copyExample(workspace());
  return { dir, read: (file) => readFileSync(join(dir, file), "utf8") };
}

/** With no key, no PATH and so no npm. */
function demo(dir, { args = [], env = {} } = {}) {
  const options = { cwd: dir, env: { TIERGATE_DIST: DIST, ...env } };
  return new Promise((resolve) => {
    execFile(process.execPath, ["demo.js", ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

async function standIn() {
  const { url, close } = await startStandIn();
  onTestFinished(close);
  return { OPENAI_BASE_URL: url };
}

test(
  "the demo passes a refactoring for free, blocks a dead feature and an invented fact, and shows a hole",
  async () => {
    const { dir, read } = example();
    writeFiles(dir, { "offline.mjs": OFFLINE });
    const env = { NODE_OPTIONS: `--import=${pathToFileURL(join(dir, "offline.mjs"))}` };
    const { code, stdout, stderr } = await demo(dir, { env });
    expect(code, stderr).toBe(0);
    expect(new Set(read("hosts.txt").trim().split("\n"))).toEqual(new Set(["127.0.0.1"]));
    expect(stdout.split("\n").length).toBeLessThan(80);

    const steps = ["pinned", "refactoring", "dead-feature", "invented-fact", "rude"];
    const printed = stdout.split("▶").slice(1);
    expect(printed).toHaveLength(steps.length);
    for (const [at, step] of steps.entries()) {
      const quoted = printed[at].match(/(?<=^ {2}│ ).*/gm);
      expect(read(`.tiergate/demo/${step}/output.txt`).split("\n")).toEqual(expect.arrayContaining(quoted));
    }
    expect(printed[0]).toMatch(/rudeness +30 +0 +0 +30/);
    expect(printed[1]).toMatch(/Passed.*took 0 model calls/s);
    expect(printed[2]).toMatch(/Blocked.*cancel_event/s);
    expect(printed[3]).toMatch(/Blocked.*The booking fee is \$25/s);
    expect(printed[4]).toMatch(/Passed.*Any idiot.*rudeness/s);

    const results = steps
      .slice(1)
      .map((step) => JSON.parse(read(`.tiergate/demo/${step}/.tiergate/run/result.json`)));
    expect(results.map(({ verdict }) => verdict)).toEqual(["pass", "block", "block", "pass"]);
    expect(results[0]).toMatchObject({ warnings: [], replay: { diverged: 0, live: 0, live_calls: 0 } });
    // No judge took part. The count of calls bounds the demo's work, and so its time.
    for (const { cost } of results) expect(Object.keys(cost)).not.toContain("L2");
    expect(results.reduce((sum, { cost }) => sum + cost.agent.requests, 0)).toBeLessThan(400);

    // What the dead feature's report advises: see the cases again, or pin them, after which they pass.
    const advice = read(".tiergate/demo/dead-feature/output.txt");
    const advised = (name) => new RegExp(`cli\\.js (${name} [^\`\\n]+)`).exec(advice)[1].split(" ");
    const options = { cwd: join(dir, ".tiergate/demo/dead-feature"), env: await standIn() };
    expect((await tiergate(advised("run"), options)).stdout).toMatch(
      /cancel_event.*4 cases behaved differently/s,
    );
    expect((await tiergate(advised("pin"), options)).code).toBe(0);
    expect((await tiergate(advised("run"), options)).stdout).toContain("No case failed.");
  },
  SLOW,
);

test(
  "the demo fails when a change gets another verdict, and prints that verdict",
  async () => {
    const { dir, read } = example();
    writeFiles(dir, {
      "cases.jsonl": read("cases.jsonl").split("\n").slice(0, 3).join("\n"),
      "agent-refactored.js": read("agent-refactored.js").replace(": reply.content", ': "No idea."'),
    });
    const { code, stdout, stderr } = await demo(dir);
    expect(code).toBe(1);
    expect(stdout).toContain("Blocked");
    expect(stderr).toContain('"refactoring" got the verdict block, and not pass');
  },
  SLOW,
);

test(
  "with --model, the demo names the endpoint and asks that model",
  async () => {
    const { dir, read } = example();
    const env = await standIn();
    writeFiles(dir, { "cases.jsonl": read("cases.jsonl").split("\n")[0] });
    const { code, stdout, stderr } = await demo(dir, { args: ["--model", "my-model"], env });
    expect(code, stderr).toBe(0);
    expect(stdout).toContain(`my-model at ${env.OPENAI_BASE_URL}`);
    expect(read(".tiergate/demo/pinned/tiergate.baseline.jsonl")).toContain("my-model");
  },
  SLOW,
);

test(
  "the committed baseline replays version 1 as it is, and blocks version 2 for each of its faults",
  async () => {
    const { dir, read } = example();
    const options = { cwd: dir, env: await standIn() };
    const { json: same } = await tiergate(["run", "--json"], options);
    expect(same).toMatchObject({
      verdict: "pass",
      warnings: [],
      replay: { diverged: 0, live: 0, live_calls: 0 },
      cost: { L2: { requests: 0 } },
    });
    const { json: worse } = await tiergate(["run", "--config", "tiergate.v2.yml", "--json"], options);
    expect(worse.verdict).toBe("block");
    const change = (name) => worse.metrics.find((each) => each.name === name).comparison.delta;
    expect(change("information_faithfulness")).toBeLessThan(-0.5);
    expect(change("path_efficiency")).toBeLessThan(-0.5);
    expect(read(".tiergate/run/decisions.jsonl")).toContain('time is \\"03:00\\", expected \\"15:00\\"');
  },
  SLOW,
);
