import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { DecidedTrace } from "../../domain/decision.js";
import type { JudgeIdentity } from "../../domain/run.js";
import { findFiles } from "../../io/globs.js";
import { parseJson, readLines } from "../../io/read.js";
import { endingOf } from "../../io/table.js";
import { findLabelFiles } from "../../run/labels.js";
import { baselineTraces } from "../../run/pinned.js";
import { readBaseline } from "../../store/baseline.js";
import { isTorn, type Label, readLabels } from "../../store/labels.js";
import { REVIEWED_FOLDER, reviewedRuns } from "../../store/reviewed.js";
import { RUN_FILES, readRunFolder } from "../../store/run-folder.js";
import { InputError, placeFrom } from "../../text/errors.js";

/** A run's folder or a baseline. */
export interface RunSource {
  kind: "run";
  /** Its path, from the working directory if it is inside that. */
  name: string;
  traces: DecidedTrace[];
  judge: JudgeIdentity | null;
  checks: string;
  agentModels: string[];
  /** A baseline has none. */
  time?: string;
  /** Whether it was found among the runs that `review` copied, and not named itself. */
  isCopy?: boolean;
}

/** A table is not read here, because each command needs its own columns. */
export interface TableSource {
  kind: "table";
  name: string;
  file: string;
}

/** An input of `agree`, `calibrate` or `health`. */
export type Source = RunSource | TableSource | { kind: "labels"; name: string; labels: Label[] };

export function byKind(sources: readonly Source[]): {
  runs: RunSource[];
  tables: TableSource[];
  labels: Label[];
} {
  return {
    runs: sources.filter((source) => source.kind === "run"),
    tables: sources.filter((source) => source.kind === "table"),
    labels: sources.flatMap((source) => (source.kind === "labels" ? source.labels : [])),
  };
}

/** Reads what paths or globs name, telling each one's kind by its content. */
export async function readSources(patterns: readonly string[], cwd: string): Promise<Source[]> {
  const found = await findFiles(patterns, cwd, "traces, ratings or labels");
  const sources: Source[] = [];
  for (const path of new Set(found.map(withRunAsFolder))) {
    const copies = await readReviewed(path, cwd);
    sources.push(
      ...(copies.length > 0 ? copies : [await readSource(path, placeFrom(cwd, { file: path }).file)]),
    );
  }
  // A run that was named may also have been copied, and must count once.
  const named = byKind(sources).runs.filter(({ isCopy }) => !isCopy);
  const isNamedToo = (run: RunSource): boolean =>
    named.some(({ time, traces }) => time === run.time && isDeepStrictEqual(traces, run.traces));
  return sources.filter((source) => !(source.kind === "run" && source.isCopy && isNamedToo(source)));
}

/** Reviewed runs pile up over months, so only those of the latest judge are taken. The latest comes first. */
async function readReviewed(path: string, cwd: string): Promise<RunSource[]> {
  if (basename(path) !== basename(REVIEWED_FOLDER) || existsSync(join(path, RUN_FILES.result))) return [];
  const runs: RunSource[] = [];
  for (const dir of await reviewedRuns(path)) {
    runs.push({ ...(await fromRun(dir, placeFrom(cwd, { file: dir }).file)), isCopy: true });
  }
  runs.sort((a, b) => Date.parse(b.time ?? "") - Date.parse(a.time ?? ""));
  const latest = runs.find(({ judge }) => judge)?.judge;
  return runs.filter(({ judge }) => judge?.fingerprint === latest?.fingerprint);
}

/** Naming a run's `result.json` or `decisions.jsonl` is the same as naming its folder. */
function withRunAsFolder(path: string): string {
  const own: string[] = [RUN_FILES.result, RUN_FILES.decisions];
  const inRun = own.includes(basename(path)) && own.every((file) => existsSync(join(dirname(path), file)));
  return inRun ? dirname(path) : path;
}

async function readSource(path: string, name: string): Promise<Source> {
  if ((await stat(path)).isDirectory()) return readFolder(path, name);
  const first = await firstRecord(path);
  if ("tiers" in first && "checks" in first) return fromBaseline(path, name);
  if (isLabel(first)) return { kind: "labels", name, labels: await readLabels([path]) };
  return { kind: "table", name, file: path };
}

async function readFolder(dir: string, name: string): Promise<Source> {
  if (existsSync(join(dir, RUN_FILES.result))) return fromRun(dir, name);
  const files = await findLabelFiles([dir], dir);
  if (!(await Promise.all(files.map(firstRecord))).some(isLabel)) {
    const fix =
      basename(dir) === basename(REVIEWED_FOLDER)
        ? "Its queues were reviewed apart from their runs. Name the runs' own folders."
        : "Name a run's folder, a folder of labels, or a file.";
    throw new InputError("This folder holds neither a run nor labels.", fix, { file: dir });
  }
  return { kind: "labels", name, labels: await readLabels(files) };
}

function isLabel(record: object): boolean {
  return "trace_hash" in record && "by" in record && "version" in record;
}

async function firstRecord(file: string): Promise<object> {
  if (!["jsonl", "ndjson"].includes(endingOf(file))) return {};
  for await (const { text, place } of readLines(file)) {
    if (!isTorn(text.trim())) return Object(parseJson(text, place));
  }
  return {};
}

async function fromBaseline(file: string, name: string): Promise<RunSource> {
  const baseline = await readBaseline(file);
  const { judge, checks, agent_models: agentModels } = baseline.header;
  return { kind: "run", name, traces: baselineTraces(baseline), judge, checks, agentModels };
}

async function fromRun(dir: string, name: string): Promise<RunSource> {
  const { result, decisions } = await readRunFolder(dir);
  const { rubric, judge_model: model, judge_fingerprint: fingerprint, time } = result.provenance;
  return {
    kind: "run",
    name,
    // Confirming trials are run only for doubtful cases, so they would give those cases too much weight.
    traces: decisions.filter(({ round }) => round !== "confirming"),
    judge: rubric && model !== null && fingerprint !== null ? { model, rubric, fingerprint } : null,
    checks: result.provenance.checks_fingerprint,
    agentModels: result.provenance.agent_models,
    time,
  };
}

/** The judge that scored the runs, or null if none had one. Throws if they had different judges. */
export function commonJudge(runs: readonly RunSource[]): JudgeIdentity | null {
  const [first, ...rest] = runs.filter(({ judge }) => judge !== null);
  const other = rest.find(({ judge }) => judge?.fingerprint !== first?.judge?.fingerprint);
  if (first && other) {
    const problem = `${first.name} and ${other.name} were scored by different judges or rubrics.`;
    throw new InputError(problem, "Their scores cannot be pooled. Leave out the older one.");
  }
  return first?.judge ?? null;
}
