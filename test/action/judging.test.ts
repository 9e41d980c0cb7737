import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { startJudge } from "../support/judge.js";
import { serve } from "../support/server.js";
import { cacheService } from "./cache-service.js";
import { runBundle } from "./runner.js";
import { shardsOf } from "./shards.js";
import { config, OVERRIDE, pinnedProject, team, traces } from "./team.js";

const KEY = "sk-loopback-0123456789";
const inputs = { "api-key": KEY };

/** A trace that is just like a pinned one keeps its ratings, so the judge is asked only about other words. */
const reworded = (failing) => ({ "traces.jsonl": traces(failing).replaceAll("is refunded", "was refunded") });

/** One judge serves all tests, so that those with the same settings and script can share a pin. */
const judge = await startJudge();
afterAll(judge.close);
const pins = new Map();

async function judged(more = {}, { script = () => ({}), runner } = {}) {
  judge.script = script;
  const settings = { judge: { model: "m", base_url: judge.url }, verify: { outcome: true }, ...more };
  const key = JSON.stringify([settings, String(script)]);
  if (!pins.has(key)) pins.set(key, await pinnedProject(settings, {}, { OPENAI_API_KEY: KEY }));
  judge.requests.length = 0;
  return { settings, ...(await team(pins.get(key), runner)) };
}

test("a push gets L1, a pull request L2 and a tag L3", async () => {
  const { run, open, git } = await judged();
  const tiersOf = ({ code, result, outputs }) => [code, outputs.stage, result().tiers.join(" ")];
  expect(tiersOf(await run("push", "refs/heads/main", {}))).toEqual([0, "push", "L1"]);
  expect(judge.requests).toEqual([]);
  expect(tiersOf(await open(reworded()).check({ inputs }))).toEqual([0, "pr", "L1 L2"]);
  expect(judge.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  git("tag", "v1.0.0", "main");
  expect(tiersOf(await run("push", "refs/tags/v1.0.0", {}, { inputs }))).toEqual([0, "release", "L1 L2 L3"]);
});

test("without a key, a fork fails with the reason", async () => {
  const { open, github } = await judged();
  github.readOnly = true;
  const { code, summary } = await open({}, { fork: true }).check();
  expect([code, summary]).toEqual([2, expect.stringContaining("no secrets to a run from a fork")]);
});

test("with `forks: rules`, a fork and Dependabot are gated on L1 and told so", async () => {
  const { open } = await judged({ github: { forks: "rules" } });
  const fork = await open({ "traces.jsonl": traces(20) }, { fork: true, branch: "fork" }).check();
  expect([fork.code, fork.summary]).toEqual([1, expect.stringContaining("Nothing was judged")]);
  const pull = open({});
  const dependabot = await pull.check({ env: { GITHUB_ACTOR: "dependabot[bot]" } });
  expect([dependabot.code, dependabot.result().tiers]).toEqual([0, ["L1"]]);
  expect(dependabot.log).toMatch(/::warning.*Nothing was judged/);
  expect(judge.requests).toEqual([]);
});

test("a missing key is an error for anyone else, and a judge that needs none judges a fork", async () => {
  const { open, commit, settings } = await judged({ github: { forks: "rules" } });
  const judgeWith = (more) =>
    commit("main", { "tiergate.yml": config({ ...settings, judge: { ...settings.judge, ...more } }) });
  // On loopback, only a secret header makes the key a must.
  judgeWith({ header_env: { "x-api-key": "OPENAI_API_KEY" } });
  const member = await open({}).check();
  expect([member.code, member.summary]).toEqual([2, expect.stringContaining("api-key")]);
  expect(judge.requests).toEqual([]);
  judgeWith({ api_key_env: false });
  const fork = await open({}, { fork: true }).check();
  expect([fork.code, fork.result().tiers]).toEqual([0, ["L1", "L2"]]);
});

test("a fork's merged shards say that nothing was judged, and pass for no one else", async () => {
  const pull = (await judged({ github: { forks: "rules" } })).open({}, { fork: true });
  const merging = await shardsOf(pull, 1);
  const fork = await pull.check(merging("1"));
  expect([fork.code, fork.summary]).toEqual([0, expect.stringContaining("Nothing was judged")]);
  const queued = await pull.queue(merging("1"));
  expect([queued.code, queued.summary]).toEqual([2, expect.stringContaining("the rules alone")]);
});

test("higher thresholds are free, until they would fail pinned traces", async () => {
  const { open, settings } = await judged({ verify: undefined }, { script: () => ({ scores: 4 }) });
  const raising = async (accept) => {
    const pull = open({ "tiergate.yml": config({ ...settings, thresholds: { accept } }) });
    return (await pull.check({ inputs })).result().bar?.changes;
  };
  expect(await raising(0.85)).toBeUndefined();
  expect(await raising(0.99)).toEqual([expect.stringContaining("decide 40 pinned conversations")]);
});

test("a key that the agent repeats reaches no file of the run", async () => {
  const leaky = traces(20).replaceAll("Sorry, no.", `Sorry, ${KEY}.`);
  const { cwd, log, summary } = await (await judged()).open({ "traces.jsonl": leaky }).check({ inputs });
  const folder = join(cwd, ".tiergate/run");
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(files.join()).toContain("Sorry, ***.");
  expect([log, summary, ...files].filter((text) => text.includes(KEY))).toEqual([]);
});

test("a judge that is down is an error, which an override does not cover", async () => {
  const { open } = await judged();
  judge.script = () => ({ status: 401 });
  const pull = open(reworded());
  pull.label(OVERRIDE);
  const { code, outputs } = await pull.check({ inputs });
  expect(code).toBe(2);
  expect(outputs).toMatchObject({ verdict: "error", "pass-rate": "", "false-pass-risk": "unknown" });
});

test("the cache is saved on a block, spares the next run its requests, and is not read at release", async () => {
  const { open, run, git } = await judged({}, { runner: runBundle });
  const cache = await cacheService();
  const options = { inputs, env: cache.env };
  const pull = open(reworded(20));
  // Two runs of one commit, with one id, as two jobs of a workflow are.
  const both = await Promise.all([1, 2].map(() => pull.check({ ...options, run: 7 })));
  expect(both.map(({ code, log }) => [code, /fail.*to save|reservation failed/i.test(log)])).toEqual([
    [1, false],
    [1, false],
  ]);
  judge.requests.length = 0;
  expect((await pull.check(options)).result().cost.L2).toMatchObject({ cached: 20 });
  expect(judge.requests).toEqual([]);

  git("tag", "v1", "main");
  const release = await run("push", "refs/tags/v1", {}, options);
  expect([cache.lookups, release.result().cost.L2.cached]).toEqual([3, 0]);
});

test("a fault of the cache only warns", async () => {
  const { open } = await judged({}, { runner: runBundle });
  const url = await serve((_request, _body, response) => response.writeHead(400).end("{}"));
  const env = { ACTIONS_CACHE_URL: `${url}/`, ACTIONS_RUNTIME_TOKEN: "runtime-token" };
  const { code, log } = await open({}).check({ inputs, env });
  expect([code, log]).toEqual([0, expect.stringMatching(/::warning.*Failed to restore/)]);
});
