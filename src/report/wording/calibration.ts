// The sentences in the result of `calibrate`. The rest of what it prints is in report/calibration.ts.

import type { FittedThreshold } from "../../domain/calibrate.js";
import { percentTo } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";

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

/** Why the file was not written. */
export const NOT_CALIBRATED = {
  dryRun: "This was a dry run.",
  noEvidence: "There is nothing to fit.",
  tooFew: "It holds a threshold that these few labels cannot replace. Use --force to replace it.",
};

/** Each of these follows "NAME is left out: ". */
export const UNUSABLE_RUN = {
  notScored:
    "no trace in it has a score from the judge. Thresholds are fitted to a judge's scores, on traces that no critical check rejected.",
  notVerified: `thresholds apply only to traces that no critical check rejected, and none of those has a label or was verified. ${GET_A_SAMPLE}`,
  notRandom: `its verified traces are no random sample of those that the judge let through. ${GET_A_SAMPLE}`,
};

export const CALIBRATE_WARNINGS = {
  runLeftOut: (input: string, why: string) => `${input} is left out: ${why}`,
  noSample: (input: string, traces: number, decision: keyof typeof DECIDED) =>
    `${input}: no random sample stands for ${count(traces, DECIDED[decision])}. The bounds assume the worst of each.`,
  notRandom: (input: string, traces: number, decision: keyof typeof DECIDED) =>
    `${input}: the labels of ${count(traces, DECIDED[decision])} are not counted, as no random draw picked them.`,
  blankRows: (input: string, rows: number) =>
    `${input}: "pass" is blank in ${count(rows, "row")}. The guarantee holds only if the others were picked at random; if not, give each one's chance in a "probability" column.`,
  undated: (inputs: string[]) =>
    `The window does not apply to the findings in ${list(inputs)}, which have no dates.`,
  disputed: (traces: number) => `Reviewers disagree on ${count(traces, "trace")}, counted as bad.`,

  /** `keptFolder` is undefined if it was an input already. */
  missingTraces(traces: number, keptFolder: string | undefined): string {
    const advice = keptFolder
      ? `To count those labels, name ${keptFolder}, where \`review\` keeps the runs that they were given on.`
      : "They were reviewed elsewhere, or under an earlier judge or checks.";
    return `The inputs lack ${count(traces, "labelled trace")}. ${advice}`;
  },

  /** Without L3, nothing decides the traces that the judge defers, which changes what the thresholds mean. */
  noL3(accept: number | null): string {
    const effect =
      accept === null
        ? "with no `accept`, nothing can pass a trace, and runs are gated on the share not rejected"
        : "what these thresholds defer is rejected, good traces too";
    return `The config has no \`verify\`, so ${effect}.`;
  },
};
