import { resolve } from "node:path";
import pLimit from "p-limit";
import type { Project } from "../../config/load.js";
import { type Dimension, loadRubric } from "../../config/rubric.js";
import type { ReviewAnswer, SavedAnswer, TraceProgress } from "../../domain/review.js";
import type { QueueItem } from "../../domain/run.js";
import type { Host } from "../../io/host.js";
import { describeSeenTraces, RUBRIC_CHANGED } from "../../report/review.js";
import type { Label } from "../../store/labels.js";
import { type Queue, readQueue } from "../../store/review-queue.js";
import { DEFAULT_OUT } from "../../store/run-folder.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { answerToLabel, type LabelBook } from "./labels.js";

interface LoadedQueue {
  queue: Queue;
  /** The path that it was read from. */
  from: string;
  dimensions: Dimension[];
  warnings: string[];
}

export async function loadQueue(
  path: string | undefined,
  project: Project,
  cwd: string,
): Promise<LoadedQueue> {
  const from = resolve(cwd, path ?? DEFAULT_OUT);
  const queue = await readQueue(from);
  if (queue.items.length === 0) {
    const fix = "To see more, raise review.shares.random in the config and run again.";
    throw new InputError("The run queued no traces for review.", fix, { file: from });
  }
  const dimensions = await dimensionsToRate(queue, project);
  const warnings = queue.run.rubric && dimensions.length === 0 ? [RUBRIC_CHANGED] : [];
  return { queue, from, dimensions, warnings };
}

/** There are none if the run had no judge, or if the rubric has changed since the run. */
export async function dimensionsToRate({ run }: Queue, project: Project): Promise<Dimension[]> {
  const rubric = run.rubric && (await loadRubric(project));
  return rubric && rubric.hash === run.rubric?.hash ? rubric.dimensions : [];
}

/** One reviewer working through one queue. */
export class ReviewSession {
  readonly dimensions: Dimension[];
  readonly warnings: string[];
  readonly items: QueueItem[];
  /** The traces whose labels this session saved. */
  readonly saved = new Set<QueueItem>();
  private readonly rubric: Label["rubric"];
  private readonly oneAtATime = pLimit(1);

  constructor(
    { queue, dimensions, warnings }: LoadedQueue,
    readonly reviewer: Pick<Label, "by" | "blind">,
    private readonly book: LabelBook,
    private readonly host: Host,
  ) {
    const { by, blind } = reviewer;
    this.rubric = queue.run.rubric;
    this.dimensions = dimensions;
    this.items = queue.items.filter(({ trace_hash }) => !(blind && book.hasSeenScores(by, trace_hash)));
    if (this.items.length === 0) {
      const problem = "You have labelled every trace in this queue with its scores in view.";
      throw new InputError(problem, "Ask someone else for blind labels, or review another run.");
    }
    const seen = queue.items.length - this.items.length;
    this.warnings = seen > 0 ? [...warnings, describeSeenTraces(seen)] : warnings;
  }

  /** The reviewer's own answer. Other people's are never shown, so that two reviewers stay independent. */
  answer({ trace_hash }: QueueItem): ReviewAnswer | undefined {
    return this.book.answer(this.reviewer.by, trace_hash, this.rubric);
  }

  savedAnswer(item: QueueItem): SavedAnswer {
    const answer = this.answer(item);
    return { answer, revision: answer ? fingerprint(answer) : "" };
  }

  catchUp(): Promise<void> {
    return this.oneAtATime(() => this.book.catchUp(this.reviewer.by));
  }

  progress(): TraceProgress[] {
    return this.items.map((item) => ({ case_id: item.decided.case_id, pass: this.answer(item)?.pass }));
  }

  /** Refuses an answer that was given without seeing the saved one: `revision` is of the one that the page had. */
  save(
    item: QueueItem,
    answer: ReviewAnswer,
    revision?: string,
  ): Promise<SavedAnswer & { isStale: boolean }> {
    return this.oneAtATime(async () => {
      await this.book.catchUp(this.reviewer.by);
      // If the rubric has changed, the page asks for no ratings. Those given earlier must not be erased.
      const { dimensions } = this.dimensions.length > 0 ? answer : (this.answer(item) ?? answer);
      const given = { ...this.reviewer, rubric: this.rubric };
      const label = answerToLabel(item, { ...answer, dimensions }, given, this.host);
      const isStale =
        revision !== undefined &&
        revision !== this.savedAnswer(item).revision &&
        !this.book.repeatsLast(label);
      if (!isStale && (await this.book.add(label))) this.saved.add(item);
      return { ...this.savedAnswer(item), isStale };
    });
  }

  /** Resolves once no save is under way. */
  settled(): Promise<void> {
    return this.oneAtATime(() => {});
  }
}
