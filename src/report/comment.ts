import type { RunRecord } from "../domain/run.js";
import { count } from "../text/phrases.js";
import { cut } from "../text/safe.js";
import { inertLine, inertProse, markdownFold, markdownSection } from "./markdown.js";
import type { Outline, Tone } from "./outline.js";
import { runOutline } from "./wording/outlines.js";

export interface CommentOptions {
  maxBytes?: number;
  /** Written as the first line, for finding the comment again. */
  marker?: string;
  /** The workflow run, which holds the full report. */
  runUrl?: string;
  /** The check stays green whatever the verdict. */
  reportOnly?: boolean;
}

/** GitHub refuses a comment of over 65,536 characters. */
const MAX_BYTES = 60_000;

/** How many cases a list describes, tried in turn until the comment fits. */
const CASES_SHOWN = [10, 5, 2, 1, 0];

const ICONS: Record<Tone, string> = { good: "✅", bad: "❌", warn: "⚠️", quiet: "" };

function opening({ tone, headline, lead }: Outline, marker: string | undefined): string {
  // Two spaces end a line in a job summary too, where a bare line break does not.
  const lines = [`**${ICONS[tone]} ${inertProse(headline)}**`, ...lead.map(inertLine)].join("  \n");
  return marker === undefined ? lines : `${marker}\n${lines}`;
}

/** A row of a dozen folds hides the few that matter, so most become one. */
function body({ sections }: Outline): string[] {
  const rest = sections.filter(({ folded, brief, isApart }) => folded && !brief && !isApart);
  const shown = sections.filter((section) => !rest.includes(section)).map(markdownSection);
  return rest.length > 0 ? [...shown, markdownFold("Tables, cases and notes", rest)] : shown;
}

function whole(outline: Outline, { marker, runUrl }: CommentOptions): string {
  const link = runUrl?.replace(/[\s<>]/g, encodeURIComponent);
  const parts = [
    opening(outline, marker),
    ...body(outline),
    ...(link ? [`<sub>Tiergate · [the run, with its log and reports](<${link}>)</sub>`] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}

/** The pull request comment and job summary. However small `maxBytes` is, the marker and verdict stay. */
export function renderComment(record: RunRecord, options: CommentOptions = {}): string {
  const fits = (comment: string): boolean => Buffer.byteLength(comment) <= (options.maxBytes ?? MAX_BYTES);
  for (const most of CASES_SHOWN) {
    const comment = whole(runOutline(record, most, options.reportOnly), options);
    if (fits(comment)) return comment;
  }
  const outline = runOutline(record, 0, options.reportOnly);
  const rest = [
    `${count(record.result.counts.reject, "conversation")} rejected. The rest is in \`report.html\`.`,
  ];
  const brief = whole({ ...outline, lead: [...outline.lead, rest], sections: [] }, options);
  if (fits(brief)) return brief;
  return `${opening({ ...outline, headline: cut(outline.headline, 100), lead: [rest] }, options.marker)}\n`;
}

export function renderSkipComment(why: string): string {
  return `**⚪ Tiergate: not evaluated**\n\n${inertProse(why)}\n`;
}

/** The comment of a run that failed before it had a result. `message` must be masked already. */
export function renderErrorComment(message: string, { reportOnly, runUrl }: CommentOptions): string {
  const parts = [
    "**⚠️ Error: nothing was evaluated**",
    ...message.split("\n").slice(0, 4).map(inertProse),
    reportOnly
      ? "Report only: this does not fail the check."
      : "This check failed. Fix that, and run it again.",
    ...(runUrl ? [`<sub>Tiergate · [the run, with its log](<${runUrl}>)</sub>`] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}
