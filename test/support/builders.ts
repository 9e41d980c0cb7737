export const call = (name, args = {}, text = "ok", is_error = false) => ({
  name,
  args,
  result: { text, is_error },
});
export const user = (text) => ({ role: "user", text, calls: [] });
export const says = (text) => ({ role: "assistant", text, calls: [] });
/** One turn, whose calls are parallel. */
export const calls = (...made) => ({ role: "assistant", text: "", calls: made });

export const trace = (steps, more = {}) => ({
  case_id: "case-1",
  trial: 0,
  steps,
  usage: {},
  metadata: {},
  ...more,
});

export const testCase = (more = {}) => ({
  id: "case-1",
  input: "Refund order 7.",
  must_pass: false,
  expect: {},
  metadata: {},
  place: { file: "cases.jsonl", line: 1 },
  ...more,
});
