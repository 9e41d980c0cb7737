import jStat from "jstat";
import { zAbove } from "./distributions.js";
import { sum } from "./paired.js";
import { shareDropP } from "./share-test.js";

export interface Count {
  good: number;
  of: number;
}

/** One kind of traffic: today's count, and one for each earlier day, in the same order in every group. */
export interface Group {
  today: Count;
  earlier: Count[];
}

/** Fewer days say next to nothing about how days differ. */
export const LEAST_DAYS = 3;

export function pooled(counts: readonly Count[]): Count {
  return { good: sum(counts.map(({ good }) => good)), of: sum(counts.map(({ of }) => of)) };
}

/** Today's share, and the earlier days' share at today's mix of groups. Every group has both sides. */
export function sharesOf(groups: readonly Group[]): { today: number; earlier: number } {
  const { good, of } = pooled(groups.map(({ today }) => today));
  const expected = groups.map(({ today, earlier }) => today.of * shareOf(pooled(earlier)));
  return { today: good / of, earlier: sum(expected) / of };
}

/**
 * The one-sided p-value for a fall today. It is the larger of two: the exact test within each group, which takes
 * traces as independent, and a t test against how much the earlier days differed, which does not.
 */
export function fallP(groups: readonly Group[]): number {
  const exact = shareDropP(
    groups.map(({ today, earlier }) => ({ baseline: valuesOf(pooled(earlier)), candidate: valuesOf(today) })),
  );
  const days = dispersionOf(groups);
  if (!days) return exact;
  const { surplus, variance } = departure(
    groups.map(({ today, earlier }) => [today, pooled([today, ...earlier])]),
  );
  return Math.max(
    exact,
    jStat.studentt.cdf((surplus + 0.5) / Math.sqrt(variance * days.ratio), days.freedom),
  );
}

/**
 * One-sided bounds on today's change, each wrong with chance `level`: Newcombe's, from a Wilson limit a side,
 * and wider where the earlier days differed by more than chance.
 */
export function changeBounds(groups: readonly Group[], level: number): { low: number; high: number } {
  const days = dispersionOf(groups);
  const t = days ? -jStat.studentt.inv(level, days.freedom) * Math.sqrt(days.ratio) : 0;
  const z = Math.max(zAbove(level), t);
  const shares = sharesOf(groups);
  const size = sum(groups.map(({ today }) => today.of));
  const earlierSize = size ** 2 / sum(groups.map(({ today, earlier }) => today.of ** 2 / pooled(earlier).of));
  const [now, before] = [wilsonReach(shares.today, size, z), wilsonReach(shares.earlier, earlierSize, z)];
  const delta = shares.today - shares.earlier;
  return { low: delta - Math.hypot(now.down, before.up), high: delta + Math.hypot(now.up, before.down) };
}

function wilsonReach(share: number, size: number, z: number): { down: number; up: number } {
  const pull = z ** 2 * (0.5 - share);
  const half = z * Math.sqrt(size * share * (1 - share) + z ** 2 / 4);
  return { down: (half - pull) / (size + z ** 2), up: (half + pull) / (size + z ** 2) };
}

/** The variance between the earlier days, as a multiple of what independent traces would give. */
function dispersionOf(groups: readonly Group[]): { ratio: number; freedom: number } | undefined {
  const wholes = groups.map(({ earlier }) => pooled(earlier));
  const days = (groups[0]?.earlier ?? [])
    .map((_, day) => departure(groups.map(({ earlier }, at) => [earlier[day], wholes[at]] as [Count, Count])))
    .filter(({ variance }) => variance > 0);
  const ratio = sum(days.map(({ surplus }) => surplus ** 2)) / sum(days.map(({ variance }) => variance));
  return days.length >= LEAST_DAYS && ratio > 0 ? { ratio, freedom: days.length - 1 } : undefined;
}

/** How many more good traces the parts have than random draws from their wholes would, and the variance of that. */
function departure(draws: [part: Count, whole: Count][]): { surplus: number; variance: number } {
  let [surplus, variance] = [0, 0];
  for (const [part, whole] of draws) {
    if (part.of === whole.of) continue;
    const share = shareOf(whole);
    surplus += part.good - part.of * share;
    variance += (part.of * share * (1 - share) * (whole.of - part.of)) / (whole.of - 1);
  }
  return { surplus, variance };
}

function shareOf({ good, of }: Count): number {
  return good / of;
}

function valuesOf({ good, of }: Count): number[] {
  return new Array<number>(of).fill(0).fill(1, 0, good);
}
