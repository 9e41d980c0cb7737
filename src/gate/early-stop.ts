import type { Observation } from "../domain/decision.js";
import { Bets } from "../stats/betting.js";
import { groupBy } from "../text/keys.js";
import { levelsOf } from "./alpha.js";
import { breaks, type CaseRule, caseRules } from "./case-rules.js";
import type { GateCase, GateInput } from "./input.js";
import { seededOrder } from "./order.js";
import { isCompared, isError, isKept, isPassed, isRejected, shareOf, trialsOf } from "./trials.js";

/** The share of each scenario that an early pass must have seen. */
const LEAST_SEEN = 0.25;

export interface EarlyStop {
  /** A drop is certain, a case broke a rule that needs no confirming, or a drop of `margin` is ruled out. */
  because: "drop" | "rule" | "ruled_out";
  /** On the primary metric. An error counts as not rejected in `best` and as rejected in `worst`. */
  best: Bets;
  worst: Bets;
}

/** Follows a run through the seeded order. The schedule and the gate both ask it, so they agree on a stop. */
export class Watch {
  readonly order: GateCase[];
  /** How many cases of `order` have been taken in. It never moves past one that has no trace. */
  reached = 0;
  private readonly bets = { best: new Bets(), worst: new Bets(), passed: new Bets() };
  private readonly rules: CaseRule[];
  private readonly mustPass: GateCase[];
  private readonly passesAfter: number;
  private readonly baselinePasses: boolean;
  private broken = false;
  private doubtful = false;

  constructor(private readonly input: GateInput) {
    this.order = seededOrder(input.cases, input.seed);
    this.rules = caseRules(input);
    this.mustPass = input.cases.filter((each) => each.must_pass);
    this.passesAfter = mayPassEarly(input) ? coverageOf(this.order) : Infinity;
    this.baselinePasses = input.canPass && input.cases.some(({ baseline }) => baseline.some(isPassed));
  }

  /** Takes in the traces that have come since the last look. `must_pass` cases are all run before the first. */
  look(): EarlyStop | undefined {
    if (this.reached === 0) for (const each of this.mustPass) this.inspect(each);
    for (let next = this.order[this.reached]; next?.candidate.length; next = this.order[++this.reached]) {
      this.inspect(next);
      this.bet(next);
    }
    const because = this.reached < this.order.length ? this.cause() : undefined;
    return because && { because, best: this.bets.best, worst: this.bets.worst };
  }

  private cause(): EarlyStop["because"] | undefined {
    const { policy, looks } = this.input;
    const { earlyBlock, earlyPass } = levelsOf(policy.alpha, looks);
    if (this.bets.best.under(-policy.min_drop) >= 1 / earlyBlock) return "drop";
    if (this.broken) return "rule";
    if (this.doubtful || this.reached < this.passesAfter) return undefined;
    const needed = this.baselinePasses ? [this.bets.worst, this.bets.passed] : [this.bets.worst];
    return needed.every((bets) => bets.over(-policy.margin) >= 1 / earlyPass) ? "ruled_out" : undefined;
  }

  private inspect(of: GateCase): void {
    if (of.quarantine) return;
    const each = trialsOf(of, this.input);
    const broken = this.rules.filter((rule) => breaks(rule, each));
    this.broken ||= broken.some((rule) => !rule.mustRecur);
    this.doubtful ||= broken.length > 0 || each.trials.length === 0 || each.trials.some(isError);
  }

  private bet(of: GateCase): void {
    const each = trialsOf(of, this.input);
    if (of.quarantine || !isCompared(each)) return;
    const change = (wanted: (trace: Observation) => boolean): number =>
      shareOf(each.trials, wanted) - shareOf(each.baseline, wanted);
    this.bets.best.add(-change(isRejected));
    this.bets.worst.add(change(isKept));
    this.bets.passed.add(change(isPassed));
  }
}

/** Floors and limits are about the whole set, so a part of it cannot meet them. */
function mayPassEarly({ looks, policy }: GateInput): boolean {
  return looks.early_stop === "block_and_pass" && !policy.floors && !policy.limits;
}

/** How far into the order every scenario has had its share. */
function coverageOf(order: GateCase[]): number {
  let reach = 0;
  for (const places of groupBy([...order.keys()], (at) => order[at]?.scenario ?? "").values()) {
    reach = Math.max(reach, (places[Math.ceil(places.length * LEAST_SEEN) - 1] as number) + 1);
  }
  return reach;
}

/** The stop that explains why some cases have no trace, if there is a valid one. */
export function earlyStopOf(input: GateInput): EarlyStop | undefined {
  const unrun = input.cases.filter(({ candidate }) => candidate.length === 0);
  if (!input.looks.early_stop || unrun.length === 0) return undefined;
  const watch = new Watch(input);
  const stop = watch.look();
  // A trace beyond the stop shows that the run went on, and so that the gap before it is a lost trace.
  const rest = watch.order.slice(watch.reached);
  return rest.every((each) => each.quarantine || each.must_pass === each.candidate.length > 0)
    ? stop
    : undefined;
}
