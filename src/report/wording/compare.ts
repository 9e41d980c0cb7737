// What only `compare` says: of scores that one side lacks, and of two agents side by side.

import type { CompareNotices } from "../../domain/notice.js";
import type { ComparedSide, CompareResult } from "../../domain/result.js";
import { amount, fixed, percent, signed } from "../../text/numbers.js";
import { count, named, quoted } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { type Phrase, type Section, table, verbatim } from "../outline.js";
import type { NoticeWords } from "./commands.js";
import { level, spaced } from "./figures.js";
import { reading } from "./metrics.js";

export const COMPARE_WORDS: NoticeWords<CompareNotices> = {
  own_run_blocked: ({ reason, trials }) =>
    `The candidate's own run blocked against its baseline: ${reason}. Here it is compared only with the base's ${count(trials, "trial")} of each case, and the config's gate does not apply.`,
  confirming_left_out: ({ trials }) =>
    `${count(trials, "confirming trial")} did not count. Those are run only on cases that look worse, and would bias the comparison. For more evidence, run both sides with more --trials.`,
  replayed_side: () =>
    "A replayed conversation has no time, and repeats the pinned replies. To measure an agent as it is today, run it with --no-replay.",
  changed_assertions: ({ ids }) =>
    `The two sides have different assertions in ${count(ids.length, "test")} (${named(ids)}), so a difference there may not be the agent's.`,
  one_sided_scores: ({ names }) => `Not compared, since no case has it in both tables: ${named(names)}.`,
  score_gap: ({ name, rows, empty }) =>
    `The candidate lacks ${quoted(name)} in ${fixed(empty)} of ${count(rows, "row")}, which that score leaves out.`,
  unscored_rows: ({ file, ids }) => `Rows of ${file} with an empty "pass" were left out: ${named(ids)}.`,
};

const NOT_RECORDED: Phrase = { tone: "quiet", text: "not recorded" };
const SPENDING = {
  cost: "cost per conversation",
  tokens: "tokens per conversation",
  seconds: "seconds per conversation",
} as const;

/** Quality, cost and time of both sides in one table. */
export function sideBySide({ sides, metrics }: CompareResult): Section[] {
  if (!sides) return [];
  const both = [sides.base, sides.candidate];
  const naming = (label: string, text: (side: ComparedSide) => string | null): Phrase[][] =>
    both.some(text)
      ? [
          [
            label,
            ...both.map((side) => (text(side) ? verbatim(cut(text(side) ?? "", 40)) : NOT_RECORDED)),
            "",
          ],
        ]
      : [];
  const quality = metrics.flatMap((metric): Phrase[][] => {
    const { kind, name, candidate, comparison } = metric;
    if (!comparison || !["primary", "passed", "handover", "dimension"].includes(kind)) return [];
    return [[spaced(name), level(metric, comparison.baseline), level(metric, candidate), reading(metric)]];
  });
  const spending = (["cost", "tokens", "seconds"] as const).map((name): Phrase[] => {
    const [before = null, now = null] = both.map((side) => side[name]);
    const shown = [before, now].map((value) =>
      value === null ? NOT_RECORDED : (name === "cost" ? "$" : "") + amount(value),
    );
    return [SPENDING[name], ...shown, before && now !== null ? signed(percent(now / before - 1)) : ""];
  });
  const rows = [
    ...naming("results", ({ name }) => cut(name, 24)),
    ...naming("model", ({ models }) => models.join(", ")),
    ...naming("version", ({ version }) => version),
    ...quality,
    ...spending,
  ];
  return [{ blocks: [table(["side by side", "base", "candidate", "change"], "lrrl", rows)] }];
}
