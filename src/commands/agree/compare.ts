import {
  type Agreement,
  type AgreeResult,
  FEWEST_FOR_STANDING,
  type OverallStanding,
  type RatingPair,
} from "../../domain/agree.js";
import { type Standing, TRUSTED_OVER, USABLE_FROM } from "../../domain/run.js";
import { AGREE_WARNINGS, NO_STANDING } from "../../report/agreement.js";
import { quadraticKappa } from "../../stats/kappa.js";
import { mean } from "../../stats/paired.js";
import { InputError } from "../../text/errors.js";
import { groupBy } from "../../text/keys.js";
import { list } from "../../text/phrases.js";
import { dimensionNames, type Rated } from "../ratings/ratings.js";
import { pairItems, type Rater } from "./raters.js";

const WORST_SHOWN = 10;

/** `people` is the side that is taken as right, where one is. */
export function compareRaters(a: Rater, b: Rater, people?: "a" | "b"): Omit<AgreeResult, "judge" | "saved"> {
  const { pairs, unmatched } = pairItems(a, b);
  const [inA, inB] = [dimensionNames(a.rated), dimensionNames(b.rated)];
  const oneSided = [...inA, ...inB].filter((name) => inA.includes(name) !== inB.includes(name));
  const rated = inA
    .map((name) => ({ name, items: ratingPairs(pairs, name, ({ ratings }) => ratings.get(name)) }))
    .filter(({ items }) => items.length > 0);
  const passes = ratingPairs(pairs, "pass", ({ pass }) => (pass === undefined ? undefined : Number(pass)));
  if (rated.length === 0 && passes.length === 0) throw noSharedDimension(a, b);

  const measured = rated.map(({ name, items }) => measure(name, items));
  const pass = passes.length > 0 ? measure("pass", passes) : null;
  const listsPass = rated.length === 0 || (a.kind !== "run" && b.kind !== "run");
  const standing = overallStanding(measured, [...new Set([...a.critical, ...b.critical])], people);
  const gap = (item: RatingPair): number => Math.abs(item.a - item.b);
  return {
    a: { kind: a.kind, name: a.name },
    b: { kind: b.kind, name: b.name },
    items: pairs.length,
    unmatched,
    dimensions: pass && listsPass ? [...measured, pass] : measured,
    pass,
    standing,
    worst: [...rated.flatMap(({ items }) => items), ...passes]
      .filter((item) => gap(item) > 0)
      .sort((x, y) => gap(y) - gap(x))
      .slice(0, WORST_SHOWN),
    warnings: [
      ...a.warnings,
      ...b.warnings,
      ...(oneSided.length > 0 ? [AGREE_WARNINGS.oneSided(oneSided)] : []),
      ...wideIntervalWarning(standing, measured),
      ...(people ? biasWarnings({ a, b }[people], pairs) : []),
    ],
  };
}

/** The two sides' ratings of each item that both rated. */
function ratingPairs(
  pairs: readonly [Rated, Rated][],
  dimension: string,
  read: (item: Rated) => number | undefined,
): RatingPair[] {
  return pairs.flatMap(([left, right]) => {
    const [a, b] = [read(left), read(right)];
    const trial = left.trial ?? right.trial;
    return a === undefined || b === undefined ? [] : [{ case_id: left.case_id, trial, dimension, a, b }];
  });
}

export function standingFor(kappa: number): Standing {
  // Rounded, so that a kappa of exactly 0.6 is not read as just under it.
  const value = Number(kappa.toFixed(9));
  if (value > TRUSTED_OVER) return "trusted";
  return value >= USABLE_FROM ? "needs_work" : "unusable";
}

function isEnough(items: number, cases: number): boolean {
  return items >= FEWEST_FOR_STANDING.items && cases >= FEWEST_FOR_STANDING.cases;
}

/** `items` is not empty. */
function measure(name: string, items: readonly RatingPair[]): Agreement {
  const cases = [...groupBy(items, ({ case_id }) => case_id).values()];
  const { kappa, interval } = quadraticKappa(
    cases.map((trials) => trials.map(({ a, b }) => [a, b] as const)),
  );
  const gaps = items.map(({ a, b }) => a - b);
  return {
    name,
    kappa,
    interval,
    items: items.length,
    cases: cases.length,
    agreement: gaps.filter((gap) => gap === 0).length / items.length,
    within_one: gaps.filter((gap) => Math.abs(gap) <= 1).length / items.length,
    bias: mean(gaps),
    constant: (["a", "b"] as const).filter((side) => items.every((item) => item[side] === items[0]?.[side])),
    reading: isEnough(items.length, cases.length) && kappa !== null ? standingFor(kappa) : null,
  };
}

/**
 * The standing is that of the weakest critical dimension, or of the weakest of all if none is known to be critical.
 * One unusable dimension makes the judge unusable. For any better standing, every one must have been measured.
 */
function overallStanding(measured: Agreement[], critical: string[], people?: "a" | "b"): OverallStanding {
  const counted = measured.filter(({ name }) => critical.length === 0 || critical.includes(name));
  const [weakest] = counted
    .flatMap((row) =>
      row.kappa === null || whyNoStanding(row, people) ? [] : { kappa: row.kappa, dimension: row.name },
    )
    .sort((a, b) => a.kappa - b.kappa);
  const names = critical.length > 0 ? critical : measured.map(({ name }) => name);
  const [why] = names.flatMap((name) => {
    const row = counted.find((each) => each.name === name);
    return row ? (whyNoStanding(row, people) ?? []) : NO_STANDING.notRated(name);
  });
  const standing = weakest && { state: standingFor(weakest.kappa), ...weakest };
  if (standing && (standing.state === "unusable" || !why)) return standing;
  return { state: "undetermined", why: why ?? NO_STANDING.noDimension };
}

function whyNoStanding(row: Agreement, people?: "a" | "b"): string | undefined {
  if (!isEnough(row.items, row.cases)) return NO_STANDING.tooFew(row);
  const neverVaries = row.kappa === null || (people !== undefined && row.constant.includes(people));
  return neverVaries ? NO_STANDING.neverVaries(row.name) : undefined;
}

/** The standing goes by the estimate of kappa, so say when chance could have given another. */
function wideIntervalWarning(standing: OverallStanding, measured: readonly Agreement[]): string[] {
  if (standing.state === "undetermined") return [];
  const interval = measured.find(({ name }) => name === standing.dimension)?.interval;
  if (!interval || standingFor(interval.low) === standingFor(interval.high)) return [];
  return [AGREE_WARNINGS.wideInterval(standing.dimension)];
}

function biasWarnings({ labels }: Rater, pairs: readonly [Rated, Rated][]): string[] {
  const hashes = new Set(pairs.flat().map(({ trace_hash }) => trace_hash));
  const used = labels.filter(({ trace_hash }) => hashes.has(trace_hash));
  const notBlind = used.filter(({ blind }) => !blind).length;
  const chances = new Set(used.map(({ picked }) => picked?.probability));
  return [
    ...(notBlind > 0 ? [AGREE_WARNINGS.notBlind(notBlind, used.length)] : []),
    ...(chances.size > 1 ? [AGREE_WARNINGS.unevenSample] : []),
  ];
}

function noSharedDimension(a: Rater, b: Rater): InputError {
  const has = ({ name, rated }: Rater): string =>
    `${name} has ${list(dimensionNames(rated)) || "no ratings"}`;
  const problem = `No dimension is rated on both sides: ${has(a)}, and ${has(b)}.`;
  const fix = "Give each dimension a column of numbers, named alike in both.";
  return new InputError([problem, ...a.warnings, ...b.warnings].join(" "), fix);
}
