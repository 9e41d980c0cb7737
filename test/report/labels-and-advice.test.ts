import { describe, expect, it } from "vitest";
import { renderComment } from "../../src/report/comment.js";
import { labelledCases } from "../../src/report/wording/cases.js";
import { cases, live, steady, traces, verdictOn } from "../gate/runs.js";
import { liveTeam, team, tracesOf } from "../run/team.js";
import { blocked, decided, judged, record } from "./records.js";

const labels = (result) => Object.fromEntries(labelledCases(result).map(({ id, label }) => [id, label]));

describe("a case's label", () => {
  it("is never flaky for the case that blocks", () => {
    const result = verdictOn([...steady(40), ...cases(1, "vital", "PPRP", "R", { must_pass: true })]);
    expect([result.verdict, result.changes[0].kind]).toEqual(["block", "broken"]);
    expect(labels(result)).toEqual({ "vital-0": "blocking" });
  });

  it("is never broken where the confirming trials say otherwise", () => {
    const result = live(steady(60), (id, trial) => (id === "steady-3" && trial === 0 ? "R" : "P"));
    expect(result.verdict).toBe("pass");
    expect(labels(result)).toEqual({ "steady-3": "flaky" });
    expect(renderComment(record(result))).toContain(
      "`steady-3`: rejected in 1 of 2 trials, and in 0 of 4 before",
    );
  });

  it("is broken only where most trials fail, and no confirming trials cleared it", () => {
    const cleared = cases(1, "cleared", "PPPP", "RRRR", { confirming: traces("PPP") });
    const all = [...cases(1, "half", "PPPP", "RP"), ...cases(1, "most", "PPPP", "RRP"), ...cleared];
    const kinds = verdictOn([...steady(200), ...all]).changes.map(({ id, kind }) => [id, kind]);
    expect(Object.fromEntries(kinds)).toEqual({
      "half-0": "flaky",
      "most-0": "broken",
      "cleared-0": "flaky",
    });
  });

  it("is worse for a case behind a dimension's drop, with the judge's finding", () => {
    const run = blocked(1, { changes: [] });
    const rated = (rating, quote) =>
      decided("refund-1", "pass", {
        dimensions: { information_faithfulness: rating },
        signals: [judged("information_faithfulness", rating, quote)],
      });
    run.decisions = [rated(4, "Soon."), rated(3, "By Friday.")];
    expect(renderComment(run)).toMatch(
      /1 worse case.*`refund-1`\n {2}- information faithfulness, 3 of 5: .*`By Friday\.`/s,
    );
  });
});

it("a pass claims no change that is not significant", () => {
  const same = cases(200, "same", "PPPP", "P");
  for (const moved of [cases(2, "up", "RRPP", "P"), cases(2, "down", "RRPP", "R")]) {
    const { verdict, reasons } = verdictOn([...same, ...moved]);
    expect([verdict, reasons[0]]).toEqual(["pass", expect.stringMatching(/which is no significant change$/)]);
  }
  expect(verdictOn([...same, ...cases(30, "up", "RRRR", "P")]).reasons).toEqual([
    "100% of conversations passed, up from 87%",
  ]);
});

it("the table of tools shows one that is no longer called", () => {
  const calling = (letters, ...tools) => traces(letters, { tools });
  const result = verdictOn(
    cases(40, "c", calling("PPP", "refund", "verify_identity"), calling("P", "refund")),
  );
  expect(result.tool_use).toEqual([
    { name: "refund", baseline: 1, candidate: 1 },
    { name: "verify_identity", baseline: 1, candidate: 0 },
  ]);
  expect(renderComment(record(result))).toMatch(
    /1 not called in this run.*\| `verify_identity` \| 100% → 0% \|.*`refund`/s,
  );
});

describe("advice to pin", () => {
  const commandIn = ({ grounds }) => /`tiergate (pin[^`]*)`/.exec(grounds[0].next)[1];

  it("pins the traces that were run, into the baseline that was named", async () => {
    const { cli } = team({ files: { "worse.jsonl": tracesOf(40, (n) => ({ good: n > 14 }), 4) } });
    await cli("pin --baseline mine.jsonl");
    const run = async () => (await cli("run --baseline mine.jsonl --traces worse.jsonl --json")).json;
    const before = await run();
    expect(before.verdict).toBe("block");
    await cli(`${commandIn(before)} --accept-drop`);
    expect((await run()).verdict).toBe("pass");
  });

  it("writes a first baseline from the traces that were run", async () => {
    const { cli } = team({ files: { "other.jsonl": tracesOf(40) } });
    expect(commandIn((await cli("run --traces other.jsonl --json")).json)).toBe("pin --traces other.jsonl");
  });

  it("names the config that was given, in an error too", async () => {
    const { cli, read, write } = team();
    write({ "other.yml": read("tiergate.yml") });
    expect((await cli("run --config other.yml")).stdout).toContain("`tiergate pin --config other.yml`");
    expect((await cli("pin --new-cases --config other.yml")).stderr).toContain(
      "`tiergate pin --config other.yml`",
    );
  });

  it("never adds the same traces again to the baseline's trials", async () => {
    const { cli } = team({ count: 10, files: { "traces.jsonl": tracesOf(10), "new.jsonl": tracesOf(10) } });
    const { json } = await cli("pin --traces new.jsonl --json");
    expect(json.outlook[0].deeper.command).toBe("tiergate pin --add-trials --traces NEW_FILES");
  });
});

it("a run prints its folded parts only with --verbose", async () => {
  const { cli } = await liveTeam({ count: 6 });
  expect((await cli("run")).stdout).not.toContain("To reproduce");
  expect((await cli("report --verbose")).stdout).toContain("To reproduce");
  expect((await cli("compare .tiergate/run .tiergate/run --verbose")).stdout).toContain("Use of 1 tool");
});
