export const signal = (name, tier, passed, more = {}) => ({
  name,
  tier,
  passed,
  score: passed ? 1 : 0,
  critical: false,
  detail: "",
  ...more,
});

export const checked = (signals, more = {}) => ({ status: "checked", signals, ...more });

export const CLEAN = checked([signal("has_output", "L1", true, { critical: true })]);
export const TOOL_ERROR = checked([...CLEAN.signals, signal("tool_errors", "L1", false)]);
export const NO_OUTPUT = checked([
  signal("has_output", "L1", false, { critical: true, detail: "said nothing" }),
]);

const DIMENSIONS = [
  ["need_satisfaction", { weight: 0.4, critical: true, yields_to_l3: true }],
  ["path_efficiency", { weight: 0.2 }],
  ["information_faithfulness", { weight: 0.3, critical: true }],
  ["communication_quality", { weight: 0.1 }],
];

/** The judge's finding, from its four ratings. */
export function judged(ratings, more = {}) {
  const source = { quote: "", quote_found: true, rubric_version: "1", rubric_hash: "r1", model: "judge-1" };
  const signals = DIMENSIONS.map(([name, traits], at) =>
    signal(name, "L2", ratings[at] >= 3, {
      score: (ratings[at] - 1) / 4,
      judgement: { rating: ratings[at], ...source },
      ...traits,
    }),
  );
  return checked(signals, more);
}

export const verified = (good) => checked([signal("outcome", "L3", good)], { verified: good });

export const evidence = (findings, more = {}) => ({
  case_id: "case-1",
  trial: 0,
  round: "first",
  findings,
  facts: { measures: { turns: 1, tool_calls: 0, repeated_calls: 0, tool_errors: 0 }, tools: [] },
  ...more,
});

export const THRESHOLDS = { accept: 0.8, reject: 0.4, coverage: 0.6, band: 0.02 };

export const policy = (more = {}) => ({
  configured: ["L1", "L2", "L3"],
  maxTier: "L2",
  mode: "cascade",
  thresholds: THRESHOLDS,
  advisory: false,
  audit: 0,
  seed: 1,
  ...more,
});
