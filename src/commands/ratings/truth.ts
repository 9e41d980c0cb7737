import type { DecidedTrace } from "../../domain/decision.js";
import type { MergedLabel } from "../../run/labels.js";

export interface Known {
  good: boolean;
  /** The chance that the trace was verified. Undefined where someone chose it, so that it stands for no other. */
  probability?: number;
  detail?: string;
}

/** What is true of a trace: by people's label, or else by L3. */
export function knownAbout(trace: DecidedTrace, labels: ReadonlyMap<string, MergedLabel>): Known | undefined {
  const l3 = trace.signals.filter(({ tier }) => tier === "L3");
  // Where L3 only read out a label, the label's route to the reviewer is what counts, not the trace's route to L3.
  const own = l3.some(({ name }) => name === "label") ? undefined : trace.truth;
  const label = trace.trace_hash === undefined ? undefined : labels.get(trace.trace_hash);
  const detail = l3.find(({ passed }) => !passed)?.detail || undefined;
  if (!label) return trace.truth && { good: trace.truth.good, probability: own?.probability, detail };
  const chances = [own?.probability, ...label.labels.map(({ picked }) => picked?.probability)];
  const known = chances.filter((chance) => chance !== undefined);
  return {
    good: label.pass,
    probability: known.length > 0 ? Math.max(...known) : undefined,
    detail: label.labels.findLast(({ note }) => note)?.note,
  };
}
