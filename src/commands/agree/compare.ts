import { InputError } from "../../text/errors.js";
import { count, list } from "../../text/phrases.js";
import { dimensionsOf, type Rated } from "../ratings/ratings.js";
import { match } from "./match.js";
import {
  type Agreement,
  agreementOf,
  type Disagreement,
  type Overall,
  overallOf,
  ratingsOn,
  readingOf,
} from "./measure.js";
import type { Rater } from "./sides.js";

const WORST_SHOWN = 10;

export interface RaterComparison {
  a: Pick<Rater, "kind" | "name">;
  b: Pick<Rater, "kind" | "name">;
  /** Items that both sides have, and that only one has. */
  items: number;
  unmatched: { a: number; b: number };
  /** `pass` is one of them only where it is all that the sides share, or where neither is a run. */
  dimensions: Agreement[];
  /** Agreement on pass or fail. A run's is its judge's decision, without the traces that it deferred. */
  pass: Agreement | null;
  standing: Overall;
  worst: Disagreement[];
  warnings: string[];
}

/** `people` is the side that is taken as right, where one is. */
export function compareSides(a: Rater, b: Rater, people?: "a" | "b"): RaterComparison {
  const { pairs, unmatched } = match(a, b);
  const rated = dimensionsOf(a.rated)
    .map((name) => ({ name, items: ratingsOn(pairs, name) }))
    .filter(({ items }) => items.length > 0);
  const passes = ratingsOn(pairs, "pass", true);
  if (rated.length === 0 && passes.length === 0) throw noDimension(a, b);
  const measured = rated.map(({ name, items }) => agreementOf(name, items));
  const pass = passes.length > 0 ? agreementOf("pass", passes) : null;
  const listsPass = rated.length === 0 || (a.kind !== "run" && b.kind !== "run");
  const standing = overallOf(measured, [...new Set([...a.critical, ...b.critical])], people);
  const gap = (item: Disagreement): number => Math.abs(item.a - item.b);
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
      ...oneSided(a, b),
      ...unsettled(standing, measured),
      ...(people ? biases({ a, b }[people], pairs) : []),
    ],
  };
}

/** The standing goes by the estimate, so a reader is told when chance could have given another. */
function unsettled(standing: Overall, measured: readonly Agreement[]): string[] {
  if (standing.state === "undetermined") return [];
  const interval = measured.find(({ name }) => name === standing.dimension)?.interval;
  if (!interval || readingOf(interval.low) === readingOf(interval.high)) return [];
  return [`The interval on ${standing.dimension} reaches into another standing. More items would settle it.`];
}

function oneSided(a: Rater, b: Rater): string[] {
  const [left, right] = [dimensionsOf(a.rated), dimensionsOf(b.rated)];
  const apart = [...left, ...right].filter((name) => left.includes(name) !== right.includes(name));
  return apart.length > 0 ? [`Only one side has ratings on ${list(apart)}.`] : [];
}

function biases({ labels }: Rater, pairs: readonly [Rated, Rated][]): string[] {
  const hashes = new Set(pairs.flat().map(({ trace_hash }) => trace_hash));
  const used = labels.filter(({ trace_hash }) => hashes.has(trace_hash));
  const open = used.filter(({ blind }) => !blind).length;
  const seen = `The judge's scores were in view for ${open} of ${count(used.length, "label")}, which inflates agreement. Review blind, and use --blind.`;
  const uneven =
    "The labelled traces were not all picked with one probability. Kappa is of these traces, and may differ on typical ones.";
  const isUneven = new Set(used.map(({ picked }) => picked?.probability)).size > 1;
  return [...(open > 0 ? [seen] : []), ...(isUneven ? [uneven] : [])];
}

function noDimension(a: Rater, b: Rater): InputError {
  const has = ({ name, rated }: Rater): string => `${name} has ${list(dimensionsOf(rated)) || "no ratings"}`;
  const problem = `No dimension is rated on both sides: ${has(a)}, and ${has(b)}.`;
  return new InputError(
    [problem, ...a.warnings, ...b.warnings].join(" "),
    "Give each dimension a column of numbers, named alike in both.",
  );
}
