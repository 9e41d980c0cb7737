import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { tiergate } from "../support/cli.js";
import { mockJudge } from "../support/judge.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

const IDS = ["a", "b", "c"];
const tracesSaying = (words, more = {}) =>
  jsonl(IDS.map((id) => ({ case_id: id, output: `${words} Your order is ${id}.`, outcome: true, ...more })));

/** Three cases with a judge, pinned unless told otherwise. The agent has since changed its wording. */
async function team({ config = {}, judge = {}, files = {}, pinned = true } = {}) {
  const server = await mockJudge();
  const cwd = workspace({
    "cases.jsonl": jsonl(IDS.map((id) => ({ id, input: `Refund order ${id}.`, must_pass: true }))),
    "traces.jsonl": tracesSaying("I refunded it."),
    ...files,
  });
  const configure = (more = {}) => {
    const section = { model: "judge-1", base_url: server.url, retries: 0, ...judge, ...more };
    const whole = { cases: "cases.jsonl", agent: { traces: "traces.jsonl" }, judge: section, ...config };
    writeFiles(cwd, { "tiergate.yml": stringify(whole) });
  };
  const command = (...args) => tiergate(args, { cwd });
  configure();
  if (pinned) expect(await command("pin")).toMatchObject({ code: 0 });
  writeFiles(cwd, { "traces.jsonl": tracesSaying("It is refunded.") });
  server.requests.length = 0;
  const comment = () => readFileSync(join(cwd, ".tiergate/run/comment.md"), "utf8");
  return { server, cwd, configure, command, comment, run: (...flags) => command("run", "--json", ...flags) };
}

describe("a run whose judge", () => {
  it.each([
    ["is down", { status: 503 }],
    ["refuses the key", { status: 401 }],
    ["apologises", { content: "I am sorry." }],
  ])("%s exits with 2, and the next run asks again", async (_name, action) => {
    const { server, run } = await team();
    server.script = () => action;
    expect(await run()).toMatchObject({
      code: 2,
      json: { verdict: "error", counts: { error: 3, reject: 0 } },
    });
    server.script = () => ({});
    expect(await run()).toMatchObject({ code: 0, json: { cost: { L2: { requests: 3, cached: 0 } } } });
  });

  it("is down pins and caches nothing", async () => {
    const { server, command, cwd } = await team({ pinned: false });
    server.script = () => ({ status: 503 });
    expect((await command("pin")).code).toBe(2);
    expect(
      ["tiergate.baseline.jsonl", ".tiergate/cache"].filter((name) => existsSync(join(cwd, name))),
    ).toEqual([]);
  });

  it("fails on two traces of three says so, and does not pass", async () => {
    const { server, run, comment } = await team();
    server.script = ({ prompt }) => (prompt.includes("order a") ? {} : { content: "{}" });
    expect(await run()).toMatchObject({ code: 2, json: { counts: { pass: 1, error: 2 } } });
    expect(comment()).toContain("1 of 3");
  });

  it("reaches its cap is an error", async () => {
    const { server, run, configure, comment } = await team();
    configure({ limits: { requests: 2 } });
    expect(await run()).toMatchObject({ code: 2, json: { verdict: "error", counts: { error: 1 } } });
    expect(server.requests).toHaveLength(2);
    expect(comment()).toContain("judge.limits.requests");
  });

  it("blocks keeps the replies that it paid for", async () => {
    const { server, run } = await team();
    server.script = () => ({ scores: 1 });
    expect([(await run()).code, (await run()).code]).toEqual([1, 1]);
    expect(server.requests).toHaveLength(3);
  });

  it("invents its quotes passes and vetoes nothing, and says that the judge is at fault", async () => {
    const { server, run, comment } = await team({ config: { verify: { outcome: true } } });
    server.script = () => ({ scores: 1, evidence: "2-5", confidence: 1 });
    expect((await run()).json.counts).toMatchObject({ defer: 3, pass: 0, reject: 0 });
    expect(comment()).toContain("not in the conversation for 3 of 3 conversations");
  });

  it("refuses temperature records that", async () => {
    const { server, run, comment } = await team();
    const refusal = { status: 400, body: { error: { message: "Unsupported: temperature" } } };
    server.script = ({ body }) => ("temperature" in body ? refusal : {});
    expect((await run()).code).toBe(0);
    expect(comment()).toContain("refused temperature 0");
  });

  it("is the agent's own model warns", async () => {
    const { run, cwd } = await team();
    writeFiles(cwd, { "traces.jsonl": tracesSaying("It is refunded.", { model: "judge-1" }) });
    expect((await run()).json.warnings.join()).toContain("the same model");
  });
});

describe("a baseline is refused, with the command that pins it again,", () => {
  const rubric = (weight) =>
    `version: 1\nextends: agent-quality\ndimensions: {path_efficiency: {weight: ${weight}}}`;

  it("if it is from another judge", async () => {
    const { configure, command } = await team();
    configure({ model: "judge-2" });
    const { code, stdout, stderr } = await command("run");
    expect(code).toBe(2);
    expect(stdout + stderr).toMatch(/judge-2.*tiergate pin/s);
  });

  it("if the rubric was edited without a new version, which pin refuses too", async () => {
    const { command, cwd } = await team({
      config: { rubric: "own.yml" },
      files: { "own.yml": rubric(1) },
    });
    writeFiles(cwd, { "own.yml": rubric(2) });
    const { code, stdout, stderr } = await command("run");
    expect(stdout + stderr).toMatch(/without a\s+new\s+version.*tiergate pin/s);
    expect([code, (await command("pin")).code]).toEqual([2, 2]);
  });
});

describe("spend", () => {
  it("is foretold by a dry run, which sends nothing, and the saving counts what L1 rejected", async () => {
    const { server, run, cwd } = await team({ judge: { prices: { input: 2, output: 10 } } });
    writeFiles(cwd, { "traces.jsonl": tracesSaying("Done.").replace("Done. Your order is a.", "") });
    const estimate = (await run("--dry-run")).json;
    expect([estimate.requests, server.requests.length]).toEqual([2, 0]);
    const { cost } = (await run()).json;
    expect(cost).toMatchObject({ L2: { requests: 2 }, saving: { judgements: 1, usd: cost.usd / 2 } });
    expect(estimate.L2.usd / cost.usd).toSatisfy((ratio) => ratio > 0.5 && ratio < 2);
  });
});

it("an output that is an object reaches the judge as that JSON", async () => {
  const { server, run, cwd } = await team();
  const output = { reply: "Refunded {{ x }} and $& in full.", amount: 12.5 };
  writeFiles(cwd, { "traces.jsonl": tracesSaying("", { output }) });
  await run();
  expect(JSON.parse(server.requests[0].passages.at(-1).text)).toEqual(output);
});
