// What runs, `review` and `agree` say about people's labels.

import {
  type AgreeNotices,
  FEWEST_FOR_STANDING,
  type NoStanding,
  type SkipReason,
} from "../../domain/agree.js";
import type { LabelNotices, NotInRisk } from "../../domain/review.js";
import type { Commands } from "../../text/commands.js";
import { fixed } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";
import type { NoticeWords } from "./commands.js";
import { RISK_SOURCES } from "./risk.js";

/** Follows "No standing: ". */
export function noStandingWords(why: NoStanding): string {
  const { items, cases } = FEWEST_FOR_STANDING;
  switch (why.kind) {
    case "no_dimension":
      return "no dimension was rated on both sides";
    case "not_rated":
      return `${why.name} can veto a trace, and was not rated on both sides`;
    case "too_few":
      return `it takes ${items} items from ${cases} cases, and ${why.name} has ${why.items} from ${why.cases}`;
    case "too_few_blind":
      return `it takes ${items} items that were rated without seeing the judge's scores, and has ${why.items}`;
    case "never_varies":
      return `every item got the same rating on ${why.name}, so label both better and worse traces`;
  }
}

const NOT_IN_RISK: Record<NotInRisk, (changes: string[], commands: Commands) => string> = {
  no_run: (_, { of }) =>
    `they do not record what their run found. To add that, open a run that queued the same conversations with \`${of("review")}\``,
  production: () => "they are of production, and count at patrol",
  not_production: () => "they are of the regression set, and this run is of production",
  other_tiers: () => "they were given on a run with other tiers than this one",
  changed: (changes, { of }) =>
    `${list(changes)} changed after they were given. Label a new run with \`${of("review")}\``,
  not_random: () =>
    "they are no random sample. Label the queue of a whole run, with `review.shares.random` above 0",
};

export const LABEL_WORDS: NoticeWords<LabelNotices> = {
  labels_not_in_risk: ({ labels, why, changes }, commands) =>
    `The false-pass risk leaves out ${count(labels, "label")}: ${NOT_IN_RISK[why](changes, commands)}.`,
  labels_not_used: ({ labels, source }) =>
    source
      ? `The false-pass risk comes from ${RISK_SOURCES[source]}, and not from the ${count(labels, "label")}: labels are used once they show more bad conversations${source === "audit" ? "" : ", or cover more cases"}.`
      : `The ${count(labels, "label")} cannot measure the false-pass risk yet. That takes labels of conversations that got through.`,
  labels_give_no_standing: ({ why, blind, shown, others }) => {
    const leftOut = [
      ...(shown > 0 ? [`${fixed(shown)} rated with the judge's scores in view`] : []),
      ...(others > 0 ? [`${fixed(others)} with no ratings to compare with this judge's`] : []),
    ];
    const rest =
      leftOut.length > 0
        ? ` Of ${count(blind + shown + others, "label")}, it leaves out ${list(leftOut)}.`
        : "";
    return `The labels give the judge no standing yet: ${noStandingWords(why)}.${rest}`;
  },
  rubric_not_known: () =>
    "The rubric has changed since this run, so its traces take only pass or fail. Run again to rate them.",
  seen_traces: ({ traces }) =>
    `Left out: ${count(traces, "trace")} that you labelled with the scores in view.`,
  labels_restored: ({ labels }) =>
    `Your file of labels was deleted or replaced during the review, so the ${count(labels, "label")} that it lost had to be written again.`,
  labels_renewed: ({ labels }) =>
    `You had already labelled ${count(labels, "trace")} of this queue. What this run found was added to those labels, so that they count for runs like it.`,
};

const SKIPPED: Record<SkipReason, string> = {
  not_wanted: "You asked for no record.",
  no_standing: "There is no standing to record.",
  other_judge: "These ratings are by another judge or rubric than the config has now.",
  dry_run: "This was a dry run.",
  no_evidence: "There is nothing to fit.",
  too_few: "It has a threshold, and these labels are too few to replace it. Use --force to replace it.",
};

export const AGREE_WORDS: NoticeWords<AgreeNotices> = {
  file_skipped: ({ why }) => SKIPPED[why],
  file_not_written: ({ problem, fix }) => `${problem} ${fix} Or name another with --out.`,
  other_rubric: ({ labels }) =>
    `The ratings of ${count(labels, "label")} are left out: they were given under another rubric.`,
  one_sided: ({ names }) => `Only one side has ratings on ${list(names)}.`,
  wide_interval: ({ name }) =>
    `The interval on ${name} is so wide that the standing could be another one. Label more to settle it.`,
  not_blind: ({ labels, areLeftOut }, { of }) =>
    areLeftOut
      ? `Left out: ${count(labels, "label")} given with the judge's scores in view.`
      : `The judge's scores were in view for ${count(labels, "label")}, which inflates these figures. \`${of("review", "--blind")}\` hides them on every trace.`,
  uneven_sample: () =>
    "The labelled traces were not all picked with one probability. Kappa is of these traces, and may differ on typical ones.",
};
