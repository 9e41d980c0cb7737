import { type Dimension, type Rubric, weightsOf } from "../../config/rubric.js";
import type { JudgeIdentity } from "../../domain/run.js";
import type { Doubt, Signal, Signals } from "../../domain/signal.js";
import type { Mask } from "../../text/mask.js";
import { cut } from "../../text/safe.js";
import { maskFault } from "../evaluator.js";
import type { Answer } from "./ask.js";
import { CRITERIA, CRITERION_SCORES, type Criterion } from "./criteria.js";
import type { Quotes } from "./quotes.js";
import type { View } from "./view.js";

/** A judge that is less confident than this settles nothing. */
const SURE = 0.8;
/** The most characters of a reason or a quote that the run's record keeps. */
const LONGEST_TEXT = 1000;
const LONGEST_CRITERION = 200;

export interface FindingContext {
  tier: "L2" | "L3";
  rubric: Rubric;
  criteria: Criterion[];
  mask: Mask;
  identity: JudgeIdentity;
  scenario?: string;
  quotes: Quotes;
  view: View;
}

/** A dimension or a criterion. */
type Scored = Pick<Dimension, "name" | "floor" | "critical" | "yields_to_l3">;

type Tallied = VoteCount & { dimension: Scored; passed: boolean };

const AS_DIMENSION = { floor: CRITERION_SCORES.floor, critical: true, yields_to_l3: false };

/** Turns the answers of each model, of all its votes, into the tier's signals. */
export function combineAnswers(answers: Answer[][], context: FindingContext): Signals {
  const { rubric, criteria, view } = context;
  const tally = <T extends Scored>(dimension: T): Tallied & { dimension: T } => {
    const members = answers.map((votes) => tallyVotes(votes, dimension));
    const count = tallyPanel(members, dimension);
    return { ...count, dimension, passed: count.rating >= dimension.floor };
  };
  // A fact that looks invented may come from a part that was cut, so such a failing score does not count.
  const rated = rubric.dimensions
    .map(tally)
    .filter(({ dimension, passed }) => passed || !(dimension.needs_sources && view.sourcesCut));
  // Any of the agent's words may meet a criterion or break it, so the judge must have seen them all.
  const checked = view.agentCut ? [] : criteria.map((criterion) => tally({ ...criterion, ...AS_DIMENSION }));
  const unchecked = rubric.dimensions.length - rated.length + Number(checked.length < criteria.length);
  const confidence = Math.min(
    ...answers.map((own) => leastConfidence(own, [...rubric.dimensions, ...criteria])),
  );
  const weights = weightsOf(rubric, context.scenario);
  const doubt = findDoubt([...rated, ...checked], confidence >= SURE && unchecked === 0);
  const verified =
    context.tier === "L3" ? isVerifiedGood([...deciding(rated), ...checked], confidence) : undefined;
  return {
    status: "checked",
    signals: [
      ...rated.map((each) => dimensionSignal(each, weights.get(each.dimension.name), context)),
      ...(checked.length > 0 ? [criteriaSignal(checked, context)] : []),
    ],
    judge: { request: cut(answers[0]?.[0]?.request ?? "", LONGEST_TEXT), confidence },
    ...(unchecked > 0 && { unchecked }),
    ...(verified === undefined ? doubt && { doubt } : { verified }),
  };
}

/** A model's middle vote, on the dimension that it is least sure of. */
function leastConfidence(answers: Answer[], scored: { name: string }[]): number {
  const onEach = scored.map(({ name }) => answers.filter((answer) => Object.hasOwn(answer.dimensions, name)));
  return Math.min(...onEach.map((votes) => middle(votes, (vote) => vote.confidence).confidence));
}

function findDoubt(tallies: Tallied[], sure: boolean): Doubt | undefined {
  if (tallies.some(({ split, apart }) => split || apart)) return "judges_disagree";
  if (tallies.some(({ proven }) => !proven)) return "quote_not_found";
  return sure ? undefined : "judge_unsure";
}

function isSettled({ proven, split }: VoteCount): boolean {
  return proven && !split;
}

/** The dimensions that decide at L3: the critical ones or, with none critical, all of them. */
function deciding(tallies: Tallied[]): Tallied[] {
  const critical = tallies.filter(({ dimension }) => dimension.critical);
  return critical.length > 0 ? critical : tallies;
}

/** Good if all pass, and bad if one fails. */
function isVerifiedGood(tallies: Tallied[], confidence: number): boolean | undefined {
  if (confidence < SURE) return undefined;
  if (tallies.some((tally) => isSettled(tally) && !tally.passed)) return false;
  return tallies.every(isSettled) ? true : undefined;
}

/** The worst criterion gives the quote. The signal has no weight, so meeting criteria makes up for no poor score. */
function criteriaSignal(tallies: (Tallied & { dimension: Criterion })[], context: FindingContext): Signal {
  const rank = (tally: Tallied): number => (tally.passed ? 2 + +isSettled(tally) : 1 - +isSettled(tally));
  const ranked = tallies.toSorted((a, b) => rank(a) - rank(b));
  const worst = ranked[0] as Tallied;
  const missed = ranked.filter(({ passed }) => !passed);
  const told = (missed.length > 0 ? missed : ranked).map(
    ({ dimension, passed, reason }) =>
      `${passed ? "Met" : "Missed"} "${cut(context.mask(dimension.text).replace(/\.$/, ""), LONGEST_CRITERION)}": ${reason}`,
  );
  const whole = {
    ...worst,
    dimension: { ...worst.dimension, name: CRITERIA },
    rating: worst.passed ? CRITERION_SCORES.met : CRITERION_SCORES.missed,
    reason: told.join(" "),
  };
  const faults = missed.map(({ dimension }) =>
    maskFault({ kind: "missed_criterion", path: dimension.text }, context.mask),
  );
  return { ...dimensionSignal(whole, 0, context), ...(faults.length > 0 && { faults }) };
}

function dimensionSignal(
  tally: Tallied,
  weight: number | undefined,
  { tier, identity, quotes }: FindingContext,
): Signal {
  const { dimension, rating, passed, ratings } = tally;
  const agent = !passed && tally.proven ? quotes.agentOf(tally.quote) : undefined;
  return {
    name: dimension.name,
    tier,
    passed,
    score: (rating - 1) / 4,
    // L3 decides a trace through `verified`, so its signals are never critical.
    critical: tier === "L2" && dimension.critical && (passed || isSettled(tally)),
    detail: cut(tally.reason, LONGEST_TEXT),
    weight,
    ...(tier === "L2" && dimension.yields_to_l3 && { yields_to_l3: true }),
    ...(agent && { agent }),
    judgement: {
      rating,
      quote: cut(tally.quote, LONGEST_TEXT),
      quote_found: tally.proven,
      ...(ratings.length > 1 && { votes: ratings }),
      rubric_version: identity.rubric.version,
      rubric_hash: identity.rubric.hash,
      model: identity.model,
    },
  };
}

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
function middle<T>(items: T[], value: (item: T) => number): T {
  return items.toSorted((a, b) => value(a) - value(b))[Math.floor((items.length - 1) / 2)] as T;
}

/** One model's votes. More than half must be on one side of the floor, each with a quote that was found. */
function tallyVotes(answers: Answer[], { name, floor }: Scored): VoteCount {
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
function tallyPanel(members: VoteCount[], { floor }: Scored): VoteCount {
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
