import { seeded, shuffled } from "../stats/random.js";
import { groupBy } from "../text/keys.js";
import type { GateCase } from "./input.js";

/**
 * The cases at random, with each scenario spread evenly from start to end. It depends on the seed, the ids and
 * the scenarios alone: not on any result, nor on the order of the files.
 */
export function seededOrder(cases: readonly GateCase[], seed: number): GateCase[] {
  const random = seeded(seed);
  const byId = cases.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return [...groupBy(byId, ({ scenario }) => scenario ?? "").values()]
    .flatMap((scenario) =>
      shuffled(scenario, random).map((each, rank) => ({ each, at: (rank + random()) / scenario.length })),
    )
    .sort((a, b) => a.at - b.at)
    .map(({ each }) => each);
}
