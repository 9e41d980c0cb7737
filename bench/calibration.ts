/** Fits `calibrate` on random rows of the public stories table, and measures each fit on the whole table. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { calibrate } from "../src/commands/calibrate/calibrate.js";
import type { VerifiedTrace } from "../src/commands/calibrate/fit.js";
import { sampleFromTable } from "../src/commands/calibrate/inputs.js";
import { createHost } from "../src/io/host.js";
import { seeded, shuffled } from "../src/stats/random.js";
import { dataFolder, scratchFolder } from "./data.js";
import { atLeast, percent } from "./targets.js";

const DRAWS = 1000;
const TARGET = 0.1;

async function fitOn(rows: VerifiedTrace[], cwd: string): ReturnType<typeof calibrate> {
  const lines = rows.map(({ case_id, confidence, good }) => `${case_id},${confidence},${good}\n`);
  await writeFile(join(cwd, "drawn.csv"), `case_id,confidence,pass\n${lines.join("")}`);
  return calibrate({ inputs: ["drawn.csv"], falsePass: TARGET, dryRun: true }, createHost({ cwd }));
}

async function check(file: string, cwd: string): Promise<void> {
  const { verified: all } = await sampleFromTable({ kind: "table", name: "stories", file });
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
  atLeast(`Of ${DRAWS} draws of 400 rows, those that hold a target of 10%`, held / DRAWS, 0.95);
  atLeast("Good items passed, on average", mean, 0.35);
  console.log(`       The least in any draw: ${percent(Math.min(...goodPassed))}`);
  atLeast("Draws of 10 rows that are called too few", refused / DRAWS, 1);
}

await check(join(dataFolder("ratings"), "stories.confidence.csv"), scratchFolder());
