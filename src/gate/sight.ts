// A stage can rule out only the drops that its tiers can see. A baseline with L3 shows how much that is.

import type { CaseResults, Observation } from "../domain/decision.js";
import type { Sight } from "../domain/result.js";
import { meanOf } from "../stats/paired.js";
import type { VerifiedCase } from "./input.js";
import { isKept, isPassed, isRejected, shareWhere, type Test } from "./trials.js";
import { failedBehaviourChecks } from "./usual.js";

/** From this many bad cases, a stage that catches under half of them has ruled nothing out. */
const ENOUGH_BAD_CASES = 10;
const ENOUGH_CAUGHT = 0.5;
/** A shallow baseline overrates what the comparisons catch. With this much of it, simulated false passes stay under alpha. */
const COMPARISONS_TRUSTED = 0.8;

/** `usual_actions` or `unsourced_facts` fails a trace that was let through. */
const isUnusual: Test = (trace) => isKept(trace) && failedBehaviourChecks([trace]).length > 0;

/**
 * A bad trace is caught if it is rejected or, where the share passed is tested too, if it is not passed. Where that
 * leaves most of them, the comparisons with the baseline count too, if they then catch enough. They fail good traces as
 * well, so only what they fail more often among a case's bad ones counts.
 */
export function sightOf(verified: VerifiedCase[] = [], testsPasses = false): Sight | undefined {
  const cases = verified.filter(({ bad }) => bad.length > 0);
  if (cases.length === 0) return undefined;
  const isCaught: Test = testsPasses ? (trace) => !isPassed(trace) : isRejected;
  const share = meanOf(cases, ({ bad }) => shareWhere(bad, isCaught));
  const isSeen: Test = (trace) => isCaught(trace) || isUnusual(trace);
  const withComparisons = ({ bad, others }: VerifiedCase): number =>
    others.length > 0 ? shareWhere(bad, isSeen) - shareWhere(others, isSeen) : shareWhere(bad, isCaught);
  const compared = share < ENOUGH_CAUGHT ? meanOf(cases, withComparisons) : 0;
  return compared >= ENOUGH_CAUGHT
    ? { share: compared, bad_cases: cases.length, by_comparison: true }
    : { share, bad_cases: cases.length };
}

/** A stage that needs the comparisons to see must rule out a drop in them too. So there, an unusual trace is rejected. */
export function casesAsSeen(cases: CaseResults[], sight: Sight | undefined): CaseResults[] {
  if (!sight?.by_comparison) return cases;
  const asSeen = (trace: Observation): Observation =>
    isUnusual(trace) ? { ...trace, decision: "reject" } : trace;
  return cases.map((each) => ({
    ...each,
    baseline: each.baseline.map(asSeen),
    trials: each.trials.map(asSeen),
  }));
}

export function cannotSee(sight: Sight | undefined): sight is Sight {
  return sight !== undefined && sight.bad_cases >= ENOUGH_BAD_CASES && sight.share < ENOUGH_CAUGHT;
}

/** How much of a true drop shows. A few bad cases say little, so one caught case is added to them. */
function shareShown({ share, bad_cases, by_comparison }: Sight): number {
  const added = bad_cases < ENOUGH_BAD_CASES ? 1 : 0;
  return ((by_comparison ? COMPARISONS_TRUSTED : 1) * (share * bad_cases + added)) / (bad_cases + added);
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
