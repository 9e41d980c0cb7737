import { rankCorrelation } from "../../stats/correlation.js";
import { count, list } from "../../text/phrases.js";
import { dimensionsOf } from "../ratings/ratings.js";
import type { RatedTrace } from "./items.js";

const FEWEST_RATED = 20;
const BUNCHED_FROM = 0.8;
const CORRELATED_FROM = 0.85;
const SURE_FROM = 0.8;
const FEWEST_CHECKED = 10;
const WRONG_OVER = 0.1;
/** Votes one point apart are ordinary noise. */
const SPLIT_FROM = 2;
const SPLIT_OVER = 0.2;

export type HealthCheck = "bunched" | "correlated" | "confidently_wrong" | "votes_differ";

export interface HealthFinding {
  check: HealthCheck;
  dimensions: string[];
  /** The share or the correlation that raised it. */
  value: number;
  message: string;
  mend: string;
}

/** A check that lacks the data to find anything says so: silence would read as health. */
export interface Examination {
  findings: HealthFinding[];
  unchecked: { check: HealthCheck; needs: string }[];
}

export interface Spread {
  name: string;
  items: number;
  mean: number;
  /** Each rating that was given, and to how many items. */
  ratings: { rating: number; items: number }[];
}

export function spreadsOf(items: readonly RatedTrace[]): Spread[] {
  return dimensionsOf(items).map((name) => {
    const given = items.flatMap(({ ratings }) => ratings.get(name) ?? []);
    const tally = new Map<number, number>();
    for (const rating of given.toSorted((a, b) => a - b)) tally.set(rating, (tally.get(rating) ?? 0) + 1);
    const mean = given.reduce((sum, rating) => sum + rating, 0) / given.length;
    return {
      name,
      items: given.length,
      mean,
      ratings: [...tally].map(([rating, items]) => ({ rating, items })),
    };
  });
}

export function examine(items: readonly RatedTrace[]): Examination {
  const checks: [HealthCheck, HealthFinding[] | undefined, string][] = [
    ["bunched", bunched(items), `${FEWEST_RATED} rated traces`],
    ["correlated", correlated(items), `${FEWEST_RATED} traces rated on two dimensions that vary`],
    [
      "confidently_wrong",
      confidentlyWrong(items),
      `${FEWEST_CHECKED} verified traces that the judge settled and was sure of`,
    ],
    ["votes_differ", votesDiffer(items), `${FEWEST_CHECKED} traces that the judge voted on more than once`],
  ];
  return {
    findings: checks.flatMap(([, findings]) => findings ?? []),
    unchecked: checks.flatMap(([check, findings, needs]) => (findings ? [] : [{ check, needs }])),
  };
}

function bunched(items: readonly RatedTrace[]): HealthFinding[] | undefined {
  const spreads = spreadsOf(items).filter((spread) => spread.items >= FEWEST_RATED);
  if (spreads.length === 0) return undefined;
  return spreads.flatMap(({ name, items: all, ratings }) =>
    ratings
      .filter(({ items: same }) => same / all >= BUNCHED_FROM)
      .map(({ rating, items: same }) => ({
        check: "bunched",
        dimensions: [name],
        value: same / all,
        message: `${name} is rated ${rating} on ${same} of ${count(all, "trace")}, so it tells few of them apart.`,
        mend: `Rewrite the anchors at and next to ${rating} around what can be seen in a trace. If these traces really are alike, add harder cases.`,
      })),
  );
}

function correlated(items: readonly RatedTrace[]): HealthFinding[] | undefined {
  const names = dimensionsOf(items);
  const measured = names.flatMap((a, at) =>
    names.slice(at + 1).flatMap((b) => {
      const both = items.filter(({ ratings }) => ratings.has(a) && ratings.has(b));
      const on = (name: string): number[] => both.map(({ ratings }) => ratings.get(name) as number);
      const value = both.length < FEWEST_RATED ? null : rankCorrelation(on(a), on(b));
      return value === null ? [] : [{ dimensions: [a, b], value }];
    }),
  );
  if (measured.length === 0) return undefined;
  return measured
    .filter(({ value }) => value >= CORRELATED_FROM)
    .map(({ dimensions, value }) => ({
      check: "correlated",
      dimensions,
      value,
      message: `${list(dimensions)} move together (rank correlation ${value.toFixed(2)}), so one quality counts twice.`,
      mend: "Merge the two, or say in the anchors of each what it must ignore.",
    }));
}

function confidentlyWrong(items: readonly RatedTrace[]): HealthFinding[] | undefined {
  const sure = items.filter(
    ({ sureness = 0, pass, good }) => sureness >= SURE_FROM && pass !== undefined && good !== undefined,
  );
  if (sure.length < FEWEST_CHECKED) return undefined;
  const wrong = sure.filter(({ pass, good }) => pass !== good);
  const value = wrong.length / sure.length;
  if (value <= WRONG_OVER) return [];
  const passed = wrong.filter(({ pass }) => pass).length;
  const cases = list([...new Set(wrong.map(({ case_id }) => case_id))], 3);
  const message = `The judge was sure and wrong on ${wrong.length} of ${count(sure.length, "verified trace")}: it passed ${count(passed, "bad one")} and rejected ${count(wrong.length - passed, "good one")}.`;
  const mend = `Read ${cases}. Add an anchor or an L1 check for what the judge missed, then run \`tiergate calibrate\`.`;
  return [{ check: "confidently_wrong", dimensions: [], value, message, mend }];
}

function votesDiffer(items: readonly RatedTrace[]): HealthFinding[] | undefined {
  const voted = dimensionsOf(items)
    .map((name) => ({
      name,
      ballots: items.map(({ votes }) => votes.get(name) ?? []).filter((votes) => votes.length > 1),
    }))
    .filter(({ ballots }) => ballots.length >= FEWEST_CHECKED);
  if (voted.length === 0) return undefined;
  return voted.flatMap(({ name, ballots }): HealthFinding[] => {
    const split = ballots.filter((votes) => Math.max(...votes) - Math.min(...votes) >= SPLIT_FROM).length;
    const value = split / ballots.length;
    const message = `Votes on ${name} are ${SPLIT_FROM} or more points apart on ${split} of ${count(ballots.length, "trace")}.`;
    const mend =
      "Its anchors can be read in more than one way. Give each level one condition that a quote can show.";
    return value > SPLIT_OVER ? [{ check: "votes_differ", dimensions: [name], value, message, mend }] : [];
  });
}
