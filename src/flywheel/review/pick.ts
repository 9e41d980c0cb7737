import type { DecidedTrace } from "../../cascade/decision.js";
import type { ReviewConfig } from "../../config/review.js";

export type PickReason = keyof ReviewConfig["shares"];

export interface Pick {
  reason: PickReason;
  /** The chance of being picked by any rule, not only by the one named. */
  probability: number;
}

const SURE_FROM = 0.8;
const PASSING_RATING = 3;
const TOP_RATING = 5;

/** In the order in which they name a pick. */
const RULES: [PickReason, (trace: DecidedTrace, ratings: number[]) => boolean][] = [
  // A trace that waits for L3 only because the judge was unsure is left to that rule's share.
  [
    "undecided",
    ({ decision, reason }) =>
      reason === "all_tiers_exhausted" || (decision === "defer" && reason !== "judge_unsure"),
  ],
  ["low_score", (_, ratings) => ratings.some((rating) => rating < PASSING_RATING)],
  ["judge_unsure", ({ judge }) => judge !== undefined && judge.confidence < SURE_FROM],
  ["failed_rule", ({ signals }) => signals.some((each) => each.critical && !each.passed && !each.judgement)],
  ["extreme_score", (_, ratings) => ratings.length > 0 && ratings.every((rating) => rating === TOP_RATING)],
  ["random", () => true],
];

/** All rules share one draw in [0, 1), so a trace's chance is the largest share that applies to it. */
export function pick(trace: DecidedTrace, shares: ReviewConfig["shares"], drawn: number): Pick | undefined {
  const ratings = Object.values(trace.dimensions);
  const reasons = RULES.filter(([, applies]) => applies(trace, ratings)).map(([reason]) => reason);
  const reason = reasons.find((each) => drawn < shares[each]);
  return reason && { reason, probability: Math.max(...reasons.map((each) => shares[each])) };
}
