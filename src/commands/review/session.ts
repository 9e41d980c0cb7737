import { resolve } from "node:path";
import pLimit from "p-limit";
import type { Project } from "../../config/load.js";
import { loadRubric } from "../../config/rubric.js";
import { applying, type Notice, warning } from "../../domain/notice.js";
import type { QueueItem } from "../../domain/review.js";
import {
  type DimensionView,
  type ReviewAnswer,
  type SavedAnswer,
  type TraceProgress,
  type TraceView,
  traceView,
} from "../../domain/review.js";
import type { Host } from "../../io/host.js";
import type { Label } from "../../store/labels.js";
import type { Queue } from "../../store/review-queue.js";
import { copyRun } from "../../store/reviewed.js";
import { DEFAULT_OUT } from "../../store/run-folder.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { answerToLabel, drawnFrom, LabelBook, reviewerFile, reviewerName } from "./labels.js";

export interface ReviewRequest {
  /** A run's folder, its zip, or a queue's file. The default is the last run. */
  run?: string;
  by?: string;
  blind?: boolean;
}

export interface LoadedQueue {
  queue: Queue;
  /** Its copy, which no later run replaces. */
  folder: string;
  dimensions: DimensionView[];
  notices: Notice[];
}

export async function loadQueue(
  path: string | undefined,
  project: Project,
  cwd: string,
): Promise<LoadedQueue> {
  const file = resolve(cwd, path ?? DEFAULT_OUT);
  const { queue, folder } = await copyRun(file, project.dir);
  if (queue.items.length === 0) {
    const fix = "To see more, raise review.shares.random in the config and run again.";
    throw new InputError("The run queued no traces for review.", fix, { file });
  }
  const dimensions = await dimensionsToRate(queue, project);
  const isRubricLost = queue.run.rubric !== null && !queue.run.dimensions && dimensions.length === 0;
  return { queue, folder, dimensions, notices: applying(isRubricLost && warning("rubric_not_known", {})) };
}

/** There are none if the run had no judge. An earlier release's queue lacks them, and has the project's if that rubric is the same. */
export async function dimensionsToRate({ run }: Queue, project: Project): Promise<DimensionView[]> {
  if (run.dimensions || !run.rubric) return run.dimensions ?? [];
  const rubric = await loadRubric(project);
  return rubric.hash === run.rubric.hash ? rubric.dimensions : [];
}

/**
 * Only blind ratings measure the judge, so even a plain review hides its scores on every second trace. The queue's
 * order is random, so these are a fair half.
 */
export function isAlwaysBlind(position: number, dimensions: DimensionView[]): boolean {
  return dimensions.length > 0 && position % 2 === 1;
}

/** One reviewer working through one queue. */
export class ReviewSession {
  readonly items: QueueItem[];
  /** The traces whose labels this session saved. */
  readonly saved = new Set<QueueItem>();
  private renewed = 0;
  private readonly oneAtATime = pLimit(1);

  private constructor(
    readonly loaded: LoadedQueue,
    readonly reviewer: Pick<Label, "by" | "blind">,
    /** The file that gets the labels. */
    readonly file: string,
    private readonly book: LabelBook,
    private readonly host: Host,
  ) {
    const { by, blind } = reviewer;
    this.items = loaded.queue.items.filter(
      ({ trace_hash }) => !(blind && book.hasSeenScores(by, trace_hash)),
    );
  }

  static async open(project: Project, request: ReviewRequest, host: Host): Promise<ReviewSession> {
    const loaded = await loadQueue(request.run, project, host.cwd);
    const by = await reviewerName(request.by, project, host);
    const book = await LabelBook.open(project);
    const reviewer = { by, blind: request.blind === true };
    const session = new ReviewSession(loaded, reviewer, reviewerFile(by, project), book, host);
    if (session.items.length === 0) {
      const problem = "You have labelled every trace in this queue with its scores in view.";
      throw new InputError(problem, "Ask someone else for blind labels, or review another run.");
    }
    for (const item of loaded.queue.items) {
      const drawn = { by, trace_hash: item.trace_hash, ...drawnFrom(item, loaded.queue.run) };
      if (await book.renew(drawn)) session.renewed++;
    }
    return session;
  }

  notices(): Notice[] {
    const seen = this.loaded.queue.items.length - this.items.length;
    return applying(
      ...this.loaded.notices,
      seen > 0 && warning("seen_traces", { traces: seen }),
      this.renewed > 0 && warning("labels_renewed", { labels: this.renewed }),
      this.book.restored > 0 && warning("labels_restored", { labels: this.book.restored }),
    );
  }

  view(item: QueueItem): TraceView {
    return traceView(item, this.isBlind(item));
  }

  savedAnswer(item: QueueItem): SavedAnswer {
    const answer = this.answer(item);
    return { answer, revision: answer ? fingerprint(answer) : "" };
  }

  /** Resolves once no save is under way, and every label given here is in the file. */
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
      // If the page asks for no ratings, those given earlier must not be erased.
      const { dimensions } = this.loaded.dimensions.length > 0 ? answer : (this.answer(item) ?? answer);
      const given = { by: this.reviewer.by, blind: this.isBlind(item) };
      const label = answerToLabel(item, { ...answer, dimensions }, given, this.loaded.queue.run, this.host);
      const isStale =
        revision !== undefined &&
        revision !== this.savedAnswer(item).revision &&
        !this.book.repeatsLast(label);
      if (!isStale && (await this.book.add(label))) this.saved.add(item);
      return { ...this.savedAnswer(item), isStale };
    });
  }

  private isBlind(item: QueueItem): boolean {
    const { by, blind } = this.reviewer;
    if (blind) return true;
    const isHidden = isAlwaysBlind(this.items.indexOf(item), this.loaded.dimensions);
    return isHidden && !this.book.hasSeenScores(by, item.trace_hash);
  }

  /** The reviewer's own answer. Other people's are never shown, so that two reviewers stay independent. */
  private answer({ trace_hash }: QueueItem): ReviewAnswer | undefined {
    return this.book.answer(this.reviewer.by, trace_hash, this.loaded.queue.run.rubric);
  }
}
