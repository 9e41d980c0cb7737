import type { Origin } from "../../domain/baseline.js";
import type { DecidedTrace } from "../../domain/decision.js";
import { applying, type Notice, warning } from "../../domain/notice.js";
import { cellBoolean, cellNumber, type Row } from "../../io/table-cells.js";
import { type MergedLabel, mergeLabels } from "../../run/labels.js";
import { originOf } from "../../run/pinned.js";
import type { Label } from "../../store/labels.js";
import { REVIEWED_FOLDER } from "../../store/reviewed.js";
import { InputError } from "../../text/errors.js";
import type { ProjectFiles } from "../ratings/project-files.js";
import { type KnownTruth, knownTruth, mapRows, readTraceTable, requireCaseId } from "../ratings/ratings.js";
import { byKind, commonJudge, type RunSource, type TableSource } from "../ratings/sources.js";
import type { CalibrationSample } from "./fit.js";
import { sampleFromRun } from "./from-run.js";

const DAY = 86_400_000;

/** Which labels to use: those of the last so many days, or the last so many labelled traces. */
export type LabelWindow = { days: number } | { labels: number };

export interface CalibrationInputs {
  samples: CalibrationSample[];
  origin: Origin | null;
  notices: Notice[];
}

/** Joins the labels to the runs, and takes a sample from each run and table. */
export async function readCalibrationInputs(
  paths: string[],
  window: LabelWindow | undefined,
  files: ProjectFiles,
  now: Date,
): Promise<CalibrationInputs> {
  const fix = "Name run folders, a baseline, or a table of case_id, confidence and pass.";
  const sources = await files.inputs(paths, fix);
  if (sources.every(({ kind }) => kind === "labels")) {
    const fix = "Also name the runs whose traces were labelled, which `review` copies to .tiergate/reviewed.";
    throw new InputError("Labels alone hold no confidence to fit thresholds to.", fix);
  }
  const labels = mergeLabels(await files.labels(sources));
  const start = windowStart(window, [...labels.values()], now);
  const recent = new Map([...labels].filter(([, label]) => labelledAt(label) >= start));
  // A labelled trace is dated by its label, and any other by its run. A baseline has no date, and always counts.
  const recentTruth = ({ time }: RunSource, trace: DecidedTrace): KnownTruth | undefined => {
    const hash = trace.trace_hash ?? "";
    const isRecent = labels.has(hash) ? recent.has(hash) : time === undefined || Date.parse(time) >= start;
    return isRecent ? knownTruth(trace, recent) : undefined;
  };

  const { runs: allRuns, tables } = byKind(sources);
  const latestCopy = allRuns.find(({ isCopy }) => isCopy);
  const runs = allRuns.filter(({ isCopy, checks }) => !isCopy || checks === latestCopy?.checks);
  const samples = runs.map((run) => sampleFromRun(run.name, run.traces, (trace) => recentTruth(run, trace)));
  const origin = commonOrigin(runs.filter((_, at) => samples[at]?.verified.length));
  for (const table of tables) samples.push(await sampleFromTable(table));

  const notices = [...samples.flatMap((sample) => sample.notices), ...labelNotices(recent, runs)];
  const undated = sources.filter(
    (source) => source.kind === "table" || (source.kind === "run" && !source.time),
  );
  if (Number.isFinite(start) && undated.length > 0) {
    notices.push(warning("undated", { inputs: undated.map(({ name }) => name) }));
  }
  // A table does not say who scored it. It is taken as the configured judge's, so that a new judge makes it stale.
  const judge = origin ? null : await files.judge();
  return { samples, origin: judge ? originOf({ judge, checks: null }) : origin, notices };
}

function labelledAt({ labels }: MergedLabel): number {
  return Date.parse((labels.at(-1) as Label).time);
}

/** In milliseconds. */
function windowStart(window: LabelWindow | undefined, labels: MergedLabel[], now: Date): number {
  if (!window) return Number.NEGATIVE_INFINITY;
  if ("days" in window) return now.getTime() - window.days * DAY;
  return labels.map(labelledAt).sort((a, b) => b - a)[window.labels - 1] ?? Number.NEGATIVE_INFINITY;
}

function commonOrigin(runs: readonly RunSource[]): Origin | null {
  const [first] = runs;
  if (!first) return null;
  const judge = commonJudge(runs);
  const other = runs.find(({ checks }) => checks !== first.checks);
  if (other) {
    const problem = `${first.name} and ${other.name} were run with different checks.`;
    throw new InputError(problem, "Their confidences cannot be pooled. Leave out the older one.");
  }
  const models = [...new Set(runs.flatMap(({ agentModels }) => agentModels))].sort();
  return originOf({ judge, checks: first.checks }, models);
}

function labelNotices(labels: ReadonlyMap<string, MergedLabel>, runs: readonly RunSource[]): Notice[] {
  if (runs.length === 0) return [];
  const judged = runs.filter(({ judge }) => judge);
  const hashes = new Set(judged.flatMap(({ traces }) => traces.map(({ trace_hash }) => trace_hash)));
  const joined = [...labels.values()].filter(({ trace_hash }) => hashes.has(trace_hash));
  const [missing, disputed] = [labels.size - joined.length, joined.filter((label) => label.disputed).length];
  const folder = runs.some(({ isCopy }) => isCopy) ? undefined : REVIEWED_FOLDER;
  return applying(
    missing > 0 && warning("missing_traces", { traces: missing, folder }),
    disputed > 0 && warning("disputed", { traces: disputed }),
  );
}

/** A row whose `pass` is blank was scored and not verified. */
export async function sampleFromTable({ name, file }: TableSource): Promise<CalibrationSample> {
  const { rows, columns } = await readTraceTable(file, ["confidence", "pass"]);
  const weighted = columns.includes("probability");
  const read = mapRows(rows, (row) => {
    const scored = { case_id: requireCaseId(row), confidence: readConfidence(row) };
    const good = cellBoolean(row, "pass");
    return { scored, good, probability: weighted && good !== undefined ? readProbability(row) : 1 };
  });
  const verified = read.flatMap(({ scored, good, probability }) =>
    good === undefined ? [] : [{ ...scored, good, probability }],
  );
  const blank = rows.length - verified.length;
  return {
    name,
    scored: read.flatMap(({ scored, good }) => (weighted || good !== undefined ? [scored] : [])),
    verified,
    unknown: [],
    notices: applying(blank > 0 && !weighted && warning("blank_rows", { input: name, rows: blank })),
  };
}

function readConfidence(row: Row): number {
  const confidence = cellNumber(row, "confidence");
  if (confidence !== undefined && confidence >= 0 && confidence <= 1) return confidence;
  const problem = `"confidence" is ${confidence ?? "blank"}, not a number from 0 to 1.`;
  throw new InputError(problem, "Scale the judge's score to that range, or remove the row.", row.place);
}

function readProbability(row: Row): number {
  const probability = cellNumber(row, "probability");
  if (probability !== undefined && probability > 0 && probability <= 1) return probability;
  const problem = `"probability" is ${probability ?? "blank"}, not a number over 0 and up to 1.`;
  throw new InputError(problem, "Give the chance that this row was picked to be verified.", row.place);
}
