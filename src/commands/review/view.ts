import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import { type Dimension, loadRubric } from "../../config/rubric.js";
import type { DecidedTrace } from "../../domain/decision.js";
import type { Picked, QueueItem, Transcript } from "../../domain/run.js";
import { type Queue, readQueue } from "../../store/review-queue.js";
import { DEFAULT_OUT } from "../../store/run-folder.js";
import { InputError } from "../../text/errors.js";

/** All that a reviewer is shown of a trace. The page and the sheet are drawn from this alone. */
export interface TraceView {
  case_id: string;
  scenario?: string;
  transcript: Transcript;
  /** Absent in a blind review. Why a trace was picked would give its scores away too. */
  found?: { decided: DecidedTrace; picked: Picked };
}

export function reviewView({ decided, picked, transcript }: QueueItem, blind: boolean): TraceView {
  const { case_id, scenario } = decided;
  return { case_id, scenario, transcript, found: blind ? undefined : { decided, picked } };
}

export interface Reviewable {
  queue: Queue;
  /** Where it was read. */
  from: string;
  /** What is rated. None where the run had no judge, or its anchors are no longer at hand. */
  dimensions: Dimension[];
  warnings: string[];
}

export async function loadReviewable(
  path: string | undefined,
  project: Project,
  cwd: string,
): Promise<Reviewable> {
  const file = resolve(cwd, path ?? DEFAULT_OUT);
  const queue = await readQueue(file);
  if (queue.items.length === 0) {
    const mend = "To see more, raise review.shares.random in the config and run again.";
    throw new InputError("The run queued no traces for review.", mend, { file });
  }
  const dimensions = await dimensionsFor(queue, project);
  const warning =
    "The rubric has changed since this run, so its traces take only pass or fail. Run again to rate them.";
  return {
    queue,
    from: file,
    dimensions,
    warnings: queue.run.rubric && dimensions.length === 0 ? [warning] : [],
  };
}

export async function dimensionsFor({ run }: Queue, project: Project): Promise<Dimension[]> {
  const rubric = run.rubric && (await loadRubric(project));
  return rubric && rubric.hash === run.rubric?.hash ? rubric.dimensions : [];
}
