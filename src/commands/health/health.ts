import { resolve } from "node:path";
import { confidenceOf } from "../../cascade/ruling.js";
import type { DecidedTrace } from "../../domain/decision.js";
import type { HealthResult } from "../../domain/health.js";
import type { Signal } from "../../domain/signal.js";
import type { Host } from "../../io/host.js";
import { snakeCase } from "../../io/table-cells.js";
import { type MergedLabel, mergeLabels } from "../../run/labels.js";
import { InputError } from "../../text/errors.js";
import { isCriteria } from "../../tiers/judge/criteria.js";
import { ProjectFiles } from "../ratings/project-files.js";
import { dimensionNames, knownTruth, type Rated, ratedRows, ratedTrace } from "../ratings/ratings.js";
import { byKind, commonJudge } from "../ratings/sources.js";
import { examine, type JudgedTrace, ratingSpreads } from "./findings.js";
import { weightsFromChoices, weightsFromLabels } from "./weights.js";

export interface HealthRequest {
  /** Run folders, baselines, labels, and tables of a judge's ratings. With none, the config's baseline. */
  inputs?: string[];
  config?: string;
  /** A table of choices between dimensions. It needs no other input. */
  pairs?: string;
}

/** A table has no rubric, so its ratings are taken to pass from this one. */
const USUAL_FLOOR = 3;

/** Looks for faults of the rubric in a judge's ratings, and suggests weights. It changes no file. */
export async function health(request: HealthRequest, host: Host): Promise<HealthResult> {
  const { inputs = [], config, pairs } = request;
  const files = await ProjectFiles.open(config, host);
  const items = inputs.length === 0 && pairs !== undefined ? [] : await readJudged(inputs, files);
  const current =
    items[0]?.weights ??
    new Map((await files.dimensions()).map(({ name, weight }) => [snakeCase(name), weight]));
  const names = items.length > 0 ? dimensionNames(items) : [...current.keys()];
  return {
    traces: items.length,
    ...examine(items),
    dimensions: ratingSpreads(items),
    weights: {
      from_labels: items.length > 0 ? weightsFromLabels(items, current) : null,
      from_choices:
        pairs === undefined ? null : await weightsFromChoices(resolve(host.cwd, pairs), names, current),
    },
  };
}

async function readJudged(inputs: string[], files: ProjectFiles): Promise<JudgedTrace[]> {
  const fix = "Name a run or a baseline that a judge scored, or a table of case_id and ratings.";
  const sources = await files.inputs(inputs, fix);
  const { runs, tables } = byKind(sources);
  // This throws if the runs had different judges, whose ratings must not be mixed.
  commonJudge(runs);
  const labels = mergeLabels(await files.labels(sources));
  // A trace that is both in a baseline and in a run counts once.
  const traces = new Map(
    runs.flatMap((run) => run.traces).map((trace) => [trace.trace_hash ?? trace, trace]),
  );
  const rows = (await Promise.all(tables.map(ratedRows))).flat();
  const all = [...[...traces.values()].map((trace) => fromTrace(trace, labels)), ...rows.map(fromRow)];
  const items = all.filter(({ ratings }) => ratings.size > 0);
  if (items.length === 0) throw new InputError("No trace here was rated by a judge.", fix);
  return items;
}

function fromTrace(trace: DecidedTrace, labels: ReadonlyMap<string, MergedLabel>): JudgedTrace {
  const judged = trace.signals.filter(
    (signal) => signal.tier === "L2" && signal.judgement && !isCriteria(signal),
  );
  const byName = <T>(read: (signal: Signal) => T): Map<string, T> =>
    new Map(judged.map((signal) => [snakeCase(signal.name), read(signal)]));
  return {
    ...ratedTrace(trace),
    good: knownTruth(trace, labels)?.good,
    judgeConfidence: trace.judge?.confidence,
    worth: byName(({ passed, score }) => confidenceAlone(passed, score)),
    weights: byName(({ weight }) => weight ?? 1 / judged.length),
    votes: byName(({ judgement }) => judgement?.votes ?? []),
  };
}

/** In a table, `pass` is the truth and not the judge's decision. */
function fromRow({ pass, ...row }: Rated): JudgedTrace {
  const worth = [...row.ratings].map(
    ([name, rating]) => [name, confidenceAlone(rating >= USUAL_FLOOR, (rating - 1) / 4)] as const,
  );
  return { ...row, good: pass, worth: new Map(worth), weights: new Map(), votes: new Map() };
}

/** The confidence that a trace would have if this were its only signal. */
function confidenceAlone(passed: boolean, score: number): number {
  return confidenceOf([{ name: "", tier: "L2", passed, score, critical: false, detail: "" }]);
}
