import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../src/io/host.js";
import { readCalibration, writeCalibration } from "../../src/store/calibration.js";
import { tiergate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { unwrapped } from "./judged.js";

const FILE = "tiergate.calibration.json";
const HEAD = "case_id,confidence,pass\n";

/** Bad rows from 0.2 to 0.69, and good ones from 0.5 to 0.99. */
const ROWS = Array.from({ length: 100 }, (_, at) => [
  `c${at}`,
  (20 + (at % 2) * 30 + (at >> 1)) / 100,
  at % 2 === 1,
]);
const csv = (rows) => HEAD + rows.map((row) => `${row.join()}\n`).join("");

function folder(files = {}) {
  const cwd = workspace({ "all.csv": csv(ROWS), "ten.csv": csv(ROWS.slice(0, 10)), ...files });
  const calibrate = (...args) => tiergate(["calibrate", ...args], { cwd });
  const json = async (...args) => (await calibrate(...args, "--json")).json;
  return { cwd, calibrate, json, stored: () => readFileSync(join(cwd, FILE), "utf8") };
}

describe("a table", () => {
  it("gives the thresholds, the decisions against truth, the histogram and the trade", async () => {
    const result = await folder().json("all.csv", "--false-pass", "0.1");
    expect(result).toMatchObject({ accept: 0.6801, reject: 0.5099 });
    expect(result.confusion).toEqual({
      pass: { good: 31, bad: 1 },
      defer: { good: 18, bad: 18 },
      reject: { good: 1, bad: 31 },
    });
    expect(result.histogram[5]).toEqual({ from: 0.5, to: 0.6, good: 10, bad: 10 });
    expect(result.trade.map(({ accept }) => accept)).toEqual([null, null, null, 0.6801, 0.6401]);
  });

  it("is reported with the guarantee first", async () => {
    const { stdout } = await folder().calibrate("all.csv", "--false-pass", "0.1");
    expect(stdout).toMatch(
      /^✓ Accepting from 0.6801 keeps false passes at or under 10%, with 95% confidence/,
    );
    expect(unwrapped(stdout)).toContain("2.0% of bad traces pass (at most 9.1%)");
  });

  it("of 10 rows is too few, and the report says what its file then does", async () => {
    const { code, stdout } = await folder().calibrate("ten.csv", "--false-pass", "0.1");
    expect(code).toBe(0);
    expect(unwrapped(stdout)).toMatch(
      /too few labels.*24 more bad cases \(about 48 more labels\).*Delete it to go back/,
    );
  });

  it("with several bad rows names them all", async () => {
    const { calibrate } = folder({ "bad.csv": "case_id,confidence,pass\na,7,yes\nb,0.5,yes\nc,0.5,maybe\n" });
    expect((await calibrate("bad.csv")).stderr).toMatch(
      /bad.csv:2: "confidence" is 7.*line 4: .*neither true/s,
    );
  });

  it("gives the same result as a spreadsheet saves it", async () => {
    const lines = ROWS.map(
      ([id, score, good]) => `${id};${String(score).replace(".", ",")};${good ? "Yes" : "No"}\r\n`,
    );
    const { json } = folder({
      "saved.CSV": `\uFEFFScores\r\n\r\nCase ID;Confidence;Pass\r\n${lines.join("")};;\r\n`,
    });
    const fitOf = async (file) => (await json(file, "--false-pass", "0.1", "--dry-run")).fit;
    expect(await fitOf("saved.CSV")).toEqual(await fitOf("all.csv"));
  });

  it("weighs a row by its probability, and warns of blank rows that have none", async () => {
    const { json } = folder({
      "weighted.csv": "case_id,confidence,pass,probability\na,0.9,false,0.25\nb,0.9,,\nc,0.5,true,1\n",
      "blank.csv": `${HEAD}a,0.9,false\nb,0.9,\n`,
    });
    expect(await json("weighted.csv")).toMatchObject({
      evidence: { weighted: true },
      confusion: { defer: { good: 1, bad: 4 } },
      warnings: [],
    });
    expect((await json("blank.csv")).warnings.join()).toContain('"pass" is blank in 1 row');
  });

  it.each([
    [`${HEAD}a,0.5,true\nb,85,true\n`, /bad.csv:3.*"confidence" is 85, not a number from 0 to 1/s],
    [`${HEAD}a,0.5,maybe\n`, /bad.csv:2.*maybe/s],
    [`${HEAD},0.5,true\n`, /bad.csv:2.*case_id/s],
    ["case_id,pass\na,true\n", /confidence/],
    [HEAD, /no rows/],
  ])("is refused with its line and cause: %j", async (text, message) => {
    const { cwd, calibrate } = folder({ "bad.csv": text });
    expect(await calibrate("bad.csv")).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(existsSync(join(cwd, FILE))).toBe(false);
  });

  it.each([
    ["--false-pass", "0"],
    ["--false-pass", "1"],
    ["--window", "soon"],
  ])("is not fitted with %s %s", async (...flag) => {
    expect((await folder().calibrate("all.csv", ...flag)).code).toBe(2);
  });
});

describe("the file", () => {
  it("is not written by a dry run", async () => {
    const { cwd, calibrate } = folder();
    expect((await calibrate("all.csv", "--dry-run")).stdout).toContain("This was a dry run.");
    expect(existsSync(join(cwd, FILE))).toBe(false);
  });

  it("keeps its target, and its thresholds against too few labels, unless forced", async () => {
    const { json, stored } = folder();
    await json("all.csv", "--false-pass", "0.1");
    const before = stored();
    expect(await json("ten.csv")).toMatchObject({
      fit: { accept: { target: 0.1 } },
      change: { old: { from: "calibration", accept: 0.6801 } },
      saved: { state: "skipped" },
    });
    expect(stored()).toBe(before);
    await json("ten.csv", "--force");
    expect(JSON.parse(stored()).accept).toBeNull();
  });

  it("loses a threshold that new labels speak against", async () => {
    const { json, stored } = folder({ "worse.csv": csv(ROWS.map(([id, , good]) => [id, 0.9, good])) });
    await json("all.csv", "--false-pass", "0.1");
    await json("worse.csv");
    expect(JSON.parse(stored()).accept).toBeNull();
  });

  it.each(['{"version": 99}', '{"version": 1, "accept": "high"}', "notes"])(
    "is left alone where it holds %s",
    async (text) => {
      const { calibrate, stored } = folder({ [FILE]: text });
      expect(await calibrate("all.csv")).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("--force"),
      });
      expect(stored()).toBe(text);
    },
  );

  it("that cannot be written where it was asked for is an error, and the result is still printed", async () => {
    const run = await folder().calibrate(
      "all.csv",
      "--false-pass",
      "0.1",
      "--out",
      "ten.csv/under",
      "--json",
    );
    expect(run).toMatchObject({ code: 2, json: { accept: 0.6801, saved: { state: "failed" } } });
  });

  it("of version 1 is read whole, and written back as it was", async () => {
    const sample = packagePath("test", "fixtures", "formats", "calibration-1.json");
    const calibration = await readCalibration(sample);
    expect(calibration).toEqual(JSON.parse(readFileSync(sample, "utf8")));
    const copy = join(workspace(), FILE);
    await writeCalibration(copy, calibration);
    expect(await readCalibration(copy)).toEqual(calibration);
  });
});
