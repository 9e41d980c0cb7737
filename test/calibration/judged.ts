import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { VERIFIER } from "../run/team.js";
import { tiergate } from "../support/cli.js";
import { mockJudge } from "../support/judge.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

export const DIMENSIONS = [
  "need_satisfaction",
  "path_efficiency",
  "information_faithfulness",
  "communication_quality",
];

/** The judge gives the four ratings that the answer spells out, such as 5455. A copy with a planted fault may spell none. */
function asSpelled({ quote }) {
  const [ratings] = /[1-5]{4}/.exec(quote) ?? ["1111"];
  return { scores: Object.fromEntries(DIMENSIONS.map((name, at) => [name, Number(ratings[at])])) };
}

/** Every other case goes wrong, and the judge likes it almost as much: a confidence of 0.9 against 1. */
export const lenient = (at) => ({ good: at % 2 === 0, ratings: at % 2 === 0 ? "5555" : "4444" });

/** A project of 40 cases with a judge on loopback and, unless `config` takes it away, a verifier as L3. */
export async function judgedProject(config = {}, traceOf = lenient) {
  const judge = await mockJudge(asSpelled);
  const ids = Array.from({ length: 40 }, (_, at) => `case-${at}`);
  const dir = workspace({ "cases.jsonl": jsonl(ids.map((id) => ({ id, input: `Help with ${id}.` }))) });
  const project = {
    dir,
    configure({ model = "judge-1", ...more } = {}) {
      const settings = { model, base_url: judge.url, api_key_env: false };
      const usual = { cases: "cases.jsonl", agent: { traces: "traces.jsonl" }, verify: VERIFIER };
      writeFiles(dir, {
        "tiergate.yml": stringify({ ...usual, judge: settings, cache: false, ...config, ...more }),
      });
    },
    record(of) {
      const traces = ids.map((case_id, at) => {
        const { good, ratings, ...more } = of(at);
        return { case_id, output: `This answer to ${case_id} deserves ${ratings}.`, sound: good, ...more };
      });
      writeFiles(dir, { "traces.jsonl": jsonl(traces) });
    },
    /** Labels the last run's traces for which `of` gives fields. */
    label(of) {
      const { rubric } = JSON.parse(project.read(".tiergate/run/result.json")).provenance;
      const usual = { version: 1, rubric, by: "test", time: "2026-01-14T12:00:00Z", blind: true };
      const labels = project.decisions().flatMap(({ case_id, trace_hash }, at) => {
        const fields = of(at);
        return fields ? [{ ...usual, case_id, trace_hash, ...fields }] : [];
      });
      writeFiles(dir, { "tiergate.labels/test.jsonl": jsonl(labels) });
    },
    decisions: () =>
      project
        .read(".tiergate/run/decisions.jsonl")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    read: (name) => readFileSync(join(dir, name), "utf8"),
    has: (name) => existsSync(join(dir, name)),
    json: async (...args) => (await tiergate([...args, "--json"], { cwd: dir })).json,
    cli: (...args) => tiergate(args, { cwd: dir }),
  };
  project.configure();
  project.record(traceOf);
  return project;
}

/** A terminal's text without its wrapping. */
export const unwrapped = (text) => text.replace(/\s+/g, " ");
