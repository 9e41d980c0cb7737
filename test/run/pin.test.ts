import { expect, it } from "vitest";
import { jsonl } from "../support/workspace.js";
import { casesOf, team, tracesOf } from "./team.js";

const BASELINE = "tiergate.baseline.jsonl";

it("pinning the same traces again changes nothing, and one changed trace changes one line", async () => {
  const { cli, read, write } = team();
  await cli("pin");
  const first = read(BASELINE);
  await cli("pin", { now: () => new Date("2027-01-01") });
  expect(read(BASELINE)).toBe(first);
  write({ "traces.jsonl": tracesOf(40, (n, trial) => ({ good: n !== 3 || trial !== 2 }), 4) });
  await cli("pin");
  const before = first.split("\n");
  expect(
    read(BASELINE)
      .split("\n")
      .filter((line, at) => line !== before[at]),
  ).toHaveLength(1);
});

it.each([
  ["a broken line", { "traces.jsonl": `${tracesOf(40)}oops\n` }, /traces\.jsonl:41/],
  [
    "a missing trace",
    { "traces.jsonl": tracesOf(39) },
    /cases\.jsonl:40: There is no trace of case "case-39"/,
  ],
  ["no cases", { "cases.jsonl": "" }, /no cases/],
  [
    "an agent that fails everything",
    { "traces.jsonl": tracesOf(40, () => ({ good: false })) },
    /Every trace is rejected/,
  ],
])("%s exits 2 and leaves the baseline as it was", async (_name, files, cause) => {
  const { cli, read, write } = team();
  await cli("pin");
  const pinned = read(BASELINE);
  write(files);
  const { code, stderr } = await cli("pin");
  expect([code, read(BASELINE)]).toEqual([2, pinned]);
  expect(stderr).toMatch(cause);
});

it("says what the set can detect, lists flaky cases and warns of a flaky must_pass one", async () => {
  const { cli } = team({
    files: {
      "cases.jsonl": jsonl(casesOf(40, (n) => ({ must_pass: n === 1 }))),
      "traces.jsonl": tracesOf(40, (n, trial) => ({ good: n > 2 || (n > 0 && trial > 0) }), 4),
    },
  });
  const { json } = await cli("pin --json");
  expect(json.flaky).toMatchObject([{ id: "case-01", kept: 3, trials: 4 }, { id: "case-02" }]);
  expect(json.failing).toMatchObject([{ id: "case-00" }]);
  expect(json.warnings.join()).toMatch(/Flaky must_pass.*case-01/);
  const [pr, release] = json.outlook.map(({ detectable_drop }) => detectable_drop);
  expect(release).toBeLessThan(pr);
});

it("--add-trials pools trials, and refuses to mix in those of an edited case", async () => {
  const { cli, write } = team({ files: { "traces.jsonl": tracesOf(40, undefined, 2) } });
  await cli("pin");
  write({ "traces.jsonl": tracesOf(40) });
  expect((await cli("pin --add-trials --json")).json).toMatchObject({ trials: 3, traces_added: 40 });
  write({ "cases.jsonl": jsonl(casesOf(40, (n) => (n === 5 ? { input: "Other" } : {}))) });
  expect((await cli("pin --add-trials")).stderr).toContain('Case "case-05" was edited');
});

it("--new-cases pins only what is new, however the old cases do today", async () => {
  const { cli, read, write } = team();
  await cli("pin");
  const pinned = read(BASELINE).trim().split("\n").slice(1);
  write({ "cases.jsonl": jsonl(casesOf(42)), "traces.jsonl": tracesOf(42, (n) => ({ good: n >= 40 })) });
  expect((await cli("pin --new-cases --json")).json).toMatchObject({ cases: 42, traces_added: 2 });
  expect(read(BASELINE).split("\n")).toEqual(expect.arrayContaining(pinned));
});

it("--add-trials refuses a changed agent, and warns of recordings that were pinned already", async () => {
  const { cli, read, write } = team();
  await cli("pin");
  const pinned = read(BASELINE);
  write({ "worse.jsonl": tracesOf(40, (n) => ({ good: n > 21 }), 4) });
  expect((await cli("pin --add-trials --traces worse.jsonl")).stderr).toContain(
    "pass 45% of the time and the pinned ones 100%",
  );
  expect(read(BASELINE)).toBe(pinned);
  expect((await cli("pin --add-trials --json")).json.warnings.join()).toContain("pinned already");
});
