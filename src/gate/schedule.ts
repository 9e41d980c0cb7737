import type { Round } from "../domain/decision.js";
import { caseRules, isSuspect } from "./case-rules.js";
import { Watch } from "./early-stop.js";
import { errorCount } from "./evidence.js";
import { gate } from "./gate.js";
import type { GateCase, GateInput } from "./input.js";
import { seededOrder } from "./order.js";
import { type CaseTrials, disagrees, trialsOf, wasRun } from "./trials.js";

const CONFIRMING_TRIALS = 3;

export interface Batch {
  round: Round;
  runs: { id: string; trials: number }[];
}

export interface Plan {
  /** Of each case, in the first round and in the further one. */
  trials: number;
  /** Cases between two looks, when stopping early. */
  batch: number;
  /** The most runs that confirming trials and the further batch may add. */
  maxExtraRuns?: number;
}

/**
 * What to run next. The caller pushes each batch's observations onto the cases' `candidate` before it resumes
 * the generator, and at the end calls `gate` on the same input. No batch is empty.
 */
export function* schedule(input: GateInput, plan: Plan): Generator<Batch> {
  const stopped = yield* firstRound(input, plan);
  if (stopped) return;
  let budget = plan.maxExtraRuns ?? Infinity;
  budget -= yield* confirm(input, budget, true);
  if (!input.looks.further) return;
  // Every compared case gets the same number, so that the choice of cases cannot depend on their results.
  const compared = counted(input).filter(({ baseline }) => baseline.length > 0);
  const trials = Math.min(plan.trials, Math.floor(budget / compared.length));
  if (compared.length === 0 || trials === 0 || gate(input).verdict !== "inconclusive") return;
  budget -= yield* batchOf(
    "further",
    compared.map(({ of }) => of),
    trials,
  );
  yield* confirm(input, budget, false);
}

/** Returns the number of runs. */
function* batchOf(round: Round, cases: GateCase[], trials: number): Generator<Batch, number> {
  if (cases.length > 0) yield { round, runs: cases.map(({ id }) => ({ id, trials })) };
  return cases.length * trials;
}

/** Returns whether it stopped early. */
function* firstRound(input: GateInput, { trials, batch }: Plan): Generator<Batch, boolean> {
  if (!input.looks.early_stop) {
    yield* batchOf("first", input.cases, trials);
    return false;
  }
  const watch = new Watch(input);
  const rest = watch.order.filter((each) => !each.must_pass);
  let next = watch.order.filter((each) => each.must_pass).concat(rest.slice(0, batch));
  // A run that has lost a trace goes on to its end, so that the gate cannot take the gap for a stop.
  let whole = true;
  let mayPass = true;
  for (let asked = batch; next.length > 0; asked += batch) {
    yield* batchOf("first", next, trials);
    whole &&= next.every(({ candidate }) => candidate.length > 0);
    next = rest.slice(asked, asked + batch);
    const stop = whole ? watch.look() : undefined;
    if (stop?.because === "ruled_out") mayPass &&= !blocksSoFar(input);
    if (stop && (mayPass || stop.because !== "ruled_out")) return true;
  }
  return false;
}

/** The bets watch no dimension or scenario. If one of those looks worse, the run goes on to test it properly. */
function blocksSoFar(input: GateInput): boolean {
  const cases = input.cases.filter(({ candidate }) => candidate.length > 0);
  return gate({ ...input, cases }).grounds.some(({ code }) => code === "significant_drop");
}

function counted(input: GateInput): CaseTrials[] {
  return input.cases.flatMap((each) => (each.quarantine ? [] : [trialsOf(each, input)])).filter(wasRun);
}

/** Cases that would block on their own come first. Then, for the test, those whose trials disagree. */
function* confirm(input: GateInput, budget: number, forTest: boolean): Generator<Batch, number> {
  if (!input.looks.confirming) return 0;
  const rules = caseRules(input);
  const run = counted(input);
  const open = run.filter(({ confirming }) => confirming.length === 0);
  const suspect = open.filter((each) => isSuspect(rules, each)).map(({ of }) => of);
  const testable = forTest && errorCount(run) <= input.policy.max_errors;
  const mixed = open
    .filter((each) => testable && disagrees(each) && !isSuspect(rules, each))
    .map(({ of }) => of);
  const room = Math.floor(budget / CONFIRMING_TRIALS);
  const chosen = suspect.concat(
    suspect.length + mixed.length > room ? seededOrder(mixed, input.seed) : mixed,
  );
  return yield* batchOf("confirming", chosen.slice(0, room), CONFIRMING_TRIALS);
}
