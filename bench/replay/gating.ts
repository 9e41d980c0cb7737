/**
 * Replay on a noisy agent: what an unchanged agent and a broken tool cost, with and without it. Then the time that
 * the proxy adds to a call, and the memory that 10,000 recorded trials take.
 *
 *   npx tsx bench/replay/gating.ts [--seeds N] [--only verdicts|time|memory]
 */
import { parseArgs } from "node:util";
import { draw } from "../../src/text/fingerprint.js";
import { startModel } from "../../test/support/model.js";
import { shopCases, shopModel, startShop } from "../../test/support/shop.js";
import { CLI } from "../data.js";
import { measure } from "../speed/measure.js";
import { atMost, holds, median } from "../targets.js";
import { recordedProject } from "./project.js";

const { values: flags } = parseArgs({
  options: { seeds: { type: "string", default: "20" }, only: { type: "string" } },
});
const NOISE = 0.15;

let [seed, draws, times] = [0, 0, [] as number[]];
const model = await startModel(shopModel(() => draw(seed, draws++), NOISE));
const shop = await startShop((ms) => times.push(ms));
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

/** One call at a time, as the agent times it. The model answers at once. */
async function addedTime(kilobytes: number): Promise<void> {
  version.system = () => "Be kind and brief. ".repeat(53 * kilobytes);
  const cases = shopCases(100);
  const { cli } = recordedProject({ url, concurrency: 1 }, cases, model.env);
  const timed = async (work: () => Promise<unknown>): Promise<number> => {
    times = [];
    await work();
    model.requests.length = 0;
    return median(times);
  };
  const direct = await timed(async () => {
    for (const { input } of [...cases, ...cases, ...cases, ...cases])
      await (
        await fetch(url, { method: "POST", body: JSON.stringify({ input, base_urls: model.env }) })
      ).text();
  });
  const [recorded, replayed] = [await timed(() => cli("pin")), await timed(() => cli("run --trials 4"))];
  holds(
    `a prompt of ${kilobytes} kB: ${(recorded - direct).toFixed(1)} ms added to ${direct.toFixed(1)} ms (at most 5); a replayed call takes ${replayed.toFixed(1)} ms`,
    recorded - direct <= 5,
  );
}

async function memory(): Promise<void> {
  version.system = () => "Be kind and brief. ".repeat(320);
  version.act = (name, order) => `${works(name, order)} ${`Parcel ${order} is on its way. `.repeat(35)}`;
  const { dir, recordings } = recordedProject({ url }, shopCases(2500), model.env);
  for (const line of ["pin", "run --trials 4", "pin --replay", "pin --rescore"]) {
    const cost = await measure({
      cwd: dir,
      line: [process.execPath, CLI, ...line.split(" ")],
      env: model.env,
    });
    holds(
      `10,000 trials, ${line}: ${cost.megabytes.toFixed(0)} MB (at most 300), ${cost.seconds.toFixed(0)} s, ${model.requests.length} live calls`,
      cost.megabytes <= 300,
    );
    model.requests.length = 0;
  }
  console.log(`Their recordings take ${(recordings().length / 1e6).toFixed(0)} MB.`);
}

const isWanted = (part: string): boolean => (flags.only ?? part) === part;
if (isWanted("verdicts")) await verdicts(Number(flags.seeds));
if (isWanted("time")) for (const kilobytes of [2, 50]) await addedTime(kilobytes);
if (isWanted("memory")) await memory();
model.close();
shop.close();
