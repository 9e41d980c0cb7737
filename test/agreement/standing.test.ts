import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { packagePath } from "../../src/io/host.js";
import { readStanding } from "../../src/store/agreement.js";
import { DIMENSIONS, judgedProject } from "../calibration/judged.js";
import { writeFiles } from "../support/workspace.js";

const FILE = "tiergate.agreement.json";
const inTurn = (at) => 1 + (at % 5);
const opposite = (at) => 6 - inTurn(at);
const labelOf = (rating) => ({
  pass: rating >= 3,
  dimensions: Object.fromEntries(DIMENSIONS.map((name) => [name, rating])),
});

/** The judge rates the cases 1 to 5 in turn, so it vetoes 16 of the 40. There is no L3. */
async function reviewed(of) {
  const project = await judgedProject({ verify: undefined }, (at) => ({
    ratings: String(inTurn(at)).repeat(4),
  }));
  await project.cli("pin");
  const first = await project.json("run");
  project.label(of);
  return { project, first, agree: (...flags) => project.json("agree", ".tiergate/run", ...flags) };
}

it("is shown by every later run, until the judge changes", async () => {
  const { project, first, agree } = await reviewed((at) => labelOf(inTurn(at)));
  expect(first.judge_standing).toEqual({ state: "never_checked" });
  expect(await agree()).toMatchObject({
    standing: { state: "trusted" },
    saved: { state: "written" },
    warnings: [],
  });
  expect((await project.json("run")).judge_standing).toMatchObject({ state: "trusted", kappa: 1 });
  expect(project.read(".tiergate/run/comment.md")).toContain("The judge `judge-1` is trusted");

  project.configure({ model: "judge-2" });
  expect((await agree()).saved).toMatchObject({
    state: "skipped",
    why: expect.stringContaining("another judge"),
  });
  expect((await project.json("run")).judge_standing).toEqual({ state: "stale" });
});

it("makes an unusable judge advisory: it passes nothing and vetoes nothing", async () => {
  const { project, first, agree } = await reviewed((at) => labelOf(opposite(at)));
  expect(first.counts).toMatchObject({ pass: 24, reject: 16 });
  expect((await agree()).standing).toMatchObject({ state: "unusable", kappa: -1 });
  // The labels would decide these very traces.
  project.label(() => false);
  expect((await project.json("run")).counts).toEqual({ pass: 0, reject: 0, defer: 40, error: 0 });
  const comment = project.read(".tiergate/run/comment.md");
  expect(comment.match(/\[!WARNING]\n.*/g)).toEqual([
    expect.stringContaining("40 of 40 cases are unchecked"),
    expect.stringMatching(/advisory.*uses only the rules/),
  ]);
});

it("goes by the dimensions that can veto", async () => {
  const { agree } = await reviewed((at) => {
    const label = labelOf(inTurn(at));
    label.dimensions.communication_quality = opposite(at);
    return label;
  });
  const { standing, dimensions } = await agree();
  expect([standing.state, dimensions.at(-1).reading]).toEqual(["trusted", "unusable"]);
});

it.each([
  ["too few labels", (at) => at < 29 && labelOf(opposite(at)), "it takes 30 items"],
  ["people who gave one rating throughout", () => labelOf(5), "the same rating"],
  ["labels without ratings", (at) => ({ pass: opposite(at) >= 3 }), "was not rated on both sides"],
  [
    "ratings under another rubric",
    (at) => ({ ...labelOf(opposite(at)), rubric: { name: "a", version: "0", hash: "b" } }),
    "was not rated",
  ],
])("is not recorded from %s", async (_, of, why) => {
  const { project, agree } = await reviewed(of);
  expect((await agree()).standing).toEqual({ state: "undetermined", why: expect.stringContaining(why) });
  expect(project.has(FILE)).toBe(false);
});

it("comes only from ratings that were given without seeing the judge's", async () => {
  const { project, agree } = await reviewed((at) => ({ ...labelOf(inTurn(at)), blind: at < 29 }));
  const confirmed = await agree();
  expect(confirmed).toMatchObject({
    items: 40,
    standing: { why: expect.stringMatching(/without seeing.*29/) },
  });
  expect(confirmed.dimensions.map(({ reading }) => reading)).not.toContain("trusted");
  expect(project.has(FILE)).toBe(false);

  project.label((at) => ({ ...labelOf(at < 30 ? inTurn(at) : opposite(at)), blind: at < 30 }));
  expect(await agree("--no-record")).toMatchObject({
    items: 30,
    standing: { state: "trusted", kappa: 1 },
    warnings: [expect.stringContaining("Left out: 10 labels")],
  });
  expect(await agree("--no-record", "--blind")).toMatchObject({ items: 30, warnings: [] });
});

it("is recorded from two tables only when asked", async () => {
  const project = await judgedProject();
  const rows = Array.from({ length: 40 }, (_, at) => `c${at},${inTurn(at)},${inTurn(at)}\n`);
  const table = `case_id,need_satisfaction,information_faithfulness\n${rows.join("")}`;
  writeFiles(project.dir, { "judge.csv": table, "people.csv": table });
  expect((await project.json("agree", "judge.csv", "people.csv")).saved).toBeNull();
  await project.cli("agree", "judge.csv", "people.csv", "--record");
  expect(JSON.parse(project.read(FILE))).toMatchObject({ state: "trusted", judge_model: "judge-1" });
});

it("stops a run where its file is damaged, since that could hide an unusable judge", async () => {
  const project = await judgedProject();
  writeFiles(project.dir, { [FILE]: '{"version": 1, "state": "fine"}' });
  expect(await project.cli("run")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("tiergate agree"),
  });
});

it("is read whole from a file of version 1", async () => {
  const sample = packagePath("test", "fixtures", "formats", "agreement-1.json");
  expect(await readStanding(sample)).toEqual(JSON.parse(readFileSync(sample, "utf8")));
});
