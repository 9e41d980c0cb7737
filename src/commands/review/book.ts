import type { Project } from "../../config/load.js";
import { labelFiles, mergeLabels } from "../../run/labels.js";
import { appendLabel, type Label, readLabels } from "../../store/labels.js";
import { saysTheSame } from "./answer.js";
import { reviewerFile } from "./reviewer.js";

function keyOf(by: string, traceHash: string): string {
  return `${traceHash} ${by}`;
}

/** The project's labels as a review adds to them. */
export class LabelBook {
  private readonly latest = new Map<string, Label>();
  private readonly sighted = new Set<string>();

  private constructor(private readonly project: Project) {}

  static async open(project: Project): Promise<LabelBook> {
    const book = new LabelBook(project);
    const all = await readLabels(await labelFiles(project, project.dir));
    const standing = [...mergeLabels(all).values()].flatMap(({ labels }) => labels);
    for (const label of [...all, ...standing]) book.remember(label);
    return book;
  }

  labelBy(by: string, traceHash: string): Label | undefined {
    return this.latest.get(keyOf(by, traceHash));
  }

  /** Whether the reviewer ever labelled the trace with its scores in view. No later label of it is blind. */
  hasSeenScores(by: string, traceHash: string): boolean {
    return this.sighted.has(keyOf(by, traceHash));
  }

  /** Resolves once the label is on the disk, to false if the reviewer had said just that already. */
  async add(label: Label): Promise<boolean> {
    const { by, trace_hash } = label;
    const last = this.labelBy(by, trace_hash);
    if (last && saysTheSame(last, label)) return false;
    // The latest label stands, so a correction must not predate one from a machine whose clock runs ahead.
    const time = last && Date.parse(last.time) > Date.parse(label.time) ? last.time : label.time;
    const added = { ...label, time, blind: label.blind && !this.hasSeenScores(by, trace_hash) };
    await appendLabel(reviewerFile(by, this.project), added);
    this.remember(added);
    return true;
  }

  private remember(label: Label): void {
    this.latest.set(keyOf(label.by, label.trace_hash), label);
    if (!label.blind) this.sighted.add(keyOf(label.by, label.trace_hash));
  }
}
