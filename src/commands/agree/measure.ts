import { type Standing, TRUSTED_OVER, USABLE_FROM } from "../../domain/run.js";
import { type Kappa, type Pair, quadraticKappa } from "../../stats/kappa.js";
import type { Rated } from "../ratings/ratings.js";

/** Under these, kappa is mostly noise, and gives a judge no standing either way. */
export const FEWEST = { items: 30, cases: 10 };

export interface Agreement extends Kappa {
  name: string;
  items: number;
  cases: number;
  /** The shares of items rated the same, and at most one point apart. */
  agreement: number;
  within_one: number;
  /** How much higher the first side rates, on average. */
  bias: number;
  /** The sides that gave every item one rating. Kappa is then 0 or undefined, however close they are. */
  constant: ("a" | "b")[];
  /** Null with too few items, or no kappa. */
  reading: Standing | null;
}

export interface Disagreement {
  case_id: string;
  trial?: number;
  dimension: string;
  a: number;
  b: number;
}

/** The two sides' ratings of each item that both rated. `pass` is read as a rating of 1 or 0. */
export function ratingsOn(
  pairs: readonly [Rated, Rated][],
  dimension: string,
  isPass = false,
): Disagreement[] {
  const read = ({ pass, ratings }: Rated): number | undefined =>
    isPass && pass !== undefined ? Number(pass) : isPass ? undefined : ratings.get(dimension);
  return pairs.flatMap(([left, right]) => {
    const [a, b] = [read(left), read(right)];
    const trial = left.trial ?? right.trial;
    return a === undefined || b === undefined ? [] : [{ case_id: left.case_id, trial, dimension, a, b }];
  });
}

export function readingOf(kappa: number): Standing {
  // Rounded, so that a kappa of exactly 0.6 is not read as a hair under it.
  const value = Number(kappa.toFixed(9));
  if (value > TRUSTED_OVER) return "trusted";
  return value >= USABLE_FROM ? "needs_work" : "unusable";
}

/** `items` is not empty. */
export function agreementOf(name: string, items: readonly Disagreement[]): Agreement {
  const byCase = new Map<string, Pair[]>();
  for (const { case_id, a, b } of items) {
    if (!byCase.get(case_id)?.push([a, b])) byCase.set(case_id, [[a, b]]);
  }
  const { kappa, interval } = quadraticKappa([...byCase.values()]);
  const mean = (of: (gap: number) => number | boolean): number =>
    items.reduce((sum, { a, b }) => sum + Number(of(a - b)), 0) / items.length;
  const enough = items.length >= FEWEST.items && byCase.size >= FEWEST.cases;
  return {
    name,
    kappa,
    interval,
    items: items.length,
    cases: byCase.size,
    agreement: mean((gap) => gap === 0),
    within_one: mean((gap) => Math.abs(gap) <= 1),
    bias: mean((gap) => gap),
    constant: (["a", "b"] as const).filter((side) => items.every((item) => item[side] === items[0]?.[side])),
    reading: enough && kappa !== null ? readingOf(kappa) : null,
  };
}

export type Overall =
  | { state: Standing; kappa: number; dimension: string }
  /** `why` follows "No standing: ". */
  | { state: "undetermined"; why: string };

/**
 * The standing, by the weakest of the dimensions that can veto, or of all where none is known to. One that fails
 * is enough to make a judge unusable; to be more than that, it must have been measured on every one.
 */
export function overallOf(
  measured: readonly Agreement[],
  critical: readonly string[],
  people?: "a" | "b",
): Overall {
  const names = critical.length > 0 ? critical : measured.map(({ name }) => name);
  const faults = names.flatMap(
    (name) =>
      faultOf(
        name,
        measured.find((each) => each.name === name),
        people,
      ) ?? [],
  );
  const [weakest] = measured
    .filter((each) => names.includes(each.name) && !faultOf(each.name, each, people))
    .map(({ name, kappa }) => ({
      state: readingOf(kappa as number),
      kappa: kappa as number,
      dimension: name,
    }))
    .sort((a, b) => a.kappa - b.kappa);
  if (weakest && (weakest.state === "unusable" || faults.length === 0)) return weakest;
  return { state: "undetermined", why: faults[0] ?? "no dimension was rated on both sides" };
}

function faultOf(name: string, measured: Agreement | undefined, people?: "a" | "b"): string | undefined {
  if (!measured) return `${name} can veto a trace, and was not rated on both sides`;
  const { items, cases, kappa, constant } = measured;
  if (items < FEWEST.items || cases < FEWEST.cases) {
    return `it takes ${FEWEST.items} items from ${FEWEST.cases} cases, and ${name} has ${items} from ${cases}`;
  }
  const isFlat = kappa === null || (people !== undefined && constant.includes(people));
  return isFlat
    ? `every item got the same rating on ${name}, so it takes better and worse traces to tell`
    : undefined;
}
