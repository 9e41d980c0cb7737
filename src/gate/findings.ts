// Groups a run's failures by what they have in common, and counts each group on both sides.

import type { CaseResults, Observation } from "../domain/decision.js";
import type { Fault, Signal } from "../domain/signal.js";
import { sum } from "../stats/paired.js";
import { memoize } from "../text/keys.js";
import { checkSignal, isError, isReplayed } from "./trials.js";

/** What some failures have in common. The more fields it has, the narrower it is. */
export interface Likeness extends Pick<Fault, "kind" | "tool" | "path"> {
  check: string;
  /** For a judge's dimension: a rating of this or less. */
  rating?: number;
  /** For a user's own check: a score of this or less, whether or not it passed. */
  score?: number;
}

/** One case's trials on both sides, and how many of each have the finding. */
export interface CaseCount {
  id: string;
  now: number;
  trials: number;
  before: number;
  pinned: number;
}

export interface FindingGroup {
  likeness: Likeness;
  /** The cases that have it on either side, in the order of the set. */
  counts: CaseCount[];
  /** The sum over the cases of its share now, less its share before. */
  excess: number;
  /** Whether it can reject a trace. */
  isDecisive: boolean;
  /** Whether `before` also counts pinned trials that only may have it. */
  isBound: boolean;
}

/** One case, with the trials of each side that are counted. */
export interface Sides {
  id: string;
  trials: Observation[];
  baseline: Observation[];
}

export const DETAILS = ["kind", "tool", "path"] as const;
/** The top rating is no finding. */
const RATINGS = [1, 2, 3, 4];

/** A replayed case is set against its twins alone, so that what did not change cancels out. */
export function sidesOf(each: CaseResults, trials = each.trials): Sides {
  const isTwin = ({ trial }: Observation): boolean => trials.some(({ paired_with }) => paired_with === trial);
  return {
    id: each.id,
    trials: trials.some(isError) ? trials.filter((trace) => !isError(trace)) : trials,
    baseline: isReplayed(each) ? each.baseline.filter(isTwin) : each.baseline,
  };
}

export function excessOf({ now, trials, before, pinned }: CaseCount): number {
  return now / trials - (pinned === 0 ? 0 : before / pinned);
}

/** Which item of a list is wrong differs from case to case. A quoted text is no path. */
function anyIndex(path: string | undefined): string | undefined {
  return path?.startsWith('"') ? path : path?.replace(/\[\d+\]/g, "[]");
}

export function fitsFault({ kind, tool, path }: Likeness, fault: Fault): boolean {
  return (
    (kind === undefined || kind === fault.kind) &&
    (tool === undefined || tool === fault.tool) &&
    (path === undefined || path === anyIndex(fault.path))
  );
}

/** Undefined for a signal that only passes or fails. The criteria are judged, but are such a signal, and have no weight. */
export function dimensionRating({ judgement, weight }: Signal): number | undefined {
  return weight === 0 ? undefined : judgement?.rating;
}

/** Whether a signal of a trace is a finding. What a crash left undone follows from the crash. */
function isFinding(signal: Signal, { hard_errors }: Observation): boolean {
  if (signal.judgement)
    return signal.judgement.quote_found && (!signal.passed || dimensionRating(signal) !== undefined);
  if (signal.passed || signal.not_pinned) return false;
  return signal.name === "has_output" || !hard_errors.includes("has_output");
}

/** The signal by which a trace of this run belongs to a group. */
export function signalIn(trace: Observation, likeness: Likeness): Signal | undefined {
  const { check, rating, score } = likeness;
  return trace.signals?.find((signal) => {
    if (score !== undefined) return signal.name === check && !signal.judgement && signal.score <= score;
    if (signal.name !== check || !isFinding(signal, trace)) return false;
    const rated = dimensionRating(signal);
    if (rated !== undefined) return rated <= (rating ?? 0);
    return rating === undefined && [{}, ...(signal.faults ?? [])].some((fault) => fitsFault(likeness, fault));
  });
}

/** Every group that has a finding in this run. */
export function groupFindings(cases: Sides[]): FindingGroup[] {
  const counter = new FindingCounter();
  // This run goes first, so that a pinned failure of unknown kind can count towards every group that it may be in.
  for (const each of cases) for (const trace of each.trials) counter.add(each, trace, "now");
  for (const each of cases) for (const trace of each.baseline) counter.add(each, trace, "before");
  return counter.groups();
}

/** A score can fall while its check still passes. Its groups are the traces up to each tenth of this run's scores. */
export function groupScores(cases: Sides[], check: string): FindingGroup[] {
  const scoresIn = (traces: Observation[]): number[] =>
    traces.flatMap((trace) => checkSignal(trace, check)?.score ?? []);
  const sides = cases
    .map(({ id, trials, baseline }) => ({ id, now: scoresIn(trials), before: scoresIn(baseline) }))
    .filter(({ now, before }) => now.length > 0 && before.length > 0);
  const all = sides.flatMap(({ now }) => now).sort((a, b) => a - b);
  const tenths = Array.from(
    { length: 11 },
    (_, tenth) => all[Math.floor(((all.length - 1) * tenth) / 10)] ?? [],
  );
  return [...new Set(tenths.flat())].map((score) => {
    const upTo = (scores: number[]): number => scores.filter((each) => each <= score).length;
    const counts = sides
      .map(({ id, now, before }) => ({
        id,
        now: upTo(now),
        trials: now.length,
        before: upTo(before),
        pinned: before.length,
      }))
      .filter(({ now, before }) => now + before > 0);
    return {
      likeness: { check, score },
      counts,
      excess: sum(counts.map(excessOf)),
      isDecisive: true,
      isBound: false,
    };
  });
}

interface OpenGroup extends Omit<FindingGroup, "excess"> {
  /** Every case that has the finding. `counts` has only those that can be compared. */
  byCase: Map<Sides, CaseCount>;
  /** Set where only some traces reach the check's tier. The others say nothing about it. */
  isDeep: boolean;
  /** A trace counts once, however many of its faults are in the group. */
  last: Observation | undefined;
}

class FindingCounter {
  private readonly byKey = new Map<string, OpenGroup>();
  private readonly byCheck = memoize((): OpenGroup[] => []);
  private readonly byFault = new Map<string, OpenGroup[]>();

  add(each: Sides, trace: Observation, side: "now" | "before"): void {
    for (const signal of trace.signals ?? []) {
      if (!isFinding(signal, trace)) continue;
      const groups = signal.has_more_faults
        ? this.possibleGroups(signal, trace)
        : this.groupsOfAll(signal, signal.faults);
      for (const group of groups) countIn(group, each, trace, side);
    }
  }

  private groupsOfAll(signal: Signal, faults: Fault[] = []): OpenGroup[] {
    if (faults.length <= 1) return this.groupsOf(signal, faults[0] ?? {});
    return ([] as OpenGroup[]).concat(...faults.map((fault) => this.groupsOf(signal, fault)));
  }

  /** Where a pinned failure is not known in full, it counts towards every group that it may be in. */
  private possibleGroups(signal: Signal, trace: Observation): OpenGroup[] {
    const known = this.groupsOfAll(signal, signal.faults);
    const possible = this.byCheck(signal.name).filter(
      (group) => !known.includes(group) && mayHave(trace, group.likeness),
    );
    for (const group of possible) group.isBound = true;
    return [...known, ...possible];
  }

  groups(): FindingGroup[] {
    return [...this.byKey.values()]
      .filter(({ counts }) => counts.some(({ now }) => now > 0))
      .map(({ likeness, counts, isDecisive, isBound }) => {
        const excess = counts.reduce((total, count) => total + excessOf(count), 0);
        return { likeness, counts, excess, isDecisive, isBound };
      });
  }

  /** Most faults recur, so their groups are worked out once. */
  private groupsOf(signal: Signal, { kind, tool, path }: Fault): OpenGroup[] {
    const [check, rated] = [signal.name, dimensionRating(signal)];
    const key = `${check}\n${rated}\n${kind}\n${tool}\n${path}`;
    let groups = this.byFault.get(key);
    if (!groups) {
      const alike =
        rated !== undefined
          ? RATINGS.filter((rating) => rated <= rating).map((rating) => ({ check, rating }))
          : broadenings({ check, kind, tool, path: anyIndex(path) });
      groups = [...new Set(alike.map((likeness) => this.groupOf(likeness, signal)))];
      this.byFault.set(key, groups);
    }
    return groups;
  }

  private groupOf(likeness: Likeness, { tier, critical }: Signal): OpenGroup {
    const key = JSON.stringify(likeness);
    let group = this.byKey.get(key);
    if (!group) {
      const isDeep = tier !== "L1";
      const isDecisive = critical || isDeep;
      group = {
        likeness,
        counts: [],
        byCase: new Map(),
        isDeep,
        isDecisive,
        isBound: false,
        last: undefined,
      };
      this.byKey.set(key, group);
      this.byCheck(likeness.check).push(group);
    }
    return group;
  }
}

function broadenings({ check, kind, tool, path }: Likeness): Likeness[] {
  return [
    { check },
    { check, kind },
    { check, tool },
    { check, kind, tool },
    { check, kind, path },
    { check, kind, tool, path },
  ];
}

function countIn(group: OpenGroup, each: Sides, trace: Observation, side: "now" | "before"): void {
  if (group.last === trace) return;
  group.last = trace;
  let count = group.byCase.get(each);
  if (!count) {
    const { check } = group.likeness;
    const size = (traces: Observation[]): number =>
      group.isDeep ? traces.filter((other) => wasChecked(other, check)).length : traces.length;
    count = { id: each.id, now: 0, trials: size(each.trials), before: 0, pinned: size(each.baseline) };
    group.byCase.set(each, count);
    if (count.trials > 0 && (count.pinned > 0 || each.baseline.length === 0)) group.counts.push(count);
  }
  count[side]++;
}

function wasChecked({ signals = [] }: Observation, check: string): boolean {
  return signals.some(({ name, judgement }) => name === check && judgement?.quote_found !== false);
}

/** A trace cannot have a fault in a call to a tool that it did not call. */
function mayHave({ tools = [] }: Observation, { kind, tool, rating }: Likeness): boolean {
  if (rating !== undefined) return false;
  return tool === undefined || kind === undefined || kind === "missing_call" || tools.includes(tool);
}
