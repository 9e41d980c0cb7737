import { stat } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { LABELS_FOLDER } from "../config/files.js";
import type { Project } from "../config/load.js";
import type { Trace } from "../domain/trace.js";
import type { Trial } from "../domain/trial.js";
import { listFiles } from "../io/globs.js";
import { type Label, readLabels } from "../store/labels.js";
import { fingerprint } from "../text/fingerprint.js";
import { pathMatcher } from "../text/glob.js";
import { groupBy } from "../text/keys.js";
import type { Masks } from "../text/mask.js";
import { list } from "../text/phrases.js";
import { traceHash } from "../traces/write.js";

/** The project's label files or, with no project, those in the usual folder of `cwd`. There may be none yet. */
export function labelFiles(project: Project | undefined, cwd: string): Promise<string[]> {
  return findLabelFiles(project?.config.verify?.labels ?? [LABELS_FOLDER], project?.dir ?? cwd);
}

export async function findLabelFiles(patterns: readonly string[], from: string): Promise<string[]> {
  const found = await Promise.all(patterns.map((pattern) => filesOf(pattern, from)));
  return [...new Set(found.flat())];
}

/** Hidden files and notes, which a folder of labels may hold beside them. */
const NOT_LABELS = [
  "**/.*",
  "**/.*/**",
  "**/*~",
  "**/*.{md,orig,bak}",
  "**/{readme,license}{,.txt}",
  "**/{thumbs.db,desktop.ini}",
];

/** A folder stands for every file under it, whatever its ending. One that holds no labels is an error when it is read. */
async function filesOf(pattern: string, from: string): Promise<string[]> {
  const path = resolve(from, pattern);
  const literal = await stat(path).catch(() => undefined);
  if (literal?.isFile()) return [path];
  if (!literal) return listFiles(pattern, from);
  const isOther = pathMatcher(NOT_LABELS);
  return (await listFiles("**", path)).filter(
    (file) => !isOther(relative(path, file).replaceAll(sep, "/").toLowerCase()),
  );
}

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
export function byTime(a: Label, b: Label): number {
  return Date.parse(a.time) - Date.parse(b.time) || Number(a.by > b.by) - Number(a.by < b.by);
}

function merge(labels: Label[]): MergedLabel {
  const { case_id, trace_hash } = labels[0] as Label;
  const pass = labels.every((label) => label.pass);
  return { case_id, trace_hash, pass, disputed: !pass && labels.some((label) => label.pass), labels };
}

/** The reviewers whose finding stands. */
function decidedBy({ labels, pass }: MergedLabel): string[] {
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

export function sourceHash({ case_id, source }: Trace): string | undefined {
  return source && fingerprint([case_id, source()]);
}

export function isTiedToSource({ labels }: MergedLabel): boolean {
  return labels.some(({ source_hash }) => source_hash !== undefined);
}

/** A project's labels, as a run looks them up. */
export class Labels {
  private readonly byHash: Map<string, MergedLabel>;
  private readonly byCase: Map<string, MergedLabel[]>;
  /** The trace hash that each source was labelled under. */
  private readonly bySource = new Map<string, string>();

  constructor(
    /** Every line of the files. A later label of a trace does not undo what an earlier one recorded of its run. */
    readonly lines: readonly Label[],
    private readonly masks: Masks,
  ) {
    this.byHash = mergeLabels(lines);
    this.byCase = groupBy([...this.byHash.values()], ({ case_id }) => case_id);
    for (const { source_hash, trace_hash } of lines.toSorted(byTime))
      if (source_hash !== undefined) this.bySource.set(source_hash, trace_hash);
  }

  static async of(project: Project, masks: Masks): Promise<Labels> {
    return new Labels(await readLabels(await labelFiles(project, project.dir)), masks);
  }

  all(): MergedLabel[] {
    return [...this.byHash.values()];
  }

  /** A trace keeps the hash that it was labelled under, even where its source is now read differently. */
  hashOf(trace: Trace): string {
    const source = this.byCase.has(trace.case_id) ? sourceHash(trace) : undefined;
    return (source && this.bySource.get(source)) ?? traceHash(trace, this.masks.maskForHash);
  }

  ofCase(id: string): MergedLabel[] {
    return this.byCase.get(id) ?? [];
  }

  /** What people found about a trace. A pass or a failure holds whatever rubric it was given under. */
  finding(hash: string | undefined): Trial["label"] {
    const label = hash === undefined ? undefined : this.byHash.get(hash);
    return label && { good: label.pass, by: this.masks.mask(list(decidedBy(label))) };
  }
}
