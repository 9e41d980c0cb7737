import { describe, expect, it } from "vitest";
import { standingFor } from "../../src/run/standing.js";
import { quadraticKappa } from "../../src/stats/kappa.js";
import { seeded } from "../../src/stats/random.js";
import { tiergate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

const table = (head, size, rowOf) =>
  `${head}\n${Array.from({ length: size }, (_, at) => `${rowOf(at)}\n`).join("")}`;
const rated = (ratingOf, size = 40) => table("case_id,tone", size, (at) => `c${at},${ratingOf(at)}`);
const inTurn = (at) => 1 + (at % 5);
const agree = (a, b, ...flags) =>
  tiergate(["agree", "a.csv", "b.csv", ...flags], { cwd: workspace({ "a.csv": a, "b.csv": b }) });
const result = async (a, b) => (await agree(a, b, "--json")).json;

describe("kappa", () => {
  /** Cohen's definition: the weighted disagreement seen, over that of every rating against every other. */
  function byDefinition(pairs) {
    const mean = (all) => all.reduce((sum, [a, b]) => sum + (a - b) ** 2, 0) / all.length;
    return 1 - mean(pairs) / mean(pairs.flatMap(([a]) => pairs.map(([, b]) => [a, b])));
  }
  const random = seeded(3);
  const drawPair = () => {
    const first = 1 + Math.floor(5 * random());
    return [first, random() < 0.5 ? first : [1, 2, 5][Math.floor(3 * random())]];
  };

  it("is Cohen's with quadratic weights, also where a rating is never given", () => {
    for (let draw = 0; draw < 20; draw++) {
      const pairs = Array.from({ length: 25 }, drawPair);
      expect(quadraticKappa(pairs.map((pair) => [pair])).kappa).toBeCloseTo(byDefinition(pairs), 10);
    }
  });

  it("has no narrower interval for repeating each case's trial", () => {
    const pairs = Array.from({ length: 30 }, drawPair);
    const [once, often] = [1, 8].map((trials) =>
      quadraticKappa(pairs.map((pair) => Array(trials).fill(pair))),
    );
    expect(once.interval.high - once.interval.low).toBeGreaterThan(0.2);
    expect(often.interval).toEqual({
      low: expect.closeTo(once.interval.low),
      high: expect.closeTo(once.interval.high),
    });
  });

  it("is trusted over 0.75, and usable from 0.6", () => {
    expect([0.751, 0.75, 0.6, 0.599].map(standingFor)).toEqual([
      "trusted",
      "needs_work",
      "needs_work",
      "unusable",
    ]);
  });
});

describe("two tables", () => {
  it("are paired by case, on the dimensions that both have", async () => {
    const found = await result(
      "case_id,Tone,speed,note\nx,1,2,fine\ny,3,2,\nz,5,2,poor\nonly-a,1,1,\n",
      "tone;Case ID\n3;z\n1;x\n3;y\n",
    );
    expect(found).toMatchObject({ items: 3, unmatched: { a: 1, b: 0 }, judge: null, saved: null });
    expect(found.dimensions).toMatchObject([
      { name: "tone", kappa: expect.closeTo(2 / 3), agreement: 2 / 3, bias: 2 / 3 },
    ]);
    expect(found.worst).toEqual([{ case_id: "z", dimension: "tone", a: 5, b: 3 }]);
    expect(found.warnings).toEqual(["Only one side has ratings on speed."]);
    expect(found.standing).toMatchObject({ state: "undetermined", why: expect.stringContaining("30 items") });
  });

  it("are paired by trial where both have one, and a blank rating is no rating", async () => {
    const found = await result(
      "case_id,trial,tone\nx,0,1\nx,1,5\ny,0,\n",
      "case_id,trial,tone\nx,1,5\nx,0,1\ny,0,4\n",
    );
    expect(found.dimensions).toMatchObject([{ kappa: 1, items: 2, cases: 1 }]);
  });

  it("get the standing of the weakest dimension", async () => {
    const both = (speedOf) => table("case_id,tone,speed", 40, (at) => `c${at},${inTurn(at)},${speedOf(at)}`);
    const { stdout } = await agree(
      both(inTurn),
      both((at) => 6 - inTurn(at)),
    );
    expect(stdout).toMatch(/^✗ Standing: unusable \(kappa −1.000 on speed\)/);
  });

  it("get a warning where the interval could be another one", async () => {
    const found = await result(
      rated(inTurn),
      rated((at) => (at % 4 === 0 ? 3 : inTurn(at))),
    );
    expect(found.standing.state).toBe("trusted");
    expect(found.warnings.join()).toContain("could be another one");
  });

  it("have no kappa and no standing where every rating is the same", async () => {
    const found = await result(
      rated(() => 5),
      rated(() => 5),
    );
    expect(found).toMatchObject({
      dimensions: [{ kappa: null, agreement: 1 }],
      standing: { state: "undetermined" },
    });
  });

  it.each([
    ["case_id,tone\nx,1\nx,2\n", /b.csv:3.*more than once/s],
    ["case_id,tone\n", /b.csv.*no rows/s],
    ["case_id,tone\nother,1\n", /no trace in common/],
    ["case_id,speed\nx,1\n", /No dimension is rated on both sides/],
    ["case_id,tone\nx,1\ny,2\nz,good\n", /b.csv:4.*good/s],
  ])("are refused with the cause: %j", async (b, message) => {
    expect(await agree("case_id,tone\nx,1\n", b)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
