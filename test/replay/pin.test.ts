import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { deepening } from "../../src/commands/pin/depth.js";
import { readBaseline } from "../../src/store/baseline.js";
import { Recordings, recordingFile, recordingLines } from "../../src/store/recordings.js";
import { casesOf, team, tracesOf } from "../run/team.js";
import { ROOT } from "../support/bundle.js";
import { mockJudge } from "../support/judge.js";
import { serve } from "../support/server.js";
import { shopCases } from "../support/shop.js";
import { jsonl } from "../support/workspace.js";
import { shop } from "./setup.js";

const changedLines = (before, after) =>
  after.split("\n").filter((line) => !before.split("\n").includes(line));

describe("the recordings' folder", () => {
  test("gives any id a safe name of its own", () => {
    const ids = [
      "a",
      "A",
      "../a",
      "a/b",
      "a b",
      "CON",
      ".",
      "北京",
      "上海",
      "é",
      "e\u0301",
      "\ud800",
      "\ud801",
      "x".repeat(999),
      "x".repeat(998),
    ];
    const names = ids.map(recordingFile);
    expect(new Set(names).size).toBe(ids.length);
    for (const name of names) expect(name).toMatch(/^[a-z0-9][a-z0-9-]{0,70}-[0-9a-f]{12}\.jsonl$/);
    for (const name of names) expect(name).not.toMatch(/^(con|prn|aux|nul|com\d|lpt\d)\./);
  });

  test("loses a removed case's file, and nothing else", async () => {
    const { cli, write, files } = await shop({ count: 3 });
    await cli("pin");
    const others = ["README.md", "mine-0123456789ab.jsonl"];
    write({
      "cases.jsonl": jsonl(shopCases(2)),
      ...Object.fromEntries(others.map((name) => [`kept/${name}`, "{}"])),
    });
    await cli("pin");
    expect(files()).toEqual([...others, ...["order-0", "order-1"].map(recordingFile)]);
  });

  test("stays as it was after a pin that fails, and a resumed pin is whole", async () => {
    let isDown = false;
    const script = (asked, response, usual) =>
      isDown && asked.user.includes("2") ? void response.writeHead(503).end() : usual(asked);
    const { cli, stored } = await shop({ count: 3, script });
    await cli("pin");
    const before = stored();
    isDown = true;
    expect([(await cli("pin")).code, stored()]).toEqual([2, before]);
    isDown = false;
    expect(await cli("pin --resume")).toMatchObject({ code: 0, runs: 2 });
    expect(await cli("run --trials 2")).toMatchObject({ calls: 0, replay: { identical: 6 } });
  });

  test("is not made where the baseline cannot be written", async () => {
    const { cli, dir } = await shop({ count: 1 });
    mkdirSync(join(dir, "tiergate.baseline.jsonl"));
    expect([(await cli("pin")).code, existsSync(join(dir, "kept"))]).toEqual([2, false]);
  });

  test("gains added trials and cases, and is left alone by a pin of another baseline", async () => {
    const { cli, write, stored } = await shop({ count: 1 });
    await cli("pin");
    await cli("pin --add-trials 1");
    write({ "cases.jsonl": jsonl(shopCases(2)) });
    await cli("pin --new-cases --trials 3");
    const before = stored();
    expect([(await cli("pin --baseline other.jsonl")).warnings[0], stored()]).toEqual([
      expect.stringContaining("--recordings"),
      before,
    ]);
    expect(await cli("run --trials 3")).toMatchObject({ calls: 0, replay: { identical: 6 } });
  });

  test("has a long prompt once, and each message once among the requests", async () => {
    const { cli, version, stored } = await shop({ count: 1 });
    version.system = () => "Be kind. ".repeat(99);
    await cli("pin");
    const [, text] = Object.values(stored());
    const times = (part) => text.split(part).length - 1;
    // Each of the two trials has the user's words in its trace and in its first request.
    expect([times(version.system()), times("Does refund"), times("Please refund")]).toEqual([1, 1, 4]);
  });

  test("holds no secret, and a secret changes no verdict", async () => {
    const env = { SHOP_TOKEN: "tok-0123456789" };
    const { cli, version, stored, configure } = await shop({ count: 2, env });
    version.act = (name, order) => `${name}-code${order === 0 ? ` ${env.SHOP_TOKEN}` : ""}`;
    await cli("pin");
    expect(Object.values(stored()).join()).not.toContain("0123456789");
    // The last reply of the first case repeats the secret, and is filled in from its request.
    configure({ checks: { forbidden_text: ["***"] } });
    const { calls, replay, counts, notes, metrics } = await cli("run --trials 2");
    expect([calls, replay.live, counts.reject, metrics[0].comparison.delta]).toEqual([0, 0, 0, 0]);
    expect(notes).toContainEqual(expect.stringContaining("Masking changed 2 pinned conversations"));
  });

  test.each([1, 2])("of format version %i opens whole, and is replayed", async (version) => {
    const sample = join(ROOT, `test/fixtures/formats/recordings-${version}`);
    const { cli, dir } = await shop({ count: 1 });
    cpSync(sample, dir, { recursive: true });
    expect(await cli("run --trials 2")).toMatchObject({ calls: 0, replay: { identical: 2 } });
    const { trials } = (await readBaseline(join(sample, "tiergate.baseline.jsonl"))).cases.get("order-0");
    const recordings = new Recordings(join(sample, "kept"));
    const read = await Promise.all(trials.map(async (each) => [each.trial, await recordings.lines(each)]));
    const stored = readFileSync(join(sample, "kept", recordingFile("order-0")), "utf8");
    expect([...recordingLines("order-0", read)].slice(1)).toEqual(stored.split(/(?<=\n)/).slice(1));
  });
});

test("pin --replay changes only the lines of trials that changed, and judges only those", async () => {
  const judge = await mockJudge();
  const { cli, version, stored } = await shop({
    count: 5,
    config: { judge: { model: "judge", base_url: judge.url }, cache: false },
  });
  await cli("pin --trials 3");
  const before = stored();
  expect([(await cli("pin --replay")).calls, stored()]).toEqual([0, before]);

  const works = version.act;
  version.act = (name, order) => works(name, order) + (name === "refund" ? " Thanks." : "");
  expect(await cli("pin --replay")).toMatchObject({
    calls: 3,
    // The three trials, and six planted copies of the first.
    cost: { L2: { requests: 3 + 6 } },
    replay: { identical: 12 },
  });
  const changed = Object.entries(stored()).filter(([name, text]) => text !== before[name]);
  expect(changed.map(([name]) => name)).toEqual([
    "tiergate.baseline.jsonl",
    `kept/${recordingFile("order-0")}`,
  ]);
  expect(changedLines(before[changed[0][0]], changed[0][1]).map((line) => JSON.parse(line).case_id)).toEqual(
    Array(3).fill("order-0"),
  );
  expect((await cli("run --trials 3")).calls).toBe(0);
});

describe("with recorded traces, a change of checks", () => {
  const checks = { forbidden_text: ["Order 3 has"] };
  async function pinned(config = {}, files = {}) {
    const folder = team({ count: 20, config: { recordings: "kept", ...config }, files });
    await folder.cli("pin");
    return folder;
  }

  test("applies to both sides, in shards too", async () => {
    const { cli, configure } = await pinned();
    configure({ checks });
    const { json } = await cli("run --json");
    expect(json).toMatchObject({ verdict: "pass", changes: [{ id: "case-03", kind: "failing" }] });
    for (const n of [1, 2]) await cli(`run --shard ${n}/2 --out parts/${n}`);
    expect((await cli("merge parts --json")).json).toMatchObject({ verdict: "pass", changes: json.changes });
  });

  test("still blocks a regression that only the new check sees", async () => {
    const { cli, configure, write, read } = await pinned();
    configure({ checks: { forbidden_text: ["in part"] } });
    write({ "traces.jsonl": read("traces.jsonl").replaceAll("in full", "in part") });
    expect((await cli("run --json")).json.verdict).toBe("block");
  });

  test("asks the judge only about pinned traces that the old rules kept from it", async () => {
    const judge = await mockJudge();
    const { cli, configure } = await pinned(
      { checks, judge: { model: "judge", base_url: judge.url }, cache: false },
      { "traces.jsonl": tracesOf(20) },
    );
    configure({ checks: {} });
    expect((await cli("run --json")).json).toMatchObject({
      counts: { pass: 20 },
      changes: [],
      cost: { L2: { requests: 1 } },
    });
  });

  test("does not hold the pinned traces to a later agent's tools", async () => {
    const tools = (name) => ({ "tools.json": JSON.stringify([{ name }]) });
    const { cli, configure, write } = await pinned({ tools: "tools.json" }, tools("refund"));
    write(tools("pay_back"));
    configure({ checks });
    expect((await cli("run --json")).json.verdict).toBe("block");
  });

  test("needs a new pin as before where a recording is lost", async () => {
    const { cli, configure, dir, read } = await pinned();
    configure({ checks });
    rmSync(join(dir, "kept", recordingFile("case-05")));
    const { json } = await cli("run --json");
    expect([json.grounds[0].code, json.warnings[0]]).toEqual([
      "incomparable_baseline",
      expect.stringContaining("case-05"),
    ]);
    const before = read("tiergate.baseline.jsonl");
    expect([(await cli("pin --rescore")).code, read("tiergate.baseline.jsonl")]).toEqual([2, before]);
  });

  test("is written by pin --rescore, as a new pin would write it, with a new judge and new expectations", async () => {
    const judge = await mockJudge();
    const { cli, configure, write, read, lines, dir } = await pinned();
    configure({ checks, judge: { model: "judge", base_url: judge.url }, verify: { outcome: true } });
    write({ "cases.jsonl": jsonl(casesOf(20, (n) => (n === 7 ? { expect: { contains: ["sorry"] } } : {}))) });
    await cli("pin --baseline fresh.jsonl --recordings other");
    rmSync(join(dir, "traces.jsonl"));
    expect((await cli("pin --rescore --json")).json.failing.map(({ id }) => id)).toEqual([
      "case-03",
      "case-07",
    ]);
    expect(read("tiergate.baseline.jsonl")).toBe(read("fresh.jsonl"));

    write({ "cases.jsonl": jsonl(casesOf(20, (n) => (n === 1 ? { input: "Other" } : {}))) });
    expect((await cli("pin --rescore --json")).json.warnings[0]).toMatch(/"case-01".*--new-cases/);
    expect(lines("tiergate.baseline.jsonl").filter(({ case_id }) => case_id)).toHaveLength(19 * 4);
  });
});

test.each([
  ["pin --replay --traces traces.jsonl", {}, "does not go with"],
  ["pin --rescore --trials 2", {}, "does not go with"],
  ["pin --rescore", {}, "needs a baseline"],
  ["pin --replay", { recordings: undefined }, "needs recordings"],
  ["pin --replay", { agent: { record: false } }, "agent.record"],
  ["pin", { recordings: "cases.jsonl" }, "need a folder"],
  ["run", { stages: { release: { replay: true } } }, "always live"],
  ["run", { agent: { record: false, prices: { input: 1, output: 1 } } }, "record: true"],
  ["run", { agent: { limits: { usd: 1 } } }, "needs prices"],
  ["run", { agent: { record: { ignore: "(" } } }, "agent.record.ignore"],
])("%s with %j is refused before the agent runs", async (line, config, problem) => {
  const { cli, configure } = await shop({ count: 1 });
  configure(config);
  expect(await cli(line)).toMatchObject({ code: 2, runs: 0, stderr: expect.stringContaining(problem) });
});

describe("a pin that chooses its depth", () => {
  test("stops before a step that would pass a cap, and shows what it has really spent", async () => {
    const { cli } = await shop({
      noise: 0.4,
      agent: { prices: { input: 200, output: 1000 }, limits: { usd: 8 } },
      config: { pin: { trials: "auto" } },
    });
    const { code, trials, warnings, cost, stderr } = await cli("pin");
    expect([code, trials]).toEqual([0, 8]);
    expect(warnings.join()).toContain("cap stopped this pin at 8 trials");
    expect(deepening(12, [{ measures: { cost: cost.usd } }], cost)).toContain(
      `$${cost.usd.toFixed(2)} so far`,
    );
    expect(stderr).not.toContain("Deepening to 12");
  });
});

test("a run says what the recordings can spare, and that the agent is no longer recorded", async () => {
  const { cli, configure, write } = await shop({ count: 20 });
  await cli("pin");
  configure({ agent: { record: false, url: await serve((_, __, response) => response.end("Done.")) } });
  const blind = await cli("run --stage push");
  expect([blind.verdict, blind.warnings.join()]).toEqual([
    "block",
    expect.stringContaining("this run has it off"),
  ]);
  configure({});
  write({
    "cases.jsonl": jsonl(shopCases(20).map((each) => ({ ...each, expect: { contains: ["zebra"] } }))),
  });
  const { warnings } = await cli("run --stage push");
  expect(warnings).toEqual([expect.stringMatching(/20 cases were edited.*pin --rescore/)]);
});
