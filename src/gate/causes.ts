// Which groups of findings are causes: those that explain a block, and those that are too large to be noise.

import type { CaseResults, DecidedTrace } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import { type Metric, TINY } from "../domain/metric.js";
import type { Cause } from "../domain/result.js";
import { isBehaviourCheck, type Signal } from "../domain/signal.js";
import type { Transcript } from "../domain/transcript.js";
import { sum } from "../stats/paired.js";
import { scoreDropP } from "../stats/score-test.js";
import {
  type CaseCount,
  DETAILS,
  excessOf,
  type FindingGroup,
  groupFindings,
  groupScores,
  type Likeness,
  type Sides,
  sidesOf,
} from "./findings.js";
import { originOf } from "./origin.js";
import { everyTrial, isCompared, isRejected, wasRun } from "./trials.js";

const MOST_CAUSES = 5;
/** A narrower group is named where it holds this share of the excess. */
const NARROWS_AT = 0.8;
/** A check's bare name says little, so there a smaller share will do. */
const NARROWS_A_CHECK_AT = 0.5;
/** A group found in fewer traces could never be significant, so it is not counted among the tests. */
const FEWEST_TESTED = 3;

export interface CauseInput {
  cases: CaseResults[];
  reasons: GateReason[];
  alpha: number;
}

/** A cause before it has words. */
export interface FoundCause {
  likeness: Likeness;
  /** Set where it was looked for in one scenario, and its figures are of that. */
  scenario?: string;
  /** The cases that have it in this run, those that got worse first. */
  cases: string[];
  /** How many of them got worse. */
  worse: number;
  /** Where it names no tool: the tools behind it, by their excess. */
  tools: string[];
  /** In cases: the sum of its share now, less its share before. */
  excess: number;
  /** Null where none of the cases was pinned. The shares are of the trials of `cases`. */
  baseline: { cases: number; isBound: boolean; share: number; shareNow: number } | null;
}

/** Where to look for what a reason blocks on. */
interface Search {
  groups: FindingGroup[];
  isRelevant: (group: FindingGroup) => boolean;
  /** Unset where any finding blocks, whether or not it is new. */
  needsExcess?: true;
  scenario?: string;
}

/** The most important first: what the block rests on, and then whatever else is surely worse. */
export function findCauses(input: CauseInput): FoundCause[] {
  const cases = input.cases.filter((each) => !each.quarantine && wasRun(each));
  const whole = groupFindings(comparedSides(cases)).sort(byExcess);
  const blocks = input.reasons.filter(({ verdict }) => verdict === "block");
  const causes = blamed(input.reasons.flatMap((reason) => searchFor(reason, cases, whole) ?? []));
  const tests = whole.filter(({ counts }) => found(counts) >= FEWEST_TESTED).length;
  for (const group of whole) {
    if (causes.length >= MOST_CAUSES || group.excess <= TINY) break;
    // Equal traces share one reply of the judge, so only the gate's own test can show that ratings fell.
    if (group.likeness.rating !== undefined && blocks.length === 0) continue;
    if (isTold(group, causes) || !isSignificant(group, input.alpha / Math.max(1, tests))) continue;
    const cause = describe(narrowed(group, whole), whole);
    if (!causes.some((earlier) => repeats(cause, earlier))) causes.push(cause);
  }
  return withOriginFirst(causes, whole).slice(0, MOST_CAUSES);
}

/** A tool's error, or a conversation that was cut off, goes before what it left undone in the same cases. */
function withOriginFirst(causes: FoundCause[], whole: FindingGroup[]): FoundCause[] {
  const [main] = causes;
  const origin = main && originOf(main, whole);
  if (!origin) return causes;
  const first = describe(narrowed(origin, whole), whole);
  return [first, ...causes.filter(({ likeness }) => !overlap(likeness, first.likeness))];
}

function comparedSides(cases: CaseResults[]): Sides[] {
  return cases.filter(isCompared).map((each) => sidesOf(each));
}

function blamed(searches: Search[]): FoundCause[] {
  const causes: FoundCause[] = [];
  for (const { groups, isRelevant, needsExcess, scenario } of searches) {
    const best = groups.find((group) => isRelevant(group) && (!needsExcess || group.excess > TINY));
    const group = best && narrowed(best, groups);
    if (group && !isTold(group, causes)) causes.push(describe(group, groups, scenario));
  }
  // What only changed comes after what is wrong.
  const isChange = ({ likeness }: FoundCause): number => Number(isBehaviourCheck(likeness.check));
  return causes.sort((a, b) => isChange(a) - isChange(b) || b.excess - a.excess);
}

function isTold({ likeness }: FindingGroup, causes: FoundCause[]): boolean {
  return causes.some((each) => overlap(each.likeness, likeness));
}

function searchFor(reason: GateReason, cases: CaseResults[], whole: FindingGroup[]): Search | undefined {
  const groupsIn = (some: Sides[]): FindingGroup[] => groupFindings(some).sort(byExcess);
  const inNamed = (isRelevant: Search["isRelevant"]): Search => {
    const named = new Set(reason.cases);
    const own = cases.filter(({ id }) => named.has(id)).map((each) => sidesOf(each, everyTrial(each)));
    return { groups: groupsIn(own), isRelevant };
  };
  switch (reason.code) {
    case "hard_error":
    case "never":
      return inNamed(isOf(reason.check));
    case "must_pass":
      return inNamed(isDecisive);
    case "drop_not_ruled_out":
      return reason.failsCheck ? searchForDrop(reason.metric, cases, whole, groupsIn) : undefined;
    // A patrol with too short a history has only its own failures to show.
    case "short_history":
    case "floor": {
      const { of, name } = reason.code === "floor" ? reason.floor : { of: undefined, name: undefined };
      if (of === "dimension") return undefined;
      const failing = cases.filter(
        (each) => (name ?? each.scenario) === each.scenario && each.trials.some(isRejected),
      );
      const own = failing.map((each) => ({ ...sidesOf(each), baseline: [] }));
      return { groups: groupsIn(own), isRelevant: isDecisive, scenario: name };
    }
    case "significant_drop":
      // A case may have broken only on a recording that a confirming trial replayed.
      if (!reason.isMeanWorse)
        return inNamed(reason.metric.kind === "check" ? isOf(reason.metric.name) : isDecisive);
      // Production's traces have no pinned ones, so there it is the commonest finding.
      return cases.some(isCompared)
        ? searchForDrop(reason.metric, cases, whole, groupsIn)
        : inNamed(isDecisive);
    default:
      return undefined;
  }
}

function searchForDrop(
  { kind, name }: Metric,
  cases: CaseResults[],
  whole: FindingGroup[],
  groupsIn: (some: Sides[]) => FindingGroup[],
): Search {
  const anyRejection = { groups: whole, isRelevant: isDecisive, needsExcess: true } as const;
  if (kind === "primary" || kind === "passed") return anyRejection;
  if (kind === "scenario") {
    const own = cases.filter(({ scenario }) => scenario === name);
    return { ...anyRejection, groups: groupsIn(comparedSides(own)), scenario: name };
  }
  const scores = kind === "dimension" ? groupScores(comparedSides(cases), name).sort(byExcess) : [];
  return { groups: scores.length > 0 ? scores : whole, isRelevant: isOf(name), needsExcess: true };
}

const isDecisive = (group: FindingGroup): boolean => group.isDecisive;

function isOf(check: string): Search["isRelevant"] {
  return ({ likeness }) => likeness.check === check;
}

function narrowness({ likeness }: FindingGroup): number {
  const { kind, tool, path, score, rating = score } = likeness;
  // What went wrong says more than where, so a kind outweighs a tool.
  return rating === undefined ? (kind ? 3 : 0) + (tool ? 2 : 0) + (path ? 1 : 0) : -rating;
}

/** Ties are settled by name, so that the order of the cases leaves no mark. */
function byExcess(a: FindingGroup, b: FindingGroup): number {
  if (Math.abs(b.excess - a.excess) > 1e-9) return b.excess - a.excess;
  const byName = (): number => (JSON.stringify(a.likeness) < JSON.stringify(b.likeness) ? -1 : 1);
  return narrowness(b) - narrowness(a) || found(b.counts) - found(a.counts) || byName();
}

function found(counts: CaseCount[]): number {
  return sum(counts.map(({ now, before }) => now + before));
}

function isWithin(inner: Likeness, outer: Likeness): boolean {
  if (inner.check !== outer.check || (inner.rating ?? 0) > (outer.rating ?? 0)) return false;
  return DETAILS.every((key) => outer[key] === undefined || outer[key] === inner[key]);
}

/** Whether one failure can be in both. */
function overlap(a: Likeness, b: Likeness): boolean {
  return a.check === b.check && DETAILS.every((key) => !a[key] || !b[key] || a[key] === b[key]);
}

/** The narrowest group that holds most of a group's excess or, where it has none, most of its findings. */
function narrowed(group: FindingGroup, groups: FindingGroup[]): FindingGroup {
  const size = (each: FindingGroup): number =>
    group.excess > TINY ? each.excess : sum(each.counts.map(({ now }) => now));
  const holding = (share: number): FindingGroup[] =>
    groups.filter(
      (each) => isWithin(each.likeness, group.likeness) && size(each) >= share * size(group) - TINY,
    );
  const best = holding(NARROWS_AT).reduce((a, b) => (narrowness(b) > narrowness(a) ? b : a), group);
  if (narrowness(best) !== 0) return best;
  const part = holding(NARROWS_A_CHECK_AT).find((each) => narrowness(each) > 0);
  return part ? narrowed(part, groups) : best;
}

/** Deals each case's trials at random between the sides, as the gate's own tests do. */
function isSignificant({ counts }: FindingGroup, level: number): boolean {
  let [surplus, variance] = [0, 0];
  for (const { now, trials, before, pinned } of counts) {
    const [all, share] = [trials + pinned, (now + before) / (trials + pinned)];
    surplus += now - trials * share;
    variance += (trials * pinned * share * (1 - share)) / (all - 1);
  }
  // Most groups are nowhere near, and this spares counting their deals.
  if (surplus < 1.5 * Math.sqrt(variance)) return false;
  const clean = (size: number, bad: number): number[] => new Array<number>(size).fill(1).fill(0, 0, bad);
  const pairs = counts.map(({ now, trials, before, pinned }) => ({
    baseline: clean(pinned, before),
    candidate: clean(trials, now),
  }));
  return scoreDropP(pairs) <= level;
}

/** One bad call often fails two checks, or has two wrong arguments. It is told once. */
function repeats(cause: FoundCause, earlier: FoundCause): boolean {
  const { tool } = cause.likeness;
  if (tool === undefined || tool !== earlier.likeness.tool) return false;
  const known = new Set(earlier.cases);
  return cause.cases.filter((id) => known.has(id)).length >= NARROWS_AT * cause.cases.length;
}

function describe(group: FindingGroup, groups: FindingGroup[], scenario?: string): FoundCause {
  const { likeness, counts, excess, isBound } = group;
  const own = counts.filter(({ now }) => now > 0).sort((a, b) => excessOf(b) - excessOf(a));
  const pinned = own.filter((each) => each.pinned > 0);
  const share = (of: (count: CaseCount) => number): number => sum(pinned.map(of)) / pinned.length;
  const before = sum(counts.map(chanceBefore));
  const isToolOfIt = ({ likeness: { tool, ...rest }, excess: its }: FindingGroup): boolean =>
    tool !== undefined &&
    (its > TINY || excess <= TINY) &&
    isWithin(rest, likeness) &&
    isWithin(likeness, rest);
  return {
    likeness,
    scenario,
    cases: own.map(({ id }) => id),
    worse: own.filter((each) => excessOf(each) > TINY).length,
    tools: groups.filter(isToolOfIt).map((each) => each.likeness.tool as string),
    excess,
    baseline:
      pinned.length === 0
        ? null
        : {
            // 0 is kept for a finding that the baseline never has.
            cases: before > 0 ? Math.max(1, Math.round(before)) : 0,
            isBound,
            share: share((each) => each.before / each.pinned),
            shareNow: share((each) => each.now / each.trials),
          },
  };
}

/** The chance that as many pinned trials as this run has would show the finding. A deep baseline shows more of everything. */
function chanceBefore({ trials, before, pinned }: CaseCount): number {
  let none = 1;
  for (let drawn = 0; drawn < Math.min(trials, pinned); drawn++)
    none *= Math.max(0, pinned - before - drawn) / (pinned - drawn);
  return 1 - none;
}

/** A cause, with the trace that shows it best and the command that runs its cases again. */
export interface CauseWithExample {
  found: FoundCause;
  trace: DecidedTrace;
  signal: Signal;
  transcript?: Transcript;
  rerun?: Pick<Cause, "command" | "command_cases">;
}
