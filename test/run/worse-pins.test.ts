import { expect, it } from "vitest";
import { RULES_VERSION } from "../../src/domain/baseline.js";
import { jsonl } from "../support/workspace.js";
import { casesOf, liveTeam, team, traceOf, tracesOf } from "./team.js";

const BASELINE = "tiergate.baseline.jsonl";
const failing = (cases) => ({ "traces.jsonl": tracesOf(40, (n) => ({ good: n >= cases }), 4) });
/** In each step, one more trial of 160 fails. */
const slipping = (trials) => ({
  "traces.jsonl": tracesOf(40, (n, trial) => ({ good: trial > 0 || n >= trials }), 4),
});
const ONE_MORE_CHECK = { checks: { forbidden_text: ["in full. Sorry"] } };

it.each([
  ["", {}],
  [", even with one more check", ONE_MORE_CHECK],
])("a significantly worse baseline is refused%s, until the drop is accepted", async (_, config) => {
  const { cli, read, write, configure } = team();
  await cli("pin");
  const before = read(BASELINE);
  write(failing(30));
  configure(config);
  const refused = await cli("pin");
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/100% to 25%.*--accept-drop/s)]);
  expect(read(BASELINE)).toBe(before);
  expect((await cli("pin --accept-drop")).code).toBe(0);
  expect((await cli("run --stage release")).code).toBe(0);
});

it("what only a new check rejects is no drop of the agent", async () => {
  const { cli, write, configure } = team();
  write({ "traces.jsonl": tracesOf(40, (n) => ({ closing: n < 20 ? " Sorry." : "" }), 4) });
  await cli("pin");
  configure(ONE_MORE_CHECK);
  expect((await cli("pin --json")).json).toMatchObject({ counts: { reject: 80 }, weaker: [] });
  expect((await cli("run --stage release")).code).toBe(0);
});

it("a refused pin can be accepted without running the agent again", async () => {
  const { cli, agent } = await liveTeam({ count: 8 });
  agent.isGood = (n) => n < 2;
  expect((await cli("pin")).stderr).toContain("--accept-drop --resume");
  agent.runs = [];
  expect([(await cli("pin --accept-drop --resume")).code, agent.runs]).toEqual([0, []]);
});

it("a slow fall fails the release, whatever checks were added, until it is accepted or won back", async () => {
  const { cli, write, configure } = team();
  for (let trials = 0; trials <= 8; trials += 2) {
    write(slipping(trials));
    if (trials === 6) configure(ONE_MORE_CHECK);
    expect((await cli("pin")).code).toBe(0);
  }
  write(slipping(10));
  expect((await cli("pin --json")).json.weaker).toEqual([expect.stringContaining("since an earlier pin")]);
  expect((await cli("run --stage pr")).code).toBe(0);
  const { json } = await cli("run --stage release --json");
  expect([json.exit_code, json.grounds[0].code]).toEqual([1, "slow_fall"]);
  write(slipping(0));
  expect((await cli("run --stage release")).code).toBe(0);
  write(slipping(10));
  await cli("pin --accept-drop");
  expect((await cli("run --stage release")).code).toBe(0);
});

it.each(["pin --rescore", "pin"])(
  "an edit of every case's expect, and %s, forget no slow fall",
  async (command) => {
    const { cli, write } = team({ config: { recordings: "kept" } });
    for (const trials of [0, 2, 4, 6, 8, 10]) {
      write(slipping(trials));
      await cli("pin");
    }
    const stricter = casesOf(40).map((each) => ({
      ...each,
      expect: { ...each.expect, forbidden_text: ["staff discount"] },
    }));
    write({ "cases.jsonl": jsonl(stricter) });
    expect((await cli(command)).code).toBe(0);
    expect((await cli("run --stage release --json")).json.grounds[0].code).toBe("slow_fall");
  },
);

/** A project whose baseline was pinned by the release before this one. */
async function upgraded(config = {}) {
  const made = team({ config });
  await made.cli("pin");
  made.write({
    [BASELINE]: made.read(BASELINE).replace(`"rules":${RULES_VERSION}`, `"rules":${RULES_VERSION - 1}`),
  });
  return made;
}

it("a drop in a check that an upgrade corrected is an error that says to pin again, and that pin is not refused", async () => {
  const { cli, write } = await upgraded();
  expect((await cli("run")).code).toBe(0);
  write(failing(12));
  const { json } = await cli("run --json");
  expect([json.verdict, json.grounds.map(({ code }) => code)]).toEqual(["error", ["corrected_checks"]]);
  expect(json.grounds[0].next).toContain("tiergate pin");
  expect((await cli("pin")).code).toBe(0);
});

it("with recordings, today's checks are put to both sides, and a real drop still blocks", async () => {
  const { cli, write } = await upgraded({ recordings: "kept" });
  write(failing(12));
  expect((await cli("run --json")).json.verdict).toBe("block");
});

it("a logged exception, which an earlier release's recordings left out, is no regression", async () => {
  const { cli, write } = await upgraded({ recordings: "kept" });
  const logged = Array.from({ length: 40 }, (_, n) => traceOf(n, n < 12 ? { exception: "Boom" } : {}));
  write({ "traces.jsonl": jsonl(logged) });
  expect((await cli("run --json")).json.grounds.map(({ code }) => code)).toEqual(["corrected_checks"]);
});

it("merged shards tell the same two apart", async () => {
  const { cli, write } = await upgraded({ recordings: "kept" });
  const merged = async (files) => {
    write(files);
    await cli("run --shard 1/1 --out shards/1");
    return (await cli("merge shards --json")).json.verdict;
  };
  const logged = Array.from({ length: 40 }, (_, n) => traceOf(n, n < 12 ? { exception: "Boom" } : {}));
  expect([await merged(failing(12)), await merged({ "traces.jsonl": jsonl(logged) })]).toEqual([
    "block",
    "error",
  ]);
});
