import { gateSchema } from "../../src/config/gate.js";
import { gate } from "../../src/gate/gate.js";
import { Planner } from "../../src/gate/plan.js";
import { everyTrial } from "../../src/gate/trials.js";
import { wordAssessment } from "../../src/report/wording/assessment.js";

const DECISIONS = { P: "pass", R: "reject", D: "defer", E: "error" };

/** A trace for each letter: Pass, Reject, Defer or Error. */
export const traces = (letters, more = {}) =>
  [...letters].map((letter, trial) => ({
    trial,
    round: "first",
    decision: DECISIONS[letter],
    error: letter === "E" ? "The judge cannot be reached." : undefined,
    dimensions: {},
    hard_errors: [],
    ...more,
  }));

const asTraces = (side) => (typeof side === "string" ? traces(side) : structuredClone(side));

/** `n` like cases, named `${name}-0` and on. A side is letters, or traces. */
export const cases = (n, name, baseline, candidate, more = {}) =>
  Array.from({ length: n }, (_, at) => ({
    id: `${name}-${at}`,
    must_pass: false,
    tools: [],
    baseline: asTraces(baseline),
    trials: asTraces(candidate),
    confirming: [],
    ...more,
  }));

export const steady = (n, more = {}) => cases(n, "steady", "PPPP", "P", more);

export const input = (all, { policy = {}, looks = {}, ...more } = {}) => ({
  cases: all,
  baseline: "compared",
  removed: [],
  policy: gateSchema.parse(policy),
  onInconclusive: "warn",
  canPass: true,
  looks: { confirming: false, early_stop: false, ...looks },
  seed: 1,
  riskEvidence: [],
  reasons: [],
  ...more,
});

export const worded = (run) => wordAssessment(gate(run), run.patrol ? "patrol" : "run");

export const verdictOn = (all, options) => worded(input(all, options));

/**
 * Follows the plan with an agent, `(id, trial, from) => letter or trace`, and gates what it did. `from` is the pinned trial
 * that a replay would take, and with `replays` the trial is paired with it.
 */
export function live(all, agent, { plan = {}, replays = false, looks, ...options } = {}) {
  const run = input(
    all.map((each) => ({ ...each, trials: [], confirming: [] })),
    { looks: { confirming: true, ...looks }, ...options },
  );
  const runOne = (id, round, from) => {
    const each = run.cases.find((other) => other.id === id);
    const trial = everyTrial(each).length;
    const pinned = round === "confirming" ? from : each.baseline[each.trials.length]?.trial;
    const [trace] = asTraces(agent(id, trial, pinned));
    const paired_with = replays ? pinned : undefined;
    each[round === "confirming" ? "confirming" : "trials"].push({ ...trace, trial, round, paired_with });
  };
  const planner = new Planner({ trials: 1, ...plan });
  const batches = [];
  for (let batch = planner.next(run); batch; batch = planner.next(run)) {
    batches.push(batch);
    for (const { id, from } of batch.reruns ?? []) runOne(id, "confirming", from);
    for (const id of batch.ids) for (let left = batch.trials; left > 0; left--) runOne(id, batch.round);
  }
  return { ...worded(run), batches, runs: run.cases.flatMap(everyTrial).length, run };
}

export const metric = (result, kind, name) =>
  result.metrics.find((each) => each.kind === kind && (name === undefined || each.name === name));

export const codes = (result) => result.grounds.map(({ code }) => code);
