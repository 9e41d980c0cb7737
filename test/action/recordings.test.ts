import { describe, expect, test } from "vitest";
import { configChanges } from "../../src/action/settings/changes.js";
import { shop } from "../replay/setup.js";
import { mockJudge } from "../support/judge.js";
import { shopCases } from "../support/shop.js";
import { jsonl, project } from "../support/workspace.js";
import { APPROVE, losing, team } from "./team.js";

/** A repository whose agent is pinned with recordings. `files` are the local copy's, after any further command. */
async function recorded({ count = 5, config = {}, pinEnv } = {}) {
  const local = await shop({
    count,
    config: { stages: { pr: { trials: 1 } }, pin: { trials: 1 }, ...config },
  });
  await local.cli("pin", pinEnv);
  const files = () => ({
    ...local.stored(),
    ...Object.fromEntries(["tiergate.yml", "cases.jsonl"].map((name) => [name, local.read(name)])),
  });
  return { local, files, env: local.env, ...(await team(files())) };
}

test("an unchanged pull request is replayed, and a scheduled run never is", async () => {
  const { open, run, env } = await recorded({ config: { stages: { pr: { max_trials: 1 } } } });
  const { code, result } = await open({}).check({ env });
  expect([code, result().replay]).toMatchObject([0, { identical: 5, live_calls: 0 }]);
  const scheduled = await run("schedule", "refs/heads/main", {}, { env, inputs: { stage: "pr" } });
  expect([scheduled.result().replay, scheduled.result().cost.agent.requests]).toEqual([undefined, 15]);
});

test("edited recordings need approval, and until then the base's are replayed", async () => {
  const { local, open, env } = await recorded({ count: 12 });
  const pull = open(
    Object.fromEntries(local.files().map((name) => [`kept/${name}`, `${local.read(`kept/${name}`)}\n`])),
  );
  const replayedWith = async (options) => {
    const { code, result } = await pull.check({ env, ...options });
    expect(result().replay).toMatchObject({ identical: 12, live_calls: 0 });
    return code;
  };
  expect(await replayedWith({ depth: 2 })).toBe(1);
  expect(pull.comments()[0]).toContain("recordings of 12 pinned cases are edited or removed");
  expect(await replayedWith({ credentials: false })).toBe(1);
  pull.label(APPROVE);
  expect(await replayedWith({ depth: 2 })).toBe(0);
});

test("those of a pin that is no worse need none", async () => {
  const { local, files, open, env } = await recorded();
  const before = files();
  await local.cli("pin");
  expect(files()).not.toEqual(before);
  const { code, result } = await open(files()).check({ env });
  expect([code, result().bar, result().replay.identical]).toEqual([0, undefined, 5]);
});

test("removing a recording needs approval, and one that cannot be read costs only its own case", async () => {
  const { local, open, git, env } = await recorded();
  const file = `kept/${local.files().find((name) => name.startsWith("order-1"))}`;
  const pull = open({ [file]: null });
  const { code, result } = await pull.check({
    env,
    depth: 2,
    prepare: losing(git("rev-parse", `main:${file}`)),
  });
  expect([code, result()]).toMatchObject([
    1,
    {
      bar: { changes: [expect.stringContaining("`order-1`")] },
      replay: { identical: 4, live: 1 },
      warnings: [expect.stringContaining("went on without them")],
    },
  ]);
});

test("the recordings of a new case need no approval", async () => {
  const { local, files, open, env } = await recorded();
  local.write({ "cases.jsonl": jsonl(shopCases(6)) });
  await local.cli("pin --new-cases");
  const { code, result } = await open(files()).check({ env });
  expect([code, result().replay]).toMatchObject([0, { identical: 6 }]);
});

test("a stricter check is free, until it rejects pinned trials", async () => {
  const { local, files, open, env } = await recorded();
  const forbidding = (text) => {
    local.configure({ checks: { forbidden_text: [text] } });
    return open(files(), { branch: text });
  };
  expect((await forbidding("nonsense").check({ env })).code).toBe(0);
  const pull = forbidding("track-code");
  const { code, result } = await pull.check({ env });
  expect([code, result().bar.changes]).toEqual([1, [expect.stringContaining("reject 4 more pinned trials")]]);
  pull.label(APPROVE);
  expect((await pull.check({ env })).code).toBe(0);
});

test("a fork with no key gets a judged verdict, until it needs a live call", async () => {
  const judge = { model: "judge", base_url: (await mockJudge()).url, header_env: { "x-key": "JUDGE_KEY" } };
  const { local, open, github, env } = await recorded({ config: { judge }, pinEnv: { JUDGE_KEY: "k" } });
  github.readOnly = true;
  const pull = open({}, { fork: true });
  const { code, result } = await pull.check({ env });
  expect([code, result()]).toMatchObject([0, { tiers: ["L1", "L2"], counts: { pass: 5 } }]);
  local.version.act = (name) => `Finished: ${name}-code.`;
  expect(await pull.check({ env })).toMatchObject({ code: 2, summary: expect.stringContaining("JUDGE_KEY") });
});

describe("the config", () => {
  const agent = (more) => ({ agent: { command: "node agent.js", record: true, ...more } });
  const changes = (...sides) =>
    configChanges(...sides.map((side) => project(side).config)).map(({ sentence }) => sentence);
  const prices = (input) => ({ prices: { input, output: 1 } });

  test.each([
    ["recordings", { recordings: "kept" }, {}],
    ["agent.record", agent(), agent({ record: false })],
    ["agent.record.ignore", agent(), agent({ record: { ignore: ".*" } })],
    ["agent.record.ignore_fields", agent(), agent({ record: { ignore_fields: "messages" } })],
    ["agent.record.variables", agent({ record: { variables: "OWN_URL" } }), agent()],
    ["agent.prices", agent(prices(1)), agent()],
    ["agent.limits", agent(), agent({ limits: { requests: 9 } })],
    ["stages.pr.replay", { stages: { pr: { replay: false } } }, {}],
    ["stages.pr.max_trials", {}, { stages: { pr: { max_trials: 2 } } }],
    ["gate.scores", { gate: { scores: ["own"] } }, {}],
    ["gate.limits", { gate: { limits: { turns: { max_p95: 5 } } } }, {}],
    ["checks.policies", { checks: { policies: [{ name: "once", when: "refund", at_most: 1 }] } }, {}],
    ["judge.criteria", { judge: { model: "m", criteria: "Is kind." } }, { judge: { model: "m" } }],
    ["gate.never", { gate: { never: ["has_output"] } }, {}],
  ])("loosening %s needs approval, and the way back is free", (key, strict, loose) => {
    expect(changes(strict, loose)).toEqual([expect.stringContaining(`\`${key}`)]);
    expect(changes(loose, strict)).toEqual([]);
  });

  test.each([
    ["agent.record", agent({ record: false }), agent({ record: { ignore: ".*" } })],
    ["agent.prices.input", agent(prices(2)), agent(prices(1))],
    ["recordings", { recordings: "kept" }, { recordings: "other" }],
    ["user.model", { user: { model: "a" } }, { user: { model: "b", timeout: 9 } }],
  ])("this change of %s needs approval", (key, before, after) => {
    expect(changes(before, after)).toEqual([expect.stringContaining(`\`${key}\``)]);
  });
});
