export const label = (more = {}) => ({
  version: 1,
  case_id: "case-1",
  trace_hash: "hash-1",
  pass: true,
  rubric: { name: "agent-quality", version: "1", hash: "rubric-1" },
  by: "reviewer-a",
  time: "2026-01-10T09:00:00.000Z",
  blind: true,
  picked: { reason: "random", probability: 1 },
  ...more,
});
