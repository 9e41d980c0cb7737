import type { Dimension } from "../../config/rubric.js";
import type { Answer } from "./ask.js";

/** What one vote, one model's votes or a whole panel made of a dimension. */
export interface VoteCount {
  rating: number;
  quote: string;
  reason: string;
  /** Whether quotes that were found stand behind the rating. */
  proven: boolean;
  /** Whether there is no telling on which side of the floor the trace is. */
  split: boolean;
  /** Whether a panel's ratings are two or more apart, even if on one side of the floor. */
  apart: boolean;
  ratings: number[];
}

/** Of an even number, the lower one: a tie never rounds toward a pass. */
export function middle<T>(items: T[], value: (item: T) => number): T {
  return items.toSorted((a, b) => value(a) - value(b))[Math.floor((items.length - 1) / 2)] as T;
}

/** One model's votes. More than half must be on one side of the floor, each with a quote that was found. */
export function tallyVotes(answers: Answer[], { name, floor }: Dimension): VoteCount {
  const votes = answers.flatMap(({ dimensions, unproven }) => {
    const scored = Object.hasOwn(dimensions, name) ? dimensions[name] : undefined;
    return scored ? [{ ...scored, proven: !unproven.includes(name) }] : [];
  });
  const median = middle(votes, ({ score }) => score);
  const side = votes.filter(({ score }) => score >= floor === median.score >= floor);
  const proven = side.filter((vote) => vote.proven);
  const distance = ({ score }: { score: number }): number => Math.abs(score - median.score);
  const [speaker = median] = proven.toSorted((a, b) => distance(a) - distance(b));
  const isMajority = (some: unknown[]): boolean => some.length * 2 > votes.length;
  const split = !isMajority(side);
  return {
    rating: median.score,
    quote: speaker.evidence,
    reason: speaker.reason,
    proven: split ? speaker.proven : isMajority(proven),
    split,
    apart: false,
    ratings: votes.map(({ score }) => score),
  };
}

/** A panel has no majority rule: every model must be on the same side, with its own evidence. */
export function tallyPanel(members: VoteCount[], { floor }: Dimension): VoteCount {
  const ratings = members.map(({ rating }) => rating);
  const [lowest, highest] = [Math.min(...ratings), Math.max(...ratings)];
  return {
    ...middle(members, ({ rating }) => rating),
    proven: members.every(({ proven }) => proven),
    split: members.some(({ split }) => split) || (lowest < floor && highest >= floor),
    apart: highest - lowest >= 2,
    ratings: members.flatMap((member) => member.ratings),
  };
}
