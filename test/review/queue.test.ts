import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reviewSchema } from "../../src/config/review.js";
import { pick, ReviewQueue } from "../../src/run/review-queue.js";
import { readQueue, writeQueue } from "../../src/store/review-queue.js";
import { copyRun } from "../../src/store/reviewed.js";
import { ROOT } from "../support/bundle.js";
import { workspace } from "../support/workspace.js";
import { decided, item, queueText } from "./queues.js";

const USUAL = reviewSchema.parse({ shares: { random: 0.02 } });
const unsure = { judge: { request: "", confidence: 0.79 } };
const brokenRule = {
  ratings: [],
  signals: [{ name: "expected_calls", tier: "L1", critical: true, passed: false }],
};

function queueOf(traces, config = USUAL, seed = 1) {
  const queue = new ReviewQueue(config, seed, traces.length);
  for (const trace of traces) queue.offer(trace, trace.trace_hash, () => ({ case_id: trace.case_id }));
  return queue;
}

const many = (size, kind, more) =>
  Array.from({ length: size }, (_, at) => decided({ case_id: kind, trace_hash: `${kind}${at}`, ...more }));

test.each([
  ["deferred", { decision: "defer", reason: "need_deeper_check" }, "undecided", 1],
  ["that no tier settled", { decision: "reject", reason: "all_tiers_exhausted" }, "undecided", 1],
  ["rated 2 on one dimension", { ratings: [4, 2, 4, 4] }, "low_score", 1],
  ["deferred only for doubt", { ...unsure, decision: "defer", reason: "judge_unsure" }, "judge_unsure", 0.15],
  ["that broke a rule", brokenRule, "failed_rule", 0.1],
  ["with top marks", { ratings: [5, 5, 5, 5] }, "extreme_score", 0.05],
  ["with top marks from an unsure judge", { ...unsure, ratings: [5, 5, 5, 5] }, "judge_unsure", 0.15],
  ["whose judge is just sure enough", { judge: { confidence: 0.8 } }, "random", 0.02],
])("a trace %s is picked exactly as often as it says", (_, more, reason, probability) => {
  expect(pick(decided(more), USUAL.shares, probability - 1e-9)).toEqual({ reason, probability });
  if (probability < 1) expect(pick(decided(more), USUAL.shares, probability)).toBeUndefined();
});

test("a trace that several rules could pick has the largest chance, whichever rule took it", () => {
  const shares = { ...USUAL.shares, random: 0.5 };
  expect(pick(decided(unsure), shares, 0.1)).toEqual({ reason: "judge_unsure", probability: 0.5 });
  expect(pick(decided(unsure), shares, 0.3)).toEqual({ reason: "random", probability: 0.5 });
});

test.each([
  ["under the cap", 5000],
  ["past the cap", 25],
])("weighting by 1 / probability counts each kind of trace rightly %s", (_, max_traces) => {
  const sizes = { low: 40, unsure: 200, plain: 400 };
  const traces = [
    ...many(sizes.low, "low", { ratings: [1, 4, 4, 4] }),
    ...many(sizes.unsure, "unsure", unsure),
    ...many(sizes.plain, "plain"),
  ];
  const config = { max_traces, shares: { ...USUAL.shares, random: 0.05 } };
  const seeds = 200;
  const counted = { low: 0, unsure: 0, plain: 0 };
  for (let seed = 0; seed < seeds; seed++) {
    const items = queueOf(traces, config, seed).items();
    expect(items.length).toBeLessThanOrEqual(max_traces);
    for (const { decided, picked } of items) counted[decided.case_id] += 1 / picked.probability / seeds;
  }
  // The largest standard error, that of the plain traces past the cap, is 3%.
  for (const [kind, size] of Object.entries(sizes))
    expect(Math.abs(counted[kind] / size - 1)).toBeLessThan(0.1);
});

test("the queue depends on the seed, and not on the order of traces or on sharding", () => {
  const traces = many(300, "low", { ratings: [1, 4, 4, 4] });
  const config = { ...USUAL, max_traces: 10 };
  const whole = queueOf(traces, config).items();
  const shards = [traces.slice(0, 20), traces.slice(20)].flatMap((some) =>
    queueOf(some, config).candidates(),
  );
  expect(whole).toHaveLength(10);
  expect(queueOf(traces.toReversed(), config).items()).toEqual(whole);
  expect(
    queueOf(
      shards.map(({ decided }) => decided),
      config,
    ).items(),
  ).toEqual(whole);
  expect(queueOf(traces, config, 2).items()).not.toEqual(whole);
});

test.each([
  [10, 1],
  [40, 0.5],
  [2000, 0.02],
])("unless it is set, the random share of %i cases is %f", (size, probability) => {
  const [{ picked }] = queueOf(many(size, "plain"), reviewSchema.parse({})).items();
  expect(picked).toEqual({ reason: "random", probability });
});

test("trials that went exactly alike are queued once, as the first of them", () => {
  const trials = [2, 0, 1].map((trial) => decided({ trial, trace_hash: "same", ratings: [1, 4, 4, 4] }));
  expect(
    queueOf(trials)
      .items()
      .map(({ decided }) => decided.trial),
  ).toEqual([0]);
});

test("a queue of version 1 opens whole, and is written back the same", async () => {
  const sample = join(ROOT, "test/fixtures/formats/review-queue.v1.jsonl");
  const queue = await readQueue(sample);
  expect(queue.run).toMatchObject({ stage: "pr", agent_version: "v2", rubric: { name: "agent-quality" } });
  expect(queue.items.map(({ picked }) => picked)).toEqual([
    { reason: "low_score", probability: 1 },
    { reason: "low_score", probability: 1 },
  ]);
  const copy = workspace();
  await writeQueue(copy, queue);
  expect(readFileSync(join(copy, "review.jsonl"), "utf8")).toBe(
    readFileSync(sample, "utf8").replaceAll("\r\n", "\n"),
  );
});

test.each([
  ["that is missing", {}, /no review queue/],
  [
    "that lost a line",
    { "review.jsonl": queueText([item("a"), item("b")]).replace(/.*\n$/, "") },
    /not whole/,
  ],
  [
    "with a damaged trace",
    { "review.jsonl": queueText([{ ...item("a"), transcript: {} }]) },
    /:2: The review queue is damaged/,
  ],
  ["from a later version", { "review.jsonl": queueText([], { version: 2 }) }, /version/],
])("a queue %s is refused with its cause", async (_, files, cause) => {
  await expect(copyRun(workspace(files), workspace())).rejects.toThrow(cause);
});
