import type { CaseResults, Round } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import type { Batch } from "../domain/trial.js";
import { sum } from "../stats/paired.js";
import { LONGEST_STREAK } from "../stats/repeat-test.js";
import { caseRules, isSuspect } from "./case-rules.js";
import { seededOrder, Watch } from "./early-stop.js";
import { gate } from "./gate.js";
import type { GateInput } from "./input.js";
import { reachedBy } from "./looks.js";
import {
  CONFIRMING_TRIALS,
  countWhere,
  disagrees,
  errorCount,
  everyTrial,
  ids,
  isCompared,
  isRejected,
  looksBroken,
  wasRun,
} from "./trials.js";

const FEW_CASES = 3;

export interface Bounds {
  /** Of each case, in the first batch and in a further one. A round after the first has one. */
  trials: number;
  /** Cases between two looks, when stopping early. */
  batch: number;
  /** The most runs that may be added to the first batch. */
  maxExtraRuns?: number;
  /** The runs that the spending caps still leave room for. */
  runsLeft?: number;
}

/** What to run next, given the results so far. Undefined once they are all that the gate will get. */
export function nextBatch(input: GateInput, bounds: Bounds): Batch | undefined {
  const unrun = input.cases.filter((each) => !wasRun(each));
  if (unrun.length > 0)
    return batch(
      "first",
      input.looks.early_stop ? untilStop(input, bounds.batch).next : unrun,
      bounds.trials,
    );
  const run = input.cases.filter(({ quarantine }) => !quarantine);
  const extra = sum(run.map((each) => countWhere(everyTrial(each), ({ round }) => round !== "first")));
  const budget = Math.min((bounds.maxExtraRuns ?? Infinity) - extra, bounds.runsLeft ?? Infinity);
  if (input.looks.rounds) return nextRound(run, input, input.looks.rounds.last, budget);
  return confirming(run, input, budget) ?? retry(run, input, budget) ?? further(run, input, bounds, budget);
}

/** Until the verdict is firm: confirming trials for new failures, or one more trial of every compared case. */
function nextRound(run: CaseResults[], input: GateInput, last: number, budget: number): Batch | undefined {
  const { verdict, reasons } = gate(input);
  const has = (...codes: GateReason["code"][]): boolean => reasons.some(({ code }) => codes.includes(code));
  if (verdict === "error" || has("never")) return undefined;
  if (has("significant_drop")) return beforeBlocking(run, input, reasons, budget);
  const rules = caseRules(input);
  const suspect = confirm(
    run.filter((each) => each.confirming.length < CONFIRMING_TRIALS && isSuspect(rules, each)),
    budget,
  );
  if (suspect || verdict === "block") return suspect;

  const compared = run.filter(isCompared);
  // No number of rounds lets a stage pass that cannot see, or that has lost too many pins.
  const mayPass = has("drop_not_ruled_out") && !has("cannot_see", "too_few_compared");
  const looksWorse = reasons.some((reason) => reason.code === "unsettled" && reason.metric);
  const isDue = (mayPass || looksWorse) && reachedBy(compared).trials < last && compared.length <= budget;
  const broken = run.filter((each) => looksBroken(each, input.looks));
  // A few broken cases are far cheaper to prove than a round is to run. Many are mostly noise, which the round will clear.
  const roundFirst = isDue && mayPass && broken.length > FEW_CASES;
  return (roundFirst ? undefined : tryAgain(broken, budget)) ?? batch("further", isDue ? compared : [], 1);
}

/**
 * A drop that rests on one failure each, in cases that never failed before, may be a passing fault. So a few of them
 * are tried again, and if none fails, the next round decides. To put off a block never adds a false one.
 */
function beforeBlocking(
  run: CaseResults[],
  { looks }: GateInput,
  reasons: GateReason[],
  budget: number,
): Batch | undefined {
  if (reachedBy(run).trials > 1 || looks.rounds?.last === 1) return undefined;
  const retried = run.flatMap(({ confirming }) => confirming);
  if (retried.length > 0) {
    const compared = run.filter(isCompared);
    return batch("further", retried.some(isRejected) || compared.length > budget ? [] : compared, 1);
  }
  const named = new Set(reasons.flatMap(({ cases }) => cases));
  const worse = run.filter(({ id }) => named.has(id));
  return worse.every((each) => looksBroken(each, looks))
    ? confirm(worse.slice(0, FEW_CASES), budget, 1)
    : undefined;
}

function confirm(cases: CaseResults[], budget: number, trials = CONFIRMING_TRIALS): Batch | undefined {
  return batch("confirming", cases.slice(0, Math.max(0, Math.floor(budget / trials))), trials);
}

/** One pass clears a case, so it gets one confirming trial at first, then two, and then three at a time. */
function tryAgain(broken: CaseResults[], budget: number): Batch | undefined {
  const sizeFor = (each: CaseResults): number =>
    Math.min(each.confirming.length + 1, CONFIRMING_TRIALS, LONGEST_STREAK - everyTrial(each).length);
  return confirm(
    broken,
    budget,
    broken.reduce((least, each) => Math.min(least, sizeFor(each)), CONFIRMING_TRIALS),
  );
}

/** In a run without rounds, only a check's new failures are tried again, and only while nothing blocks. */
function retry(run: CaseResults[], input: GateInput, budget: number): Batch | undefined {
  // A case that is owed the three trials of the test on shares must get those, or none.
  const due = run.filter(
    (each) => looksBroken(each, input.looks) && (each.confirming.length > 0 || !disagrees(each)),
  );
  return due.length > 0 && !["block", "error"].includes(gate(input).verdict)
    ? tryAgain(due, budget)
    : undefined;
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

/** In a run without rounds, cases that would block on their own come first. Then, for the first batch's test, those whose trials disagree. */
function confirming(run: CaseResults[], input: GateInput, budget: number): Batch | undefined {
  if (!input.looks.confirming) return undefined;
  const rules = caseRules(input);
  const open = run.filter((each) => each.confirming.length === 0);
  const suspect = open.filter((each) => isSuspect(rules, each));
  const testable = !reachedBy(run).further && errorCount(run) <= input.policy.max_errors;
  const mixed = open.filter((each) => testable && disagrees(each) && !isSuspect(rules, each));
  const fits = (suspect.length + mixed.length) * CONFIRMING_TRIALS <= budget;
  return confirm([...suspect, ...(fits ? mixed : seededOrder(mixed, input.seed))], budget);
}

/** Every compared case gets the same number, so that the choice of cases cannot depend on their results. */
function further(run: CaseResults[], input: GateInput, bounds: Bounds, budget: number): Batch | undefined {
  if (
    !input.looks.further ||
    reachedBy(run).further ||
    !gate(input).reasons.some(({ code }) => code === "drop_not_ruled_out")
  )
    return undefined;
  const compared = run.filter(isCompared);
  return batch("further", compared, Math.min(bounds.trials, Math.floor(budget / compared.length)));
}
