import type { LearningCounts } from "../../domain/baseline.js";
import type { Reason } from "../../domain/result.js";
import { count, list } from "../../text/phrases.js";

/** What `checks.learn` did, for `pin` and for a run's details. */
export function learningNotes({ cases, learned, tooLate, neverGood }: LearningCounts): string[] {
  if (learned + tooLate.length === 0) return [];
  const sentences = [
    `${learned} of ${count(cases, "case")} without expect.calls learned what to expect from a verified pinned trial.`,
    neverGood > 0 && `${count(neverGood, "case")} had no good trial to learn from.`,
    tooLate.length > 0 &&
      `In ${list(tooLate)}, the first good trial left too few to compare with, so the learned check is only shown.`,
  ];
  return [sentences.filter(Boolean).join(" ")];
}

/** `pin` is the command that pins again. */
export function learningWarnings(counts: LearningCounts, hasLookUps: boolean, pin: string): string[] {
  const { cases, learned, tooLate, neverGood } = counts;
  if (cases > 0 && learned + tooLate.length + neverGood === 0) {
    return [
      `checks.learn is on, but the baseline has no verified trial with its calls, so nothing was learned. Make sure that \`verify\` is set, and run \`${pin}\`.`,
    ];
  }
  return hasLookUps || learned === 0
    ? []
    : [
        "checks.learn expects every call of a good trial, look-ups too. Name the tools that change nothing in checks.read_only_tools.",
      ];
}

/** A learned check that cannot be compared blocks nothing, which must not look like a pass. */
export function tooShallowToLearn({ single, tooLate }: LearningCounts, pin: string): Reason {
  return {
    verdict: "inconclusive",
    code: "too_few_compared",
    message: `${count(single, "case")} learned from the only pinned trial, which leaves none to compare the learned check with`,
    next: `Pin at least two trials of each case, and better four: \`${pin}\`.`,
    cases: tooLate,
  };
}
