import { readTable } from "../../io/table.js";
import { cellNumber, cellText, type Row, snakeCase } from "../../io/table-cells.js";
import { logisticRegression } from "../../stats/logistic.js";
import { InputError } from "../../text/errors.js";
import { list, nearest } from "../../text/phrases.js";
import { mapRows } from "../ratings/rows.js";
import { type Weight, weightRows } from "./weights.js";

const PLAIN_CHOICE = 2;
const STRONGEST = 9;
/** Only to fix the scale, which choices leave free. */
const RIDGE = 1e-6;

/** `more` matters `times` as much as `less`. */
export interface Choice {
  more: string;
  less: string;
  times: number;
}

export interface ChoiceWeights {
  weights: Weight[];
  /** Choices that the others outvote or cancel. */
  contradicted: Choice[];
}

/** Bradley and Terry's model, in which the odds of choosing one dimension over another are the ratio of their weights. */
export async function weightsFromChoices(
  file: string,
  known: readonly string[],
  current: ReadonlyMap<string, number>,
): Promise<ChoiceWeights> {
  const { rows } = await readTable(file, { required: ["more", "less"] });
  const choices = mapRows(rows, (row) => choiceOf(row, known));
  const names = known.length > 0 ? known : [...new Set(choices.flatMap(({ more, less }) => [more, less]))];
  requireLinked(names, choices, file);
  const examples = choices.map(({ more, less, times }) => ({
    x: names.map((name) => Number(name === more) - Number(name === less)),
    y: times / (times + 1),
  }));
  const worth = logisticRegression(
    examples,
    names.map(() => RIDGE),
  ).map(Math.exp);
  const ratio = ({ more, less }: Choice): number =>
    (worth[names.indexOf(more)] as number) / (worth[names.indexOf(less)] as number);
  return {
    weights: weightRows(names, worth, current),
    contradicted: choices.filter((choice) => choice.times > 1 && ratio(choice) < 1.001),
  };
}

function choiceOf(row: Row, known: readonly string[]): Choice {
  const dimension = (column: string): string => {
    const name = snakeCase(cellText(row, column) ?? "");
    if (name === "") throw new InputError(`"${column}" is blank.`, "Name a dimension.", row.place);
    if (known.length === 0 || known.includes(name)) return name;
    const guess = nearest(name, known);
    throw new InputError(
      `There is no dimension "${name}".`,
      guess ? `Did you mean "${guess}"?` : `They are ${list(known, 20)}.`,
      row.place,
    );
  };
  const choice = {
    more: dimension("more"),
    less: dimension("less"),
    times: cellNumber(row, "times") ?? PLAIN_CHOICE,
  };
  if (choice.more === choice.less)
    throw new InputError(`"${choice.more}" is compared with itself.`, "Name two dimensions.", row.place);
  if (choice.times >= 1 && choice.times <= STRONGEST) return choice;
  throw new InputError(
    `"times" is ${choice.times}.`,
    `Give a number from 1 (they matter equally) to ${STRONGEST}.`,
    row.place,
  );
}

function requireLinked(names: readonly string[], choices: readonly Choice[], file: string): void {
  const linked = new Set(choices.slice(0, 1).map(({ more }) => more));
  for (const name of linked) {
    for (const { more, less } of choices) if (more === name || less === name) linked.add(more).add(less);
  }
  const apart = names.filter((name) => !linked.has(name));
  if (choices.length === 0)
    throw new InputError("The table holds no choice.", "Add a row for each pair of dimensions.", { file });
  if (apart.length === 0) return;
  throw new InputError(
    `No choice links ${list(apart)} to ${list([...linked])}.`,
    "Add a row that compares one of each.",
    { file },
  );
}
