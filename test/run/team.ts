import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

export const idOf = (n) => `case-${String(n).padStart(2, "0")}`;

/** Cases that each want one refund, and its amount said. */
export const casesOf = (count, more = () => ({})) =>
  Array.from({ length: count }, (_, n) => ({
    id: idOf(n),
    input: `Refund order ${n}.`,
    scenario: n % 2 === 0 ? "even" : "odd",
    expect: { calls: [{ name: "refund", args: { order: n } }] },
    ...more(n),
  }));

/** The agent's trace of case `n`. A bad one refunds another order. */
export function traceOf(n, { good = true, ...more } = {}) {
  const refund = { name: "refund", arguments: JSON.stringify({ order: good ? n : 999 }) };
  const messages = [
    { role: "user", content: `Refund order ${n}.` },
    { role: "assistant", content: null, tool_calls: [{ id: "1", type: "function", function: refund }] },
    { role: "tool", tool_call_id: "1", content: "refunded" },
    { role: "assistant", content: `Order ${n} has been refunded in full.` },
  ];
  return { case_id: idOf(n), messages, outcome: good, ...more };
}

export const tracesOf = (count, each = () => ({}), trials = 1) =>
  jsonl(
    Array.from({ length: count * trials }, (_, at) => {
      const [n, trial] = [at % count, Math.floor(at / count)];
      return traceOf(n, { trial, ...each(n, trial) });
    }),
  );

/** A team's folder, with `count` cases and four good recorded trials of each, unless `files` says otherwise. */
export function team({ count = 40, config = {}, files = {} } = {}) {
  const configure = (more) => ({
    "tiergate.yml": stringify({
      cases: "cases.jsonl",
      agent: { traces: "traces.jsonl" },
      ...config,
      ...more,
    }),
  });
  const dir = workspace({
    ...configure(),
    "cases.jsonl": jsonl(casesOf(count)),
    "traces.jsonl": tracesOf(count, undefined, 4),
    ...files,
  });
  const read = (name) => readFileSync(join(dir, name), "utf8");
  return {
    dir,
    read,
    lines: (name) =>
      read(name)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    write: (more) => writeFiles(dir, more),
    configure: (more) => writeFiles(dir, configure(more)),
    /** Runs a command line, whose words are split at spaces. */
    cli: (line, options) => tiergate(line.split(" "), { cwd: dir, ...options }),
  };
}
