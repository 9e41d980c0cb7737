import { expect, test } from "vitest";
import { drawnFrom } from "../../src/commands/review/labels.js";
import { reviewSchema } from "../../src/config/review.js";
import { falsePassRisk } from "../../src/gate/risk.js";
import { sortLabels } from "../../src/run/label-evidence.js";
import { Labels } from "../../src/run/labels.js";
import { ReviewQueue } from "../../src/run/review-queue.js";
import { decided } from "../review/queues.js";
import { label } from "./builders.js";

const origin = { rubric_hash: null, judge_fingerprint: null, checks_fingerprint: null, agent_models: [] };
const grading = { origin, tiers: ["L1", "L2"], thresholds: "", advisory: false, production: false };
const early = { decision: "pass", tier: "L2", confidence: 0.9 };
const SEEDS = 300;

/** 200 passed traces. The queue takes all 40 with a low score, which are good, and few of the rest, of which 48 are bad. */
const traces = Array.from({ length: 200 }, (_, at) =>
  decided({ case_id: `c${at}`, trace_hash: `t${at}`, early, ratings: at < 40 ? [4, 2, 4, 4] : [4, 4, 4, 4] }),
);
const isBad = ({ trace_hash }) => Number(trace_hash.slice(1)) >= 152;
const cases = traces.map((trace) => ({ id: trace.case_id, trials: [trace] }));

test.each([
  ["the usual shares", {}, 1],
  ["hardly any random picks", { shares: { random: 0.02 } }, 1],
  ["a large random share, past the cap", { shares: { random: 0.5 }, max_traces: 50 }, 1],
  ["a reviewer who stops halfway", { shares: { random: 0.3 } }, 0.5],
])("the bound from labels holds with %s", (_, config, done) => {
  let held = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const queue = new ReviewQueue(reviewSchema.parse(config), seed, traces.length);
    for (const trace of traces) queue.offer(trace, trace.trace_hash, () => ({}));
    const run = { grading, least_chance: queue.leastChances(traces) };
    const items = queue.items();
    const given = items.slice(0, items.length * done).map((item) =>
      label({
        case_id: item.decided.case_id,
        trace_hash: item.trace_hash,
        pass: !isBad(item),
        ...drawnFrom(item, run),
      }),
    );
    const { passed } = falsePassRisk(cases, [sortLabels(new Labels(given), grading).evidence], null);
    held += Number(passed.bad_among_let_through.upper >= 0.24 && passed.bad_at_most >= 48);
  }
  expect(held / SEEDS).toBeGreaterThanOrEqual(0.95);
});
