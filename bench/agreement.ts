/** Checks `agree` against reference kappas for the public ratings. */
import { join } from "node:path";
import { agree } from "../src/flywheel/agreement/agree.js";
import { createHost } from "../src/host.js";

const EXPECTED: [judge: string, people: string, kappas: number[]][] = [
  ["dialogue-turns.gpt-4o.csv", "dialogue-turns.human.csv", [0.1398, 0.0697, 0.0818]],
  ["stories.beluga-13b.csv", "stories.human.csv", [0.3459, 0.2616, 0.4209, 0.2749, 0.3948, 0.4571]],
];

async function check(data: string): Promise<void> {
  const host = createHost({ cwd: join(data, "ratings") });
  for (const [a, b, kappas] of EXPECTED) {
    const { dimensions } = await agree({ a, b }, host);
    console.log(`${a} against ${b}`);
    if (dimensions.length !== kappas.length) process.exitCode = 1;
    for (const [at, { name, kappa }] of dimensions.entries()) {
      const met = kappa !== null && Math.abs(kappa - (kappas[at] as number)) < 0.0005;
      console.log(`  ${met ? "ok    " : "MISSED"} ${name}: ${kappa?.toFixed(4)}, expected ${kappas[at]}`);
      if (!met) process.exitCode = 1;
    }
  }
}

if (process.env.TIERGATE_DATA) await check(process.env.TIERGATE_DATA);
else console.log("Skipped: TIERGATE_DATA does not name the folder of public data.");
