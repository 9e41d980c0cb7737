import type { Host } from "../../io/host.js";
import { type CommentOptions, renderComment } from "../../report/comment.js";
import { inertProse } from "../../report/markdown.js";
import { describeError } from "../../text/errors.js";
import type { Outcome } from "../outcome.js";

/** The Markdown for any outcome, so that a run with no record still replaces the last run's comment. */
export function markdownOf(outcome: Outcome, host: Host, options: CommentOptions): string {
  if (outcome.kind === "evaluated") return host.mask(renderComment(outcome.record, options));
  if (outcome.kind === "not_evaluated")
    return `**⚪ Tiergate: not evaluated**\n\n${inertProse(outcome.why)}\n`;
  const lines = host.mask(describeError(outcome.error, host.cwd)).split("\n").slice(0, 4);
  const parts = [
    "**⚠️ Error: nothing was evaluated**",
    ...lines.map(inertProse),
    ...(options.reportOnly ? ["Report only: this does not fail the check."] : []),
    ...(options.runUrl ? [`<sub>Tiergate · [the run, with its log](<${options.runUrl}>)</sub>`] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}
