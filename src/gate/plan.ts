// The one plan. Every case runs once. After that, runs go where they tell most, until the verdict is firm.

import type { CaseResults } from "../domain/decision.js";
import type { Assessment, GateReason } from "../domain/gate.js";
import type { Batch, Rerun } from "../domain/trial.js";
import { sum } from "../stats/paired.js";
import { seeded, shuffled } from "../stats/random.js";
import { groupBy } from "../text/keys.js";
import { caseRules, hasFault, ruleReruns } from "./case-rules.js";
import { FEW_CASES, primaryDrop } from "./drops.js";
import { testEachCase } from "./each-case.js";
import { gate, isBeyondTrials } from "./gate.js";
import type { GateInput } from "./input.js";
import { batchSize, earlyLooks, levelsAt, reachedBy } from "./looks.js";
import { pathReruns, suspectReruns } from "./reruns.js";
import { countWhere, errorCount, everyTrial, ids, isCompared, isRejected, wasRun } from "./trials.js";

/** What a plan is told beside the gate's input, whose `looks` bound it. */
export interface PlanOptions {
  /** Of each case, at first. */
  trials: number;
  /** A batch has at least this many runs, where so many are due. */
  concurrency?: number;
  /** For a shard: the trials that each case needs (with 2.25, one case in four gets a third), and the other shards' cases. */
  shard?: { trials: number; elsewhere: number };
}

/** One more trial that a case may get. */
interface Turn {
  at: number;
  /** The trials that the case has before it. */
  after: number;
}

/** Follows one run. What it asks for depends only on the seed, the options and the results. */
export class Planner {
  private order: string[] | undefined;
  private queue: Turn[] | undefined;
  /** The gate's last answer, and the round that it saw. */
  private asked: { round: number; answer: Assessment } | undefined;

  constructor(private readonly options: PlanOptions) {}

  /** What to run next, or nothing once the results are all that the gate will get. */
  next(given: GateInput): Batch | undefined {
    // A corrected check changes what a drop is called, and not what it takes to be sure of one.
    const input = { ...given, corrected: undefined };
    this.order ??= ids(seededOrder(input.cases, input.seed));
    if (!input.cases.every(wasRun)) return this.firstTrials(input, this.order);
    const { looks, policy } = input;
    const run = input.cases.filter(({ quarantine }) => !quarantine);
    if (!looks.confirming || errorCount(run) > policy.max_errors) return undefined;
    const extra = sum(run.map((each) => countWhere(everyTrial(each), ({ round }) => round !== "first")));
    const { shard } = this.options;
    const wanted = shard ? forShard(run, input, this.order, shard) : this.untilFirm(run, input, this.order);
    return within(wanted, (looks.max_extra_runs ?? Infinity) - extra);
  }

  private firstTrials(input: GateInput, order: string[]): Batch | undefined {
    const { cases, looks } = input;
    const { trials, concurrency = 1 } = this.options;
    const stops = looks.early_stop ? earlyLooks(cases.length) : [];
    if (stops.length === 0) return { round: "first", ids: ids(cases), trials };
    const done = cases.filter(wasRun).length;
    if (done > 0 && gate(input).stopped_early) return undefined;
    const upTo = stops.find((seen) => (seen - done) * trials >= concurrency);
    return { round: "first", ids: order.slice(done, upTo), trials };
  }

  private untilFirm(run: CaseResults[], input: GateInput, order: string[]): Batch | undefined {
    const reached = reachedBy(input.cases);
    const levels = levelsAt(input, reached);
    const rules = caseRules(input);
    const { broken, suspects } = testEachCase(run, levels.cases);

    const { verdict, reasons } = this.ask(input, reached.round, broken.length > 0 || hasFault(rules, run));
    if (verdict === "error" || has(reasons, "never")) return undefined;

    const reruns = suspectReruns(suspects);
    // Where few cases are to blame for a drop, a few more runs let the report name them.
    if (has(reasons, "significant_drop"))
      return broken.length === 0 && suspects.length <= FEW_CASES ? batch([], reruns) : undefined;
    const faults = ruleReruns(rules, run);
    if (faults.length > 0 || verdict === "block") return batch([], faults);

    const further = ids(
      this.turns(run, input, order, reasons, suspects.length).map(({ at }) => run[at] as CaseResults),
    );
    // A live suspect whose turn has come is tried again by that trial.
    const others = reruns.filter(({ id, from }) => from !== undefined || !further.includes(id));
    return batch(further, others) ?? batch([], pathReruns(run, rules));
  }

  /** The further trials of the next batch. There are none once a drop is ruled out. */
  private turns(
    run: CaseResults[],
    input: GateInput,
    order: string[],
    reasons: GateReason[],
    suspects: number,
  ): Turn[] {
    const reached = reachedBy(input.cases);
    const drop = primaryDrop(run, input, levelsAt(input, reached).pass);
    this.queue ??= rankedTurns(run, input, order);
    const queue = this.queue.filter(({ at, after }) => after >= (run[at] as CaseResults).trials.length);
    if (drop.reachesMargin || reasons.some((each) => each.code === "unsettled" && each.metric)) {
      // A drop is proved on whole rounds, but a few broken cases are far cheaper to prove than a round is to run.
      return suspects > 0 && suspects <= FEW_CASES
        ? []
        : queue.filter(({ after }) => after === reached.round);
    }
    if (drop.isRuledOut || reasons.some(isBeyondTrials)) return [];
    const { concurrency = 1 } = this.options;
    return queue.slice(0, Math.ceil(batchSize(input.cases.length) / concurrency) * concurrency);
  }

  /** The whole gate is slow. Within a round, only a broken case or a broken rule can make it block. */
  private ask(input: GateInput, round: number, isAnyBroken: boolean): Assessment {
    if (this.asked?.round !== round || isAnyBroken) this.asked = { round, answer: gate(input) };
    return this.asked.answer;
  }
}

function has(reasons: GateReason[], wanted: GateReason["code"]): boolean {
  return reasons.some(({ code }) => code === wanted);
}

/**
 * Every further trial, by how much it would narrow the bound on a drop. Only the pinned trials decide that: if a case's
 * own results did, its mean would be biased.
 */
function rankedTurns(run: CaseResults[], { looks }: GateInput, order: string[]): Turn[] {
  const { first = 0, last = 0 } = looks.rounds ?? {};
  const places = new Map(order.map((id, place) => [id, place]));
  const turns = run.flatMap((each, at) => {
    if (!isCompared(each)) return [];
    const { id, baseline } = each;
    const pinnedRate = (baseline.length - countWhere(baseline, isRejected) + 0.5) / (baseline.length + 1);
    // The noise that counts is that of a worse agent. A case that always passed has none now, but has the most to lose.
    const rate = 0.8 * pinnedRate;
    return Array.from({ length: last - first }, (_, more) => {
      const after = first + more;
      return {
        at,
        after,
        place: places.get(id) as number,
        gain: (rate * (1 - rate)) / (after * (after + 1)),
      };
    });
  });
  return turns.sort((a, b) => b.gain - a.gain || a.place - b.place);
}

/** A shard cannot tell when the whole is firm. It takes a fixed number of trials, and confirms its own cases. */
function forShard(
  run: CaseResults[],
  input: GateInput,
  order: string[],
  { trials, elsewhere }: NonNullable<PlanOptions["shard"]>,
): Batch | undefined {
  const getOneMore = new Set(order.slice(0, Math.round((trials % 1) * order.length)));
  const lacking = (each: CaseResults): number =>
    Math.max(0, Math.floor(trials) + Number(getOneMore.has(each.id)) - each.trials.length);
  const further = run.filter(isCompared).flatMap((each) => Array<string>(lacking(each)).fill(each.id));
  const rules = caseRules(input);
  const { broken, suspects } = testEachCase(run, levelsAt(input, reachedBy(run)).cases, elsewhere);
  return (
    batch(further, []) ??
    batch([], ruleReruns(rules, run)) ??
    (broken.length > 0
      ? undefined
      : (batch([], suspectReruns(suspects)) ?? batch([], pathReruns(run, rules))))
  );
}

function batch(further: string[], reruns: Rerun[]): Batch | undefined {
  return further.length + reruns.length > 0
    ? { round: "further", ids: further, trials: 1, reruns }
    : undefined;
}

/** As much of a batch after the first as fits in so many runs. Its reruns come first. */
export function within(wanted: Batch | undefined, runs: number): Batch | undefined {
  const reruns = wanted?.reruns?.slice(0, Math.max(0, runs)) ?? [];
  return batch(wanted?.ids.slice(0, Math.max(0, runs - reruns.length)) ?? [], reruns);
}

/**
 * The `must_pass` cases, and then the others at random, with each scenario spread evenly from start to end. It depends
 * on no result, and not on the order of the files.
 */
export function seededOrder(cases: readonly CaseResults[], seed: number): CaseResults[] {
  const random = seeded(seed);
  const byId = cases.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return [...groupBy(byId, ({ scenario }) => scenario ?? "").values()]
    .flatMap((scenario) =>
      shuffled(scenario, random).map((each, rank) => ({ each, at: (rank + random()) / scenario.length })),
    )
    .sort((a, b) => Number(b.each.must_pass) - Number(a.each.must_pass) || a.at - b.at)
    .map(({ each }) => each);
}
