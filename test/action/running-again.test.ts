import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mayChangeUnseen } from "../../src/action/trials-key.js";
import { label } from "../labels/builders.js";
import { proxyServer } from "../support/proxy.js";
import { serve } from "../support/server.js";
import { jsonl, writeFiles } from "../support/workspace.js";
import { cacheService } from "./cache-service.js";
import { runBundle } from "./runner.js";
import { shardsOf } from "./shards.js";
import { APPROVE, cases, pinnedProject, team } from "./team.js";

const TRACES = ".tiergate/run/traces.jsonl";

/** A pull request on a live agent. `agent.answer` gets the case's id. `check` also gives the agent's `runs` in it. */
async function live(more = {}) {
  const agent = { runs: 0, answer: () => [200, "It is refunded."] };
  const url = await serve(async (_request, body, response) => {
    agent.runs++;
    const [status, text] = await agent.answer(JSON.parse(body).id);
    response.writeHead(status).end(text);
  });
  const settings = { agent: { url, retries: 0, concurrency: 1 }, ...more };
  const repository = await team(await pinnedProject(settings, { "cases.jsonl": cases(12) }, { LIVE: "1" }));
  const [pull, cache] = [repository.open({ "README.md": "a" }), await cacheService()];
  const check = async ({ env, ...options } = {}) => {
    agent.runs = 0;
    return { ...(await pull.check({ ...options, env: { ...cache.env, ...env } })), runs: agent.runs };
  };
  return { ...repository, agent, pull, cache, check };
}

test("a re-run, a label and a commit with the same files cost no agent run, and keep the verdict", async () => {
  const { agent, pull, check, cache } = await live();
  agent.answer = (id) => [200, id.length === 2 ? "No." : "It is refunded."];
  const first = await check({ env: { APP_TOKEN: "ghs_first0123456789", INVOCATION_ID: "1" } });
  expect([first.outputs.verdict, first.summary.includes("reused")]).toEqual(["block", false]);
  agent.answer = () => [200, "It is refunded."];
  for (const event of [() => {}, () => pull.label("bug"), () => pull.push({})]) {
    event();
    const again = await check({ env: { APP_TOKEN: "ghs_later0123456789", INVOCATION_ID: "2" } });
    expect([again.runs, again.result().grounds, again.result().warnings]).toEqual([
      0,
      first.result().grounds,
      [],
    ]);
  }
  expect(pull.comments()).toEqual([expect.stringContaining("were reused")]);
  expect(cache.entries).toHaveLength(1);
});

test("whatever can change the agent makes it run again", async () => {
  const { pull, check, commit } = await live();
  const env = { MODEL: "small", AGENT_API_KEY: "sk-wrong-0123456789" };
  await check({ env });
  const changes = {
    variable: () => ({ env: { ...env, MODEL: "large" } }),
    key: () => ({ env: { ...env, AGENT_API_KEY: "sk-right-0123456789" } }),
    stage: () => ({ inputs: { stage: "push" } }),
    matrix: () => ({ inputs: { "cache-key": '{"prompt": "terse"}' } }),
    "edit by an earlier step": () => ({ prepare: (cwd) => writeFiles(cwd, { "README.md": "b" }) }),
    base: () => void commit("main", { "prompt.txt": "a" }),
    head: () => pull.push({ "README.md": "c" }),
  };
  for (const [name, change] of Object.entries(changes)) {
    expect((await check({ env, ...change() })).summary, name).not.toContain("reused");
  }
  expect((await check({ env })).runs).toBe(0);
});

test("after an outage, only the trials that are missing are run, and they are kept too", async () => {
  const { agent, check } = await live();
  const healthy = agent.answer;
  agent.answer = () => (agent.runs > 5 ? [503, "Down."] : healthy());
  expect((await check()).code).toBe(2);
  agent.answer = healthy;
  const second = await check();
  expect([second.code, second.runs]).toEqual([
    0,
    second.result().counts.defer + second.result().counts.pass - 5,
  ]);
  expect(await check()).toMatchObject({ code: 0, runs: 0 });
});

test("a cancelled job keeps what it finished", async () => {
  const { agent, check } = await live();
  const [healthy, cancel] = [agent.answer, new AbortController()];
  agent.answer = () => {
    if (agent.runs > 5) cancel.abort();
    return healthy();
  };
  expect((await check({ signal: cancel.signal })).code).toBe(130);
  const { runs, cwd } = await check();
  expect(readFileSync(join(cwd, TRACES), "utf8").trim().split("\n").length - runs).toBe(5);
});

test("each shard keeps its own trials, and the merged comment says once that they were reused", async () => {
  const { agent, check } = await live();
  await shardsOf({ check }, 2);
  agent.answer = () => [200, "No."];
  const merged = await check((await shardsOf({ check }, 2))("1", "2"));
  expect([merged.code, merged.result().cost.agent_runs, merged.summary.match(/reused/g).length]).toEqual([
    0, 0, 1,
  ]);
});

test("traces that are in the run's folder already are never reused", async () => {
  const { agent, check } = await live();
  const good = readFileSync(join((await check()).cwd, TRACES), "utf8");
  agent.answer = () => [200, "No."];
  const prepare = (cwd) => writeFiles(cwd, { [TRACES]: good });
  expect((await check({ prepare, env: { MODEL: "worse" } })).outputs.verdict).toBe("block");
});

test("nothing is kept with `cache: false`, or outside a pull request", async () => {
  const off = await live({ cache: false });
  await off.check();
  const { run, cache } = await live();
  expect((await run("push", "refs/heads/main", {}, { env: cache.env })).code).toBe(0);
  expect([off.cache.entries, cache.entries]).toEqual([[], []]);
});

test("an error in a workspace that holds an earlier run replaces its reports", async () => {
  const { pull } = await live();
  const { cwd } = await pull.check();
  const prepare = (to) => cpSync(join(cwd, ".tiergate"), join(to, ".tiergate"), { recursive: true });
  const { result } = await pull.check({ prepare, inputs: { stage: "nightly" } });
  expect(result()).toMatchObject({ verdict: "error", reasons: [expect.stringContaining("nightly")] });
});

test("GitHub's API is reached through the proxy", async () => {
  const { open, api } = await team(await pinnedProject(), runBundle);
  const [proxy, pull] = [await proxyServer(), open({})];
  // This is loopback too, in a form that GitHub's client does not exempt.
  const GITHUB_API_URL = api.replace("127.0.0.1", "[::ffff:127.0.0.1]");
  await pull.check({ env: { GITHUB_API_URL, HTTP_PROXY: `http://${proxy.host}` } });
  expect([pull.comments().length, proxy.seen[0].line]).toEqual([
    1,
    `CONNECT ${new URL(GITHUB_API_URL).host}`,
  ]);
});

test.each([
  ["https://agent.example", "null", true],
  ["https://agent.example", '{\n  "shard": 1\n}', true],
  ["https://agent.example", "v12 null", false],
  ["http://localhost:8080", "null", false],
])("an agent at %s with the cache-key %j may change unseen: %s", (url, cacheKey, expected) => {
  expect(mayChangeUnseen(url, cacheKey)).toBe(expected);
});

test("a pull request's own labels meet the trials that they were given on, and need approval", async () => {
  const { agent, pull, check } = await live();
  let cwd = "";
  const prepare = (checkout) => {
    cwd = checkout;
  };
  agent.answer = () => [200, `It is refunded, as number ${agent.runs}.`];
  const first = await check({ prepare });
  const [, ...queued] = readFileSync(join(cwd, ".tiergate/run/review.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const labels = queued.map(({ trace_hash, decided }) => label({ trace_hash, case_id: decided.case_id }));
  pull.push({ "tiergate.labels/a.jsonl": jsonl(labels) });
  const labelled = await check();
  expect([labelled.runs, labelled.result().grounds[0].code]).toEqual([0, "bar_moved"]);
  pull.label(APPROVE);
  expect((await check()).outputs).toMatchObject({ verdict: first.outputs.verdict, "false-pass-risk": "0" });
});
