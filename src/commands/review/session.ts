import pLimit from "p-limit";
import type { Project } from "../../config/load.js";
import type { Dimension } from "../../config/rubric.js";
import type { QueueItem } from "../../domain/run.js";
import type { Host } from "../../io/host.js";
import type { Queue } from "../../store/review-queue.js";
import { InputError } from "../../text/errors.js";
import { count } from "../../text/phrases.js";
import { answerOf, labelOf, type ReviewAnswer } from "./answer.js";
import { LabelBook } from "./book.js";
import { type Reviewable, reviewView, type TraceView } from "./view.js";

export interface Reviewer {
  by: string;
  blind: boolean;
}

/** One reviewer's way through one queue. Traces are known by their position in it. */
export class ReviewSession {
  readonly dimensions: Dimension[];
  readonly warnings: string[];
  /** The positions of the traces whose labels this session saved. */
  readonly saved = new Set<number>();
  private readonly run: Queue["run"];
  private readonly items: QueueItem[];
  private readonly inTurn = pLimit(1);

  private constructor(
    { queue, dimensions, warnings }: Reviewable,
    readonly reviewer: Reviewer,
    private readonly book: LabelBook,
    private readonly host: Host,
  ) {
    const { by, blind } = reviewer;
    this.run = queue.run;
    this.dimensions = dimensions;
    this.items = queue.items.filter(({ trace_hash }) => !(blind && book.hasSeenScores(by, trace_hash)));
    const seen = queue.items.length - this.items.length;
    const leftOut = `Left out: ${count(seen, "trace")} that you labelled with the scores in view.`;
    this.warnings = seen > 0 ? [...warnings, leftOut] : warnings;
  }

  static async open(
    what: Reviewable,
    reviewer: Reviewer,
    project: Project,
    host: Host,
  ): Promise<ReviewSession> {
    const session = new ReviewSession(what, reviewer, await LabelBook.open(project), host);
    if (session.items.length > 0) return session;
    const problem = "You have labelled every trace in this queue with its scores in view.";
    throw new InputError(problem, "Ask someone else for blind labels, or review another run.");
  }

  get size(): number {
    return this.items.length;
  }

  view(at: number): TraceView {
    return reviewView(this.item(at), this.reviewer.blind);
  }

  /** The reviewer's own answer. Other people's are never shown, so that two reviewers stay independent. */
  answer(at: number): ReviewAnswer | undefined {
    const label = this.book.labelBy(this.reviewer.by, this.item(at).trace_hash);
    return label && answerOf(label, this.run.rubric);
  }

  answers(): (ReviewAnswer | undefined)[] {
    return this.items.map((_, at) => this.answer(at));
  }

  save(at: number, answer: ReviewAnswer): Promise<void> {
    return this.inTurn(async () => {
      // With no anchors at hand the page shows no ratings, which must not erase those given before.
      const { dimensions } = this.dimensions.length > 0 ? answer : (this.answer(at) ?? answer);
      const label = labelOf(
        this.item(at),
        { ...answer, dimensions },
        { ...this.reviewer, rubric: this.run.rubric },
        this.host,
      );
      if (await this.book.add(label)) this.saved.add(at);
    });
  }

  /** Resolves once no save is under way. */
  settled(): Promise<void> {
    return this.inTurn(() => {});
  }

  private item(at: number): QueueItem {
    const item = this.items[at];
    if (!item) throw new Error(`The queue has no trace ${at}.`);
    return item;
  }
}
