import {
  type Agreement,
  type AgreeResult,
  FEWEST_FOR_STANDING,
  type NoStanding,
  type OverallStanding,
  type RatingPair,
} from "../../domain/agree.js";
import { applying, type Notice, warning } from "../../domain/notice.js";
import { mergeLabels } from "../../run/labels.js";
import { measureAgreement, overallStanding, standingFor } from "../../run/standing.js";
import { InputError } from "../../text/errors.js";
import { list } from "../../text/phrases.js";
import { dimensionNames, type Rated } from "../ratings/ratings.js";
import { fromLabels, pairItems, type Rater } from "./raters.js";

const WORST_SHOWN = 10;

export interface RaterComparison extends Omit<AgreeResult, "judge" | "saved" | "standing" | "warnings"> {
  standing: OverallStanding<NoStanding>;
  notices: Notice[];
}

/**
 * People who see a score tend to confirm it, so only blind labels give a judge a standing. Until there are enough of
 * those, the figures are of all the labels, and give none.
 */
export function compareWithJudge(a: Rater, b: Rater, side: "a" | "b"): RaterComparison {
  const [people, judge] = side === "a" ? [a, b] : [b, a];
  const judged = new Set(judge.rated.map(({ trace_hash }) => trace_hash));
  const labels = people.labels.filter(({ trace_hash }) => judged.has(trace_hash));
  const chances = new Set(labels.map(({ picked }) => picked?.probability));
  const isAllBlind = labels.every(({ blind }) => blind);
  const blind = fromLabels(
    labels.filter((label) => label.blind),
    judge.judge?.rubric.hash,
  );
  const items = blind.rated.filter(({ ratings }) => ratings.size > 0).length;
  const hasEnough = isAllBlind || items >= FEWEST_FOR_STANDING.items;
  const counted = hasEnough && !isAllBlind ? { ...people, ...blind } : people;
  const found = side === "a" ? compareRaters(counted, b, side) : compareRaters(a, counted, side);
  const shown = hasEnough
    ? mergeLabels(labels).size - blind.rated.length
    : mergeLabels(labels.filter((label) => !label.blind)).size;
  const notices = applying(
    ...found.notices,
    shown > 0 && warning("not_blind", { labels: shown, areLeftOut: hasEnough }),
    chances.size > 1 && warning("uneven_sample", {}),
  );
  if (hasEnough) return { ...found, notices };
  const unread = (row: Agreement): Agreement => ({ ...row, reading: null });
  return {
    ...found,
    dimensions: found.dimensions.map(unread),
    pass: found.pass && unread(found.pass),
    standing: { state: "undetermined", why: { kind: "too_few_blind", items } },
    notices: notices.filter(({ code }) => code !== "wide_interval"),
  };
}

/** `people` is the side that is taken as right, where one is. */
export function compareRaters(a: Rater, b: Rater, people?: "a" | "b"): RaterComparison {
  const { pairs, unmatched } = pairItems(a, b);
  const [inA, inB] = [dimensionNames(a.rated), dimensionNames(b.rated)];
  const oneSided = [...inA, ...inB].filter((name) => inA.includes(name) !== inB.includes(name));
  const rated = inA
    .map((name) => ({ name, items: ratingPairs(pairs, name, ({ ratings }) => ratings.get(name)) }))
    .filter(({ items }) => items.length > 0);
  const passes = ratingPairs(pairs, "pass", ({ pass }) => (pass === undefined ? undefined : Number(pass)));
  if (rated.length === 0 && passes.length === 0) throw noSharedDimension(a, b);

  const measured = rated.map(({ name, items }) => measureAgreement(name, items));
  const pass = passes.length > 0 ? measureAgreement("pass", passes) : null;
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
    notices: applying(
      ...a.notices,
      ...b.notices,
      oneSided.length > 0 && warning("one_sided", { names: oneSided }),
      wideInterval(standing, measured),
    ),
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

/** The standing goes by the estimate of kappa, so say when chance could have given another. */
function wideInterval(
  standing: OverallStanding<NoStanding>,
  measured: readonly Agreement[],
): Notice | undefined {
  if (standing.state === "undetermined") return undefined;
  const interval = measured.find(({ name }) => name === standing.dimension)?.interval;
  if (!interval || standingFor(interval.low) === standingFor(interval.high)) return undefined;
  return warning("wide_interval", { name: standing.dimension });
}

function noSharedDimension(a: Rater, b: Rater): InputError {
  const has = ({ name, rated }: Rater): string =>
    `${name} has ${list(dimensionNames(rated)) || "no ratings"}`;
  const problem = `No dimension is rated on both sides: ${has(a)}, and ${has(b)}.`;
  const fix = "Give each dimension a column of numbers, named alike in both.";
  const isOutdated = [...a.notices, ...b.notices].some(({ code }) => code === "other_rubric");
  return new InputError(isOutdated ? `${problem} Ratings under another rubric do not count.` : problem, fix);
}
