// The sentences in the result of `calibrate`. The rest of what it prints is in report/calibration.ts.

import type { CalibrateNotices, FittedThreshold, UnusableRun } from "../../domain/calibrate.js";
import { percentTo } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";
import type { NoticeWords } from "./commands.js";

const DECIDED = { pass: "passed trace", defer: "deferred trace", reject: "rejected trace" };
const GET_A_SAMPLE =
  "Use a baseline or a release run with `verify`, give the stage an `audit`, or raise `review.shares.random` and label the run's queue.";

export function describeFit(accept: FittedThreshold, traces: number): string {
  if (traces === 0) return "There is nothing to fit: no input has a verified trace that a judge scored.";
  const goal = `false passes at or under ${percentTo(accept.target, 3)}`;
  if (accept.state === "found")
    return `Accepting from ${accept.threshold} keeps ${goal}, with 95% confidence.`;
  if (accept.state === "overlap") return `No threshold that passes a good trace keeps ${goal}.`;
  return `There are too few labels to keep ${goal}: it takes at least ${count(accept.more_cases, "more bad case")}.`;
}

/** Each of these follows "NAME is left out: ". */
const UNUSABLE_RUN: Record<UnusableRun, string> = {
  not_scored:
    "no trace in it has a score from the judge. Thresholds are fitted to a judge's scores, on traces that no critical check rejected.",
  not_verified: `thresholds apply only to traces that no critical check rejected, and none of those has a label or was verified. ${GET_A_SAMPLE}`,
  not_random: `its verified traces are no random sample of those that the judge let through. ${GET_A_SAMPLE}`,
};

export const CALIBRATE_WORDS: NoticeWords<CalibrateNotices> = {
  run_left_out: ({ input, why }) => `${input} is left out: ${UNUSABLE_RUN[why]}`,
  no_sample: ({ input, traces, decision }) =>
    `${input}: no random sample covers ${count(traces, DECIDED[decision])}. The bounds assume the worst of each.`,
  not_drawn: ({ input, traces, decision }) =>
    `${input}: the labels of ${count(traces, DECIDED[decision])} are not counted, as no random draw picked them.`,
  blank_rows: ({ input, rows }) =>
    `${input}: "pass" is blank in ${count(rows, "row")}. The guarantee holds only if the others were picked at random; if not, give each one's chance in a "probability" column.`,
  undated: ({ inputs }) =>
    `The window does not apply to the findings in ${list(inputs)}, which have no dates.`,
  disputed: ({ traces }) => `Reviewers disagree on ${count(traces, "trace")}, counted as bad.`,
  missing_traces: ({ traces, folder }) => {
    const advice = folder
      ? `To count those labels, name ${folder}, which has a copy of each run that was reviewed here.`
      : "They were reviewed elsewhere, or under an earlier judge or checks.";
    return `The inputs lack ${count(traces, "labelled trace")}. ${advice}`;
  },
  no_verification: ({ accept }) => {
    const effect =
      accept === null
        ? "with no `accept`, nothing can pass a trace, and runs are gated on the share not rejected"
        : "what these thresholds defer is rejected, good traces too";
    return `The config has no \`verify\`, so ${effect}.`;
  },
};
