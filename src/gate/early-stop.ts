import type { CaseResults, Observation } from "../domain/decision.js";
import { Bets } from "../stats/betting.js";
import { seeded, shuffled } from "../stats/random.js";
import { groupBy } from "../text/keys.js";
import { breaks, type CaseRule, caseRules } from "./case-rules.js";
import type { GateInput } from "./input.js";
import { levelsAt, reachedBy } from "./looks.js";
import { isCompared, isError, isKept, isPassed, isRejected, shareWhere, wasRun } from "./trials.js";

/** The share of each scenario that an early pass must have seen. */
const LEAST_SEEN = 0.25;

export interface EarlyStop {
  /** A drop is certain, a case broke a rule that needs no confirming, or a drop of `margin` is ruled out. */
  because: "drop" | "rule" | "ruled_out";
  /** On the primary metric. An error counts as not rejected in `best` and as rejected in `worst`. */
  best: Bets;
  worst: Bets;
}

/**
 * The cases at random, with each scenario spread evenly from start to end. It depends on the seed, the ids and
 * the scenarios alone: not on any result, nor on the order of the files.
 */
export function seededOrder(cases: readonly CaseResults[], seed: number): CaseResults[] {
  const random = seeded(seed);
  const byId = cases.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return [...groupBy(byId, ({ scenario }) => scenario ?? "").values()]
    .flatMap((scenario) =>
      shuffled(scenario, random).map((each, rank) => ({ each, at: (rank + random()) / scenario.length })),
    )
    .sort((a, b) => a.at - b.at)
    .map(({ each }) => each);
}

/** Follows a run through the seeded order. The scheduler and the gate both ask it, so they agree on a stop. */
export class Watch {
  readonly order: CaseResults[];
  /** How many cases of `order` have been taken in. It never moves past one that has not been run. */
  reached = 0;
  private readonly bets = { best: new Bets(), worst: new Bets(), passed: new Bets() };
  private readonly rules: CaseRule[];
  private readonly passesAfter: number;
  private readonly baselinePasses: boolean;
  private broken = false;
  private doubtful = false;

  /** `must_pass` cases are all run before the first look. */
  constructor(private readonly input: GateInput) {
    const { cases, seed, looks, policy, canPass } = input;
    this.order = seededOrder(cases, seed);
    this.rules = caseRules(input);
    // Floors and limits are about the whole set, so a part of it cannot meet them.
    const mayPass = looks.early_stop === "block_and_pass" && !policy.floors && !policy.limits;
    this.passesAfter = mayPass ? everyScenarioSeen(this.order) : Infinity;
    this.baselinePasses = canPass && cases.some(({ baseline }) => baseline.some(isPassed));
    for (const each of cases) if (each.must_pass) this.inspect(each);
  }

  /** Takes in the cases that have been run since the last look. */
  look(isRun: (each: CaseResults) => boolean): EarlyStop | undefined {
    for (let next = this.order[this.reached]; next && isRun(next); next = this.order[++this.reached]) {
      this.inspect(next);
      this.bet(next);
    }
    const because = this.reached < this.order.length ? this.cause() : undefined;
    return because && { because, best: this.bets.best, worst: this.bets.worst };
  }

  private cause(): EarlyStop["because"] | undefined {
    const { policy, looks } = this.input;
    const { earlyBlock, earlyPass } = levelsAt(policy.alpha, looks, reachedBy([]));
    if (this.bets.best.under(-policy.min_drop) >= 1 / earlyBlock) return "drop";
    if (this.broken) return "rule";
    if (this.doubtful || this.reached < this.passesAfter) return undefined;
    const needed = this.baselinePasses ? [this.bets.worst, this.bets.passed] : [this.bets.worst];
    return needed.every((bets) => bets.over(-policy.margin) >= 1 / earlyPass) ? "ruled_out" : undefined;
  }

  private inspect(each: CaseResults): void {
    if (each.quarantine) return;
    const broken = this.rules.filter((rule) => breaks(rule, each));
    this.broken ||= broken.some((rule) => !rule.mustRecur);
    this.doubtful ||= broken.length > 0 || !wasRun(each) || each.trials.some(isError);
  }

  private bet(each: CaseResults): void {
    if (each.quarantine || !isCompared(each)) return;
    const change = (wanted: (trace: Observation) => boolean): number =>
      shareWhere(each.trials, wanted) - shareWhere(each.baseline, wanted);
    this.bets.best.add(-change(isRejected));
    this.bets.worst.add(change(isKept));
    this.bets.passed.add(change(isPassed));
  }
}

/** How far into the order every scenario has had its share. */
function everyScenarioSeen(order: CaseResults[]): number {
  let reach = 0;
  for (const places of groupBy(order.keys(), (at) => order[at]?.scenario ?? "").values()) {
    reach = Math.max(reach, (places[Math.ceil(places.length * LEAST_SEEN) - 1] as number) + 1);
  }
  return reach;
}

/** The stop that explains why some cases have no trace, if there is a valid one. */
export function earlyStop(input: GateInput): EarlyStop | undefined {
  if (!input.looks.early_stop || input.cases.every(wasRun)) return undefined;
  const watch = new Watch(input);
  const stop = watch.look(wasRun);
  // A trace beyond the stop shows that the run went on, and so that the gap before it is a lost trace.
  const rest = watch.order.slice(watch.reached);
  return rest.every((each) => each.quarantine || each.must_pass === wasRun(each)) ? stop : undefined;
}
