import { expect, it } from "vitest";
import { mockJudge } from "../support/judge.js";
import { jsonl } from "../support/workspace.js";
import { casesOf, liveTeam } from "./team.js";

/** One trial of each case, and confirming ones where a case looks broken. */
const FIXED = { config: { stages: { pr: { max_trials: 1 } } } };

it("confirming trials prove one broken case, and stay out of the counts", async () => {
  const { cli, agent } = await liveTeam(FIXED);
  agent.isGood = (n) => n !== 7;
  const { code, json } = await cli("run --json");
  expect(agent.runs.slice(40).sort()).toEqual([1, 2, 3, 4, 5, 6, 7].map((trial) => [7, trial]));
  expect([code, json.verdict, json.counts.reject]).toEqual([1, "block", 1]);
  expect(json.metrics[0].comparison.delta).toBeCloseTo(-1 / 40);
});

it("a must_pass case that fails once blocks only if it fails again", async () => {
  const { cli, agent } = await liveTeam({
    files: { "cases.jsonl": jsonl(casesOf(40, (n) => ({ must_pass: n === 7 }))) },
  });
  agent.isGood = (n, trial) => n !== 7 || trial > 0;
  expect((await cli("run")).code).toBe(0);
  agent.isGood = (n) => n !== 7;
  expect((await cli("run --json")).json.grounds.map(({ code }) => code)).toContain("must_pass");
});

it("max_extra_runs bounds the confirming trials", async () => {
  const { cli, agent } = await liveTeam({ config: { stages: { pr: { max_extra_runs: 6 } } } });
  agent.isGood = (n) => n > 3;
  await cli("run");
  expect(agent.runs.length).toBeLessThanOrEqual(46);
});

it("an inconclusive release runs up to max_trials, and then fails", async () => {
  const { cli, agent } = await liveTeam({ count: 4, isGood: (n, trial) => (n + trial) % 2 === 0 });
  const { code, json } = await cli("run --stage release --json");
  expect([code, json.verdict]).toEqual([1, "inconclusive"]);
  expect(agent.runs.length).toBeGreaterThanOrEqual(32);
});

it("stopping early really saves runs of the agent and calls to the judge", async () => {
  const judge = await mockJudge();
  const config = {
    judge: { model: "judge", base_url: judge.url, api_key_env: false },
    cache: false,
    pin: { trials: 1 },
  };
  const { cli, agent, read } = await liveTeam({ count: 96, config });
  judge.requests.length = 0;
  Object.assign(agent, { isGood: (n) => n % 3 === 0, closing: " Bye." });
  const { json } = await cli("run --json");
  expect(json).toMatchObject({
    verdict: "block",
    stopped_early: true,
    cases_total: 96,
    cases_used: agent.runs.length,
  });
  expect(agent.runs.length).toBeLessThan(48);
  expect(judge.requests).toHaveLength(agent.runs.filter(([n]) => n % 3 === 0).length);
  expect(read(".tiergate/run/comment.md")).toContain(`${json.cases_used} of 96`);
});

it("a run's saved traces are judged again, or resumed, without the agent", async () => {
  const { cli, agent } = await liveTeam(FIXED);
  const first = await cli("run --json");
  agent.runs = [];
  const again = await cli("run --traces .tiergate/run/traces.jsonl --out again --json");
  const resumed = await cli("run --resume --json");
  expect(agent.runs).toEqual([]);
  expect(resumed.json).toMatchObject({
    cost: { agent_runs: 0 },
    warnings: [expect.stringContaining("40 conversations came from an earlier run")],
  });
  expect([again.json.counts, resumed.json.counts]).toEqual([first.json.counts, first.json.counts]);
});

it("saved confirming trials never pose as first ones, and count again on resuming", async () => {
  const { cli, agent } = await liveTeam(FIXED);
  agent.isGood = (n) => n !== 7;
  const live = await cli("run --json");
  const again = await cli("run --traces .tiergate/run/traces.jsonl --out again --json");
  expect(again.json.counts).toEqual(live.json.counts);
  expect(again.json.warnings.join()).toContain("7 confirming or further trials");
  agent.isGood = () => true;
  expect((await cli("run --resume --json")).json.reasons).toEqual(live.json.reasons);
});

it("a quarantined case stays out of the verdict through its last day", async () => {
  const quarantine = { reason: "The sandbox is down", until: "2026-01-15" };
  const { cli, agent } = await liveTeam({
    files: { "cases.jsonl": jsonl(casesOf(40, (n) => (n === 7 ? { quarantine } : {}))) },
  });
  agent.isGood = (n) => n !== 7;
  expect((await cli("run")).code).toBe(0);
  const after = await cli("run --verbose", { now: () => new Date("2026-01-16T00:00:00Z") });
  expect([after.code, after.stdout]).toEqual([
    1,
    expect.stringContaining("The quarantine of case-07 has ended"),
  ]);
});

it("shards of a live run confirm their own cases, and merge to the whole run's decisions", async () => {
  const { cli, agent, lines } = await liveTeam(FIXED);
  agent.isGood = (n) => n !== 7;
  const whole = await cli("run --out whole --json");
  for (const shard of [1, 2, 3])
    expect((await cli(`run --shard ${shard}/3 --out shards/${shard}`)).code).toBe(0);
  const merged = await cli("merge shards --out merged --json");
  // A shard cannot count the other shards' flaky cases, so it takes more confirming trials.
  const brief = (name) =>
    lines(`${name}/decisions.jsonl`).flatMap(({ case_id, trial, round, decision }) =>
      round === "confirming" ? [] : [[case_id, trial, decision]],
    );
  expect(brief("merged")).toEqual(brief("whole"));
  expect([merged.code, merged.json.grounds[0].cases]).toEqual([1, whole.json.grounds[0].cases]);
});
