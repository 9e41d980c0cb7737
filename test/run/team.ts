import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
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
export function traceOf(n, { good = true, closing = "", ...more } = {}) {
  const refund = { name: "refund", arguments: JSON.stringify({ order: good ? n : 999 }) };
  const messages = [
    { role: "user", content: `Refund order ${n}.` },
    { role: "assistant", content: null, tool_calls: [{ id: "1", type: "function", function: refund }] },
    { role: "tool", tool_call_id: "1", content: "refunded" },
    { role: "assistant", content: `Order ${n} has been refunded in full.${closing}` },
  ];
  return { case_id: idOf(n), messages, outcome: good, ...more };
}

/** A verifier for traces whose truth only L3 can see: it passes those that `hidden(true)` marks. */
export const VERIFIER = { command: ["grep", "-q", '"sound":true'], exit_code: true };
export const hidden = (sound) => ({ outcome: undefined, sound });

export const tracesOf = (count, each = () => ({}), trials = 1) =>
  jsonl(
    Array.from({ length: count * trials }, (_, at) => {
      const [n, trial] = [at % count, Math.floor(at / count)];
      return traceOf(n, { trial, ...each(n, trial) });
    }),
  );

/** Good traces that are not word for word the pinned ones, so that the judge is asked about them. */
export const reworded = (count, each = () => ({})) =>
  tracesOf(count, (n) => ({ closing: " Bye.", ...each(n) }));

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

/** A team whose agent is a server, pinned unless `pin` is false. `agent.isGood(n, trial)` says how it does from then on. */
export async function liveTeam({ config, isGood = () => true, pin = true, ...rest } = {}) {
  const agent = { runs: [], isGood };
  const server = createServer(async (request, response) => {
    const { id, trial } = await json(request);
    const n = Number(id.slice(5));
    agent.runs.push([n, trial]);
    const trace = traceOf(n, { good: agent.isGood(n, trial), closing: agent.closing });
    response.end(JSON.stringify(agent.edit?.(trace, n, trial) ?? trace));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const made = team({
    ...rest,
    config: { agent: { url: `http://127.0.0.1:${server.address().port}` }, ...config },
  });
  if (pin) expect((await made.cli("pin")).code).toBe(0);
  agent.runs = [];
  return { ...made, agent };
}
