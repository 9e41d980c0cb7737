import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { jsonl } from "../support/workspace.js";
import { casesOf, idOf, liveTeam, team } from "./team.js";

const BASELINE = "tiergate.baseline.jsonl";
const casesRun = ({ runs }) => [...new Set(runs.map(([n]) => n))].sort();
const editing = (count, ...edited) => ({
  "cases.jsonl": jsonl(casesOf(count, (n) => (edited.includes(n) ? { input: "Please refund it." } : {}))),
});

it("--case runs only those cases, as deeply as the others, and touches only their lines", async () => {
  const { cli, read, write, agent } = await liveTeam({ count: 6, pin: false });
  await cli("pin --trials 3");
  const before = read(BASELINE).split("\n");
  agent.runs = [];
  write(editing(7, 2));
  expect((await cli("run --json")).json.notes.join()).toContain("tiergate pin --case case-02`");
  agent.runs = [];
  const { stdout } = await cli("pin --case case-02 case-06");
  expect([casesRun(agent), agent.runs.length]).toEqual([[2, 6], 6]);
  expect(stdout).toContain("Pinned 2 cases in");
  const gone = before.filter((line) => !read(BASELINE).split("\n").includes(line));
  expect(gone.map((line) => JSON.parse(line).case_id)).toEqual(Array(3).fill("case-02"));
  expect((await cli("pin --case case-2")).stderr).toContain("Did you mean");
});

describe("two branches", () => {
  /** What `git merge` makes of two changes to the baseline, and how many conflicts that has. */
  async function merged(count, ours, theirs) {
    const made = await liveTeam({ count, config: { pin: { trials: 2 } } });
    const base = made.read(BASELINE);
    for (const [name, [files, command]] of Object.entries({ ours, theirs })) {
      made.write({ [BASELINE]: base, ...files });
      expect((await made.cli(command)).code).toBe(0);
      made.write({ [name]: made.read(BASELINE), base });
    }
    let conflicts = 0;
    try {
      execFileSync("git", ["merge-file", "ours", "base", "theirs"], { cwd: made.dir });
    } catch (error) {
      conflicts = error.status;
    }
    made.write({ [BASELINE]: made.read("ours") });
    return { ...made, conflicts };
  }

  it("that pin neighbouring cases merge", async () => {
    const { conflicts, write, cli } = await merged(
      2,
      [editing(2, 0), "pin --case case-00"],
      [editing(2, 1), "pin --case case-01"],
    );
    write(editing(2, 0, 1));
    expect([conflicts, (await cli("run --json")).json.changes]).toEqual([0, []]);
  });

  it("that each add a case merge", async () => {
    const all = casesOf(3);
    const adding = (n) => [{ "cases.jsonl": jsonl([all[0], all[n]]) }, "pin --new-cases"];
    const { conflicts, write, cli } = await merged(1, adding(1), adding(2));
    write({ "cases.jsonl": jsonl(all) });
    expect([conflicts, (await cli("run --json")).json.changes]).toEqual([0, []]);
  });

  it("that pin one case in two ways are told the cheap way out", async () => {
    const asking = (input) => [{ "cases.jsonl": jsonl(casesOf(1, () => ({ input }))) }, "pin --case case-00"];
    const { conflicts, cli } = await merged(1, asking("A"), asking("B"));
    expect([conflicts, (await cli("run")).stderr]).toEqual([
      1,
      expect.stringMatching(/merge conflict.*pin --case/s),
    ]);
  });
});

describe("a baseline that cannot be read", () => {
  it("for a conflict still guards against a worse pin, and cannot be rescored", async () => {
    const { cli, read, write, agent } = await liveTeam({ count: 9, config: { recordings: "kept" } });
    const marked = (line) => `<<<<<<< ours\n${line}\n=======\n${line}\n>>>>>>> theirs`;
    write({ [BASELINE]: read(BASELINE).replace(/^.*"case-03".*$/gm, marked) });
    agent.isGood = (n) => n < 2;
    expect((await cli("pin --rescore")).stderr).toContain("merge conflict");
    expect((await cli("pin")).stderr).toContain("--accept-drop");
    agent.isGood = () => true;
    expect([(await cli("pin")).code, read(BASELINE).includes("<<<")]).toEqual([0, false]);
  });

  it("is not replaced if a newer release wrote it", async () => {
    const { cli, read, write } = await liveTeam({ count: 2 });
    write({ [BASELINE]: read(BASELINE).replace(/"version":\d+/, '"version":99') });
    expect((await cli("pin")).stderr).toContain("Upgrade Tiergate");
  });
});

describe("a pin in shards", () => {
  const options = {
    count: 9,
    config: { recordings: "kept" },
    isGood: (n, trial) => (n + trial) % 5 > 0,
    pin: false,
  };
  const timeless = (text) => text.replace(/"seconds":[\d.e-]+/g, "");
  const contents = ({ dir, read }) => [
    timeless(read(BASELINE)),
    ...readdirSync(join(dir, "kept")).map((name) => [name, read(`kept/${name}`)]),
  ];

  it("gives the baseline and the recordings of a whole one, and the merge runs no agent", async () => {
    const [whole, sharded] = [await liveTeam(options), await liveTeam(options)];
    await whole.cli("pin");
    for (const index of [1, 2, 3])
      expect((await sharded.cli(`pin --shard ${index}/3 --out shards/${index}`)).code).toBe(0);
    expect(sharded.agent.runs).toHaveLength(36);
    expect((await sharded.cli("pin --merge shards/1 shards/3")).stderr).toContain("Shard 2/3 is missing");
    expect((await sharded.cli("pin --merge shards")).stdout).toContain(
      "United the shards: 9 cases × 4 trials",
    );
    expect([contents(sharded), sharded.agent.runs.length]).toEqual([contents(whole), 36]);
    expect(sharded.read("kept/.gitattributes")).toContain("linguist-generated");
  });

  it("is refused where a case was edited since, or the whole is worse, and one shard is no baseline", async () => {
    const { cli, write, agent } = await liveTeam({ count: 9 });
    agent.isGood = (n) => n < 2;
    await cli("pin --shard 1/1 --out one");
    expect((await cli("run --baseline one/pinned.jsonl")).stderr).toContain("one shard of a pin");
    expect((await cli("pin --merge one")).stderr).toContain("--accept-drop");
    write(editing(9, 3));
    expect((await cli("pin --merge one --accept-drop")).stderr).toContain('case "case-03" has been edited');
  });

  it("is refused where the agent's files differ between shards, or a case came later", async () => {
    const { cli, write } = await liveTeam({ count: 4, pin: false });
    await cli("pin --shard 1/2 --out shards/1");
    write({ "agent.py": "edited = True" });
    await cli("pin --shard 2/2 --out shards/2");
    expect((await cli("pin --merge shards")).stderr).toContain("another state of the agent's files");
    await cli("pin --shard 1/2 --out shards/1");
    write({ "cases.jsonl": jsonl(casesOf(5)) });
    expect((await cli("pin --merge shards")).stderr).toContain('No shard has case "case-04"');
  });

  it("is refused where both the agent's version and its files have moved on", async () => {
    const { cli, read, write } = await liveTeam({ count: 2, pin: false });
    await cli("pin --shard 1/1 --out one");
    write({
      "one/pinned.jsonl": read("one/pinned.jsonl").replace('"agent_version":null', '"agent_version":"v1"'),
    });
    expect((await cli("pin --merge one")).code).toBe(0);
    write({ "agent.py": "edited = True" });
    expect((await cli("pin --merge one")).stderr).toContain("another version of the agent, v1");
  });

  it("may have a shard with no case", async () => {
    const { cli } = await liveTeam({ count: 1, pin: false });
    for (const index of [1, 2]) await cli(`pin --shard ${index}/2 --out shards/${index}`);
    expect((await cli("pin --merge shards --json")).json).toMatchObject({ cases: 1, trials: 4 });
  });
});

it("a plain pin reuses the trials of one that did not finish, and of no other", async () => {
  const { cli, agent } = await liveTeam({ count: 10, pin: false });
  const outage = { error: "openai.AuthenticationError: Error code: 401 - Incorrect API key provided" };
  agent.edit = (trace, n, trial) => (n === 9 && trial === 3 ? { ...trace, ...outage } : trace);
  expect((await cli("pin")).stderr).toContain("The finished trials are saved");
  Object.assign(agent, { edit: undefined, runs: [] });
  expect((await cli("pin --json")).json.warnings.join()).toContain("39 trials came from a pin");
  expect(agent.runs).toEqual([[9, 3]]);
  await cli("pin");
  expect(agent.runs).toHaveLength(41);
});

it("a pin of one case spares the trials of an unfinished whole one", async () => {
  const { cli, agent } = await liveTeam({ count: 3 });
  const outage = { error: "openai.AuthenticationError: Error code: 401 - Incorrect API key provided" };
  agent.edit = (trace, n, trial) => (n === 2 && trial === 3 ? { ...trace, ...outage } : trace);
  await cli("pin");
  agent.edit = undefined;
  await cli("pin --case case-00");
  agent.runs = [];
  await cli("pin");
  expect(agent.runs).toEqual([[2, 3]]);
});

it("--add-trials names a steady case whose added trials all fail", async () => {
  const { cli, agent } = await liveTeam({ count: 9 });
  agent.isGood = (n) => n !== 3;
  expect((await cli("pin --add-trials 4 --json")).json.weaker).toEqual([expect.stringContaining("case-03")]);
});

it("--new-cases with none says so, and --rescore names a case that lost all its trials to an edit", async () => {
  const { cli, write } = team({ count: 4, config: { recordings: "kept" } });
  await cli("pin");
  expect((await cli("pin --new-cases")).stdout).toMatch(/^\S* ?No case is new/);
  const renamed = { expect: { calls: [{ name: "pay_back" }] } };
  write({ "cases.jsonl": jsonl(casesOf(4, (n) => (n === 1 ? renamed : {}))) });
  expect((await cli("pin --rescore --json")).json.weaker).toEqual([
    expect.stringContaining(`\`tiergate pin --case ${idOf(1)}\``),
  ]);
});

it("an agent that is worse only by its outcomes is refused too", async () => {
  const { cli, agent } = await liveTeam({ count: 8 });
  agent.edit = (trace, n) => ({ ...trace, outcome: n < 2 });
  expect((await cli("pin")).stderr).toContain("100% to 25%");
});
