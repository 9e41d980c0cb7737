// Looking at a test after every round gives it several chances to be wrong. A stricter level at each look makes up for that.

import { memoize } from "../text/keys.js";
import { normalBelow, zAbove } from "./distributions.js";

/** Points of the grid on which the sum's density is followed, from the boundary down to where it is negligible. */
const GRID = 81;
const LOWEST = -6;

/**
 * Pocock's level: the one-sided p-value at which to stop at any look, so that all the looks together are wrong with
 * chance `alpha`. `information` rises from look to look, and is one over the variance of the estimate, in any unit.
 */
export function levelAtEachLook(alpha: number, information: readonly number[]): number {
  return information.length === 1 ? alpha : solved(JSON.stringify([alpha, information]));
}

const solved = memoize((key) => {
  const [alpha, information] = JSON.parse(key) as [number, number[]];
  // The chance of crossing is nearly in proportion to the level, so a few corrections settle it.
  let level = alpha / Math.sqrt(information.length);
  for (let step = 0; step < 6; step++) level *= alpha / chanceOfCrossing(zAbove(level), information);
  return level;
});

/** The chance that a sum with independent steps and no drift is ever `z` deviations up at a look: Armitage's recursion. */
function chanceOfCrossing(z: number, information: readonly number[]): number {
  let [crossed, before] = [0, 0];
  let paths = [{ at: 0, chance: 1 }];
  for (const now of information) {
    const [step, deviation] = [Math.sqrt(now - before), Math.sqrt(now)];
    const width = ((z - LOWEST) * deviation) / GRID;
    const next = Array.from({ length: GRID }, (_, cell) => ({
      at: LOWEST * deviation + (cell + 0.5) * width,
      chance: 0,
    }));
    for (const { at, chance } of paths) {
      let below = 0;
      for (const cell of next) {
        const upTo = normalBelow((cell.at + width / 2 - at) / step);
        cell.chance += chance * (upTo - below);
        below = upTo;
      }
      crossed += chance * (1 - below);
    }
    [paths, before] = [next, now];
  }
  return crossed;
}
