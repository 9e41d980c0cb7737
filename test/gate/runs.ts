import { gateSchema } from "../../src/config/gate.js";
import { gate } from "../../src/gate/gate.js";
import { schedule } from "../../src/gate/schedule.js";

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
    candidate: asTraces(candidate),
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

export const verdictOn = (all, options) => gate(input(all, options));

/** Follows the schedule with an agent, `(id, trial) => letter or trace`, and gates what it did. */
export function live(all, agent, { plan = {}, ...options } = {}) {
  const run = input(
    all.map((each) => ({ ...each, candidate: [] })),
    options,
  );
  const batches = [];
  for (const batch of schedule(run, { trials: 1, batch: 5, ...plan })) {
    batches.push(batch);
    for (const { id, trials } of batch.runs) {
      const { candidate } = run.cases.find((each) => each.id === id);
      for (let left = trials; left > 0; left--) {
        const made = asTraces(agent(id, candidate.length));
        candidate.push(...made.map((trace) => ({ ...trace, trial: candidate.length, round: batch.round })));
      }
    }
  }
  const runs = run.cases.reduce((total, { candidate }) => total + candidate.length, 0);
  return { ...gate(run), batches, runs, run };
}

export const metric = (result, kind, name) =>
  result.metrics.find((each) => each.kind === kind && (name === undefined || each.name === name));

export const codes = (result) => result.grounds.map(({ code }) => code);
