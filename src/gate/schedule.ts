import type { CaseResults, Round } from "../domain/decision.js";
import { sum } from "../stats/paired.js";
import { caseRules, isSuspect } from "./case-rules.js";
import { seededOrder, Watch } from "./early-stop.js";
import { gate } from "./gate.js";
import type { GateInput } from "./input.js";
import { hadFurtherBatch } from "./looks.js";
import { countWhere, disagrees, errorCount, everyTrial, ids, isCompared, wasRun } from "./trials.js";

const CONFIRMING_TRIALS = 3;

/** Run each of these cases `trials` more times. */
export interface Batch {
  round: Round;
  ids: string[];
  trials: number;
}

export interface Plan {
  /** Of each case, in the first round and in the further one. */
  trials: number;
  /** Cases between two looks, when stopping early. */
  batch: number;
  /** The most runs that confirming trials and the further batch may add. */
  maxExtraRuns?: number;
}

/** What to run next, given the results so far. Undefined once they are all that the gate will get. */
export function nextBatch(input: GateInput, plan: Plan): Batch | undefined {
  const unrun = input.cases.filter((each) => !wasRun(each));
  if (unrun.length > 0)
    return batch("first", input.looks.early_stop ? untilStop(input, plan.batch).next : unrun, plan.trials);
  const run = input.cases.filter(({ quarantine }) => !quarantine);
  const extra = sum(run.map((each) => countWhere(everyTrial(each), ({ round }) => round !== "first")));
  const budget = (plan.maxExtraRuns ?? Infinity) - extra;
  return confirming(run, input, budget) ?? further(run, input, plan, budget);
}

function batch(round: Round, cases: CaseResults[], trials: number): Batch | undefined {
  return cases.length > 0 && trials > 0 ? { round, ids: ids(cases), trials } : undefined;
}

/**
 * Walks the seeded order, `size` cases at a time, up to the first valid stop or the first cases that have not been
 * run. It gives the cases that it has seen, and those to run next.
 */
export function untilStop(input: GateInput, size: number): { seen: Set<CaseResults>; next: CaseResults[] } {
  const watch = new Watch(input);
  const rest = watch.order.filter((each) => !each.must_pass);
  const seen = new Set<CaseResults>();
  let next = watch.order.filter((each) => each.must_pass).concat(rest.slice(0, size));
  let mayPass = true;
  for (let asked = size; next.length > 0 && next.every(wasRun); asked += size) {
    for (const each of next) seen.add(each);
    const stop = watch.look((each) => seen.has(each));
    if (stop?.because === "ruled_out") mayPass &&= !blocksSoFar(input, seen);
    next = stop && (mayPass || stop.because !== "ruled_out") ? [] : rest.slice(asked, asked + size);
  }
  return { seen, next: next.filter((each) => !wasRun(each)) };
}

/** The bets watch no dimension or scenario. If one of those looks worse, the run goes on to test it properly. */
function blocksSoFar(input: GateInput, seen: Set<CaseResults>): boolean {
  const cases = input.cases.filter((each) => seen.has(each));
  return gate({ ...input, cases }).reasons.some(({ code }) => code === "significant_drop");
}

/** Cases that would block on their own come first. Then, for the first batch's test, those whose trials disagree. */
function confirming(run: CaseResults[], input: GateInput, budget: number): Batch | undefined {
  if (!input.looks.confirming) return undefined;
  const rules = caseRules(input);
  const open = run.filter((each) => each.confirming.length === 0);
  const suspect = open.filter((each) => isSuspect(rules, each));
  const testable = !hadFurtherBatch(run) && errorCount(run) <= input.policy.max_errors;
  const mixed = open.filter((each) => testable && disagrees(each) && !isSuspect(rules, each));
  const room = Math.floor(budget / CONFIRMING_TRIALS);
  const chosen = suspect.concat(
    suspect.length + mixed.length > room ? seededOrder(mixed, input.seed) : mixed,
  );
  return batch("confirming", chosen.slice(0, room), CONFIRMING_TRIALS);
}

/** Every compared case gets the same number, so that the choice of cases cannot depend on their results. */
function further(run: CaseResults[], input: GateInput, plan: Plan, budget: number): Batch | undefined {
  if (!input.looks.further || hadFurtherBatch(run) || gate(input).verdict !== "inconclusive")
    return undefined;
  const compared = run.filter(isCompared);
  return batch("further", compared, Math.min(plan.trials, Math.floor(budget / compared.length)));
}
