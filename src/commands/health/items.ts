import { confidenceOf } from "../../cascade/ruling.js";
import type { DecidedTrace } from "../../domain/decision.js";
import type { Signal } from "../../domain/signal.js";
import { snakeCase } from "../../io/table-cells.js";
import type { MergedLabel } from "../../run/labels.js";
import { type Rated, ratedRows, ratedTrace } from "../ratings/ratings.js";
import type { Source } from "../ratings/sources.js";
import { knownAbout } from "../ratings/truth.js";

const USUAL_FLOOR = 3;

/** A trace as the judge saw it, with its truth where that is known. A table gives only ratings and truth. */
export interface RatedTrace extends Rated {
  good?: boolean;
  /** The judge's own confidence in its ratings. */
  sureness?: number;
  /** What each rating adds to confidence, which is what a weight multiplies. */
  worth: Map<string, number>;
  /** The rubric's weight of each dimension. */
  weights: Map<string, number>;
  /** By dimension, where the judge was asked more than once. */
  votes: Map<string, number[]>;
}

export async function ratedTraces(
  sources: readonly Source[],
  labels: ReadonlyMap<string, MergedLabel>,
): Promise<RatedTrace[]> {
  const traces = sources.flatMap((source) => (source.kind === "run" ? source.traces : []));
  // A trace that is in a baseline and in a run is one piece of evidence.
  const distinct = new Map(traces.map((trace) => [trace.trace_hash ?? trace, trace]));
  const tables = sources.filter((source) => source.kind === "table");
  const rows = (await Promise.all(tables.map(({ file }) => ratedRows(file)))).flat();
  return [...[...distinct.values()].map((trace) => itemOf(trace, labels)), ...rows.map(itemOfRow)].filter(
    ({ ratings }) => ratings.size > 0,
  );
}

function itemOf(trace: DecidedTrace, labels: ReadonlyMap<string, MergedLabel>): RatedTrace {
  const judged = trace.signals.filter(({ tier, judgement }) => tier === "L2" && judgement);
  return {
    ...ratedTrace(trace),
    good: knownAbout(trace, labels)?.good,
    sureness: trace.judge?.confidence,
    worth: new Map(judged.map((signal) => [snakeCase(signal.name), worthOf(signal)])),
    weights: new Map(judged.map(({ name, weight }) => [snakeCase(name), weight ?? 1 / judged.length])),
    votes: new Map(judged.map(({ name, judgement }) => [snakeCase(name), judgement?.votes ?? []])),
  };
}

function itemOfRow({ pass, ...row }: Rated): RatedTrace {
  const worth = [...row.ratings].map(
    ([name, rating]) => [name, worthOf({ passed: rating >= USUAL_FLOOR, score: (rating - 1) / 4 })] as const,
  );
  return { ...row, good: pass, worth: new Map(worth), weights: new Map(), votes: new Map() };
}

function worthOf({ passed, score }: Pick<Signal, "passed" | "score">): number {
  return confidenceOf([{ name: "", tier: "L2", passed, score, critical: false, detail: "" }]);
}
