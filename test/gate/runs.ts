import { gateSchema } from "../../src/config/gate.js";
import { gate } from "../../src/gate/gate.js";
import { nextBatch } from "../../src/gate/schedule.js";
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
  looks: { confirming: false, further: false, early_stop: false, ...looks },
  seed: 1,
  riskEvidence: [],
  reasons: [],
  ...more,
});

export const worded = (run) => wordAssessment(gate(run), run.patrol ? "patrol" : "run");

export const verdictOn = (all, options) => worded(input(all, options));

/** Follows the schedule with an agent, `(id, trial) => letter or trace`, and gates what it did. */
export function live(all, agent, { plan = {}, ...options } = {}) {
  const run = input(
    all.map((each) => ({ ...each, trials: [], confirming: [] })),
    options,
  );
  const batches = [];
  const next = () => nextBatch(run, { trials: 1, batch: 5, ...plan });
  for (let batch = next(); batch; batch = next()) {
    const { round } = batch;
    batches.push(batch);
    for (const each of run.cases.filter(({ id }) => batch.ids.includes(id))) {
      for (let left = batch.trials; left > 0; left--) {
        const trial = everyTrial(each).length;
        const [trace] = asTraces(agent(each.id, trial));
        each[round === "confirming" ? "confirming" : "trials"].push({ ...trace, trial, round });
      }
    }
  }
  return { ...worded(run), batches, runs: run.cases.flatMap(everyTrial).length, run };
}

export const metric = (result, kind, name) =>
  result.metrics.find((each) => each.kind === kind && (name === undefined || each.name === name));

export const codes = (result) => result.grounds.map(({ code }) => code);
