import { join } from "node:path";
import { recordedTraces } from "../../src/agent/recorded.js";
import { jsonl, workspace } from "../support/workspace.js";

export async function tracesIn(files, agent = {}, options = {}) {
  const traces = [];
  for await (const trace of recordedTraces([files].flat(), { case_id: "case_id", ...agent }, options)) {
    traces.push(trace);
  }
  return traces;
}

export const readFile = (name, text, agent, options) =>
  tracesIn(join(workspace({ [name]: text }), name), agent, options);

export const readRecords = (records, agent, options) =>
  readFile("traces.jsonl", jsonl(records), agent, options);

export const readOne = async (record) => (await readRecords([{ case_id: "case-1", ...record }]))[0];

export const stepsIn = async (...messages) => (await readOne({ messages })).steps;

export const chatCall = (id, name, args = {}) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(args) },
});

/** A flat span. `at` is its start and end, in seconds. */
export const span = (id, parent, [start, end], attributes, more = {}) => ({
  trace_id: "t1",
  span_id: id,
  parent_span_id: parent,
  name: id,
  start_time: 1.7e9 + start,
  end_time: 1.7e9 + end,
  attributes,
  ...more,
});

export const withParts = (role, ...content) => ({ messages: [{ role, content }] });
export const withResult = (content, more) => ({
  messages: [
    { role: "assistant", tool_calls: [chatCall("x", "refund")] },
    { role: "tool", tool_call_id: "x", content, ...more },
  ],
});
