import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CONFIG_FILE, loadProject, type Project } from "../../config/load.js";
import type { DecidedTrace } from "../../domain/decision.js";
import type { JudgeIdentity } from "../../domain/run.js";
import { findFiles } from "../../io/globs.js";
import { parseJson, readLines } from "../../io/read.js";
import { findLabelFiles, labelFiles } from "../../run/labels.js";
import { baselineTraces } from "../../run/pinned.js";
import { readBaseline } from "../../store/baseline.js";
import { isTorn, type Label, readLabels } from "../../store/labels.js";
import { KEPT_FOLDER, keptRuns } from "../../store/reviewed.js";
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
  /** Whether it was found among the runs that `review` kept, and not named itself. */
  kept?: boolean;
}

export interface LabelSource {
  kind: "labels";
  name: string;
  labels: Label[];
}

/** Left unread, because each command needs its own columns. */
export interface TableSource {
  kind: "table";
  name: string;
  file: string;
}

export type Source = RunSource | LabelSource | TableSource;

/** These commands also work on bare tables, so a config is needed only if one was named. */
export async function projectIfAny(config: string | undefined, cwd: string): Promise<Project | undefined> {
  return config !== undefined || existsSync(resolve(cwd, CONFIG_FILE)) ? loadProject(config, cwd) : undefined;
}

/** The project's labels, and any among the sources. */
export async function labelsFor(
  sources: readonly Source[],
  project: Project | undefined,
  cwd: string,
): Promise<Label[]> {
  const named = sources.flatMap((source) => (source.kind === "labels" ? source.labels : []));
  return [...(await readLabels(await labelFiles(project, cwd))), ...named];
}

/** Where `review` has kept the project's runs, if it has. */
export function reviewedFolder(project: Project | undefined): string | undefined {
  const folder = project && resolve(project.dir, KEPT_FOLDER);
  return folder && existsSync(folder) ? folder : undefined;
}

/** The inputs that were named or, with none, the project's baseline, or else its reviewed runs. */
export function inputsOrBaseline(
  inputs: readonly string[],
  project: Project | undefined,
  mend: string,
): string[] {
  if (inputs.length > 0) return [...inputs];
  const baseline = project && resolve(project.dir, project.config.baseline);
  const usual = [baseline, reviewedFolder(project)].find((path) => path && existsSync(path));
  if (usual) return [usual];
  throw new InputError("No input was named, and there is no baseline to use instead.", mend);
}

/** Reads what paths or globs name, telling each one's kind by its content. */
export async function readSources(patterns: readonly string[], cwd: string): Promise<Source[]> {
  const found = await findFiles(patterns, cwd, "traces, ratings or labels");
  const sources: Source[] = [];
  for (const path of new Set(found.map(withRunAsFolder))) {
    const kept = await readKept(path, cwd);
    sources.push(...(kept.length > 0 ? kept : [await readSource(path, placeFrom(cwd, { file: path }).file)]));
  }
  const named = sources.filter((source) => source.kind === "run" && !source.kept);
  const isCopy = (run: RunSource): boolean =>
    named.some(
      (other) =>
        other.kind === "run" && other.time === run.time && isDeepStrictEqual(other.traces, run.traces),
    );
  return sources.filter((source) => !(source.kind === "run" && source.kept && isCopy(source)));
}

/** Kept runs pile up over months, so only those of the latest judge are taken. The latest comes first. */
async function readKept(path: string, cwd: string): Promise<RunSource[]> {
  if (basename(path) !== basename(KEPT_FOLDER) || existsSync(join(path, RUN_FILES.result))) return [];
  const runs: RunSource[] = [];
  for (const dir of await keptRuns(path)) {
    runs.push({ ...(await fromRun(dir, placeFrom(cwd, { file: dir }).file)), kept: true });
  }
  runs.sort((a, b) => Date.parse(b.time ?? "") - Date.parse(a.time ?? ""));
  const latest = runs.find(({ judge }) => judge)?.judge;
  return runs.filter(({ judge }) => judge?.fingerprint === latest?.fingerprint);
}

/** A run's own files stand for the run. */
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
    const mend =
      basename(dir) === basename(KEPT_FOLDER)
        ? "Its queues were reviewed apart from their runs. Name the runs' own folders."
        : "Name a folder that `tiergate run` or `tiergate review` wrote, or a file.";
    throw new InputError("This folder holds neither a run nor labels.", mend, { file: dir });
  }
  return { kind: "labels", name, labels: await readLabels(files) };
}

function isLabel(record: object): boolean {
  return "trace_hash" in record && "by" in record && "version" in record;
}

async function firstRecord(file: string): Promise<object> {
  if (extname(file).toLowerCase() !== ".jsonl") return {};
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
    // Confirming trials are run only for cases that wavered, so they would overweight those.
    traces: decisions.filter(({ round }) => round !== "confirming"),
    judge: rubric && model !== null && fingerprint !== null ? { model, rubric, fingerprint } : null,
    checks: result.provenance.checks_fingerprint,
    agentModels: result.provenance.agent_models,
    time,
  };
}

/** The one judge behind some runs. Null if none of them had one. */
export function commonJudge(runs: readonly RunSource[]): JudgeIdentity | null {
  const [first, ...rest] = runs.filter(({ judge }) => judge !== null);
  const other = rest.find(({ judge }) => judge?.fingerprint !== first?.judge?.fingerprint);
  if (first && other) {
    const problem = `${first.name} and ${other.name} were scored by different judges or rubrics.`;
    throw new InputError(problem, "Their scores cannot be pooled. Leave out the older one.");
  }
  return first?.judge ?? null;
}
