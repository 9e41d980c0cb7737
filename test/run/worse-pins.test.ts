import { expect, it } from "vitest";
import { RULES_VERSION } from "../../src/domain/baseline.js";
import { liveTeam, team, tracesOf } from "./team.js";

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
