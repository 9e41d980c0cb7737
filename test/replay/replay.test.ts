import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mockJudge } from "../support/judge.js";
import { shopCases } from "../support/shop.js";
import { jsonl } from "../support/workspace.js";
import { shop } from "./setup.js";

const breakRefunds = (version) => {
  const works = version.act;
  version.act = (name, order) => (name === "refund" ? "Error: no payments." : works(name, order));
};

test("a noisy agent passes unchanged with no live call, and a broken tool blocks for few", async () => {
  const { cli, version, read, lines } = await shop({
    count: 40,
    noise: 0.15,
    agent: { prices: { input: 2, output: 10 } },
    config: { pin: { trials: 4 } },
  });
  expect((await cli("pin")).cost.agent).toMatchObject({ requests: 480, usd: expect.closeTo(480 * 0.00028) });

  const same = await cli("run");
  expect(same).toMatchObject({ verdict: "pass", calls: 0, cost: { usd: 0 } });
  expect(same.replay).toMatchObject({
    identical: same.runs,
    live: 0,
    replayed_calls: 3 * same.runs,
    saved: { tokens: 300 * same.runs },
  });
  const [first] = lines(".tiergate/run/decisions.jsonl");
  expect([first.paired_with, first.measures.cost, first.measures.seconds]).toEqual([0, 0.00084, undefined]);
  expect(read(".tiergate/run/comment.md")).toContain(`${same.runs} of ${same.runs} trials were identical`);

  breakRefunds(version);
  const broken = await cli("run");
  // A trial that differs pays for its last call, and one beyond those pinned for all three.
  expect(broken).toMatchObject({ verdict: "block", calls: broken.replay.diverged + 3 * broken.replay.live });
  expect(broken.replay.difference).toEqual({
    case_id: "order-0",
    trial: 0,
    request: 3,
    at: "messages[5].content",
    pinned: "Done for 0: refund-code.",
    now: "Error: no payments.",
  });
  expect(broken.calls).toBeLessThan((await cli("run --no-replay")).calls / 4);
});

test.each([
  ["a release", "run --stage release --trials 1", {}, {}],
  ["a scheduled run", "run --trials 1", { GITHUB_EVENT_NAME: "schedule" }, {}],
  ["a stage with replay off", "run --trials 1", {}, { stages: { pr: { replay: false } } }],
])("%s is live, even when it resumes a replayed run", async (_, line, env, config) => {
  const { cli, configure } = await shop({ count: 2 });
  await cli("pin");
  await cli("run --trials 1");
  configure(config);
  const { calls, replay, funnel } = await cli(`${line} --resume`, env);
  expect([calls, replay]).toEqual([3 * funnel[0].entered, undefined]);
});

test("--replay-only asks for no trial that was not pinned, and asks no judge", async () => {
  const judge = await mockJudge();
  const config = { judge: { model: "judge", base_url: judge.url }, cache: false };
  const { cli, version } = await shop({ count: 3, config });
  await cli("pin");
  expect(await cli("run --replay-only")).toMatchObject({
    calls: 0,
    counts: { error: 0 },
    replay: { live: 0 },
  });
  judge.requests.length = 0;
  version.say = (text) => `${text} Bye.`;
  expect([(await cli("run --replay-only")).verdict, judge.requests]).toEqual(["error", []]);
  expect(await cli("run --replay-only --stage release")).toMatchObject({ code: 2, runs: 0 });
});

test("an edited case, and trials beyond those pinned, run live and unpaired", async () => {
  const { cli, write, lines } = await shop({ count: 2 });
  await cli("pin");
  write({ "cases.jsonl": jsonl(shopCases(2).map((each, at) => (at ? each : { ...each, expect: {} }))) });
  expect((await cli("run --stage push --trials 3")).replay).toMatchObject({
    identical: 2,
    live: 4,
    unmatched: 0,
  });
  const trials = lines(".tiergate/run/decisions.jsonl").map(
    ({ paired_with, measures }) => paired_with ?? measures.seconds === 0,
  );
  expect(trials).toEqual([true, true, true, 0, 1, true]);
});

test("a time that is not the clock's is shown with a hint, and ignoring it needs no new pin", async () => {
  const { cli, version, configure, read, stored } = await shop({ count: 2 });
  let second = 10;
  version.system = () => `You help. It is 12:00:${second++}.`;
  version.fields = () => ({ seed: second, user: `u${second}` });
  await cli("pin");
  expect((await cli("run --trials 1")).replay).toMatchObject({
    identical: 0,
    unmatched: 2,
    difference: { at: "messages[0].content" },
  });
  expect(read(".tiergate/run/comment.md")).toMatch(/It is 12:00:10\.[\s\S]*agent\.record\.ignore/);

  configure({ agent: { record: { ignore: "\\d\\d:\\d\\d:\\d\\d", ignore_fields: "seed" } } });
  expect(await cli("run --trials 2")).toMatchObject({ calls: 0, replay: { identical: 4 } });
  const before = Object.values(stored()).slice(1);
  await cli("pin --replay");
  expect(Object.values(stored()).slice(1)).toEqual(before);
});

test("a resumed run keeps its pairs, unless the baseline was pinned again", async () => {
  const { cli } = await shop({ count: 2 });
  await cli("pin");
  const { replay } = await cli("run --trials 2");
  expect(await cli("run --trials 2 --resume")).toMatchObject({ runs: 0, replay });
  await cli("pin");
  expect(await cli("run --trials 2 --resume")).toMatchObject({ runs: 4, calls: 0 });
});

test("shards are merged with their pairs and their spend", async () => {
  const { cli, version } = await shop();
  await cli("pin");
  breakRefunds(version);
  const whole = await cli("run --stage push");
  for (const n of [1, 2]) await cli(`run --stage push --shard ${n}/2 --out parts/${n}`);
  const merged = await cli("merge parts");
  expect(merged.replay).toMatchObject({ identical: 8, difference: { case_id: "order-0" } });
  expect(merged.cost.agent.requests).toBe(merged.replay.live_calls);
  expect(merged.replay.identical).toBe(whole.replay.identical);
});

test("the judge needs its key only for a trace that changed", async () => {
  const judge = await mockJudge();
  const settings = { model: "judge", base_url: judge.url, header_env: { "x-key": "JUDGE_KEY" } };
  const { cli, version } = await shop({ count: 5, config: { judge: settings, cache: false } });
  await cli("pin", { JUDGE_KEY: "k" });
  expect((await cli("run --trials 1")).counts).toMatchObject({ pass: 5 });
  version.act = (name) => `Finished: ${name}-code.`;
  expect(await cli("run --trials 1")).toMatchObject({
    verdict: "error",
    reasons: [expect.stringContaining("JUDGE_KEY")],
  });
  expect(await cli("run --no-replay")).toMatchObject({ code: 2, runs: 0 });
});

describe("a cap", () => {
  test("ends a run with errors, which resuming runs again", async () => {
    const { cli, configure, lines } = await shop({ count: 4 });
    await cli("pin");
    configure({ agent: { limits: { tokens: 700 } } });
    expect(await cli("run --trials 1 --no-replay")).toMatchObject({
      verdict: "error",
      calls: 7,
      counts: { error: 2 },
    });
    expect(lines(".tiergate/run/decisions.jsonl").at(-1).reason).toBe("agent_cap_reached");
    expect(await cli("run --trials 1 --no-replay --resume")).toMatchObject({
      calls: 6,
      counts: { error: 0 },
    });
  });

  test("keeps a round from starting that would pass it", async () => {
    const { cli, configure } = await shop({ noise: 0.4 });
    await cli("pin");
    configure({ agent: { limits: { requests: 32 } } });
    const { calls, counts, warnings } = await cli("run --no-replay");
    expect([calls, counts.error, warnings]).toEqual([30, 0, [expect.stringContaining("spending cap")]]);
  });
});

test.each([
  ["missing", ({ dir }, file) => rmSync(join(dir, file)), "no such file"],
  ["edited", ({ write, read }, file) => write({ [file]: read(file).replaceAll("Ticket", "Case") }), "edited"],
  ["no JSON", ({ write }, file) => write({ [file]: "<<<<<<< HEAD\n" }), "merge conflict"],
  ["of a later release", ({ write }, file) => write({ [file]: '{"version": 3}\n' }), "format version 3"],
  ["of an earlier pin", ({ dir }, file) => cpSync(join(dir, "old", file), join(dir, file)), "another pin"],
])("a recording that is %s costs only its own case's replay", async (_, damage, cause) => {
  const team = await shop({ count: 3 });
  await team.cli("pin");
  cpSync(join(team.dir, "kept"), join(team.dir, "old/kept"), { recursive: true });
  await team.cli("pin");
  damage(team, `kept/${team.files()[1]}`);
  const { replay, warnings, code } = await team.cli("run --trials 1");
  expect([code, replay.identical, replay.live]).toEqual([0, 2, 1]);
  expect(warnings).toEqual([expect.stringMatching(new RegExp(`"order-1".*${cause}`))]);
  expect((await team.cli("doctor --offline")).findings).toContainEqual(
    expect.objectContaining({ check: "recordings", level: "warning" }),
  );
});

test("recordings are read from another folder, with the line ends that git may give them", async () => {
  const { cli, write, stored, dir } = await shop({ count: 2 });
  await cli("pin");
  for (const [name, text] of Object.entries(stored()))
    write({ [`base/${name}`]: `\uFEFF${text.replaceAll("\n", "\r\n")}` });
  rmSync(join(dir, "kept"), { recursive: true });
  expect(await cli("run --trials 2 --recordings base/kept")).toMatchObject({ calls: 0, warnings: [] });
});
