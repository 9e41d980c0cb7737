import { readFileSync } from "node:fs";
import { join } from "node:path";
import { label } from "../labels/builders.js";
import { queued, RUBRIC } from "../review/queues.js";
import { tiergate } from "../support/cli.js";
import { jsonl } from "../support/workspace.js";

/** A project whose last run queued some traces. Each entry is a trace, followed by its labels. */
export function labelled(entries, { files, ...options } = {}) {
  const labels = entries.flatMap(([{ trace_hash, decided }, ...given]) =>
    given.map((more) => label({ case_id: decided.case_id, trace_hash, rubric: RUBRIC, ...more })),
  );
  const cwd = queued(
    entries.map(([trace]) => trace),
    { ...options, files: { "tiergate.labels/all.jsonl": jsonl(labels), ...files } },
  );
  const read = (file = "cases.jsonl") => readFileSync(join(cwd, file), "utf8");
  return {
    cwd,
    read,
    lines: (file) =>
      read(file)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    promote: (...flags) => tiergate(["promote", "--json", ...flags], { cwd }),
  };
}

export const GOOD = { pass: true };
export const BAD = { pass: false };
export const reasonsOf = ({ left_out }) =>
  left_out.map(({ case_id, reason, detail }) => [case_id, reason, detail]);
