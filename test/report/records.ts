import { call, calls, says, user } from "../support/builders.js";

export const signal = (more = {}) => ({
  name: "expected_calls",
  tier: "L1",
  passed: false,
  score: 0,
  critical: true,
  detail: "refund: amount is 125, expected 1250",
  ...more,
});

export const judged = (name, rating, quote, detail = "No tool result says so.") =>
  signal({
    name,
    tier: "L2",
    passed: rating >= 3,
    score: (rating - 1) / 4,
    detail,
    judgement: {
      rating,
      quote,
      quote_found: true,
      rubric_version: "1",
      rubric_hash: "9f2c",
      model: "judge-1",
    },
  });

export const decided = (case_id, decision = "pass", more = {}) => ({
  case_id,
  trial: 0,
  round: "first",
  decision,
  reason: decision === "reject" ? "critical_signal_failed" : "confidence_high",
  tiers: ["L1", "L2"],
  confidence: decision === "reject" ? 0.3 : 0.9,
  coverage: 1,
  dimensions: {},
  hard_errors: [],
  signals: decision === "reject" ? [signal()] : [],
  ...more,
});

export const metric = (kind, name, baseline, candidate, reading = "within noise", more = {}) => {
  const unit = { dimension: "score", measure: "amount" }[kind] ?? "share";
  const delta = candidate - baseline;
  const half = unit === "share" ? 0.06 : 0.2;
  const interval = { low: delta - half, high: delta + half };
  const comparison = { baseline, delta, interval, p: 0.5, reading };
  return { kind, name, unit, cases: 120, candidate, comparison, ...more };
};

export const change = (id, kind = "broken", more = {}) => ({
  id,
  kind,
  baseline: { kept: kind === "flaky" ? 2 : 4, trials: 4 },
  candidate: { kept: 0, trials: 1 },
  ...more,
});

export const ground = (verdict, code, message, next = "", cases = []) => ({
  verdict,
  code,
  message,
  next,
  cases,
});

const rate = (estimate, upper) => ({ estimate, upper, traces: 251, cases: 96 });

export const measuredRisk = (more = {}) => ({
  state: "measured",
  source: "baseline",
  verified_traces: 310,
  missed_drop: 0.05,
  passed: {
    let_through: 100,
    bad_among_let_through: rate(0.04, 0.11),
    let_through_among_bad: rate(0.08, 0.2),
  },
  deferred: {
    let_through: 10,
    bad_among_let_through: rate(0.3, 0.62),
    let_through_among_bad: rate(0.15, 0.3),
  },
  ...more,
});

export const transcript = (case_id, more = {}) => ({
  case_id,
  trial: 0,
  input: "Refund order 7.",
  expect: { calls: [{ name: "refund", args: { order: 7, amount: 1250 } }] },
  place: { file: "cases.jsonl", line: 3 },
  steps: [
    user("Refund order 7."),
    calls(call("refund", { order: 7, amount: 125 })),
    says("Done. It will arrive by Friday."),
  ],
  ...more,
});

export const cause = (more = {}) => ({
  summary: "2 cases now call `refund` with the wrong `amount`, and none did before",
  cases: ["refund-1", "refund-2"],
  baseline: 0,
  check: "expected_calls",
  example: { case_id: "refund-1", trial: 0, finding: "refund: amount is 125, expected 1250", step: 1 },
  command: "tiergate run --case refund-1 refund-2",
  diff: ['- calls refund: {"amount":1250}', '+ calls refund: {"amount":125}'],
  ...more,
});

/** A run that passed. `result` replaces fields of its result, and `more` the record's other parts. */
export const record = (result = {}, more = {}) => ({
  result: {
    version: 1,
    stage: "pr",
    verdict: "pass",
    exit_code: 0,
    reasons: [],
    grounds: [
      ground(
        "pass",
        "no_drop",
        "92% of conversations got through the checks, against 91% before, which is no significant change",
      ),
    ],
    counts: { pass: 100, reject: 10, defer: 10, error: 0 },
    rate_of: "passed",
    pass_rate: 0.92,
    pass_k: [0.92],
    metrics: [
      metric("primary", "not_rejected", 0.91, 0.92),
      metric("dimension", "information_faithfulness", 4.6, 4.55),
      metric("scenario", "refunds", 0.9, 0.9),
      metric("measure", "tool_calls", 5.8, 6.1, "not tested"),
    ],
    false_pass: measuredRisk(),
    changes: [],
    causes: [],
    cases_used: 120,
    cases_total: 120,
    stopped_early: false,
    notes: [],
    tiers: ["L1", "L2"],
    trials: 1,
    funnel: [
      { tier: "L1", entered: 120, pass: 0, reject: 6, defer: 114, error: 0 },
      { tier: "L2", entered: 114, pass: 100, reject: 4, defer: 10, error: 0 },
    ],
    cost: {
      agent_runs: 120,
      L2: {
        traces: 114,
        requests: 90,
        retries: 1,
        cached: 25,
        input_tokens: 201_000,
        output_tokens: 18_000,
        usd: 0.68,
      },
      usd: 0.68,
      saving: { judgements: 6, verifications: 120, usd: 0.04 },
    },
    judge_standing: { state: "never_checked" },
    warnings: [],
    provenance: {
      agent_version: "a1b2c3d4e5f60718293a4b5c6d7e8f9012345678",
      agent_models: ["agent-1"],
      rubric: { name: "agent-quality", version: "1", hash: "9f2c" },
      judge_model: "judge-1",
      judge_fingerprint: "j1",
      checks_fingerprint: "c1",
      thresholds: { accept: 0.8, reject: 0.4, coverage: 0.6, band: 0.02 },
      seed: 1,
      time: "2026-01-15T12:00:00.000Z",
      tiergate_version: "1.0.0",
      config: "tiergate.yml",
      baseline: { agent_version: "v1.4", trials: 4 },
      command: "tiergate run --stage pr --seed 1",
      pin_command: "tiergate pin",
      rules_version: 3,
    },
    ...result,
  },
  decisions: [decided("fine-1")],
  transcripts: [],
  ...more,
});

/** A run that a drop blocked, with `broken` broken cases and one flaky one. */
export function blocked(broken = 2, result = {}) {
  const ids = Array.from({ length: broken }, (_, at) => `refund-${at + 1}`);
  const message = "79% of conversations got through the checks, down from 91%";
  return record(
    {
      verdict: "block",
      exit_code: 1,
      counts: { pass: 1, reject: broken + 1, defer: 0, error: 0 },
      funnel: [
        { tier: "L1", entered: broken + 2, pass: 0, reject: broken, defer: 2, error: 0 },
        { tier: "L2", entered: 2, pass: 1, reject: 1, defer: 0, error: 0 },
      ],
      grounds: [
        ground("block", "significant_drop", message, "Fix the broken cases, or run `tiergate pin`.", ids),
      ],
      metrics: [
        metric("primary", "not_rejected", 0.91, 0.79, "worse"),
        metric("dimension", "information_faithfulness", 4.6, 3.9, "worse"),
        metric("scenario", "orders", 0.9, 0.92),
        metric("scenario", "refunds", 0.9, 0.6, "worse"),
      ],
      false_pass: measuredRisk({ missed_drop: 0.18 }),
      changes: [...ids.map((id) => change(id)), change("wobbly", "flaky")],
      ...result,
    },
    {
      decisions: [...ids.map((id) => decided(id, "reject")), decided("wobbly", "reject"), decided("fine-1")],
      transcripts: ids.slice(0, 200).map((id) => transcript(id)),
    },
  );
}

/** A blocked run with `text` wherever a user or an agent can put text. */
export function saying(text) {
  const base = record().result;
  const dimensions = [{ name: text, kappa: 0.8, items: 40 }];
  const signals = [signal({ name: text, detail: text, agent: text }), judged(text, 1, text, text)];
  const steps = [user(text), { ...calls(call(text, { [text]: text }, text)), agent: text }, says(text)];
  const expect = { calls: [{ name: text, args: { [text]: text } }], contains: [text], answer: text };
  const past = {
    time: base.provenance.time,
    stage: "pr",
    agent_version: text,
    verdict: "pass",
    pass_rate: 1,
  };
  return record(
    {
      verdict: "block",
      exit_code: 1,
      grounds: [
        ground("block", "must_pass", text, text, [text]),
        ground("block", "floor", `the case ${text} fell`),
      ],
      metrics: ["dimension", "scenario", "tool"].map((kind) => metric(kind, text, 0.9, 0.5, "worse")),
      changes: [
        change(text, "broken", { scenario: text }),
        change(`${text}!`, "quarantined", { note: text }),
      ],
      causes: [
        cause({
          summary: text,
          cases: [text],
          example: { case_id: text, trial: 0, finding: text },
          command: undefined,
          diff: [`- ${text}`, `+ ${text}`],
        }),
      ],
      tool_use: [{ name: text, baseline: 1, candidate: 0 }],
      notes: [text],
      warnings: [text],
      bar: { changes: [text], approved: false, label: text },
      judge_standing: { state: "trusted", kappa: 0.8, dimensions },
      provenance: { ...base.provenance, agent_version: text, judge_model: text, config: text, command: text },
    },
    {
      decisions: [
        decided(text, "reject", { scenario: text, signals, dimensions: { [text]: 1 }, tools: [text] }),
        decided(`${text}?`, "error", { error: text, reason: "judge_unreachable" }),
      ],
      transcripts: [transcript(text, { input: text, expect, steps, crash: text })],
      trend: [past, past],
    },
  );
}
