import type {
  FineTuneResult,
  NotExported,
  NotPromoted,
  PromoteResult,
  SkippedTrace,
  UnappliedCorrection,
} from "../domain/review.js";
import type { Commands } from "../text/commands.js";
import { asText } from "../text/json.js";
import { count, list } from "../text/phrases.js";
import { cut, oneLine } from "../text/safe.js";

const MOST_CASES = 20;
const LONGEST_TEXT = 70;

const NOT_PROMOTED: Record<NotPromoted, string> = {
  duplicate: "a case asks the same already",
  disputed: "the reviewers disagree",
  no_input: "the user says nothing",
  passed: "labelled as passed, which takes --passed",
};

const NOT_EXPORTED: Record<NotExported, string> = {
  lucky: "good only by luck, with a veto or a failed critical check",
  in_regression_set: "in the regression set",
  incomplete: "not a whole conversation",
  duplicate: "the same as another",
  failed: "not found good",
};

const NOT_APPLIED: Record<UnappliedCorrection["reason"], string> = {
  case_exists: 'The case exists, and is never edited for you. Add this to its "expect", and pin it again',
  no_case: "The trace was left out, so no case expects this",
  personal_data: "No agent could match this once its personal data is redacted",
  answer_unread: "Only verify.judge or verify.command reads a reference answer, and the config has neither",
  other_answer: "The case has another trace's correction in place of this",
};

function unappliedLine({ case_id, place, expect, reason }: UnappliedCorrection): string {
  return oneLine(
    `A correction of ${brief(case_id)}${place ? ` (${place})` : ""} was not applied. ${NOT_APPLIED[reason]}: ${JSON.stringify(expect)}`,
  );
}

function brief(text: string): string {
  return cut(oneLine(text), LONGEST_TEXT);
}

function leftLines<Why extends string>(left: SkippedTrace<Why>[], words: Record<Why, string>): string[] {
  return Object.entries<string>(words).flatMap(([reason, why]) => {
    const these = left.filter((each) => each.reason === reason);
    const named = these.flatMap(({ detail, case_id }) => detail ?? (reason === "disputed" ? case_id : []));
    const details = named.length > 0 ? ` (${list([...new Set(named)].map(brief), 3)})` : "";
    return these.length > 0 ? `Left out ${count(these.length, "trace")}: ${why}${details}.` : [];
  });
}

export function describePromotion(
  { file, written, added, left_out, without_trace, not_applied }: PromoteResult,
  { of }: Commands,
): string {
  const bare = added.filter(({ expect }) => !expect).map(({ id }) => id);
  const lines = [
    added.length > 0
      ? `${written ? "Added" : "Would add"} ${count(added.length, "case")} to ${file}:`
      : "No case was added.",
    ...added.slice(0, MOST_CASES).map(({ id, input }) => `  ${id}  ${brief(asText(input))}`),
    added.length > MOST_CASES && `  and ${added.length - MOST_CASES} more`,
    ...leftLines(left_out, NOT_PROMOTED),
    ...new Set(not_applied.map(unappliedLine)),
    without_trace > 0 &&
      `Found no trace for ${count(without_trace, "label")}. Name the folders of the runs that were reviewed.`,
    bare.length > 0 &&
      `Nothing is expected yet of ${list(bare, 3)}. Add "expect", so that the rules can catch the fault.`,
    written &&
      `Read the new cases for personal data, fix the agent, and then run \`${of("pin", "--new-cases")}\`.`,
  ];
  return lines.filter(Boolean).join("\n");
}

export function describeFineTuning({ file, written, exported, left_out }: FineTuneResult): string {
  const first =
    exported > 0
      ? `${written ? "Wrote" : "Would write"} ${count(exported, "conversation")} to ${file}.`
      : `No labelled trace is fit to train on, so ${file} was not written.`;
  return [first, ...leftLines(left_out, NOT_EXPORTED)].join("\n");
}
