import type { Label } from "./label.js";

/** What the reviewers of one trace found, taken together. */
export interface MergedLabel {
  case_id: string;
  trace_hash: string;
  /** True only if every reviewer passed it: a doubt never passes a trace. */
  pass: boolean;
  disputed: boolean;
  /** Each reviewer's latest label, oldest first. */
  labels: Label[];
}

/** By trace hash. The result does not depend on the order of the reviewers' files. */
export function mergeLabels(labels: readonly Label[]): Map<string, MergedLabel> {
  const latest = new Map<string, Map<string, Label>>();
  for (const label of labels.toSorted(byTime)) {
    const reviewers = latest.get(label.trace_hash) ?? new Map<string, Label>();
    latest.set(label.trace_hash, reviewers.set(label.by, label));
  }
  return new Map([...latest].map(([hash, reviewers]) => [hash, merge([...reviewers.values()].sort(byTime))]));
}

/** The sort is stable, so of one reviewer's two labels at one instant the later line stands. */
function byTime(a: Label, b: Label): number {
  return Date.parse(a.time) - Date.parse(b.time) || Number(a.by > b.by) - Number(a.by < b.by);
}

function merge(labels: Label[]): MergedLabel {
  const { case_id, trace_hash } = labels[0] as Label;
  const pass = labels.every((label) => label.pass);
  return { case_id, trace_hash, pass, disputed: !pass && labels.some((label) => label.pass), labels };
}

/** The reviewers whose finding stands. */
export function decidedBy({ labels, pass }: MergedLabel): string[] {
  return labels.filter((label) => label.pass === pass).map((label) => label.by);
}

/** The median rating on each dimension, or the lower of two middle ones, so that it stays on the scale. */
export function mergedRatings(labels: readonly Label[]): Map<string, number> {
  const ratings = new Map<string, number[]>();
  for (const [name, rating] of labels.flatMap((label) => Object.entries(label.dimensions ?? {}))) {
    ratings.set(name, [...(ratings.get(name) ?? []), rating]);
  }
  const lowMedian = (all: number[]): number => all.sort((a, b) => a - b)[(all.length - 1) >> 1] as number;
  return new Map([...ratings].map(([name, all]) => [name, lowMedian(all)]));
}
