/**
 * Replay on a noisy agent: what an unchanged agent and a broken tool cost, with and without it.
 *
 *   npx tsx bench/replay/gating.ts [--seeds N]
 */
import { parseArgs } from "node:util";
import { draw } from "../../src/text/fingerprint.js";
import { startModel } from "../../test/support/model.js";
import { shopCases, shopModel, startShop } from "../../test/support/shop.js";
import { atMost, holds } from "../targets.js";
import { recordedProject } from "./project.js";

const { values: flags } = parseArgs({
  options: { seeds: { type: "string", default: "20" } },
});
const NOISE = 0.15;

let [seed, draws] = [0, 0];
const model = await startModel(shopModel(() => draw(seed, draws++), NOISE));
const shop = await startShop();
const { url, version } = shop;
const works = version.act;

async function verdicts(seeds: number): Promise<void> {
  const runs: Record<string, { verdict: string; calls: number }[]> = {};
  for (seed = 0; seed < seeds; seed++) {
    const { cli } = recordedProject({ url }, shopCases(40), model.env);
    await cli("pin");
    for (const change of ["unchanged", "broken tool"]) {
      version.act = (name, order) =>
        change !== "unchanged" && name === "refund" ? "Error: no payments." : works(name, order);
      for (const line of ["run", "run --no-replay"]) {
        model.requests.length = 0;
        const { verdict } = await cli(line);
        runs[`${change}, ${line}`] = [
          ...(runs[`${change}, ${line}`] ?? []),
          { verdict, calls: model.requests.length },
        ];
      }
    }
    version.act = works;
  }
  const calls = (name: string): number => runs[name].reduce((sum, run) => sum + run.calls, 0) / seeds;
  const given = (name: string, wanted: string): number =>
    runs[name].filter(({ verdict }) => verdict === wanted).length;
  for (const name of Object.keys(runs))
    console.log(
      `${name}: ${given(name, "pass")} pass, ${given(name, "block")} block, of ${seeds}; ${calls(name)} live calls a run`,
    );
  holds(
    "unchanged always passes, with no live call",
    given("unchanged, run", "pass") === seeds && calls("unchanged, run") === 0,
  );
  holds("the broken tool always blocks", given("broken tool, run", "block") === seeds);
  atMost(
    "its live calls, of those without replay",
    calls("broken tool, run") / calls("broken tool, run --no-replay"),
    0.25,
  );
}

await verdicts(Number(flags.seeds));
model.close();
shop.close();
