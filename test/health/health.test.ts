import { describe, expect, it } from "vitest";
import { examine } from "../../src/commands/health/findings.js";
import { asShares } from "../../src/commands/health/weights.js";
import { seeded } from "../../src/stats/random.js";
import { judgedProject, unwrapped } from "../calibration/judged.js";
import { tiergate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

/** `rowOf` gets two unrelated ratings, and a draw. */
function table(size, rowOf) {
  const random = seeded(5);
  const rating = () => 1 + Math.floor(5 * random());
  const rows = Array.from({ length: size }, (_, at) => `c${at},${rowOf(rating(), rating(), random())}\n`);
  return `case_id,need,tone,pass\n${rows.join("")}`;
}
const health = (text, ...args) => tiergate(["health", ...args], { cwd: workspace({ "t.csv": text }) });
const examined = async (text) => (await health(text, "t.csv", "--json")).json;

describe("findings", () => {
  it("are none for ratings that vary apart, and the checks that lack data are named", async () => {
    const { findings, unchecked } = await examined(table(60, (a, b) => `${a},${b},`));
    expect(findings).toEqual([]);
    expect(unchecked.map(({ check }) => check)).toEqual(["confidently_wrong", "votes_differ"]);
  });

  it("name scores bunched on one value, with the fix", async () => {
    const { stdout } = await health(
      table(60, (a) => `${a},4,`),
      "t.csv",
    );
    expect(unwrapped(stdout)).toMatch(
      /^! 1 finding.*tone is rated 4 on 60 of 60 traces.*Rewrite the anchors/,
    );
  });

  it("name dimensions that move together", async () => {
    const { findings } = await examined(table(60, (a, b, draw) => `${a},${draw < 0.95 ? a : b},`));
    expect(findings).toMatchObject([{ check: "correlated", dimensions: ["need", "tone"] }]);
  });

  it("give no clean bill to too few traces", async () => {
    expect(
      (
        await health(
          table(5, () => "5,5,"),
          "t.csv",
        )
      ).stdout,
    ).toMatch(/^! No finding.*0 of 4 checks/);
  });

  it("name a judge that was sure and wrong in the baseline", async () => {
    const project = await judgedProject();
    await project.cli("pin");
    const { findings } = await project.json("health");
    expect(findings.find(({ check }) => check === "confidently_wrong")).toMatchObject({
      value: 0.5,
      message: expect.stringContaining("passed 20 bad ones and rejected 0 good ones"),
      mend: expect.stringContaining("case-1"),
    });
  });

  it("name votes that are two points apart, and not those that are one", () => {
    const votes = new Map([
      ["need", [2, 4, 4]],
      ["tone", [3, 4, 4]],
    ]);
    const items = Array(10).fill({
      ratings: new Map([
        ["need", 4],
        ["tone", 4],
      ]),
      votes,
    });
    expect(examine(items).findings).toMatchObject([
      { check: "votes_differ", dimensions: ["need"], value: 1 },
    ]);
  });
});

describe("weights from labels", () => {
  it("go to the dimension that tells good from bad, and do better on held-out cases", async () => {
    const { weights } = await examined(table(200, (a, b, draw) => `${a},${b},${a >= 3 === draw < 0.9}`));
    expect(weights.from_labels.weights[0].suggested).toBeGreaterThan(0.85);
    expect(weights.from_labels.auc.suggested).toBeGreaterThan(weights.from_labels.auc.current + 0.03);
  });

  it("are never negative", async () => {
    const { weights } = await examined(table(200, (a, b) => `${a},${b},${a > b}`));
    expect(weights.from_labels.weights.map(({ suggested }) => suggested)).toEqual([1, 0]);
  });

  it.each([
    [table(15, (a, b) => `${a},${b},${a > 2}`), "It takes 10 good and 10 bad"],
    [table(100, (a, b) => `${a},${b},${a + b < 6}`), "no weights would help"],
    [table(100, (a, b) => `${a * 20},${b},${a > 2}`), "ratings from 1 to 5"],
  ])("are not suggested without grounds: %#", async (text, why) => {
    expect((await examined(text)).weights.from_labels).toMatchObject({
      state: "none",
      why: expect.stringContaining(why),
    });
  });

  it("sum to 1 in hundredths, as a rubric needs", () => {
    expect(asShares([1, 1, 1])).toEqual([0.34, 0.33, 0.33]);
  });
});

describe("weights from choices", () => {
  const chosen = (rows, ...flags) => health(`more,less,times\n${rows}`, "--pairs", "t.csv", ...flags);

  it("stand in the ratios that were chosen", async () => {
    const { weights, contradicted } = (await chosen("Need,tone,2\ntone,speed,3\n", "--json")).json.weights
      .from_choices;
    expect(weights.map(({ name, suggested }) => `${name} ${suggested}`)).toEqual([
      "need 0.6",
      "tone 0.3",
      "speed 0.1",
    ]);
    expect(contradicted).toEqual([]);
  });

  it("report choices that go round in a circle", async () => {
    expect((await chosen("a,b,\nb,c,\nc,a,\n")).stdout).toContain("Your other choices contradict a over b.");
  });

  it.each([
    ["a,b,2\nc,d,2\n", /No choice links c and d to a and b/],
    ["a,a,2\n", /t.csv:2.*compared with itself/s],
    ["a,b,50\n", /t.csv:2.*"times" is 50/s],
  ])("are refused with the cause: %j", async (rows, message) => {
    expect(await chosen(rows)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  });
});
