import type { Origin } from "../../domain/baseline.js";
import type { DecidedTrace } from "../../domain/decision.js";
import { originOf } from "../../run/instruments.js";
import { type MergedLabel, mergeLabels } from "../../run/labels.js";
import type { Label } from "../../store/labels.js";
import { KEPT_FOLDER } from "../../store/reviewed.js";
import { InputError } from "../../text/errors.js";
import { count, list } from "../../text/phrases.js";
import { commonJudge, type RunSource, type Source } from "../ratings/sources.js";
import { type Known, knownAbout } from "../ratings/truth.js";
import { sampleOfRun } from "./from-run.js";
import { sampleOfTable } from "./from-table.js";
import type { CalibrationSample } from "./sample.js";

export interface CalibrationInputs {
  samples: CalibrationSample[];
  origin: Origin | null;
  warnings: string[];
}

/** Joins the labels to the runs, and takes a sample from each run and table. Truth from before `opening` is dropped. */
export async function gatherSamples(
  sources: Source[],
  labels: readonly Label[],
  opening: number,
): Promise<CalibrationInputs> {
  const isRecent = (time: string | undefined): boolean => time === undefined || Date.parse(time) >= opening;
  const all = mergeLabels(labels);
  const recent = new Map([...all].filter(([, label]) => isRecent(label.labels.at(-1)?.time)));
  const truthIn = (run: RunSource, trace: DecidedTrace): Known | undefined => {
    const hash = trace.trace_hash ?? "";
    return (all.has(hash) ? recent.has(hash) : isRecent(run.time)) ? knownAbout(trace, recent) : undefined;
  };
  const samples: CalibrationSample[] = [];
  const given = sources.filter((source) => source.kind === "run");
  const latest = given.find(({ kept }) => kept);
  const runs = given.filter(({ kept, checks }) => !kept || checks === latest?.checks);
  for (const run of runs) samples.push(sampleOfRun(run.name, run.traces, (trace) => truthIn(run, trace)));
  const origin = commonOrigin(runs.filter((_, at) => samples[at]?.verified.length));
  for (const source of sources) if (source.kind === "table") samples.push(await sampleOfTable(source));
  const undated = sources.filter(
    (source) => source.kind === "table" || (source.kind === "run" && !source.time),
  );
  const warnings = [...samples.flatMap((sample) => sample.warnings), ...labelWarnings(recent, runs)];
  if (Number.isFinite(opening) && undated.length > 0) {
    warnings.push(
      `The window does not apply to the findings in ${list(undated.map(({ name }) => name))}, which have no dates.`,
    );
  }
  return { samples, origin, warnings };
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

function labelWarnings(labels: ReadonlyMap<string, MergedLabel>, runs: readonly RunSource[]): string[] {
  if (runs.length === 0) return [];
  const hashes = new Set(runs.flatMap(({ traces }) => traces.map(({ trace_hash }) => trace_hash)));
  const joined = [...labels.values()].filter(({ trace_hash }) => hashes.has(trace_hash));
  const [apart, disputed] = [labels.size - joined.length, joined.filter((label) => label.disputed).length];
  const mend = runs.some(({ kept }) => kept)
    ? "They were reviewed elsewhere, or under an earlier judge or checks."
    : `To count those labels, name ${KEPT_FOLDER}, where \`review\` keeps the runs that they were given on.`;
  return [
    ...(apart > 0 ? [`The inputs lack ${count(apart, "labelled trace")}. ${mend}`] : []),
    ...(disputed > 0 ? [`Reviewers disagree on ${count(disputed, "trace")}, counted as bad.`] : []),
  ];
}
