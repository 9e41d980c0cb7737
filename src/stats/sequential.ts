// Looking at a bound after every batch gives it several chances to be wrong. A stricter level at each look makes up for that.

import { normalBelow, zAbove } from "./distributions.js";

/** How far a sum that is seen only in steps passes a boundary, in deviations of one step. */
const OVERSHOOT = 0.583;

/**
 * Pocock's level: the one-sided p-value at which to stop at any look, so that all the looks together are wrong with
 * chance `alpha`. `information` rises from look to look, and is one over the variance of the estimate, in any unit.
 */
export function levelAtEachLook(alpha: number, information: readonly number[]): number {
  const steps = information.slice(1).map((now, at) => Math.log(now / (information[at] as number)));
  if (steps.length === 0) return alpha;
  // The chance of crossing is nearly in proportion to the level, so a few corrections settle it.
  let level = alpha / Math.sqrt(information.length);
  for (let tries = 0; tries < 6; tries++) level *= alpha / chanceOfCrossing(zAbove(level), steps);
  return Math.min(alpha, level);
}

/** The chance that a sum with no drift is `z` deviations up at some look, by Siegmund's approximation. */
function chanceOfCrossing(z: number, steps: number[]): number {
  const density = Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI);
  let chance = normalBelow(-z);
  for (const step of steps) chance += ((z * density * step) / 2) * Math.exp(-OVERSHOOT * z * Math.sqrt(step));
  return chance;
}
