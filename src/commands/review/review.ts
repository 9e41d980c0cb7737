import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Project } from "../../config/load.js";
import type { ReviewResult } from "../../domain/review.js";
import type { Environment, Host } from "../../io/host.js";
import { keepQueue } from "../../store/reviewed.js";
import { placeFrom } from "../../text/errors.js";
import { LabelBook, reviewerFile, reviewerName } from "./labels.js";
import { serveReview } from "./server.js";
import { loadQueue, ReviewSession } from "./session.js";

export interface ReviewRequest {
  /** A run's folder, or a queue's file. The default is the last run. */
  run?: string;
  by?: string;
  blind?: boolean;
  port?: number;
}

/** Serves the page until the reviewer finishes there or the host's signal ends it. */
export async function review(
  project: Project,
  request: ReviewRequest,
  host: Host,
  onReady: (url: string, state: ReviewResult) => void,
): Promise<ReviewResult> {
  const loaded = await loadQueue(request.run, project, host.cwd);
  const reviewer = { by: await reviewerName(request.by, project, host), blind: request.blind === true };
  const { file } = placeFrom(host.cwd, { file: reviewerFile(reviewer.by, project) });
  const session = new ReviewSession(loaded, reviewer, await LabelBook.open(project), host);
  const state = (): ReviewResult => ({
    ...reviewer,
    file,
    traces: session.size,
    labelled: session.progress().filter(({ pass }) => pass !== undefined).length,
    saved: session.saved.size,
    warnings: session.warnings,
  });
  await keepQueue(loaded.queue, project.dir, loaded.from);
  const server = await serveReview(session, request.port ?? 0);
  try {
    onReady(server.url, state());
    if (!host.signal.aborted) await Promise.race([server.finished, once(host.signal, "abort")]);
  } finally {
    await server.close();
  }
  return state();
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/** Asks the desktop, if there is one, to open a page. The address is printed too, so a failure loses nothing. */
export function openInBrowser(url: string, env: Environment): void {
  const opener = OPENERS[process.platform] ?? ((env.DISPLAY || env.WAYLAND_DISPLAY) && "xdg-open");
  if (!opener || env.CI) return;
  spawn(opener, [url], { env, stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
