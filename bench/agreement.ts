/** Checks `agree` against reference kappas for the public ratings. */
import { agree } from "../src/commands/agree/agree.js";
import { createHost } from "../src/io/host.js";
import { dataFolder } from "./data.js";
import { holds } from "./targets.js";

const EXPECTED: [judge: string, people: string, kappas: number[]][] = [
  ["dialogue-turns.gpt-4o.csv", "dialogue-turns.human.csv", [0.1398, 0.0697, 0.0818]],
  ["stories.beluga-13b.csv", "stories.human.csv", [0.3459, 0.2616, 0.4209, 0.2749, 0.3948, 0.4571]],
];

const host = createHost({ cwd: dataFolder("ratings") });
for (const [a, b, kappas] of EXPECTED) {
  const { dimensions } = await agree({ a, b }, host);
  holds(`${a} and ${b} share ${kappas.length} dimensions`, dimensions.length === kappas.length);
  for (const [at, { name, kappa }] of dimensions.entries()) {
    const met = kappa !== null && Math.abs(kappa - (kappas[at] as number)) < 0.0005;
    holds(`  ${name}: ${kappa?.toFixed(4)} (expected ${kappas[at]})`, met);
  }
}
