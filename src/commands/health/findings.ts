import type { HealthCheck, HealthFinding, HealthResult, RatingSpread } from "../../domain/health.js";
import { rankCorrelation } from "../../stats/association.js";
import { mean } from "../../stats/paired.js";
import { groupBy } from "../../text/keys.js";
import { dimensionNames, type Rated } from "../ratings/ratings.js";

const FEWEST_RATED = 20;
const BUNCHED_FROM = 0.8;
const CORRELATED_FROM = 0.85;
const SURE_FROM = 0.8;
const FEWEST_CHECKED = 10;
const WRONG_OVER = 0.1;
/** Votes one point apart are ordinary noise. */
const SPLIT_FROM = 2;
const SPLIT_OVER = 0.2;

/** A trace as the judge saw it, with its truth where that is known. A table gives only ratings and truth. */
export interface JudgedTrace extends Rated {
  good?: boolean;
  /** How sure the judge said it was of its ratings. */
  judgeConfidence?: number;
  /** What each rating adds to the trace's confidence, before it is multiplied by its weight. */
  worth: Map<string, number>;
  /** The rubric's weight of each dimension. */
  weights: Map<string, number>;
  /** By dimension, where the judge was asked more than once. */
  votes: Map<string, number[]>;
}

export function ratingSpreads(items: readonly JudgedTrace[]): RatingSpread[] {
  return dimensionNames(items).map((name) => {
    const given = items.flatMap(({ ratings }) => ratings.get(name) ?? []);
    const groups = [...groupBy(given, (rating) => rating)].sort(([a], [b]) => a - b);
    const ratings = groups.map(([rating, same]) => ({ rating, items: same.length }));
    return { name, items: given.length, mean: mean(given), ratings };
  });
}

/** Runs the four checks. Each gives undefined when it has too little data. */
export function examine(items: readonly JudgedTrace[]): Pick<HealthResult, "findings" | "unchecked"> {
  const checks: [check: HealthCheck, findings: HealthFinding[] | undefined, fewest: number][] = [
    ["bunched", bunched(items), FEWEST_RATED],
    ["correlated", correlated(items), FEWEST_RATED],
    ["confidently_wrong", confidentlyWrong(items), FEWEST_CHECKED],
    ["votes_differ", votesDiffer(items), FEWEST_CHECKED],
  ];
  return {
    findings: checks.flatMap(([, findings]) => findings ?? []),
    unchecked: checks.flatMap(([check, findings, fewest]) => (findings ? [] : { check, fewest })),
  };
}

function bunched(items: readonly JudgedTrace[]): HealthFinding[] | undefined {
  const spreads = ratingSpreads(items).filter((spread) => spread.items >= FEWEST_RATED);
  if (spreads.length === 0) return undefined;
  return spreads.flatMap(({ name, items: all, ratings }) =>
    ratings
      .filter(({ items: same }) => same / all >= BUNCHED_FROM)
      .map(({ rating, items: traces }) => ({
        check: "bunched",
        dimensions: [name],
        value: traces / all,
        rating,
        traces,
        of: all,
      })),
  );
}

function correlated(items: readonly JudgedTrace[]): HealthFinding[] | undefined {
  const names = dimensionNames(items);
  const measured = names.flatMap((a, at) =>
    names.slice(at + 1).flatMap((b): HealthFinding[] => {
      const both = items.filter(({ ratings }) => ratings.has(a) && ratings.has(b));
      const on = (name: string): number[] => both.map(({ ratings }) => ratings.get(name) as number);
      const value = both.length < FEWEST_RATED ? null : rankCorrelation(on(a), on(b));
      return value === null ? [] : [{ check: "correlated", dimensions: [a, b], value }];
    }),
  );
  return measured.length > 0 ? measured.filter(({ value }) => value >= CORRELATED_FROM) : undefined;
}

function confidentlyWrong(items: readonly JudgedTrace[]): HealthFinding[] | undefined {
  const sure = items.filter(
    ({ judgeConfidence = 0, pass, good }) =>
      judgeConfidence >= SURE_FROM && pass !== undefined && good !== undefined,
  );
  if (sure.length < FEWEST_CHECKED) return undefined;
  const wrong = sure.filter(({ pass, good }) => pass !== good);
  const [traces, of] = [wrong.length, sure.length];
  if (traces / of <= WRONG_OVER) return [];
  const passed = wrong.filter(({ pass }) => pass).length;
  const cases = [...new Set(wrong.map(({ case_id }) => case_id))];
  return [{ check: "confidently_wrong", dimensions: [], value: traces / of, passed, traces, of, cases }];
}

function votesDiffer(items: readonly JudgedTrace[]): HealthFinding[] | undefined {
  const measured = dimensionNames(items).flatMap((name): HealthFinding[] => {
    const ballots = items.map(({ votes }) => votes.get(name) ?? []).filter((votes) => votes.length > 1);
    const traces = ballots.filter((votes) => Math.max(...votes) - Math.min(...votes) >= SPLIT_FROM).length;
    const of = ballots.length;
    if (of < FEWEST_CHECKED) return [];
    return [{ check: "votes_differ", dimensions: [name], value: traces / of, gap: SPLIT_FROM, traces, of }];
  });
  return measured.length > 0 ? measured.filter(({ value }) => value > SPLIT_OVER) : undefined;
}
