/**
 * Measures the peak memory of `run --stage push` on a small and a large JSONL export. It needs GNU `time`.
 *
 *     npx tsx bench/export-memory.ts
 *
 * The traces are a recorded LangSmith trace under new ids. A run keeps a small result for each trace, so the large
 * file has traces that are ten times as long, and not ten times as many.
 */

import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { packagePath } from "../src/io/host.js";
import { CLI, scratchFolder } from "./data.js";
import { measure } from "./speed/measure.js";
import { holds } from "./targets.js";

const TRACES = 5000;
const CASES = 500;
const cwd = scratchFolder();
const [line = ""] = readFileSync(packagePath("test/fixtures/exports/langsmith-nested.jsonl"), "utf8").split(
  "\n",
);
const cases = Array.from({ length: CASES }, (_, id) => `${JSON.stringify({ id, input: "" })}\n`);
writeFileSync(join(cwd, "cases.jsonl"), cases.join(""));

function records(index: number, padding: number, isFlat: boolean): string {
  const { child_runs, ...root } = JSON.parse(line.replaceAll(JSON.parse(line).trace_id, `trace-${index}`));
  const run = { ...root, case_id: index % CASES, serialized: "x".repeat(padding) };
  const list = isFlat ? [...child_runs, run] : [{ ...run, child_runs }];
  return list.map((each) => `${JSON.stringify(each)}\n`).join("");
}

/** The size of the unpacked file and the peak memory, in MB. */
async function runOn(name: string, padding: number): Promise<[size: number, memory: number]> {
  let size = 0;
  for (let index = 0; index < TRACES; index++) {
    const text = records(index, padding, name.startsWith("flat"));
    size += text.length;
    appendFileSync(join(cwd, name), name.endsWith(".gz") ? gzipSync(text) : text);
  }
  writeFileSync(join(cwd, "tiergate.yml"), `cases: cases.jsonl\nagent: {traces: ${name}}`);
  const command = [process.execPath, CLI, "run", "--stage", "push", "--out", "out"];
  // With no baseline, a run decides every trace and then exits with 2.
  const { megabytes } = await measure({ cwd, line: command, code: 2 });
  const decided = readFileSync(join(cwd, "out/decisions.jsonl"), "utf8").trim().split("\n").length;
  if (decided !== TRACES) throw new Error(`Only ${decided} traces were decided.`);
  for (const each of [name, "out"]) rmSync(join(cwd, each), { recursive: true });
  return [Math.round(size / 2 ** 20), Math.round(megabytes)];
}

for (const name of ["whole.jsonl", "whole.jsonl.gz", "flat.jsonl"]) {
  const [small, large] = [await runOn(name, 0), await runOn(name, 9 * line.length)];
  const figures = [small, large].map(([size, memory]) => `${memory} MB for ${size} MB`).join(", ");
  holds(`${name}: ${figures} (at most 1.5 times as much)`, large[1] <= 1.5 * small[1]);
}
