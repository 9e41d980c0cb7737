import { once } from "node:events";
import type { Project } from "../../config/load.js";
import type { Host } from "../../io/host.js";
import { placeFrom } from "../../text/errors.js";
import { keepQueue } from "./kept.js";
import { reviewerFile, reviewerName } from "./reviewer.js";
import { serveReview } from "./server.js";
import { ReviewSession } from "./session.js";
import { loadReviewable } from "./view.js";

export interface ReviewRequest {
  /** A run's folder, or a queue's file. The default is the last run. */
  run?: string;
  by?: string;
  blind?: boolean;
  port?: number;
}

export interface ReviewResult {
  by: string;
  blind: boolean;
  /** The reviewer's labels, from the working directory. */
  file: string;
  traces: number;
  /** How many of them have this reviewer's label, from now or before. */
  labelled: number;
  saved: number;
  warnings: string[];
}

/** Serves the page until the reviewer finishes there or the host's signal ends it. */
export async function review(
  project: Project,
  request: ReviewRequest,
  host: Host,
  onReady: (url: string, state: ReviewResult) => void,
): Promise<ReviewResult> {
  const reviewable = await loadReviewable(request.run, project, host.cwd);
  const reviewer = { by: await reviewerName(request.by, project, host), blind: request.blind === true };
  const { file } = placeFrom(host.cwd, { file: reviewerFile(reviewer.by, project) });
  const session = await ReviewSession.open(reviewable, reviewer, project, host);
  const state = (): ReviewResult => ({
    ...reviewer,
    file,
    traces: session.size,
    labelled: session.answers().filter(Boolean).length,
    saved: session.saved.size,
    warnings: session.warnings,
  });
  await keepQueue(reviewable.queue, project, reviewable.from);
  const server = await serveReview(session, request.port ?? 0);
  try {
    onReady(server.url, state());
    if (!host.signal.aborted) await Promise.race([server.finished, once(host.signal, "abort")]);
  } finally {
    await server.close();
  }
  return state();
}
