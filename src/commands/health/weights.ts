import type { ChoiceWeights, LabelWeights, SuggestedWeight, WeightChoice } from "../../domain/health.js";
import { readTable } from "../../io/table.js";
import { cellNumber, cellText, type Row, snakeCase } from "../../io/table-cells.js";
import { areaUnderCurve, dot, type Example, logisticRegression } from "../../stats/association.js";
import { mean, sum } from "../../stats/paired.js";
import { InputError } from "../../text/errors.js";
import { list, nearest } from "../../text/phrases.js";
import { dimensionNames, mapRows } from "../ratings/ratings.js";
import type { JudgedTrace } from "./findings.js";

/** A fit to labels needs this many good traces, and as many bad ones, for each dimension. */
const TRACES_PER_DIMENSION = 5;
const FOLDS = 5;
/** A weak prior (a deviation of about 3). It keeps a weight finite when one dimension alone splits good from bad. */
const LABEL_RIDGE = 0.1;
/** Choices give only the ratios of the weights. This tiny penalty settles their scale, and changes nothing else. */
const CHOICE_RIDGE = 1e-6;
const DEFAULT_TIMES = 2;
const MOST_TIMES = 9;

/** Shares in hundredths that sum to 1, as a rubric needs them: the largest remainders are rounded up. */
export function asShares(values: readonly number[]): number[] {
  const exact = values.map((value) => (100 * value) / sum(values));
  const missing = 100 - sum(exact.map(Math.floor));
  const byRemainder = [...exact.entries()].sort(([, a], [, b]) => (b % 1) - (a % 1));
  const raised = new Set(byRemainder.slice(0, missing).map(([at]) => at));
  return exact.map((value, at) => (Math.floor(value) + Number(raised.has(at))) / 100);
}

function suggest(names: string[], values: number[], current: ReadonlyMap<string, number>): SuggestedWeight[] {
  const shares = asShares(values);
  return names.map((name, at) => ({
    name,
    current: current.get(name) ?? null,
    suggested: shares[at] as number,
  }));
}

/** The weights under which confidence best tells good traces from bad, by logistic regression. */
export function weightsFromLabels(
  items: readonly JudgedTrace[],
  current: ReadonlyMap<string, number>,
): LabelWeights {
  const names = dimensionNames(items);
  const known = items.filter(({ good, ratings }) => good !== undefined && ratings.size === names.length);
  const good = known.filter((item) => item.good).length;
  const [bad, needed] = [known.length - good, TRACES_PER_DIMENSION * names.length];
  if (names.length < 2) return { state: "none", code: "one_dimension" };
  if (Math.min(good, bad) < needed) return { state: "none", code: "too_few", needed, good, bad };
  if (known.some(({ ratings }) => [...ratings.values()].some((rating) => rating < 1 || rating > 5))) {
    return { state: "none", code: "other_scale" };
  }
  const examples = known.map(({ worth, good }) => ({
    x: names.map((name) => worth.get(name) as number),
    y: Number(good),
  }));
  const fitted = fitWeights(examples);
  if (fitted.every((weight) => weight === 0)) return { state: "none", code: "none_helps" };

  const truth = examples.map(({ y }) => y === 1);
  const inUse = names.map((name) => current.get(name) ?? 1 / names.length);
  const scoresNow = examples.map(({ x }) => weightedScore(x, inUse));
  const auc = {
    current: areaUnderCurve(scoresNow, truth),
    suggested: areaUnderCurve(heldOutScores(examples, known), truth),
  };
  return { state: "suggested", weights: suggest(names, fitted, current), good, bad, auc };
}

/** Rounded, so that scores which are equal are ranked as a tie. */
function weightedScore(x: readonly number[], weights: readonly number[]): number {
  const total = sum(weights);
  return total === 0 ? 0 : Number((dot(x, weights) / total).toFixed(9));
}

/** A weight cannot be negative, so the most negative dimension is dropped, and the rest fitted again. */
function fitWeights(examples: readonly Example[], dropped: readonly number[] = []): number[] {
  const means = (examples[0]?.x ?? []).map((_, at) => mean(examples.map(({ x }) => x[at] as number)));
  const centred = examples.map(({ x, y }) => ({
    x: [1, ...x.map((value, at) => (dropped.includes(at) ? 0 : value - (means[at] as number)))],
    y,
  }));
  const [, ...weights] = logisticRegression(centred, [0, ...means.map(() => LABEL_RIDGE)]);
  const least = Math.min(...weights);
  if (least < 0) return fitWeights(examples, [...dropped, weights.indexOf(least)]);
  return weights.map((weight) => (weight < 1e-6 ? 0 : weight));
}

/** Scores each trace with weights fitted to other cases. A case's trials are alike, so they share a fold. */
function heldOutScores(examples: readonly Example[], items: readonly JudgedTrace[]): number[] {
  const cases = new Map([...new Set(items.map(({ case_id }) => case_id))].map((id, at) => [id, at % FOLDS]));
  const folds = items.map(({ case_id }) => cases.get(case_id) as number);
  const fits = Array.from({ length: FOLDS }, (_, fold) =>
    fitWeights(examples.filter((_, at) => folds[at] !== fold)),
  );
  return examples.map(({ x }, at) => weightedScore(x, fits[folds[at] as number] as number[]));
}

/** Bradley and Terry's model, in which the odds of choosing one dimension over another are the ratio of their weights. */
export async function weightsFromChoices(
  file: string,
  known: string[],
  current: ReadonlyMap<string, number>,
): Promise<ChoiceWeights> {
  const { rows } = await readTable(file, { required: ["more", "less"] });
  const choices = mapRows(rows, (row) => readChoice(row, known));
  if (choices.length === 0) {
    throw new InputError("The table holds no choice.", "Add a row for each pair of dimensions.", { file });
  }
  const names = known.length > 0 ? known : [...new Set(choices.flatMap(({ more, less }) => [more, less]))];
  requireLinked(names, choices, file);
  const examples = choices.map(({ more, less, times }) => ({
    x: names.map((name) => Number(name === more) - Number(name === less)),
    y: times / (times + 1),
  }));
  const penalties = names.map(() => CHOICE_RIDGE);
  const weights = logisticRegression(examples, penalties).map(Math.exp);
  const weight = (name: string): number => weights[names.indexOf(name)] as number;
  return {
    weights: suggest(names, weights, current),
    contradicted: choices.filter(({ more, less, times }) => times > 1 && weight(more) / weight(less) < 1.001),
  };
}

function readChoice(row: Row, known: readonly string[]): WeightChoice {
  const dimension = (column: string): string => {
    const name = snakeCase(cellText(row, column) ?? "");
    if (name === "") throw new InputError(`"${column}" is blank.`, "Name a dimension.", row.place);
    if (known.length === 0 || known.includes(name)) return name;
    const guess = nearest(name, known);
    const fix = guess ? `Did you mean "${guess}"?` : `They are ${list(known, 20)}.`;
    throw new InputError(`There is no dimension "${name}".`, fix, row.place);
  };
  const [more, less] = [dimension("more"), dimension("less")];
  const times = cellNumber(row, "times") ?? DEFAULT_TIMES;
  if (more === less)
    throw new InputError(`"${more}" is compared with itself.`, "Name two dimensions.", row.place);
  if (times >= 1 && times <= MOST_TIMES) return { more, less, times };
  const fix = `Give a number from 1 (they matter equally) to ${MOST_TIMES}.`;
  throw new InputError(`"times" is ${times}.`, fix, row.place);
}

/** Two dimensions can be weighed against each other only if a chain of choices leads from one to the other. */
function requireLinked(names: readonly string[], choices: readonly WeightChoice[], file: string): void {
  const linked = new Set(choices.slice(0, 1).map(({ more }) => more));
  for (const name of linked) {
    for (const { more, less } of choices) if (more === name || less === name) linked.add(more).add(less);
  }
  const others = names.filter((name) => !linked.has(name));
  if (others.length === 0) return;
  const problem = `No choice links ${list(others)} to ${list([...linked])}.`;
  throw new InputError(problem, "Add a row that compares one of each.", { file });
}
