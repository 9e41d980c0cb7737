/** Fits `calibrate` on random rows of the public stories table, and measures each fit on the whole table. */
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { calibrate } from "../src/flywheel/calibration/calibrate.js";
import { sampleOfTable } from "../src/flywheel/calibration/from-table.js";
import type { CalibrateResult } from "../src/flywheel/calibration/result.js";
import type { Verified } from "../src/flywheel/calibration/sample.js";
import { createHost } from "../src/host.js";
import { seeded, shuffled } from "../src/stats/random.js";

const DRAWS = 1000;
const TARGET = 0.1;

function report(met: boolean, line: string): void {
  console.log(`${met ? "ok    " : "MISSED"} ${line}`);
  if (!met) process.exitCode = 1;
}

async function fitOn(rows: Verified[], cwd: string): Promise<CalibrateResult> {
  const lines = rows.map(({ case_id, confidence, good }) => `${case_id},${confidence},${good}\n`);
  await writeFile(join(cwd, "drawn.csv"), `case_id,confidence,pass\n${lines.join("")}`);
  return calibrate({ inputs: ["drawn.csv"], falsePass: TARGET, dryRun: true }, createHost({ cwd }));
}

async function check(data: string, cwd: string): Promise<void> {
  const file = join(data, "ratings", "stories.confidence.csv");
  const { verified: all } = await sampleOfTable({ kind: "table", name: "stories", file });
  const passing = (good: boolean, accept: number | null): number => {
    const kind = all.filter((row) => row.good === good);
    return kind.filter(({ confidence }) => accept !== null && confidence >= accept).length / kind.length;
  };
  const random = seeded(1);
  const goodPassed: number[] = [];
  let [held, refused] = [0, 0];
  for (let draw = 0; draw < DRAWS; draw++) {
    const rows = shuffled(all, random);
    const { accept } = await fitOn(rows.slice(0, 400), cwd);
    held += Number(passing(false, accept) <= TARGET);
    goodPassed.push(passing(true, accept));
    refused += Number((await fitOn(rows.slice(0, 10), cwd)).fit.accept.state === "too_few");
  }
  const mean = goodPassed.reduce((sum, share) => sum + share, 0) / DRAWS;
  const over = goodPassed.filter((share) => share >= 0.35).length;
  report(held >= 0.95 * DRAWS, `400 rows hold a target of 10% in ${held} of ${DRAWS} draws (at least 95%)`);
  report(
    mean >= 0.35,
    `they pass ${(100 * mean).toFixed(1)}% of good items on average (at least 35%), and 35% or more in ${over} draws`,
  );
  report(refused === DRAWS, `10 rows are too few in ${refused} of ${DRAWS} draws`);
}

if (process.env.TIERGATE_DATA) {
  const dir = await mkdtemp(join(tmpdir(), "tiergate-bench-"));
  await check(process.env.TIERGATE_DATA, dir).finally(() => rm(dir, { recursive: true }));
} else console.log("Skipped: TIERGATE_DATA does not name the folder of public data.");
