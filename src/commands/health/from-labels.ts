import { areaUnderCurve, dot } from "../../stats/correlation.js";
import { type Example, logisticRegression } from "../../stats/logistic.js";
import { dimensionsOf } from "../ratings/ratings.js";
import type { RatedTrace } from "./items.js";
import { type Weight, weightRows } from "./weights.js";

/** Of the rarer kind of trace, for each coefficient. */
const PER_DIMENSION = 5;
const FOLDS = 5;
/** A prior with a deviation of about 3 on each coefficient: it tames separation, and little else. */
const RIDGE = 0.1;

export type LabelWeights =
  | {
      state: "suggested";
      weights: Weight[];
      good: number;
      bad: number;
      /** How often a good trace outscores a bad one. The suggestion's is on cases that it was not fitted to. */
      auc: { current: number; suggested: number };
    }
  | { state: "none"; why: string };

/** The weights under which confidence best tells good traces from bad, by logistic regression. */
export function weightsFromLabels(
  items: readonly RatedTrace[],
  current: ReadonlyMap<string, number>,
): LabelWeights {
  const names = dimensionsOf(items);
  const known = items.filter(({ good, ratings }) => good !== undefined && ratings.size === names.length);
  const good = known.filter((item) => item.good).length;
  const [bad, needed] = [known.length - good, PER_DIMENSION * names.length];
  if (names.length < 2) return { state: "none", why: "There is only one dimension." };
  if (Math.min(good, bad) < needed) {
    return {
      state: "none",
      why: `It takes ${needed} good and ${needed} bad verified traces, and there are ${good} and ${bad}.`,
    };
  }
  if (known.some(({ ratings }) => [...ratings.values()].some((rating) => rating < 1 || rating > 5))) {
    return { state: "none", why: "It takes ratings from 1 to 5." };
  }
  const examples = known.map(({ worth, good }) => ({
    x: names.map((name) => worth.get(name) as number),
    y: Number(good),
  }));
  const fitted = fit(examples);
  if (fitted.every((weight) => weight === 0)) {
    return {
      state: "none",
      why: "No dimension rates good traces higher than bad ones, so no weights would help.",
    };
  }
  const truth = examples.map(({ y }) => y === 1);
  const inUse = names.map((name) => current.get(name) ?? 1 / names.length);
  const auc = {
    current: areaUnderCurve(
      examples.map(({ x }) => scoreOf(x, inUse)),
      truth,
    ),
    suggested: areaUnderCurve(heldOutScores(examples, known), truth),
  };
  return { state: "suggested", weights: weightRows(names, fitted, current), good, bad, auc };
}

/** Rounded, so that scores which are equal are ranked as a tie. */
function scoreOf(x: readonly number[], weights: readonly number[]): number {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return total === 0 ? 0 : Number((dot(x, weights) / total).toFixed(9));
}

/** A weight cannot be negative, so the most negative dimension is dropped, and the rest fitted again. */
function fit(examples: readonly Example[], dropped: readonly number[] = []): number[] {
  const means = (examples[0]?.x ?? []).map(
    (_, at) => examples.reduce((sum, { x }) => sum + (x[at] as number), 0) / examples.length,
  );
  const centred = examples.map(({ x, y }) => ({
    x: [1, ...x.map((value, at) => (dropped.includes(at) ? 0 : value - (means[at] as number)))],
    y,
  }));
  const [, ...weights] = logisticRegression(centred, [0, ...means.map(() => RIDGE)]);
  const least = Math.min(...weights);
  return least < 0
    ? fit(examples, [...dropped, weights.indexOf(least)])
    : weights.map((weight) => (weight < 1e-6 ? 0 : weight));
}

/** A case's trials stay in one fold, or the fit would have seen their twins. */
function heldOutScores(examples: readonly Example[], items: readonly RatedTrace[]): number[] {
  const cases = new Map([...new Set(items.map(({ case_id }) => case_id))].map((id, at) => [id, at % FOLDS]));
  const folds = items.map(({ case_id }) => cases.get(case_id) as number);
  const fits = Array.from({ length: FOLDS }, (_, fold) =>
    fit(examples.filter((_, at) => folds[at] !== fold)),
  );
  return examples.map(({ x }, at) => scoreOf(x, fits[folds[at] as number] as number[]));
}
