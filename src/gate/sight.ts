// A stage can rule out only the drops that its tiers can see. A baseline with L3 shows how much that is.

import type { Observation } from "../domain/decision.js";
import type { Sight } from "../domain/result.js";
import { meanOf } from "../stats/paired.js";
import { isPassed, isRejected, shareWhere, type Test } from "./trials.js";

/** From this many bad cases, a stage that catches under half of them has ruled nothing out. */
const ENOUGH_BAD_CASES = 10;

/** A bad trace is caught if it is rejected or, where the share passed is tested too, if it is not passed. */
export function sightOf(badPinned: Observation[][] = [], testsPasses = false): Sight | undefined {
  const bad = badPinned.filter((trials) => trials.length > 0);
  if (bad.length === 0) return undefined;
  const isCaught: Test = testsPasses ? (trace) => !isPassed(trace) : isRejected;
  return { share: meanOf(bad, (trials) => shareWhere(trials, isCaught)), bad_cases: bad.length };
}

export function cannotSee(sight: Sight | undefined): sight is Sight {
  return sight !== undefined && sight.bad_cases >= ENOUGH_BAD_CASES && sight.share < 0.5;
}

/** How much of a true drop shows. A few bad cases say little, so one caught case is added to them. */
function shareShown({ share, bad_cases }: Sight): number {
  const added = bad_cases < ENOUGH_BAD_CASES ? 1 : 0;
  return (share * bad_cases + added) / (bad_cases + added);
}

/** The true drop that would show as the one that was `seen`. */
export function trueDrop(seen: number, sight: Sight | undefined): number {
  if (!sight) return seen;
  return shareShown(sight) === 0 ? 1 : Math.min(1, seen / shareShown(sight));
}

/** What a true drop of `margin` shows as, and so what a pass must rule out. A stage that cannot see has its own reason. */
export function marginAsSeen(margin: number, sight: Sight | undefined): number {
  return !sight || cannotSee(sight) ? margin : margin * shareShown(sight);
}
